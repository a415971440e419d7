// Package testmodel finds the tests that a file declares, without reading any other file.
//
// [Tests] gives each [Test] with the [Mark]s that skip or focus it (marks.go). Python, Java and Go
// declare tests as functions (find_functions.go), and JavaScript by calls (find_calls.go). A test
// also has [Claim]s on a spec's criteria (claims.go) and a digest (digest.go). What it checks is
// worked out by the sub-package symbolic.
package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// Framework is what a test is written for.
type Framework string

// The frameworks. A JavaScript file that imports none counts as Jest, or as Mocha
// if it imports chai or assert; only the project can say which runner it uses.
const (
	Pytest   Framework = "pytest"
	Unittest Framework = "unittest"
	Jest     Framework = "jest"
	Vitest   Framework = "vitest"
	Mocha    Framework = "mocha"
	NodeTest Framework = "node:test"
	GoTest   Framework = "go"
	Testify  Framework = "testify"
	JUnit4   Framework = "junit4"
	JUnit5   Framework = "junit5"
)

// Test is one test as it is written. Its subtests and table rows are part of it.
type Test struct {
	// Node declares the test: a Func, or in JavaScript the Call of it or test.
	Node ir.Node
	// Func holds the body. It is absent for a test that has none, or that is given
	// something other than a function literal.
	Func ir.Node
	Path string
	// Line and EndLine are inclusive, and take in decorators.
	Line, EndLine int
	// Name is the function's name, or the title. A computed part of a title is "%s".
	Name string
	// Suites are the enclosing classes or describe blocks, outermost first. A method
	// of a testify suite has its receiver's type.
	Suites    []string
	Framework Framework
	// Skipped is set when the test never runs, or is expected to fail.
	Skipped bool
	// Marks are all that skip or focus the test, its suites' and its file's included.
	Marks []Mark
}

// Tests returns the tests that a file declares, in order. It reads no other file.
func Tests(file *ir.File) []Test {
	if file == nil || !MayHoldTests(file.Path) {
		return nil
	}
	var tests []Test
	switch file.Language {
	case ir.Python:
		tests = pythonTests(file)
		markRedefined(tests)
	case ir.JavaScript:
		tests = scriptTests(file)
	case ir.Go:
		tests = goTests(file)
	case ir.Java:
		tests = javaTests(file)
	}
	for i := range tests {
		t := &tests[i]
		span := t.Span()
		t.Path, t.Line, t.EndLine = file.Path, file.LineOf(span.Start), file.LineOf(max(span.End, 1)-1)
		t.Marks = append(t.Marks, bodyMarks(t.Func)...)
		t.Skipped = slices.ContainsFunc(t.Marks, Mark.Silences)
	}
	return tests
}

// TestsIn returns the tests of one of a project's files, which need not exist.
func TestsIn(files *project.Project, file string) []Test {
	if !MayHoldTests(file) || !files.Has(file) {
		return nil
	}
	return Tests(files.Source(file).IR())
}

// FullName joins the suites and the name, for people to read.
func (t Test) FullName() string {
	separator := "."
	if t.Node.Kind() == ir.Call {
		separator = " > "
	}
	return strings.Join(append(slices.Clone(t.Suites), t.Name), separator)
}

// Span returns where the test stands, with its decorators.
func (t Test) Span() ir.Span {
	span := t.Node.Span()
	if first := t.Node.Child(ir.Decorator); first.OK() {
		span.Start = min(span.Start, first.Span().Start)
	}
	return span
}
