package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
)

// report adds a finding, unless its place already has one of that rule.
func (r *review) report(found finding.Finding, before, after string) {
	if !slices.ContainsFunc(r.findings, func(other finding.Finding) bool {
		return other.Rule == found.Rule && other.Path == found.Path && other.Line == found.Line && (other.Scope == found.Scope || found.Rule != deletedTest.ID)
	}) {
		found.Before, found.After = excerpt(before), excerpt(after)
		r.findings = append(r.findings, found)
	}
}

const (
	excerptLines = 12
	excerptWidth = 200
)

func excerpt(code string) string {
	lines := strings.Split(strings.ReplaceAll(code, "\r", ""), "\n")
	if len(lines) > excerptLines {
		lines = append(lines[:excerptLines], "...")
	}
	for i, line := range lines {
		if letters := []rune(line); len(letters) > excerptWidth {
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
