package gate

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

const suppressionMarker = "lingflow:ignore"

var (
	unusedSuppression = &finding.Rule{
		ID: "unused-suppression", Title: "A suppression that hides nothing", Severity: finding.Low,
		Why: "It would silently hide the next real finding on its line.",
		Fix: "Delete the comment, or move it onto or directly above the line that is reported.",
	}
	unexplainedSuppression = &finding.Rule{
		ID: "unexplained-suppression", Title: "A suppression without a reason", Severity: finding.Low,
		Why: "Nobody can review an exception that does not say why it is safe, so it has no effect.",
		Fix: "Write the reason after the rule: " + suppressionMarker + " RULE why this is safe.",
	}
	suppressionCheck = check.Check{Name: "suppressions", Rules: []*finding.Rule{unusedSuppression, unexplainedSuppression}}
)

// Suppressed is a finding that a comment excuses.
type Suppressed struct {
	finding.Finding
	Reason string `json:"reason"`
}

type suppression struct {
	finding.Place
	rule, reason string
	first, last  int // the lines that it covers
	code         string
	used         bool
}

func suppressionsInAll(files []*project.Source) (all []suppression) {
	for _, file := range files {
		all = append(all, suppressionsIn(file)...)
	}
	return all
}

func suppressionsIn(source *project.Source) []suppression {
	if !traitsOf(source).mayHoldSuppressions {
		return nil
	}
	text, statements := source.Text(), statementsByLine(source.IR())
	var all []suppression
	for offset := 0; ; offset += len(suppressionMarker) {
		next := strings.Index(text.Source[offset:], suppressionMarker)
		if next < 0 {
			return all
		}
		offset += next
		line := text.LineOf(uint32(offset))
		span := text.LineSpan(line)
		before, after := text.Source[span.Start:offset], text.Source[offset+len(suppressionMarker):span.End]
		if !opensComment(source, before, uint32(offset)) || (after != "" && after[0] != ' ' && after[0] != '\t') {
			continue
		}
		for _, closer := range []string{"*/", "-->", "#}", "%>", "--}}"} {
			after, _, _ = strings.Cut(after, closer)
		}
		words := append(strings.Fields(after), "")
		first, last := covered(text, statements, line, strings.Trim(before, " \t#/*<!-;{%") == "")
		for rule := range strings.SplitSeq(strings.TrimRight(words[0], ":,"), ",") {
			all = append(all, suppression{
				Place: finding.In(source.Path, text, ir.Span{Start: uint32(offset), End: span.End}),
				rule:  rule, reason: strings.Trim(strings.Join(words[1:], " "), " -–—:"),
				first: first, last: last, code: codeAt(text, finding.Place{Line: first, EndLine: last}),
			})
		}
	}
}

// opensComment tells a suppression from a mention of one, in a string or in prose.
func opensComment(source *project.Source, before string, offset uint32) bool {
	before = strings.TrimRight(before, " \t")
	if layout.IsProse(source.Path) {
		return strings.HasSuffix(before, "<!--")
	}
	if before == "" || !strings.ContainsAny(before[len(before)-1:], "#/*-;!") {
		return false
	}
	file := source.IR()
	if file == nil {
		return true
	}
	next := sort.Search(len(file.Comments), func(index int) bool { return file.Comments[index].End > offset })
	return next < len(file.Comments) && file.Comments[next].Start <= offset
}

// covered returns the lines that a suppression applies to: its own or, if it
// stands alone, the next with code; and with that line, the rest of its statement
// up to any body.
func covered(text *ir.Text, statements map[int]ir.Node, line int, alone bool) (first, last int) {
	for first = line; alone && first < text.LineCount(); {
		first++
		next := strings.TrimSpace(text.Line(first))
		alone = next == "" || strs.HasPrefix(next, "#", "//", "/*", "* ", "*/", "<!--")
	}
	last = first
	statements[first].Walk(func(node ir.Node) bool {
		if node.Kind() == ir.Block {
			return false
		}
		last = max(last, node.Line())
		return true
	})
	return first, last
}

// statementsByLine returns the outermost node that starts on each line of a file, which may be nil.
func statementsByLine(file *ir.File) map[int]ir.Node {
	statements := map[int]ir.Node{}
	if file == nil {
		return statements
	}
	file.Root().Walk(func(node ir.Node) bool {
		if line := node.Line(); !statements[line].OK() && node.Kind() != ir.Module && node.Kind() != ir.Block {
			statements[line] = node
		}
		return true
	})
	return statements
}

// suppressionIndex holds the effective suppressions by each line that they cover.
type suppressionIndex map[suppressedLine]*suppression

type suppressedLine struct {
	path, rule string
	line       int
}

func indexSuppressions(all []suppression) suppressionIndex {
	index := suppressionIndex{}
	for at := range slices.Backward(all) { // the first has the last word
		for s, line := &all[at], all[at].first; s.reason != "" && line <= s.last; line++ {
			index[suppressedLine{s.Path, s.rule, line}] = s
		}
	}
	return index
}

func (index suppressionIndex) find(f finding.Finding) *suppression {
	for line := f.Line; len(index) > 0 && line <= max(f.EndLine, f.Line); line++ {
		if s := index[suppressedLine{f.Path, f.Rule, line}]; s != nil {
			return s
		}
	}
	return nil
}

// faultySuppressions reports those that have no effect. One for a check that did
// not run, or that needs the whole project or a base, may still have its use.
func (s *Subject) faultySuppressions(all []suppression, checks []check.Check) []finding.Finding {
	known, ran := map[string]bool{}, map[string]bool{}
	for _, rule := range rulesOf(append(Checks(), s.Options.Extra...)) {
		known[rule.ID] = true
	}
	for _, rule := range rulesOf(lists.Filter(checks, func(c check.Check) bool { return c.Change == nil && !s.Project.Partial })) {
		ran[rule.ID] = true
	}
	var found []finding.Finding
	for _, suppression := range lists.Filter(all, func(suppression suppression) bool { return s.touches(suppression.Path) }) {
		switch {
		case !known[suppression.rule]:
			found = append(found, unusedSuppression.In(suppression.Place, fmt.Sprintf("There is no rule %q; `lingflow explain` lists them.", suppression.rule)))
		case suppression.reason == "":
			found = append(found, unexplainedSuppression.In(suppression.Place, "This suppression of "+suppression.rule+" gives no reason."))
		case !suppression.used && ran[suppression.rule]:
			found = append(found, unusedSuppression.In(suppression.Place, "Nothing here is reported as "+suppression.rule+"."))
		}
	}
	return appendAs(nil, suppressionCheck.Name, found)
}

// newSuppressions returns those that the change adds, or points at other code.
func (s *Subject) newSuppressions(all []suppression) []suppression {
	if s.Before == nil {
		return nil
	}
	type key struct{ rule, code string }
	had := map[key]int{}
	for _, file := range s.Change {
		if file.Old == "" {
			continue
		}
		for _, old := range suppressionsIn(s.Before.Source(file.Old)) {
			if old.reason != "" {
				had[key{old.rule, old.code}]++
			}
		}
	}
	return lists.Filter(all, func(now suppression) bool {
		if !s.touches(now.Path) || now.reason == "" {
			return false
		}
		had[key{now.rule, now.code}]--
		return had[key{now.rule, now.code}] < 0
	})
}
