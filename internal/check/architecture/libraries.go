package architecture

import (
	"math"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
)

// effect is what a call does beyond the process.
type effect uint8

const (
	callsOutside effect = iota + 1
	readsRows
	writesRows
	// runsSQL reads or writes, as its statement says.
	runsSQL
	readsStream
)

// api describes some calls of a library. Its lists are separated by spaces.
type api struct {
	effect effect
	// names are the callee's last names. "findBy" also stands for findByEmail.
	names string
	// on lists what the resolved name may start with. Without it the spelling is
	// enough, since untyped code passes its connections around as plain parameters.
	on string
	// via lists endings, in lower case, of which a name in the receiver must have one.
	via string
	// hint is a word without which a file is not searched for these calls.
	hint string
	// fills is set where an argument must be an address, as &rows is. It spares resolving every other Find.
	fills bool
	// takesModel is set where the first argument must be a class, which tells a database's session from a web one.
	takesModel bool
	// everything lists the names that fetch a whole table when they have no argument.
	everything string
	timeout    timeout
}

// timeout says where an outside call may get its time limit, beside a keyword and its client.
type timeout struct {
	// builtIn is set where the library has a default, which only None takes away.
	builtIn bool
	// argument is the position, from 1, of the limit, or of the options or request that hold it.
	argument int
	// later is set where the limit may be put on the call's result.
	later bool
	// notOnClient is set where a client can limit only the wait for a connection.
	notOnClient bool
	// global is text that sets it for the whole process.
	global string
}

const (
	verbs     = "get post put patch delete head options request"
	sqlAlone  = "execute executemany exec query fetch fetchrow fetchval fetch_all fetch_one raw read_sql"
	goSQL     = "Query QueryRow QueryContext QueryRowContext Queryx QueryRowx Exec ExecContext MustExec NamedExec Get GetContext Select SelectContext Raw"
	restCalls = "getForObject getForEntity postForObject postForEntity patchForObject exchange put delete"
)

