package tamper

import (
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
)

// spot is what has at most one finding. Deleted tests may share a line, so their scope tells them apart.
type spot struct {
	rule, path, scope string
	line              int
}

// report adds a finding, unless its place already has one of that rule.
func (r *review) report(found finding.Finding, before, after string) {
	at := spot{rule: found.Rule, path: found.Path, line: found.Line}
	if found.Rule == deletedTest.ID {
		at.scope = found.Scope
	}
	if !r.reported[at] {
		found.Before, found.After = excerpt(before), excerpt(after)
		r.findings, r.reported[at] = append(r.findings, found), true
	}
}

const (
	excerptLines = 12
	excerptWidth = 200
)

func excerpt(code string) string {
	lines := strings.SplitN(code, "\n", excerptLines+1)
	if len(lines) > excerptLines {
		lines = append(lines[:excerptLines], "...")
	}
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(line, "\r", "")
		if letters := []rune(lines[i]); len(letters) > excerptWidth {
			lines[i] = string(letters[:excerptWidth]) + "..."
		}
	}
	return strings.Join(lines, "\n")
}

// dedented returns a node's source without the indentation of its first line.
func dedented(node ir.Node) string {
	if !node.OK() {
		return ""
	}
	line := node.File().Line(node.Line())
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return strings.ReplaceAll(node.Source(), "\n"+indent, "\n")
}

func firstLine(node ir.Node) string { return strings.TrimSpace(node.File().Line(node.Line())) }

// placeOfRemoved keeps an old place within what is left of its file.
func (r *review) placeOfRemoved(place finding.Place) finding.Place {
	if r.after.project.Has(place.Path) {
		place.Line = max(1, min(place.Line, r.after.source(place.Path).Text().LineCount()))
	}
	return place
}
