package testmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// libraryKind says what a library's function can have to do with the product.
type libraryKind uint8

const (
	// pureLibrary computes only from its arguments.
	pureLibrary libraryKind = iota
	// ambientLibrary reads state that the product may have changed.
	ambientLibrary
	// drivingLibrary may run the product, and asserts nothing.
	drivingLibrary
	// unknownLibrary may do anything, such as assert.
	unknownLibrary
)

// libraries lists, for each kind, the names or packages that are of it. The first
// kind that matches wins, and they are tried from the most dangerous down.
type libraries struct{ unknown, driving, ambient, pure string }

func librariesOf(language ir.Language) libraries {
	switch language {
	case ir.Python:
		return libraries{
			unknown: " numpy.testing pandas.testing django.test.TestCase doctest pytest.main ",
			driving: " subprocess os.system os.popen importlib __import__ runpy exec eval compile sys.modules socket http urllib pkgutil" +
				" multiprocessing sqlite3 ctypes requests httpx aiohttp flask fastapi starlette django sqlalchemy click.testing typer.testing" +
				" numpy pandas pydantic yaml pytest.importorskip ",
			ambient: " os sys io pathlib tempfile shutil glob open input logging warnings time threading queue asyncio concurrent gc weakref" +
				" random secrets inspect traceback signal atexit contextvars locale csv zipfile tarfile gzip pickle globals locals" +
				" platform configparser argparse ast freezegun pytest.fixture ",
			pure: " math cmath json re string itertools functools operator collections copy decimal fractions statistics datetime calendar" +
				" base64 binascii hashlib hmac uuid textwrap typing types enum dataclasses contextlib bisect heapq struct pprint unicodedata" +
				" zlib html abc pytest unittest mock str bytes list dict ",
		}
	case ir.JavaScript:
		return libraries{
			driving: " child_process worker_threads http https net vm module fetch eval Function require document window axios lodash react" +
				" react-dom express @testing-library/user-event @testing-library/react.render @testing-library/react.fireEvent" +
				" @testing-library/react.renderHook @testing-library/react.act ",
			ambient: " fs fs/promises os process console events stream timers timers/promises setTimeout setImmediate setInterval clearTimeout" +
				" clearInterval queueMicrotask performance localStorage sessionStorage globalThis global __dirname __filename ",
			pure: " Math JSON Object Array String Number Boolean BigInt Symbol Date RegExp Map Set WeakMap WeakSet Promise Reflect Proxy Intl" +
				" Buffer buffer URL URLSearchParams TextEncoder TextDecoder Uint8Array ArrayBuffer Request Response Headers FormData Blob" +
				" AbortController parseInt parseFloat isNaN isFinite NaN Infinity structuredClone encodeURIComponent decodeURIComponent" +
				" atob btoa path url util crypto querystring assert assert/strict test node:test vitest @jest/globals jest vi expect chai sinon" +
				" mocha it describe fail pending handle ",
		}
	case ir.Go:
		return libraries{
			unknown: " testing/fstest.TestFS testing/quick testing/iotest.TestReader testing/synctest github.com/stretchr/testify/suite.Run ",
			driving: " os/exec net/http.Get net/http.Post net/http.Client net/http.DefaultClient net.Dial database/sql go/build go/parser plugin ",
			pure: " strings strconv bytes math math/big math/bits sort slices maps cmp errors fmt unicode unicode/utf8 regexp reflect path" +
				" encoding/json encoding/hex encoding/base64 net/url testing github.com/stretchr/testify github.com/google/go-cmp ",
		}
	}
	return libraries{
		driving: " java.lang.Class java.lang.reflect java.lang.ProcessBuilder java.lang.Runtime java.net.http java.sql java.util.ServiceLoader" +
			" com.google.common.collect com.google.common.base org.apache.commons org.slf4j com.fasterxml.jackson ",
		ambient: " java.lang.System java.lang.Thread java.util.concurrent java.util.logging java.util.Locale java.util.TimeZone ",
		pure: " java.lang java.util java.math java.time java.text org.junit junit org.assertj org.hamcrest org.mockito" +
			" com.google.common.truth org.opentest4j org.testng ",
	}
}

// libraryName is a spelling in a language.
type libraryName struct {
	language ir.Language
	spelling string
}

func (r *run) libraryKind(spelling string) libraryKind {
	return r.kinds(libraryName{r.language, spelling})
}

func kindOfLibrary(language ir.Language, spelling string) libraryKind {
	known := librariesOf(language)
	for kind, list := range []string{known.unknown, known.driving, known.ambient, known.pure} {
		if isListed(list, spelling) {
			return unknownLibrary - libraryKind(kind)
		}
	}
	root, _, qualified := strings.Cut(spelling, ".")
	switch {
	case language == ir.Go && (!qualified || isListed(goPredeclared, root)), language == ir.Java && !qualified && root == strings.ToLower(root) && isPrimitive(root),
		language == ir.Python && (isListed(pythonBuiltins, root) || hasSuffix(root, "Error", "Exception", "Warning")),
		language == ir.JavaScript && hasSuffix(root, "Error"):
		return pureLibrary
	case language == ir.Go && isGoStandard(root), language == ir.Java && oneOf(root, "java", "javax"):
		return ambientLibrary
	}
	return unknownLibrary
}

