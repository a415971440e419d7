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
		for _, code := range codeOf(file) {
			addAnalysis(&result, engine.Analyse(code), code, pass)
		}
		return result
	}, nil
}

func addAnalysis(result *check.Result, analysis flow.Result, code *ir.File, pass *check.Pass) {
	for _, found := range analysis.Flows {
		if pass.Policy.IsTest(found.Path) || (found.Origin == model.Parameter && isAsset(code)) {
			continue
		}
		if code.Language == ir.Java && lang.IsPage(code.Path) {
			dropColumns(&found)
		}
		worded := FlowFinding(found)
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
		return slices.Contains([]string{"static", "public", "assets", "dist", "webapp"}, folder)
	})
}

// inRelease reports whether a file or its folder is named for a release, as a copied library's is.
func inRelease(file string) bool { return releaseFolder().MatchString(file) }

var releaseFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z][-@]v?\d+\.\d+\.\d+(/|\.js$)`) })

// dropColumns widens a flow's places to whole lines, which is all that a JSP page and its Java share.
func dropColumns(found *flow.Flow) {
	found.Column, found.EndColumn, found.Query.Column, found.Query.EndColumn = 0, 0, 0, 0
	for i := range found.Steps {
		found.Steps[i].Column, found.Steps[i].EndColumn = 0, 0
	}
}

// isBundle reports whether a page is a generated one: large, with a line that nobody wrote.
func isBundle(page string) bool {
	const maxPage, maxLine = 512 << 10, 10_000
	if len(page) > maxPage {
		for line := range strings.Lines(page) {
			if len(line) > maxLine {
				return true
			}
		}
	}
	return false
}

// codeOf returns a file's code, which for a page is what is written inline.
func codeOf(file *project.Source) (code []*ir.File) {
	if file.Language != "" {
		return []*ir.File{file.IR()}
	}
	if !lang.IsPage(file.Path) || isBundle(file.Text().Source) {
		return nil
	}
	page := file.Text().Source
	holds := func(word string) bool { return strings.Contains(page, word) }
	if (slices.ContainsFunc(browserSinks, holds) && lang.HasScript(page)) || holds("v-html=") || holds("{@html ") {
		code = append(code, lang.Scripts(file.Path, page))
	}
	if path.Ext(file.Path) == ".jsp" && slices.ContainsFunc([]string{"request.", "<%=", "out.print", "param.", `"false"`}, holds) {
		code = append(code, lang.Scriptlets(file.Path, page))
	}
	return code
}

// browserSinks are the words without which a page's scripts are not worth parsing.
var browserSinks = []string{"HTML", "document.write", ".html(", ".append(", "eval(", "location"}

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
