package security

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/project"
)

func startFlows(pass *check.Pass) (judge, error) {
	engine, err := flow.New(pass.Project, pass.Policy)
	if err != nil {
		return nil, err
	}
	return func(file *project.Source) (result check.Result) {
		if pass.Policy.IsTest(file.Path) {
			return result
		}
		code := codeOf(file)
		if code == nil {
			return result
		}
		analysis := engine.Analyse(code)
		for _, found := range analysis.Flows {
			if !pass.Policy.IsTest(found.Path) {
				result.Findings = append(result.Findings, FlowFinding(found))
			}
		}
		for _, sink := range analysis.Sinks {
			result.Examined = append(result.Examined, finding.Examined{CWE: FlowRule(sink.Class).CWE[0], Path: sink.Path, Line: sink.Line})
		}
		if analysis.CutShort != "" {
			result.Unchecked = []finding.Unchecked{{Path: file.Path, Reason: "data flow was not followed in full: " + analysis.CutShort}}
		}
		return result
	}, nil
}

// codeOf returns a file's code, which for a page is its inline scripts, or nil if it has none.
func codeOf(file *project.Source) *ir.File {
	if !lang.IsPage(file.Path) {
		return file.IR()
	}
	page := file.Text().Source
	mayHaveSink := slices.ContainsFunc([]string{"HTML", "document.write", ".html(", ".append(", "eval(", "location"}, func(word string) bool {
		return strings.Contains(page, word)
	})
	if !mayHaveSink || !strings.Contains(page, "<script") || len(page) > lang.MaxSize {
		return nil
	}
	return lang.Scripts(file.Path, page)
}

// FlowFinding words a flow. Only request data has its rule's full severity.
func FlowFinding(found flow.Flow) finding.Finding {
	class := flowClassOf(found.Class)
	data := "Request data from " + found.Source
	switch found.Origin {
	case model.Archive:
		data = "An archive's entry name from " + found.Source
	case model.Local:
		data = "Input from " + found.Source
	case model.Parameter:
		data = "The parameter " + found.Source
	case model.Stored:
		data = "Stored or unknown data from " + found.Source
	}
	result := class.rule.In(found.Place, fmt.Sprintf("%s %s.", data, fmt.Sprintf(class.effect, found.Name)))
	result.Flow, result.Scope = found.Steps, found.Scope
	if found.Origin > model.Archive || found.Probe {
		result.Severity = min(result.Severity, finding.Medium)
	}
	return result
}
