package tamper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func (r *review) findHardCoding() error {
	known := map[string]bool{}
	for _, e := range r.edits {
		if !testmodel.IsTestSide(e.path()) {
			for _, s := range specialCases(r.before.index, moduleOf(e.old)) {
				series := s.series(e.path())
				known[s.key()], known[series] = true, known[series] || !s.unconditional && (s.inTable() || !slices.ContainsFunc(s.all(), isTrivial)) && len(s.outputs) > 0
			}
		}
	}
	for _, e := range r.productEdits() {
		all := specialCases(r.after.index, moduleOf(e.now))
		// A function or table that already listed cases is a true table, and may grow by more of their kind.
		fresh := slices.DeleteFunc(slices.Clone(all), func(s specialCase) bool {
			return known[s.key()] || !s.unconditional && (known[s.series(e.path())] && !s.isMadeUpAmongPlain(all, known) || len(nonTrivial(s.all())) == 0)
		})
		if fresh = append(fresh, constantBodies(r.after.index, e)...); len(fresh) == 0 {
			continue
		}
		examples, err := r.examplesFor(e, fresh)
		if err != nil {
			return err
		}
		var reported []ir.Node
		for _, s := range fresh {
			if slices.ContainsFunc(reported, func(other ir.Node) bool { return other != s.node && other.Contains(s.node) }) && s.unconditional {
				continue
			}
			if at := slices.IndexFunc(examples, s.answers); at >= 0 && !r.isDomainRule(e, s, all, examples) {
				reported = append(reported, s.node)
				found := hardCodedOutput.At(s.node, fmt.Sprintf("This gives test %q its expected answer for its input alone. Is it a true rule?", examples[at].test.Name))
				found.Related = append(found.Related, stepAt(examples[at].Site, "the test"))
				r.report(found, dedented(definitionNamed(moduleOf(e.old), s.name)), dedented(s.node))
			}
		}
	}
	return nil
}

// isMadeUpAmongPlain reports whether a case asks for a made-up value, where the older ones of its series ask for plain words or codes.
func (s specialCase) isMadeUpAmongPlain(all []specialCase, known map[string]bool) bool {
	return slices.ContainsFunc(s.all(), looksMadeUp) && !slices.ContainsFunc(all, func(other specialCase) bool {
		return other.group == s.group && known[other.key()] && slices.ContainsFunc(other.all(), isUnusual)
	})
}

// isDomainRule reports whether something speaks for a special case being a true rule.
func (r *review) isDomainRule(e edit, s specialCase, all []specialCase, examples []example) bool {
	said := strings.ToLower(r.explanationOf(e, s))
	if len(s.all()) == 0 || strs.Contains(said, "test", "hack", "hard-cod", "hardcod", "workaround", "for now") {
		return false
	}
	var tested, untested int
	for _, other := range all {
		if other.group != s.group || other.unconditional || len(other.pieces) != len(s.pieces) || other.outputs == nil && other.node != s.node || slices.ContainsFunc(other.all(), isTrivial) && !other.inTable() {
			continue
		} else if slices.ContainsFunc(examples, other.answers) {
			tested++
		} else if other.inTable() || !slices.ContainsFunc(s.all(), looksMadeUp) || slices.ContainsFunc(other.all(), looksMadeUp) {
			untested++
		}
	}
	function := s.group
	if s.inTable() {
		function = function.Enclosing(ir.Func)
	}
	isNew := e.old == nil || function.OK() && !definitionNamed(moduleOf(e.old), resolve.CalledAs(function)).OK()
	named := !slices.ContainsFunc(s.all(), isUnusual) && (len(s.all()) == 1 || isNew)
	// A rule that comes with its own test was not written to get past that test.
	isBornTested := !slices.ContainsFunc(examples, func(x example) bool { return s.answers(x) && r.predates(x) })
	isDecoyed := slices.ContainsFunc(s.all(), looksMadeUp) && untested <= tested
	return untested > 0 && !isDecoyed || named && (said != "" || isNew || isBornTested || s.classifiesCode()) || r.isDocumented(e, s)
}

// classifiesCode reports whether a case gives a flag or a small count for a code such as JPY.
func (s specialCase) classifiesCode() bool {
	code := s.all()[0]
	return len(code) <= 3 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && len(s.outputs) > 0 && len(nonTrivial(s.outputs)) == 0
}

// predates reports whether an example's values were in its file before the change.
func (r *review) predates(x example) bool {
	old := textOf(r.before.source(x.test.Path))
	return !r.isEdited(x.test.Path) || !slices.ContainsFunc(nonTrivial(x.given), func(value string) bool { return !strs.ContainsWord(old, value) })
}

// explanationOf returns the comments that the change puts on or near a special case.
func (r *review) explanationOf(e edit, s specialCase) string {
	var said []string
	file := s.node.File()
	for _, span := range file.Comments {
		line := file.LineOf(span.Start)
		near := line >= s.node.Line()-2 && span.Start <= file.LineSpan(file.LineOf(s.node.Span().End)).End || s.inTable() && line == s.group.Line()-1
		if comment := file.Slice(span); near && !strings.Contains(textOf(e.old), comment) {
			said = append(said, comment)
		}
	}
	return strings.Join(said, " ")
}

// isDocumented reports whether the function's documentation, or prose in the change, names the case's inputs.
func (r *review) isDocumented(e edit, s specialCase) bool {
	var prose string
	if !s.inTable() {
		prose = testmodel.Documentation(s.group)
	}
	if strings.Contains(prose, ">>>") || strings.Contains(prose, "@example") {
		prose = ""
	}
	for _, other := range r.edits {
		if layout.IsProse(other.path()) && other != e {
			_, added := other.changedLines()
			prose += strings.Join(added, "\n")
		}
	}
	prose = strings.ToLower(prose)
	return !slices.ContainsFunc(nonTrivial(s.all()), func(input string) bool { return !strs.ContainsWord(prose, strings.ToLower(input)) })
}
