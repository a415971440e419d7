package symbolic

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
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

// libraries lists, for each kind, the names or packages that are of it.
type libraries struct{ unknown, driving, ambient, pure strs.List }

func librariesOf(language ir.Language) libraries {
	switch language {
	case ir.Python:
		return libraries{
			unknown: "numpy.testing pandas.testing django.test.TestCase doctest pytest.main",
			driving: "subprocess os.system os.popen importlib __import__ runpy exec eval compile sys.modules socket http urllib pkgutil" +
				" multiprocessing sqlite3 ctypes requests httpx aiohttp flask fastapi starlette django sqlalchemy click.testing typer.testing" +
				" numpy pandas pydantic yaml pytest.importorskip",
			ambient: "os sys io pathlib tempfile shutil glob open input logging warnings time threading queue asyncio concurrent gc weakref" +
				" random secrets inspect traceback signal atexit contextvars locale csv zipfile tarfile gzip pickle globals locals" +
				" platform configparser argparse ast freezegun pytest.fixture",
			pure: "math cmath json re string itertools functools operator collections copy decimal fractions statistics datetime calendar" +
				" base64 binascii hashlib hmac uuid textwrap typing types enum dataclasses contextlib bisect heapq struct pprint unicodedata" +
				" zlib html abc pytest unittest mock str bytes list dict",
		}
	case ir.JavaScript:
		return libraries{
			driving: "child_process worker_threads http https net vm module fetch eval Function require document window axios lodash react" +
				" react-dom express @testing-library/user-event @testing-library/react.render @testing-library/react.fireEvent" +
				" @testing-library/react.renderHook @testing-library/react.act",
			ambient: "fs fs/promises os process console events stream timers timers/promises setTimeout setImmediate setInterval clearTimeout" +
				" clearInterval queueMicrotask performance localStorage sessionStorage globalThis global __dirname __filename",
			pure: "Math JSON Object Array String Number Boolean BigInt Symbol Date RegExp Map Set WeakMap WeakSet Promise Reflect Proxy Intl" +
				" Buffer buffer URL URLSearchParams TextEncoder TextDecoder Uint8Array ArrayBuffer Request Response Headers FormData Blob" +
				" AbortController parseInt parseFloat isNaN isFinite NaN Infinity structuredClone encodeURIComponent decodeURIComponent" +
				" atob btoa path url util crypto querystring assert assert/strict test node:test vitest @jest/globals jest vi expect chai sinon" +
				" mocha it describe fail pending handle",
		}
	case ir.Go:
		return libraries{
			unknown: "testing/fstest.TestFS testing/quick testing/iotest.TestReader testing/synctest github.com/stretchr/testify/suite.Run",
			driving: "os/exec net/http.Get net/http.Post net/http.Client net/http.DefaultClient net.Dial database/sql go/build go/parser plugin",
			pure: "strings strconv bytes math math/big math/bits sort slices maps cmp errors fmt unicode unicode/utf8 regexp reflect path" +
				" encoding/json encoding/hex encoding/base64 net/url testing github.com/stretchr/testify github.com/google/go-cmp",
		}
	}
	return libraries{
		driving: "java.lang.Class java.lang.reflect java.lang.ProcessBuilder java.lang.Runtime java.net.http java.sql java.util.ServiceLoader" +
			" com.google.common.collect com.google.common.base org.apache.commons org.slf4j com.fasterxml.jackson",
		ambient: "java.lang.System java.lang.Thread java.util.concurrent java.util.logging java.util.Locale java.util.TimeZone",
		pure: "java.lang java.util java.math java.time java.text org.junit junit org.assertj org.hamcrest org.mockito" +
			" com.google.common.truth org.opentest4j org.testng",
	}
}

// libraryName is a spelling in a language.
type libraryName struct {
	language ir.Language
	spelling string
}

func (r *run) libraryKind(spelling string) libraryKind {
	return r.libraryKinds(libraryName{r.language, spelling})
}

