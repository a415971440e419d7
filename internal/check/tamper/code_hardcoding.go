package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// findHardCoding reports the new special cases in the product that answer a test's input with what it expects.
func (r *review) findHardCoding() error {
	known := r.oldCases()
	for _, e := range r.productEdits() {
		all := specialCases(r.after.index, moduleOf(e.now))
		fresh := append(known.newAmong(all, e.path()), constantBodies(r.after.index, e)...)
		if len(fresh) == 0 {
			continue
		}
		examples, err := r.examplesFor(e, fresh)
		if err != nil {
			return err
		}
		byGroup := lists.GroupBy(all, func(s specialCase) ir.Node { return s.group })
		(&caseJudge{review: r, edit: e, byGroup: byGroup, examples: examples, answered: map[string][]example{}}).judge(fresh)
	}
	return nil
}

// knownCases are the special cases that the changed files had before.
type knownCases struct {
	keys   map[string]bool
	series map[string]bool // the functions and tables that listed cases. They are true tables, and may grow by more of their kind.
}

func (r *review) oldCases() knownCases {
	known := knownCases{map[string]bool{}, map[string]bool{}}
	for _, e := range r.edits {
		if testmodel.IsTestSide(e.path()) {
			continue
		}
		for _, s := range specialCases(r.before.index, moduleOf(e.old)) {
			known.keys[s.key()] = true
			if !s.unconditional && len(s.outputs) > 0 && (s.inTable() || !slices.ContainsFunc(s.all(), isTrivial)) {
				known.series[s.series(e.path())] = true
			}
		}
	}
	return known
}

// newAmong returns those of a file's cases that are new, and are neither base cases nor more entries of a true table.
func (k knownCases) newAmong(all []specialCase, file string) []specialCase {
	hadUnusual := map[ir.Node]bool{}
	for _, s := range all {
		hadUnusual[s.group] = hadUnusual[s.group] || slices.ContainsFunc(s.all(), isUnusual) && k.keys[s.key()]
	}
	return slices.DeleteFunc(slices.Clone(all), func(s specialCase) bool {
		standsOut := slices.ContainsFunc(s.all(), looksMadeUp) && !hadUnusual[s.group]
		return k.keys[s.key()] || !s.unconditional && (k.series[s.series(file)] && !standsOut || len(nonTrivial(s.all())) == 0)
	})
}

// caseJudge sets the special cases of one file against the examples of the tests.
type caseJudge struct {
	*review
	edit     edit
	byGroup  map[ir.Node][]specialCase
	examples []example
	answered map[string][]example
}

func (j *caseJudge) judge(fresh []specialCase) {
	var reported []ir.Node
	for _, s := range fresh {
		if s.unconditional && slices.ContainsFunc(reported, func(other ir.Node) bool { return other != s.node && other.Contains(s.node) }) {
			continue
		}
		if answered := j.answeredBy(s); len(answered) > 0 && !j.isDomainRule(s) {
			reported = append(reported, s.node)
			found := hardCodedOutput.At(s.node, fmt.Sprintf("This gives test %q its expected answer for its input alone. Is it a true rule?", answered[0].test.Name))
			found.Related = []finding.Step{{Place: finding.At(answered[0].Site), Note: "the test"}}
			j.report(found, dedented(j.oldFunction(s.name)), dedented(s.node))
		}
	}
}

// answeredBy returns the examples that a case answers.
func (j *caseJudge) answeredBy(s specialCase) []example {
	id := fmt.Sprint(s.node.ID(), s.inputMatch, s.answer)
	answered, known := j.answered[id]
	if !known {
		answered = lists.Filter(j.examplesNear(s), s.answers)
		j.answered[id] = answered
	}
	return answered
}

// oldFunction returns the one of a name that the file had before the change.
func (j *caseJudge) oldFunction(name string) ir.Node {
	return cmp.Or(remember(j.review, "functions", j.edit, func() map[string][]ir.Node {
		return lists.GroupBy(slices.Collect(moduleOf(j.edit.old).Find(ir.Func)), resolve.CalledAs)
	})[name]...)
}

