package security

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func startFlows(pass *check.Pass) (judge, error) {
	engine, err := flow.New(pass.Project, pass.Policy)
	if err != nil {
		return nil, err
	}
	engine.IsTest = func(file string) bool { return isTestCode(pass, file) }
	return func(file *project.Source) (result check.Result) {
		if isTestCode(pass, file.Path) {
			return result
		}
		for _, code := range codeOf(file) {
			addAnalysis(&result, engine.Analyse(code), code, pass)
		}
		return result
	}, nil
}

// isTestCode does not go by a name alone: ab_test.py with no sign of a test in it is in the product.
func isTestCode(pass *check.Pass, file string) bool {
	if !layout.IsTestByNameOnly(file) || pass.Shipped.Has(file) || pass.Policy.Security.Paths.Tests.Match(file) {
		return pass.IsTest(file)
	}
	source := resolve.Of(pass.Project).Consult(file)
	return source == nil || testmodel.ShowsSignOfTest(source.Text().Source)
}

func addAnalysis(result *check.Result, analysis flow.Result, code *ir.File, pass *check.Pass) {
	for _, found := range analysis.Flows {
		if isTestCode(pass, found.Path) || (found.Origin == model.Parameter && layout.IsBrowserAsset(code.Path)) {
			continue
		}
		if code.Language == ir.Java && lang.IsPage(code.Path) {
			dropColumns(&found)
		}
		result.Findings = append(result.Findings, flowFinding(found))
	}
	for _, sink := range analysis.Sinks {
		result.Examined = append(result.Examined, finding.Examined{CWE: FlowRule(sink.Class).CWE[0], Path: sink.Path, Line: sink.Line})
	}
	if analysis.Coarse {
		result.NotChecked = []string{"repeated calls in the largest handlers of " + code.Path + ": each function was followed once"}
	}
	if analysis.CutShort != "" {
		result.Unchecked = []finding.Unchecked{{Path: code.Path, Reason: "data flow was not followed in full: " + analysis.CutShort}}
	}
}

var originWords = [...]string{
	model.Request: "Request data from", model.Archive: "An archive's entry name from", model.Local: "Input from",
	model.Parameter: "The parameter", model.Stored: "Stored or unknown data from",
}

// flowFinding words a flow. Only request data has its rule's full severity.
func flowFinding(found flow.Flow) finding.Finding {
	class := flowClassOf(found.Class)
	result := class.rule.In(found.Place, fmt.Sprintf("%s %s %s.", originWords[found.Origin], found.Source, fmt.Sprintf(class.effect, found.Name)))
	result.Flow, result.Scope = found.Steps, found.Scope
	if found.Query.Line > 0 {
		result.Related = []finding.Step{{Place: found.Query, Note: "builds the query"}}
	}
	if found.Origin > model.Archive || found.Limited {
		result.Severity = min(result.Severity, finding.Medium)
	}
	if found.Probe {
		result.Severity = finding.Low
	}
	return result
}
