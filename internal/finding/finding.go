// Package finding holds what checks report, as data. Rendering comes later.
package finding

import (
	"cmp"

	"github.com/lingflow/lingflow/internal/ir"
)

// Finding is one thing that a check has to say about one place.
type Finding struct {
	Check    string   `json:"check"` // set by the gate
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	CWE      []int    `json:"cwe"`
	Place
	// Message is one sentence about this place. It never holds a secret.
	Message string `json:"message"`
	// Fix is advice for this place or language. The gate falls back on the rule's.
	Fix string `json:"fix,omitempty"`
	// Flow is the way from the source to the sink, both included.
	Flow []Step `json:"flow,omitempty"`
	// Related are other places that explain the finding.
	Related []Step `json:"related,omitempty"`
	// Before and After show what a change did, where that is the finding.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Principle is the id of the team's own principle that the finding breaks.
	Principle string `json:"principle,omitempty"`
	// Scope names the enclosing definition, and tells equal lines apart.
	Scope string `json:"scope,omitempty"`
	// Fingerprint survives moved lines and renamed files. It is set by the gate.
	Fingerprint string `json:"fingerprint"`
}

// Place is a range in a file. Lines and columns count from 1, columns in code
// points, and the end is exclusive. A line of 0 means the file as a whole.
type Place struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
	// Source is the first line, with secrets redacted. It is set by the gate.
	Source string `json:"source,omitempty"`
}

// Step is a place with a few words on what happens there.
type Step struct {
	Place
	Note string `json:"note"`
}

// At returns the place of a node.
func At(node ir.Node) Place {
	return In(node.File().Path, node.File().Text, node.Span())
}

// In returns the place of a span in a file's text.
func In(path string, text *ir.Text, span ir.Span) Place {
	place := Place{Path: path}
	place.Line, place.Column = text.Position(span.Start)
	place.EndLine, place.EndColumn = text.Position(span.End)
	return place
}

// Text returns what stands at the place.
func (p Place) Text(text *ir.Text) string { return text.Slice(p.Span(text)) }

// Span returns the place's bytes: whole lines where it has no columns, and the
// whole file where it has no line.
func (p Place) Span(text *ir.Text) ir.Span {
	if p.Line == 0 {
		return ir.Span{End: uint32(len(text.Source))}
	}
	last := max(p.EndLine, p.Line)
	if p.Column == 0 || p.EndColumn == 0 {
		return ir.Span{Start: text.LineSpan(p.Line).Start, End: text.LineSpan(last).End}
	}
	start := text.Offset(p.Line, p.Column)
	return ir.Span{Start: start, End: max(start, text.Offset(last, p.EndColumn))}
}

// ScopeOf returns the dotted names of the classes and functions around a node.
func ScopeOf(node ir.Node) string {
	scope := ""
	for ; node.OK(); node = node.Parent() {
		if kind := node.Kind(); (kind != ir.Func && kind != ir.Class) || node.Text() == "" {
			continue
		}
		if scope != "" {
			scope = "." + scope
		}
		scope = node.Text() + scope
	}
	return scope
}

// Compare orders places by path, line and column.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Path, other.Path), cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// WorstFirst orders findings by severity, then by place and rule.
func WorstFirst(a, b Finding) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), a.Compare(b.Place), cmp.Compare(a.Rule, b.Rule))
}

// Unchecked is a file that should have been analysed and was not.
type Unchecked struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Examined is a place where a check looked for a weakness, whatever it found.
// It is the evidence that a principle is satisfied rather than not applicable.
type Examined struct {
	CWE  int    `json:"cwe"`
	Path string `json:"path"`
	Line int    `json:"line"`
}
