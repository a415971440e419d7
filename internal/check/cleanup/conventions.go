package cleanup

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// conventions are what a language and its frameworks use without naming it.
type conventions struct {
	// entryNames and entryPrefixes name definitions that are called from outside.
	entryNames, entryPrefixes strs.List
	// hookNames and hookPrefixes name methods that are.
	hookNames, hookPrefixes strs.List
	// loadedFiles are the names of files and folders whose public names a framework reads.
	loadedFiles strs.List
	// plainDecorators change a definition without registering it anywhere.
	plainDecorators strs.List
	// plainBases call nothing in a subclass that it does not name.
	plainBases strs.List
	// implicitImports are used by the compiler's output for JSX.
	implicitImports strs.List
	// evaluators can reach any name that is in scope.
	evaluators strs.List
	// pureCalls change nothing, if their arguments do not.
	pureCalls strs.List
	// standard are the first parts of the modules that come with the language, and
	// effectful those among them that do something when they are imported.
	standard, effectful strs.List
	// manifests are the files that say whether a folder is a package for others.
	manifests []string
	// wrappers each put what may stand in a comment into a file that parses.
	wrappers []string
	// openWrapper does so for code whose last line opens a block.
	openWrapper string
	commentMark string
	// wordsInARow is how many names code may have with only spaces between them.
	wordsInARow int
}

func conventionsOf(language ir.Language) *conventions {
	switch language {
	case ir.Python:
		return &python
	case ir.JavaScript:
		return &javaScript
	case ir.Go:
		return &golang
	}
	return &java
}

// sampleFolders hold code that is input to tests, and need not make sense.
const sampleFolders strs.List = "testdata fixtures __fixtures__ __snapshots__ snippets"

// settingsFiles show their options as commented-out code.
const settingsFiles strs.List = "conf config settings env gunicorn Gruntfile karma"

// linterMarks say that someone has decided to keep what a linter reports.
const linterMarks strs.List = "noqa pylint: pyright: nolint lint:ignore eslint-disable biome-ignore @ts-ignore @ts-expect-error NOSONAR NOPMD noinspection @public @api"

var python = conventions{
	manifests: []string{"pyproject.toml", "setup.py", "setup.cfg"},
	entryNames: "main app application handler lambda_handler urlpatterns app_name register setup teardown load_tests create_app make_app " +
		"default_app_config handler400 handler403 handler404 handler500 pytestmark collect_ignore collect_ignore_glob includeme " +
		"load_ipython_extension websocket_urlpatterns",
	entryPrefixes: "pytest_ test_ Test",
	hookNames: "Meta Config Media read readline readable readinto write writable seek seekable tell flush close fileno isatty keys " +
		"find_spec exec_module create_module model_post_init is_authenticated is_active is_anonymous get_id _asdict _fields",
	hookPrefixes: "test visit_ do_ on_ process_ pytest_ setup_ teardown_ _repr_ _ipython_",
	loadedFiles: "settings conf config gunicorn migrations versions alembic conftest setup noxfile fabfile tasks wsgi asgi " +
		"locustfile dodo templatetags management examples example docs hooks plugins __init__",
	plainDecorators: "staticmethod classmethod property cached_property lru_cache cache dataclass contextmanager asynccontextmanager total_ordering final",
	plainBases:      "object ABC Generic Exception ValueError RuntimeError TypeError KeyError NamedTuple TypedDict",
	evaluators:      "eval exec locals globals vars",
	pureCalls:       "re.compile frozenset set dict list tuple object logging.getLogger TypeVar typing.TypeVar",
	standard: "abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath cmd codecs collections colorsys " +
		"concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib dis email enum errno fcntl " +
		"filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html http " +
		"imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma marshal math mimetypes mmap " +
		"multiprocessing numbers operator optparse os pathlib pdb pickle pkgutil platform plistlib posixpath pprint pwd queue random re " +
		"reprlib resource sched secrets select selectors shelve shlex shutil signal smtplib socket socketserver sqlite3 ssl stat statistics " +
		"string struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit token tokenize tomllib traceback types " +
		"typing typing_extensions unicodedata unittest urllib uuid warnings weakref webbrowser xml zipfile zlib zoneinfo",
	effectful: "__future__ readline rlcompleter this antigravity",
	wrappers:  []string{"%s\n"}, openWrapper: "%s\n            pass\n", commentMark: "#", wordsInARow: 1,
}