func isPrimitive(name string) bool {
	return oneOf(name, "int", "long", "short", "byte", "char", "float", "double", "boolean")
}

const pythonBuiltins = " abs all any ascii bin bool bytearray callable chr complex dir divmod enumerate filter float format frozenset getattr" +
	" hasattr hash hex id int isinstance issubclass iter len map max min next object oct ord pow print range repr reversed round set" +
	" setattr delattr slice sorted sum tuple type vars zip NotImplemented Ellipsis __name__ __file__ KeyboardInterrupt StopIteration SystemExit "

// isListed reports whether a list, with a space around each name, has the spelling or a package that holds it.
func isListed(list, spelling string) bool {
	for end := 0; end <= len(spelling); end++ {
		if end < len(spelling) && spelling[end] != '.' && spelling[end] != '(' && (spelling[end] != '/' || !strings.Contains(spelling[:end], ".")) {
			continue
		}
		for rest, name := list, spelling[:end]; name != ""; {
			at := strings.Index(rest, name)
			if at < 0 {
				break
			}
			if rest[max(at-1, 0)] == ' ' && at > 0 && rest[at+len(name)] == ' ' {
				return true
			}
			rest = rest[at+len(name):]
		}
	}
	return false
}

func isLogging(name string) bool {
	return oneOf(name, "log", "Log", "Logf", "warn", "warning", "info", "debug", "error", "exception", "trace", "dir", "table", "pprint", "diagnostic") ||
		hasPrefix(name, "print", "Print", "Fprint")
}

// isOperand reports whether a call is made for its value, as NumPy's log is.
func isOperand(call ir.Node) bool {
	parent := call.Parent()
	if parent.Kind() == ir.Binary {
		return !oneOf(parent.Text(), "&&", "||")
	}
	return call.Role() == ir.Arg || call.Role() == ir.Object || parent.Kind() == ir.Assign || parent.Kind() == ir.ForEach
}

// isReader reports whether a method of the standard collections and strings leaves its object as it is.
func isReader(name string) bool {
	return isListed(" forEach map filter every some find findIndex flatMap reduce slice concat join includes indexOf has get keys values entries"+
		" items stream size length isEmpty contains containsKey equals toString entrySet keySet iterator copy count index split strip trim"+
		" lower upper toLowerCase toUpperCase startsWith endsWith startswith endswith replace format encode decode ", name)
}

// isIdleCall reports whether a call leaves a test as good as empty.
func isIdleCall(callee *Term) bool {
	return callee.owner == ofLibrary && callee.Form != Closure &&
		(isLogging(callee.name()) || oneOf(callee.name(), "Parallel", "Helper", "resolve") || callee.path == doneHandle)
}

func (r *run) callLibrary(node ir.Node, callee *Term, args []*Term) *Term {
	name, holder := callee.name(), callee.within
	if callee.Form != Access {
		holder = nil
	}
	switch {
	case callee.path == "console.assert":
		r.seems(node, SwallowedFailure)
		return undefined()
	case isLogging(name) && !isOperand(node) && callee.path != "dir" && (holder == nil || holder.origin&fromAmbient != 0) && !hasPrefix(name, "Fprint") && !hasPrefix(callee.path, "Math", "math", "java.lang.Math"):
		r.logged++
		return undefined()
	case oneOf(callee.path, "warnings.simplefilter", "warnings.filterwarnings") && len(args) > 0 && args[0].Text == "error":
		r.giveUp() // any warning now fails the test
	case callee.path == "util.promisify" && len(args) == 1 && args[0].Form == Symbol:
		return args[0]
	case checksExitStatus(callee, args):
		r.giveUp()
	case callee.path == "recover":
		return r.operation("recovered", cmp.Or(r.recent, &Term{origin: fromAmbient}))
	case callee.path == "Promise" && len(args) == 1 && args[0].Form == Closure:
		return r.newPromise(args[0])
	case oneOf(callee.path, "setTimeout", "setImmediate", "setInterval") && r.endsBeforeTimers():
		return undefined()
	}
	if original := copiedBy(callee, args); original != nil && original.OfProduct() {
		return r.copied(r.callPlain(node, callee, holder, args), original)
	}
	if t := r.predicate(callee, args); t != nil {
		return t
	}
	if t := r.collection(node, callee, args); t != nil {
		return t
	}
	return r.callPlain(node, callee, holder, args)
}

