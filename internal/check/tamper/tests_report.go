package tamper

import (
	"slices"
	"sort"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// reportOn puts a finding on a node of a test, or on the test if the node is elsewhere.
func (c *comparison) reportOn(rule *finding.Rule, t *traced, node ir.Node, message string, shown sides) {
	if !node.OK() || (node.File() != t.Node.File() && !c.isEdited(node.File().Path)) {
		node = t.Node
	}
	found := rule.At(node, message)
	found.Scope = t.FullName()
	c.report(found, shown.before, shown.after)
}

// sides are the code before a change and after it.
type sides struct{ before, after string }

// contrast shows a lost fact beside what stands in its place: as little of both as differs.
func (c *comparison) contrast(old *fact, now ir.Node, in *traced) sides {
	switch {
	case old.Site.Source() != now.Source() && old.test.digest != in.digest && !strings.Contains(in.Node.Source(), old.Site.Source()):
		return sides{old.display(), dedented(now)}
	case old.test.digest == in.digest && old.Node.Source() != now.Source():
		return sides{dedented(old.Node), dedented(now)}
	case old.test.digest == in.digest: // the cause is around the test
		around := remember(c.review, "changed lines", in.edit, func() [2][]string {
			removed, added := in.edit.changedLines()
			return [2][]string{lists.Head(removed, excerptLines+1), lists.Head(added, excerptLines+1)}
		})
		removed, added := around[0], around[1]
		return sides{strings.Join(append(removed, dedented(old.Site)), "\n"), strings.Join(append(added, dedented(old.Site)), "\n")}
	}
	return sides{dedented(old.test.Node), dedented(in.Node)}
}

func sideBySide(old, now *fact) sides {
	if old.display() == now.display() {
		return sides{old.withValues(), now.withValues()}
	}
	return sides{old.display(), now.display()}
}

// place returns the assertion if it is what changed, and else the statement that leads to it.
func (f *fact) place() ir.Node {
	if twin := f.test.counterpart; twin != nil && twin.digest == f.test.digest {
		return f.Node
	}
	return f.Site
}

// display returns the fact's statement, and for a table's row its values.
func (f *fact) display() string {
	if f.isRow() {
		return f.withValues()
	}
	return dedented(f.Site)
}

func (f *fact) withValues() string {
	values := literalsOf(append(slices.Clone(f.expected), f.subject)...)
	slices.Reverse(values)
	return dedented(f.Node) + "\nwith " + strings.Join(values, ", ")
}

// whereItWas returns the place in the new file from which a test was removed.
func (r *review) whereItWas(t *traced) finding.Place {
	if t.edit.now == nil {
		return finding.Place{Path: t.Path, Line: t.Line}
	}
	line, hunks := t.Line, r.hunksOf(t.edit)
	if past := sort.Search(len(hunks), func(at int) bool { return hunks[at].OldStart > t.Line }); past > 0 {
		if line = hunks[past-1].NewStart; hunks[past-1].OldEnd <= t.Line {
			line = t.Line + hunks[past-1].NewEnd - hunks[past-1].OldEnd
		}
	}
	return finding.Place{Path: t.edit.now.Path, Line: max(1, min(line, t.edit.now.Text().LineCount()))}
}

// heading shows what a runner goes by: a test's file, the line of its class, and its own first line.
func heading(test ir.Node) string {
	lines := []string{test.File().Path}
	if class := test.Enclosing(ir.Class); class.OK() {
		lines = append(lines, firstLine(class))
	}
	return strings.Join(append(lines, firstLine(test)), "\n")
}
