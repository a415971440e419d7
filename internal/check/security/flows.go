package security

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

func startFlows(pass *check.Pass) (judge, error) {
	engine, err := flow.New(pass.Project, pass.Policy)
	if err != nil {
		return nil, err
	}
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
	if !layout.IsTestByNameOnly(file) || pass.Policy.Security.Paths.Tests.Match(file) {
		return pass.Policy.IsTest(file)
	}
	return strs.Contains(pass.Project.Source(file).Text().Source, "assert", "expect(", ".should", "describe(", "pytest", "unittest", "django.test", "node:test")
}

func addAnalysis(result *check.Result, analysis flow.Result, code *ir.File, pass *check.Pass) {
	for _, found := range analysis.Flows {
		if isTestCode(pass, found.Path) || (found.Origin == model.Parameter && isAsset(code)) {
			continue
		}
		if code.Language == ir.Java && lang.IsPage(code.Path) {
			dropColumns(&found)
		}
		worded := flowFinding(found)
		if isAsset(code) && inRelease(found.Path) {
			worded.Severity = finding.Low
		}
		result.Findings = append(result.Findings, worded)
	}
	for _, sink := range analysis.Sinks {
		result.Examined = append(result.Examined, finding.Examined{CWE: FlowRule(sink.Class).CWE[0], Path: sink.Path, Line: sink.Line})
	}
	// A flow that was missed in a copied library would be low, and stop nothing.
	if analysis.CutShort != "" && (!isAsset(code) || !inRelease(code.Path)) {
		result.Unchecked = []finding.Unchecked{{Path: code.Path, Reason: "data flow was not followed in full: " + analysis.CutShort}}
	}
}

// isAsset reports whether a file is a script that is served to browsers, whose functions are no library's interface.
func isAsset(code *ir.File) bool {
	return code.Language == ir.JavaScript && slices.ContainsFunc(strings.Split(path.Dir(code.Path), "/"), func(folder string) bool {
		return strs.OneOf(folder, "static", "public", "assets", "dist", "webapp")
	})
}

// inRelease reports whether a file or its folder is named for a release, as a copied library's is.
func inRelease(file string) bool { return releaseFolder().MatchString(file) }

var releaseFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z][-@]v?\d+\.\d+\.\d+(/|\.js$)`) })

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