// checksExitStatus reports whether a call runs a program, and throws if that program says that it failed.
func checksExitStatus(callee *Term, args []*Term) bool {
	isChecked := slices.ContainsFunc(args, func(arg *Term) bool { return arg.Form == Entry && arg.Text == "check" && decide(arg.Parts[0]) != never })
	hasCallback := slices.ContainsFunc(args, func(arg *Term) bool { return arg.Form == Closure })
	return oneOf(callee.path, "subprocess.check_call", "subprocess.check_output") || callee.path == "subprocess.run" && isChecked ||
		hasPrefix(callee.path, "child_process.exec") && !hasCallback
}

// callPlain follows a library call of which we know only its kind.
func (r *run) callPlain(node ir.Node, callee, holder *Term, args []*Term) *Term {
	t := r.derive(Invocation, "", append([]*Term{callee}, args...))
	t.owner, t.construct, t.definite = ofLibrary, node.Has(ir.New), node.Has(ir.New)
	if t.origin |= fromLibrary; callee.path != "" {
		t.path = callee.path + "()"
	}
	t.origin |= r.readsOutside(callee)
	if callee.Form == Symbol && callee.FromProduct() {
		r.noteProductCall()
	}
	given := &Term{Text: "argument", origin: t.origin, owner: ofLibrary}
	for _, part := range t.Parts {
		if part.owner > ofLibrary || (part.Form == Access && part.within.owner > ofLibrary) {
			given.owner, t.owner = ofProduct, ofProduct // the library may hand the product's values on
		}
	}
	if holder != nil && r.holdsCode(holder, 0) {
		given.owner, t.owner = ofUnknown, ofUnknown
	}
	for _, arg := range args {
		r.lend(arg, t, given)
	}
	if holder != nil && !isReader(callee.Text) {
		r.mutate(holder, args...)
	} else if t.origin&fromAmbient != 0 {
		r.epoch++
	}
	if t.owner == ofProduct && isValueFunction(callee) {
		t.owner = ofLibrary
	}
	return t
}

// isValueFunction reports whether a call's result is plain data, the same each time.
func isValueFunction(callee *Term) bool {
	return oneOf(callee.name(), "str", "String", "int", "float", "round", "sorted", "list", "sum", "stringify", "dumps", "Sprint", "Sprintf", "string", "type", "valueOf")
}

// lend gives an argument to a library's function, whose result is t.
func (r *run) lend(arg, t, given *Term) {
	if arg.Form == Entry {
		arg = arg.Parts[0]
	}
	switch {
	case arg.Form == Closure || arg.Form == Double || isAssertion(arg.name()) && arg.Form != Invocation:
		t.origin |= r.attempt(func() { t.origin |= r.callBack(arg, given).origin }).origin &^ fromAmbient
		if t.FromProduct() {
			t.owner = max(t.owner, ofProduct)
		}
	case arg.path == doneHandle && !given.FromProduct():
	case isTestHandle(arg), r.holdsCode(arg, 0):
		r.escape(arg)
		t.origin |= fromProduct
	case arg.backing().mutable() && given.FromProduct() && !onlyReads(t.name()):
		r.escape(arg)
	case arg.mutable() && arg.within == nil:
		arg.within = t
		if !onlyReads(t.name()) {
			r.mutate(arg, given)
		}
	}
}

// onlyReads reports whether a library's function is known to leave its arguments as they are.
func onlyReads(name string) bool {
	return isListed(" str repr sorted sum min max any all set zip enumerate dumps deepcopy stringify String Sprint Sprintf Errorf Marshal Join"+
		" of asList format toString equalTo is ", name) || isReader(name)
}

// readsOutside takes a file that the test did not write as a part of the product.
func (r *run) readsOutside(callee *Term) origin {
	if callee.origin&fromAmbient == 0 {
		return 0
	}
	name := strings.ToLower(callee.name())
	r.wrote = r.wrote || containsAny(name, "temp", "write", "mkdir", "create") || strings.Contains(callee.path, "tmp")
	if !r.wrote && (hasPrefix(name, "open", "read", "exists", "stat", "glob", "listdir", "walk", "isfile", "isdir", "is_", "getresource", "access", "file")) {
		return fromProduct
	}
	return 0
}

func (r *run) newPromise(executor *Term) *Term {
	resolve, reject := r.external(resolveHandle), r.external(rejectHandle)
	attempted := r.attempt(func() { r.invoke(executor, []*Term{resolve, reject}) })
	t := r.operation("promise", attempted)
	t.origin |= resolve.origin | fromAmbient // the resolver may be kept, and called later
	return t
}

// endsBeforeTimers reports whether the test is over before a timer that it sets can fire.
func (r *run) endsBeforeTimers() bool {
	fn := r.test.Func
	if r.frame.fn != fn || fn.Has(ir.Async) || fn.Count(ir.Parameter) > 0 || containsAny(fn.File().Whole(), "FakeTimers", "timers.enable") {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(fn.Child(ir.Body).Children()), func(statement ir.Node) bool { return statement.Kind() == ir.Return })
}