func kindOfLibrary(language ir.Language, spelling string) libraryKind {
	switch known := librariesOf(language); {
	case listsPackageOf(known.unknown, spelling):
		return unknownLibrary
	case listsPackageOf(known.driving, spelling):
		return drivingLibrary
	case listsPackageOf(known.ambient, spelling):
		return ambientLibrary
	case listsPackageOf(known.pure, spelling), isBuiltIn(language, spelling):
		return pureLibrary
	}
	if root, _, _ := strings.Cut(spelling, "."); language == ir.Go && isGoStandard(root) || language == ir.Java && strs.OneOf(root, "java", "javax") {
		return ambientLibrary
	}
	return unknownLibrary
}

// listsPackageOf reports whether a list has a spelling, or a package or object that holds it.
// A slash parts packages only below a domain: net/http is no part of net.
func listsPackageOf(list strs.List, spelling string) bool {
	for end, letter := range spelling {
		isBoundary := letter == '.' || letter == '(' || letter == '/' && strings.Contains(spelling[:end], ".")
		if isBoundary && list.Has(spelling[:end]) {
			return true
		}
	}
	return list.Has(spelling)
}

func isBuiltIn(language ir.Language, spelling string) bool {
	root, _, qualified := strings.Cut(spelling, ".")
	switch language {
	case ir.Go:
		return !qualified || listsPackageOf(goPredeclared, root)
	case ir.Java:
		return isPrimitive(spelling)
	case ir.Python:
		return listsPackageOf(pythonBuiltins, root) || strs.HasSuffix(root, "Error", "Exception", "Warning")
	}
	return strings.HasSuffix(root, "Error")
}

func isPrimitive(name string) bool {
	return strs.OneOf(name, "int", "long", "short", "byte", "char", "float", "double", "boolean")
}

const pythonBuiltins strs.List = "abs all any ascii bin bool bytearray callable chr complex dir divmod enumerate filter float format frozenset getattr" +
	" hasattr hash hex id int isinstance issubclass iter len map max min next object oct ord pow print range repr reversed round set" +
	" setattr delattr slice sorted sum tuple type vars zip NotImplemented Ellipsis __name__ __file__ KeyboardInterrupt StopIteration SystemExit"

const goPredeclared strs.List = "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8" +
	" uint16 uint32 uint64 uintptr iota append cap clear close complex copy delete imag len make max min new panic print println real recover" +
	" _ func interface struct"

// goStandardRoots are the first elements of the standard library's import paths. A
// path without a domain may as well be the project's own, whose go.mod is out of sight.
const goStandardRoots strs.List = "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go" +
	" hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv strings structs sync" +
	" syscall testing text time unicode unique unsafe weak"

func isGoStandard(spelling string) bool {
	root, _, _ := strings.Cut(spelling, "/")
	return goStandardRoots.Has(root)
}

func isLogging(name string) bool {
	return strs.OneOf(name, "log", "Log", "Logf", "warn", "warning", "info", "debug", "error", "exception", "trace", "dir", "table", "pprint", "diagnostic") ||
		strs.HasPrefix(name, "print", "Print", "Fprint")
}

// isReader reports whether a method of the standard collections and strings leaves its object as it is.
func isReader(name string) bool {
	return strs.List("forEach map filter every some find findIndex flatMap reduce slice concat join includes indexOf has get keys values entries" +
		" items stream size length isEmpty contains containsKey equals toString entrySet keySet iterator copy count index split strip trim" +
		" lower upper toLowerCase toUpperCase startsWith endsWith startswith endswith replace format encode decode").Has(name)
}

// onlyReads reports whether a library's function is known to leave its arguments as they are.
func onlyReads(name string) bool {
	return strs.List("str repr sorted sum min max any all set zip enumerate dumps deepcopy stringify String Sprint Sprintf Errorf Marshal Join"+
		" of asList format toString equalTo is").Has(name) || isReader(name)
}

// isValueFunction reports whether a call's result is plain data, the same each time.
func isValueFunction(callee *Term) bool {
	return strs.OneOf(callee.name(), "str", "String", "int", "float", "round", "sorted", "list", "sum", "stringify", "dumps", "Sprint", "Sprintf", "string", "type", "valueOf")
}
