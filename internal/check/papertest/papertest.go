// Package papertest finds tests that cannot fail.
package papertest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// Check is the paper-tests check.
var Check = check.Check{Name: "paper-tests", Rules: rules[symbolic.EmptyBody:], File: start}

func start(pass *check.Pass) (func(*project.Source) check.Result, error) {
	return func(source *project.Source) (result check.Result) {
		if !testmodel.MayHoldTests(source.Path) {
			return result
		}
		tracer := symbolic.NewTracer(resolve.Of(pass.Project))
		for _, test := range testmodel.Tests(source.IR()) {
			if test.Skipped || isBenchmark(test) {
				continue
			}
			if flaw, cause := tracer.Diagnose(test); flaw != symbolic.Sound {
				result.Findings = append(result.Findings, report(test, flaw, cause))
			}
		}
		return result
	}, nil
}

// isBenchmark reports whether pytest is told to time a test, by a mark on it, its class or its module.
func isBenchmark(test testmodel.Test) bool {
	isMark := func(node ir.Node) bool { return strings.Contains(node.Source(), "mark.benchmark") }
	for _, marked := range []ir.Node{test.Node, test.Node.Enclosing(ir.Class)} {
		if slices.ContainsFunc(slices.Collect(marked.Each(ir.Decorator)), isMark) {
			return true
		}
	}
	return strings.Contains(test.Node.File().Whole(), "\npytestmark = pytest.mark.benchmark")
}

func report(test testmodel.Test, flaw symbolic.Flaw, cause ir.Node) finding.Finding {
	found := rules[flaw].In(heading(test), fmt.Sprintf("Test %q cannot fail: %s.", test.Name, flaw.Reason()))
	found.Scope = test.FullName()
	if cause.OK() {
		found.Related = []finding.Step{{Place: finding.At(cause), Note: "this does not make it fail"}}
	}
	if onlyMeantToRun(test, flaw) {
		found.Severity = finding.Low
		found.Message = fmt.Sprintf("Test %q checks only that nothing is raised, as it says.", test.Name)
	}
	return found
}

// heading returns the line that names a test, below its decorators.
func heading(test testmodel.Test) finding.Place {
	file, span := test.Node.File(), test.Node.Span()
	from := span.Start
	for decorator := range test.Node.Each(ir.Decorator) {
		from = max(from, decorator.Span().End)
	}
	if at := strings.Index(file.Source[from:span.End], test.Node.Text()); at >= 0 && test.Node.Kind() == ir.Func {
		span.Start = from + uint32(at)
	}
	span.End = max(span.Start, min(span.End, file.LineSpan(file.LineOf(span.Start)).End))
	return finding.In(file.Path, file.Text, span)
}

// onlyMeantToRun reports whether a test says that not crashing is all that it checks.
func onlyMeantToRun(test testmodel.Test, flaw symbolic.Flaw) bool {
	switch flaw {
	case symbolic.EmptyBody:
		return test.Says("context loads")
	case symbolic.NoAssertion, symbolic.ConstantAssertion:
		forRaceDetector := test.Framework == testmodel.GoTest && strings.Contains(test.Name, "Concurren")
		return forRaceDetector || strings.HasPrefix(test.Name, "Fuzz") || test.Says(" smoke ", " race ", " races ", "deadlock", " compiles ", "importable", "nothing happens",
			"不抛", "不会抛", "不报错", "不会报错", "不崩溃", "无异常") || deniesFailure(append(test.Descriptions(), closingHelper(test))) || onlyImports(test) || endsInValidation(test)
	}
	return false
}

// endsInValidation reports whether a test ends by giving a value to a validator, whose way to refuse it is to throw.
func endsInValidation(test testmodel.Test) bool {
	var last ir.Node
	for statement := range test.Func.Child(ir.Body).Children() {
		last = statement
	}
	name := strings.ToLower(testmodel.LastName(last))
	isSchemas := name == "parse" && strings.Contains(strings.ToLower(testmodel.Dotted(last)), "schema")
	isValidator := strings.HasPrefix(name, "validate") || name == "parse" && last.Child(ir.Callee).Kind() == ir.Member
	return last.Kind() == ir.Call && (isSchemas || isValidator && test.Says("accept", "allow", " pass", " valid ", " ok ", " succe"))
}

// onlyImports reports whether all that a test does is to load modules.
func onlyImports(test testmodel.Test) bool {
	body := test.Func.Child(ir.Body)
	for statement := range body.Children() {
		if statement.Kind() != ir.Imports {
			return false
		}
	}
	return body.First().OK()
}

// closingHelper returns the name of the helper that a test ends with, which may say its purpose.
func closingHelper(test testmodel.Test) (name string) {
	for statement := range test.Func.Child(ir.Body).Children() {
		name = ""
		if called := strings.TrimPrefix(testmodel.Dotted(statement), "self."); statement.Kind() == ir.Call && !strings.Contains(called, ".") {
			name = called
		}
	}
	return name
}

// deniesFailure finds "does not raise", "no panic", "without error", "used to crash" and their like.
func deniesFailure(texts []string) bool {
	const reach = 4 // words from the denial to the failure, as in "not result in an exception"
	for _, text := range texts {
		since, words := reach+1, strs.Words(text)
		for i, word := range words {
			switch since++; {
			case isDenial(word), word == "to" && i > 0 && words[i-1] == "used":
				since = 0
			case since <= reach && isFailure(word):
				return true
			}
		}
	}
	return false
}

func isDenial(word string) bool {
	switch word {
	case "not", "no", "never", "without", "doesnt", "dont", "shouldnt", "wont", "cannot", "nothing", "neither", "previously":
		return true
	}
	return strings.HasSuffix(word, "n't")
}

func isFailure(word string) bool {
	for stem := range strings.FieldsSeq("rais throw panic crash error exception fail blow explod hang npe overflow segfault infinite") {
		if strings.HasPrefix(word, stem) {
			return true
		}
	}
	return false
}
