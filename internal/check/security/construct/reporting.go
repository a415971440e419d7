package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
)

func (s *scan) reported(rule *finding.Rule) bool { return len(s.lines[rule]) > 0 }

func (s *scan) reportedBetween(rule *finding.Rule, first, last int) bool {
	at, _ := slices.BinarySearch(s.lines[rule], first)
	return at < len(s.lines[rule]) && s.lines[rule][at] <= last
}

func (s *scan) examine(rule *finding.Rule, node ir.Node) {
	for _, cwe := range rule.CWE {
		s.result.Examined = append(s.result.Examined, finding.Examined{CWE: cwe, Path: node.File().Path, Line: node.Line()})
	}
}

func (s *scan) report(rule *finding.Rule, node ir.Node, message string, related ...finding.Step) {
	s.reportAs(rule.Severity, rule, node, message, related...)
}

func (s *scan) reportAs(severity finding.Severity, rule *finding.Rule, node ir.Node, message string, related ...finding.Step) {
	found := findingAt(rule, node, message)
	found.Severity, found.Related = severity, related
	s.result.Findings = append(s.result.Findings, found)
	at, _ := slices.BinarySearch(s.lines[rule], found.Line+1)
	s.lines[rule] = slices.Insert(s.lines[rule], at, found.Line)
}

// findingAt underlines a node, but of a chain of calls over several lines only the last link.
func findingAt(rule *finding.Rule, node ir.Node, message string) finding.Finding {
	found := rule.At(node, message)
	if node.Kind() == ir.Func { // its head, past any decorators
		line := node.File().LineSpan(headOf(node))
		found.Place = finding.In(node.File().Path, node.File().Text, line)
	} else if callee := node.Child(ir.Callee); callee.Kind() == ir.Member && found.EndLine > found.Line {
		link := ir.Span{Start: callee.Span().End - uint32(len(callee.Text())), End: node.Span().End}
		found.Place = finding.In(node.File().Path, node.File().Text, link)
	}
	return found
}

func headOf(function ir.Node) int {
	if param := function.Child(ir.Parameter); param.OK() {
		return param.Line()
	}
	return function.Line()
}

func step(node ir.Node, note string) finding.Step {
	return finding.Step{Place: finding.At(node), Note: note}
}