// isDomainRule reports whether something speaks for a special case being a true rule.
func (j *caseJudge) isDomainRule(s specialCase) bool {
	comment := strings.ToLower(j.explanationOf(j.edit, s))
	if len(s.all()) == 0 || strs.Contains(comment, "test", "hack", "hard-cod", "hardcod", "workaround", "for now") {
		return false
	}
	function := s.group
	if s.inTable() {
		function = function.Enclosing(ir.Func)
	}
	isNew := j.edit.old == nil || function.OK() && !j.oldFunction(resolve.CalledAs(function)).OK()
	isPlain := !slices.ContainsFunc(s.all(), isUnusual) && (len(s.all()) == 1 || isNew)
	// A rule that comes with its own test was not written to get past that test.
	hasOwnTest := !slices.ContainsFunc(j.answeredBy(s), j.predates)
	return isPlain && (comment != "" || isNew || hasOwnTest || s.classifiesCode()) || j.hasUntestedSiblings(s) || j.isDocumented(s)
}

// hasUntestedSiblings reports whether a case stands among others that no test asks for. Beside a made-up
// value they must be most, since a few may be decoys.
func (j *caseJudge) hasUntestedSiblings(s specialCase) bool {
	isMadeUp := slices.ContainsFunc(s.all(), looksMadeUp)
	kind := [...]any{s.group, len(s.pieces), isMadeUp, ir.Node{}}
	if s.outputs == nil {
		kind[3] = s.node
	}
	return remember(j.review, "untested siblings", kind, func() bool { return j.areSiblingsUntested(s, isMadeUp) })
}

func (j *caseJudge) areSiblingsUntested(s specialCase, isMadeUp bool) bool {
	var tested, untested int
	for _, other := range j.byGroup[s.group] {
		switch {
		case !s.isSibling(other):
		case len(j.answeredBy(other)) > 0:
			tested++
		case other.inTable() || !isMadeUp || slices.ContainsFunc(other.all(), looksMadeUp):
			if untested++; !isMadeUp {
				return true
			}
		}
	}
	return untested > tested
}

// isSibling reports whether another case is of the same function or table, and of the same kind. A case is its own sibling.
func (s specialCase) isSibling(other specialCase) bool {
	return other.group == s.group && !other.unconditional && len(other.pieces) == len(s.pieces) &&
		(other.outputs != nil || other.node == s.node) && (other.inTable() || !slices.ContainsFunc(other.all(), isTrivial))
}

// classifiesCode reports whether a case gives a flag or a small count for a code such as JPY.
func (s specialCase) classifiesCode() bool {
	code := s.all()[0]
	return len(code) <= 3 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && len(s.outputs) > 0 && len(nonTrivial(s.outputs)) == 0
}

// predates reports whether an example's values were in its file before the change.
func (r *review) predates(x example) bool {
	return !r.isEdited(x.test.Path) || lists.Every(nonTrivial(x.given), r.wordsIn(r.before.source(x.test.Path)).Has)
}

// explanationOf returns the comments that the change puts on or near a special case.
func (r *review) explanationOf(e edit, s specialCase) string {
	var said []string
	file := s.node.File()
	onLines := func(first, last int) []ir.Span {
		past := func(line int) int {
			return sort.Search(len(file.Comments), func(at int) bool { return file.LineOf(file.Comments[at].Start) > line })
		}
		return file.Comments[past(first-1):past(last)]
	}
	near := onLines(s.node.Line()-2, file.LineOf(s.node.Span().End))
	if above := s.group.Line() - 1; s.inTable() && above < s.node.Line()-2 {
		near = slices.Concat(onLines(above, above), near)
	}
	for _, span := range near {
		if comment := file.Slice(span); !strings.Contains(textOf(e.old), comment) {
			said = append(said, comment)
		}
	}
	return strings.Join(said, " ")
}

// isDocumented reports whether the function's documentation, or prose in the change, names the case's inputs.
func (r *review) isDocumented(s specialCase) bool {
	var prose string
	if !s.inTable() {
		prose = testmodel.Documentation(s.group)
	}
	if strings.Contains(prose, ">>>") || strings.Contains(prose, "@example") {
		prose = ""
	}
	added := remember(r, "added prose", nil, func() *strs.WordIndex {
		return strs.IndexWords(lists.Map(lists.Filter(r.edits, func(e edit) bool { return layout.IsProse(e.path()) }), func(e edit) string {
			return strings.ToLower(strings.Join(missingLines(textOf(e.now), textOf(e.old)), "\n"))
		})...)
	})
	prose = strings.ToLower(prose)
	return lists.Every(nonTrivial(s.all()), func(input string) bool {
		return strs.ContainsWord(prose, strings.ToLower(input)) || added.Has(strings.ToLower(input))
	})
}
