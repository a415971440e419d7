package resolve

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// sequence is the spelling of an array's or a slice's type.
const sequence = "[]"

// wrappers are the types that say no more than their first argument does.
var wrappers = []string{"Promise", "Awaited", "Readonly", "Partial", "Required", "Omit", "Pick", "NonNullable", "Annotated", "ClassVar", "Final", "Awaitable"}

// javaElementGetters are the methods of java.util's containers that return an element.
var javaElementGetters = []string{"get", "getOrDefault", "next", "nextElement", "orElse", "orElseThrow", "orElseGet", "poll", "peek", "pop", "getFirst", "getLast"}

// javaLang lists the commonest of the names that need no import.
var javaLang = []string{
	"String", "Object", "System", "Math", "StrictMath", "Integer", "Long", "Short", "Byte", "Double", "Float", "Boolean", "Character",
	"Number", "Void", "Class", "ClassLoader", "Enum", "Record", "Thread", "ThreadLocal", "Runnable", "Runtime", "Process", "ProcessBuilder",
	"StringBuilder", "StringBuffer", "CharSequence", "Comparable", "Iterable", "AutoCloseable", "Cloneable", "Throwable", "Exception",
	"Error", "AssertionError", "RuntimeException", "IllegalArgumentException", "IllegalStateException", "NullPointerException",
	"UnsupportedOperationException", "NumberFormatException", "InterruptedException", "SecurityException", "ClassNotFoundException",
	"IndexOutOfBoundsException", "ClassCastException", "ArithmeticException", "Override", "Deprecated", "SuppressWarnings", "FunctionalInterface",
}

// isGoBuiltin spares the commonest predeclared names a search of their package.
func isGoBuiltin(name string) bool {
	switch name {
	case "string", "int", "int32", "int64", "uint", "uint8", "uint32", "uint64", "byte", "rune", "bool", "float64", "error",
		"len", "cap", "make", "new", "append", "panic", "_":
		return true
	}
	return false
}

// builtinResult knows the calls that are a part of a language: those that import,
// make a value of a type, or hand on an argument or an element.
func (q *query) builtinResult(call ir.Node, callee Ref) Refs {
	first := call.Child(ir.Arg)
	switch language := call.File().Language; language {
	case ir.JavaScript:
		switch callee.Name {
		case "require", "import", "module.createRequire()":
			if first.Kind() == ir.String {
				return q.required(call, first.Text())
			}
		case "util.promisify", "Object.freeze", "Object.assign", "Promise.resolve", "__importDefault", "__importStar":
			return q.value(first)
		}
	case ir.Python:
		switch callee.Name {
		case "importlib.import_module", "__import__":
			if first.Kind() == ir.String {
				return q.pythonModule(call, first.Text())
			}
		case "functools.partial", "contextlib.closing":
			return q.value(first)
		case "typing.cast":
			return q.value(call.Nth(ir.Arg, 1))
		case "getattr":
			if name := call.Nth(ir.Arg, 1); name.Kind() == ir.String {
				return q.load(q.memberOfEach(call, q.value(first), name.Text()))
			}
		}
	case ir.Go:
		switch callee.Name {
		case "new", "make":
			return q.value(first).each(instanceOf)
		case "append":
			return q.value(first)
		}
	case ir.Java:
		if strings.HasPrefix(callee.Name, "java.util.") && slices.Contains(javaElementGetters, ir.LastPart(callee.Name)) {
			return q.value(call.Child(ir.Callee).Child(ir.Object)).each(func(container Ref) Refs { return q.typed(container.Node.Last(ir.Arg)).known() })
		}
	}
	return nil
}

func stringType(language ir.Language) string {
	return pick(language, "str", "String", "string", "java.lang.String")
}

func literalTypeName(literal ir.Node) string {
	language := literal.File().Language
	switch literal.Kind() {
	case ir.String, ir.Template:
		if literal.Has(ir.Bytes) {
			return "bytes"
		}
		return stringType(language)
	case ir.List:
		return pick(language, "list", "Array", sequence, sequence)
	case ir.Map:
		return pick(language, "dict", "Object", "map", "")
	case ir.Number:
		return pick(language, "int", "Number", "int", "int")
	case ir.Bool:
		return pick(language, "bool", "Boolean", "bool", "boolean")
	}
	return "RegExp"
}

func pick[T any](language ir.Language, python, javaScript, golang, java T) T {
	switch language {
	case ir.Python:
		return python
	case ir.JavaScript:
		return javaScript
	case ir.Go:
		return golang
	}
	return java
}
