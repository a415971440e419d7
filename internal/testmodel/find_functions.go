package testmodel

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// declared lists the functions under a module or class that isTest accepts,
// descending into the classes that isSuite accepts.
func declared(block ir.Node, outer Test, isSuite func(class ir.Node) bool, isTest func(fn, class ir.Node) (Framework, bool)) []Test {
	var tests []Test
	outer.Marks = append(slices.Clip(outer.Marks), scopeMarks(block)...)
	block.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Class:
			if isSuite(node) {
				inner := outer
				inner.Suites = append(slices.Clip(outer.Suites), node.Text())
				inner.Marks = append(slices.Clip(outer.Marks), classMarks(node)...)
				tests = append(tests, declared(node.Child(ir.Body), inner, isSuite, isTest)...)
			}
		case ir.Func:
			if framework, ok := isTest(node, block.Parent()); ok {
				test := outer
				test.Node, test.Func, test.Name, test.Framework = node, node, node.Text(), framework
				test.Marks = slices.Clip(slices.Concat(outer.Marks, decoratorMarks(node), guardMarks(node, block)))
				tests = append(tests, test)
			}
		case ir.Module, ir.Block, ir.If, ir.Try:
			return true
		}
		return false
	})
	return tests
}

func pythonTests(file *ir.File) []Test {
	collected := layout.HoldsTests(file.Path)
	isSuite := func(class ir.Node) bool {
		name := class.Text()
		return strings.HasPrefix(name, "Test") || strs.Contains(name, "Mixin", "Base") || inherits(class) || HasSubclass(class)
	}
	return declared(file.Root(), Test{}, isSuite, func(fn, class ir.Node) (Framework, bool) {
		name := fn.Text()
		if !strings.HasPrefix(name, "test") || fn.DecoratorNamed("fixture", "yield_fixture", "property", "contextmanager", "overload", "abstractmethod").OK() {
			return "", false
		}
		if extendsTestCase(class) {
			return Unittest, true
		}
		return Pytest, collected
	})
}

func inherits(class ir.Node) bool {
	base := class.Child(ir.Base)
	return base.OK() && base.Text() != "object"
}

// HasSubclass reports whether another class of the same file extends a class.
func HasSubclass(class ir.Node) bool {
	return ir.Derived(class.File(), classesOf).extended[class.Text()]
}

// classes holds the names of those that a file declares with no base, and of those that it extends.
type classes struct{ baseless, extended map[string]bool }

func classesOf(file *ir.File) classes {
	all := classes{map[string]bool{}, map[string]bool{}}
	for class := range file.Root().Find(ir.Class) {
		if _, known := all.baseless[class.Text()]; !known {
			all.baseless[class.Text()] = !class.Child(ir.Base).OK()
		}
		for base := range class.Each(ir.Base) {
			all.extended[base.Text()] = true
		}
	}
	return all
}

func extendsTestCase(class ir.Node) bool {
	for base := range class.Each(ir.Base) {
		if strings.HasSuffix(base.Text(), "TestCase") {
			return true
		}
	}
	return false
}

func javaTests(file *ir.File) []Test {
	framework := JUnit4
	if strings.Contains(file.Whole(), "org.junit.jupiter") {
		framework = JUnit5
	}
	return declared(file.Root(), Test{}, func(ir.Node) bool { return true }, func(fn, class ir.Node) (Framework, bool) {
		if !fn.Child(ir.Body).OK() {
			return "", false
		}
		annotated := fn.DecoratorNamed("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory", "Property").OK()
		byName := extendsTestCase(class) && framework == JUnit4 && strings.HasPrefix(fn.Text(), "test") &&
			fn.Has(ir.Exported) && fn.Count(ir.Parameter) == 0
		return framework, annotated && !(framework == JUnit5 && fn.Has(ir.Private|ir.Static)) || byName
	})
}

func goTests(file *ir.File) []Test {
	var tests []Test
	for fn := range file.Root().Children() {
		if fn.Kind() != ir.Func {
			continue
		}
		test := Test{Node: fn, Func: fn, Name: fn.Text(), Framework: GoTest}
		if receiver := fn.Child(ir.Receiver); receiver.OK() {
			test.Framework, test.Suites = Testify, []string{receiver.Child(ir.Type).Text()}
			if strings.HasPrefix(test.Name, "Test") && fn.Count(ir.Parameter)+fn.Count(ir.Result) == 0 && !embedsNothing(file, test.Suites[0]) {
				tests = append(tests, test)
			}
		} else if isGoTest(fn) {
			tests = append(tests, test)
		}
	}
	return tests
}

// embedsNothing reports whether a file declares a type that embeds nothing, and so is no suite.
func embedsNothing(file *ir.File, name string) bool {
	return ir.Derived(file, classesOf).baseless[name]
}

func isGoTest(fn ir.Node) bool {
	switch name := fn.Text(); {
	case opensWithWord(name, "Test"):
		return fn.Count(ir.Parameter) == 1 && ir.LastPart(fn.Child(ir.Parameter).Child(ir.Type).Text()) == "T"
	case opensWithWord(name, "Fuzz"):
		return fn.Count(ir.Parameter) == 1
	case opensWithWord(name, "Example"):
		return ExampleOutput(fn) != ""
	}
	return false
}

// opensWithWord is go test's rule: the prefix, and then no lower-case letter.
func opensWithWord(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

// ExampleOutput returns the comments that say what a Go example prints, from the
// word "Output:" on. Without them the example is compiled and not run.
func ExampleOutput(fn ir.Node) string {
	var output []string
	for _, span := range commentsIn(fn.File(), fn.Span()) {
		text := strings.Trim(fn.File().Slice(span), "/* \t\r\n")
		if output != nil || strs.HasPrefix(strings.ToLower(text), "output:", "unordered output:") {
			output = append(output, text)
		}
	}
	return strings.Join(output, "\n")
}