func libraries() map[ir.Language][]api {
	return map[ir.Language][]api{
		ir.Python: {
			{effect: callsOutside, names: verbs, on: "requests.", hint: "requests"},
			{effect: callsOutside, names: "request urlopen", on: "urllib3.", hint: "urllib3"},
			{effect: callsOutside, names: "urlopen", on: "urllib.request. urllib2.", timeout: timeout{argument: 3, global: "setdefaulttimeout"}},
			{effect: callsOutside, names: "create_connection", on: "socket.", timeout: timeout{argument: 2, global: "setdefaulttimeout"}},
			{effect: callsOutside, names: "HTTPConnection HTTPSConnection SMTP SMTP_SSL FTP", on: "http.client. smtplib. ftplib.", timeout: timeout{global: "setdefaulttimeout"}},
			{effect: callsOutside, names: verbs + " stream", on: "httpx.", hint: "httpx", timeout: timeout{builtIn: true}},
			{effect: callsOutside, names: verbs, on: "aiohttp.", hint: "aiohttp", timeout: timeout{builtIn: true}},
			{effect: callsOutside, names: "client resource create retrieve", on: "boto3. stripe. openai. anthropic. twilio.", timeout: timeout{builtIn: true}},
			{effect: runsSQL, names: sqlAlone},
			{effect: readsRows, names: "get filter filter_by exclude first one one_or_none all count exists get_or_404 first_or_404 aggregate", via: ".objects .query"},
			{effect: readsRows, names: "all", via: ".query", everything: "all"},
			{effect: readsRows, names: "query get scalar scalars", on: "sqlalchemy. sqlmodel. flask_sqlalchemy.", via: "session db"},
			{effect: readsRows, names: "query scalar scalars", via: "session .db"},
			{effect: readsRows, names: "get", via: "session .db", takesModel: true},
			{effect: readsRows, names: "find_one count_documents get_object_or_404"},
			{effect: writesRows, names: "create update delete bulk_create get_or_create update_or_create", via: ".objects .query"},
			{effect: writesRows, names: "commit insert_one insert_many update_one update_many delete_one delete_many"},
		},
		ir.JavaScript: {
			{effect: callsOutside, names: "fetch", on: "fetch node-fetch cross-fetch undici.fetch", timeout: timeout{argument: 2}},
			{effect: callsOutside, names: "axios request", on: "axios", hint: "axios", timeout: timeout{argument: 1, global: "defaults.timeout"}},
			{effect: callsOutside, names: "get delete head options", on: "axios.", hint: "axios", timeout: timeout{argument: 2, global: "defaults.timeout"}},
			{effect: callsOutside, names: "post put patch", on: "axios.", hint: "axios", timeout: timeout{argument: 3, global: "defaults.timeout"}},
			{effect: callsOutside, names: "get request", on: "http.get http.request https.get https.request", hint: "http", timeout: timeout{argument: 1, later: true}},
			{effect: callsOutside, names: verbs + " got", on: "got", hint: "got", timeout: timeout{argument: 2}},
			{effect: callsOutside, names: verbs, on: "superagent.", hint: "superagent", timeout: timeout{later: true}},
			{effect: callsOutside, names: "create retrieve send", on: "stripe openai twilio @aws-sdk/ @anthropic-ai/ @sendgrid/", timeout: timeout{builtIn: true}},
			{effect: runsSQL, names: sqlAlone + " prepare all get run any one many $queryRawUnsafe"},
			{effect: readsRows, names: "findOne findBy findOneBy findOneOrFail findUnique findUniqueOrThrow findFirst findAll findMany findAndCountAll countDocuments", everything: "findAll findMany"},
			{effect: readsRows, names: "first select where whereIn pluck", via: ".knex .trx"},
			{effect: readsRows, names: "find count", via: "repository repo model .prisma", everything: "find"},
			{effect: writesRows, names: "insertOne insertMany updateOne updateMany deleteOne deleteMany createMany bulkCreate upsert"},
			{effect: writesRows, names: "create update delete save", via: "repository repo .prisma"},
		},
		ir.Go: {
			{effect: callsOutside, names: "Get Head Post PostForm", hint: `"net/http"`, timeout: timeout{global: "DefaultClient.Timeout"},
				on: "net/http.Get net/http.Head net/http.Post net/http.Client. net/http.DefaultClient."},
			{effect: callsOutside, names: "Do", on: "net/http.Client. net/http.DefaultClient.", hint: `"net/http"`, timeout: timeout{argument: 1, global: "DefaultClient.Timeout"}},
			{effect: runsSQL, names: goSQL},
			{effect: readsRows, names: "Query QueryRow QueryContext QueryRowContext", on: "database/sql. github.com/jackc/pgx github.com/jmoiron/sqlx."},
			{effect: readsRows, names: "First Take Last Find Count Pluck", on: "gorm.io/ github.com/jinzhu/gorm. xorm.io/", fills: true},
			{effect: readsRows, names: "Find FindOne", on: "go.mongodb.org/", hint: "go.mongodb.org/"},
			{effect: writesRows, names: "Create Save Update Updates Delete Insert InsertOne UpdateOne", on: "gorm.io/ github.com/jinzhu/gorm. xorm.io/ go.mongodb.org/"},
			{effect: readsStream, names: "ReadAll", on: "io. io/ioutil.", hint: "http.Request"},
		},
		ir.Java: {
			{effect: callsOutside, names: "send sendAsync", on: "java.net.http.HttpClient.", hint: "java.net.http", timeout: timeout{argument: 1, notOnClient: true}},
			{effect: callsOutside, names: "openConnection openStream", on: "java.net.URL. java.net.URI.", timeout: timeout{later: true, notOnClient: true}},
			{effect: callsOutside, names: restCalls, on: "org.springframework.web.client.RestTemplate.", hint: "RestTemplate"},
			{effect: callsOutside, names: "newCall", on: "okhttp3.", timeout: timeout{builtIn: true}},
			{effect: runsSQL, names: "execute executeQuery executeUpdate prepareStatement update query queryForObject queryForList queryForMap createQuery createNativeQuery"},
			{effect: readsRows, names: "executeQuery queryForObject queryForList queryForMap getResultList getSingleResult"},
			{effect: readsRows, names: "find", on: "jakarta.persistence. javax.persistence."},
			{effect: readsRows, names: "findBy findAllBy findFirstBy findAll findOne existsBy countBy getBy selectBy", via: "repository repo dao mapper", everything: "findAll"},
			{effect: readsRows, names: "findBy findAllBy findAll existsBy countBy", on: "org.springframework.data.", everything: "findAll"},
			{effect: writesRows, names: "save saveAll delete deleteBy persist merge", via: "repository repo dao entitymanager"},
			{effect: readsStream, names: "readAllBytes", hint: "HttpServletRequest"},
		},
	}
}