var javaScript = conventions{
	manifests: []string{"package.json"},
	entryNames: "handler main config metadata loader action meta links headers middleware activate deactivate up down seed setup teardown " +
		"getServerSideProps getStaticProps getStaticPaths generateMetadata generateStaticParams mochaHooks mochaGlobalSetup " +
		"GET POST PUT PATCH DELETE HEAD OPTIONS",
	hookNames: "toJSON toString valueOf then handleEvent connectedCallback disconnectedCallback adoptedCallback attributeChangedCallback " +
		"observedAttributes formAssociated _read _write _writev _transform _flush _final _destroy _construct",
	hookPrefixes: "ngOn ngAfter ngDo componentDid componentWill onModule onApplication",
	loadedFiles: "pages app routes api functions migrations seeders seeds plugins middleware composables commands stories " +
		"examples example docs public static bin scripts __mocks__ index main cli mod",
	implicitImports: "React h jsx Fragment createElement m",
	evaluators:      "eval",
	pureCalls:       "Symbol Map Set WeakMap WeakSet RegExp Object.freeze",
	standard: "assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https module net os path perf_hooks " +
		"process querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib",
	effectful: "node:test",
	wrappers:  []string{"%s\n", "class A {\n%s\n}\n"}, openWrapper: "%s\n}\n", commentMark: "//", wordsInARow: 1,
}

var golang = conventions{
	manifests:     []string{"go.mod"},
	entryNames:    "main init _",
	entryPrefixes: "Test Benchmark Example Fuzz",
	hookNames: "String GoString Error Unwrap Is As Format Len Less Swap Push Pop Close Flush Scan Value Set Get Type Name Size Mode ModTime " +
		"IsDir Sys Info Stat Open Seek Lock Unlock ServeHTTP RoundTrip Header Hijack Timeout Temporary Deadline Done Err Enabled Handle " +
		"LogValue IsBoolFlag IsZero Reset Sum BlockSize Accept Addr LocalAddr RemoteAddr Network Visit TableName Validate Init Update View " +
		"Run Exec Query Prepare Begin Commit Rollback Next Columns Connect Driver Equal Cause Sync Describe Collect Render Bind",
	hookPrefixes: "Marshal Unmarshal Read Write Append Gob Before After On With Set Get Gorm Print Log Debug Info Warn Error Fatal Proto XXX_",
	loadedFiles:  "magefile magefiles",
	pureCalls:    "errors.New fmt.Errorf fmt.Sprintf regexp.MustCompile make new",
	standard: "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go hash html " +
		"image index io iter log maps math mime net os path reflect regexp runtime slices sort strconv strings sync syscall testing text " +
		"time unicode unique unsafe weak",
	effectful: "C embed unsafe expvar net/http/pprof image/png image/jpeg image/gif time/tzdata testing crypto/md5 crypto/sha1 " +
		"crypto/sha256 crypto/sha512 crypto/sha3",
	wrappers:    []string{"package p\nfunc _() {\n%s\n}\n", "package p\n%s\n"},
	openWrapper: "package p\nfunc _() {\n%s\n}}\n", commentMark: "//", wordsInARow: 2,
}

var java = conventions{
	manifests: []string{"pom.xml", "build.gradle", "build.gradle.kts"},
	hookNames: "main serialVersionUID serialPersistentFields readObject writeObject readResolve writeReplace readObjectNoData " +
		"toString equals hashCode clone finalize premain agentmain valueOf fromString of provider suite",
	loadedFiles: "examples example",
	plainBases:  "Object Serializable Cloneable Exception RuntimeException",
	pureCalls:   "Pattern.compile List.of Set.of Map.of ArrayList HashMap HashSet Object StringBuilder",
	wrappers:    []string{"class A { void a() {\n%s\n}}\n", "class A {\n%s\n}\n", "%s\n"},
	openWrapper: "class A { void a() {\n%s\n}}}\n", commentMark: "//", wordsInARow: 2,
}
