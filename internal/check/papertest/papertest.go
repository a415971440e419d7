// Package papertest finds tests that cannot fail. Package symbolic says why one cannot; this
// package turns that into a finding, which is low for a test that says it only has to run (smoke.go).
package papertest

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// Check is the paper-tests check.
var Check = check.Check{Name: "paper-tests", Rules: rules[symbolic.EmptyBody:], File: start}

func start(pass *check.Pass) (func(*project.Source) check.Result, error) {
	return func(source *project.Source) (result check.Result) {
		if !testmodel.MayHoldTests(source.Path) || strings.Contains(source.Text().Source, "\npytestmark = pytest.mark.benchmark") {
			return result
		}
		result.NotChecked = unread(source.IR())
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

// isBenchmark reports whether pytest is told to time a test, by a mark on it or its class.
func isBenchmark(test testmodel.Test) bool {
	return test.Node.DecoratorNamed("benchmark").OK() || test.Node.Enclosing(ir.Class).DecoratorNamed("benchmark").OK()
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