// catalogue is one language's APIs by their last names.
type catalogue struct {
	byName map[string][]*api
	// lengths has, for each first letter, a bit for the length of each name. It spares most calls the map.
	lengths [256]uint32
}

var catalogues = sync.OnceValue(func() map[ir.Language]*catalogue {
	all := map[ir.Language]*catalogue{}
	for language, apis := range libraries() {
		c := &catalogue{byName: map[string][]*api{}}
		for index := range apis {
			for name := range strings.FieldsSeq(apis[index].names) {
				c.byName[name] = append(c.byName[name], &apis[index])
				if c.lengths[name[0]] |= 1 << len(name); strings.HasSuffix(name, "By") {
					c.lengths[name[0]] = math.MaxUint32
				}
			}
		}
		all[language] = c
	}
	return all
})

func (c *catalogue) find(name string) []*api {
	if name == "" || c.lengths[name[0]]&(1<<min(len(name), 31)) == 0 {
		return nil
	}
	if at := strings.Index(name, "By"); at > 0 {
		name = name[:at+len("By")]
	}
	return c.byName[name]
}

func (a *api) queries() bool { return a.effect == readsRows || a.effect == runsSQL }

// What marks a function as one that runs beside others.
const (
	handlerDecorators = "route get post put patch delete api_view GetMapping PostMapping PutMapping PatchMapping DeleteMapping RequestMapping"
	handlerTypes      = "http.ResponseWriter gin.Context echo.Context fiber.Ctx HttpServletRequest"
	handlerParameters = "req request"
)

// What marks a function as guarded, in lower case, and a call as a change to a plain collection.
const (
	guardWords        = "lock rlock mutex synchronized semaphore once"
	unsafeCollections = "java.util.HashMap java.util.LinkedHashMap java.util.TreeMap java.util.ArrayList java.util.LinkedList java.util.HashSet"
	collectionWrites  = "put putIfAbsent computeIfAbsent merge add remove clear"
)

// What a name in an outside call's settings may contain, in lower case, if it can set a limit.
const limitWords = "timeout deadline signal withcontext transport requestfactory canceltoken"

// servedFolders hold what a server sends to browsers, often as a bundler left it.
const servedFolders = "public static assets"

// browserSigns are found only in code that runs in a page.
const browserSigns = "window. document.getElement document.querySelector document.createElement localStorage createObjectURL same-origin"

// smallTables are words in the names of tables that an administrator fills, and that stay small.
const smallTables = "config configuration setting option field role permission category categories type status tag country countries currency currencies language migration version"

// requestBodies are how the resolved name of a request's body starts.
const requestBodies = "net/http.Request.Body jakarta.servlet.http.HttpServletRequest.getInputStream javax.servlet.http.HttpServletRequest.getInputStream"

// perItemCalls run their callback once for each item.
const perItemCalls = "forEach map flatMap"

// Folders of code that runs once and by hand, where speed and time-outs matter little.
const (
	migrationFolders = "migrations migration migrate alembic changelog"
	oneOffFolders    = migrationFolders + " seeds seeders scripts examples example docs benchmarks"
)

// How ORMs declare a column, and how migrations take one away.
const (
	columnCalls      = "Column mapped_column ForeignKey OneToOneField"
	columnDecorators = "Column PrimaryColumn PrimaryGeneratedColumn CreateDateColumn UpdateDateColumn JoinColumn Prop Property"
	columnTags       = `gorm:" xorm:" db:" bun:" bson:"`
	tableCalls       = "define init Schema pgTable mysqlTable sqliteTable"
	droppingCalls    = "drop_column drop_table rename_table RemoveField RenameField DeleteModel removeColumn renameColumn dropColumn dropColumns dropTable renameTable DropColumn RenameColumn DropTable"
	retypingCalls    = "alter_column changeColumn AlterColumn"
)
