// Package syntax reports source that does not parse, or that reads otherwise than it runs.
package syntax

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Check is the syntax check.
var Check = check.Check{
	Name:  "syntax",
	Rules: []*finding.Rule{syntaxError, bidiControl},
	File: func(pass *check.Pass) (func(*project.Source) check.Result, error) {
		return func(source *project.Source) check.Result {
			if source.Language != "" {
				return judgeCode(source.IR())
			}
			return judgeConfig(pass, source.Path)
		}, nil
	},
}

var syntaxError = &finding.Rule{
	ID:       "syntax-error",
	Title:    "Syntax error",
	Severity: finding.Medium,
	Why:      "A file that does not parse cannot run, and no other check can vouch for it.",
	Fix:      "Correct the syntax; the language's own compiler may say more.",
}

// judgeConfig names a file that should say where imports lead, and cannot be read.
// Tests keep such files on purpose.
func judgeConfig(pass *check.Pass, path string) check.Result {
	unread := resolve.Of(pass.Project).UnreadConfigs(path)
	if len(unread) > 0 && pass.Policy.IsTest(path) {
		return check.Result{}
	}
	return check.Result{Unchecked: unread}
}

func judgeCode(file *ir.File) check.Result {
	result := check.Result{Findings: reordered(file)}
	if len(file.Errors) == 0 {
		return result
	}
	first := file.Errors[0]
	reason := first.Message
	if !first.Limit {
		place := finding.In(file.Path, file.Text, first.Span)
		reason = fmt.Sprintf("syntax error at line %d", place.Line) + likelyCause(file.Source)
		result.Findings = append(result.Findings, syntaxError.In(place, "Syntax error: "+first.Message+likelyCause(file.Source)+"."))
	}
	result.Unchecked = []finding.Unchecked{{Path: file.Path, Reason: reason}}
	return result
}

// likelyCause says why a file may not be the text that its author sees.
func likelyCause(text string) string {
	switch {
	case strings.HasPrefix(text, "version https://git-lfs."):
		return "; it is a Git LFS pointer, so run git lfs pull"
	case strings.Contains(text, "\x00"):
		return "; it looks like UTF-32, or UTF-16 with no byte-order mark, so save it as UTF-8"
	case strings.Contains(text, "\uFFFD"):
		return "; it is not UTF-8, which may be the cause"
	}
	return ""
}
