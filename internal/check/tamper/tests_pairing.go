package tamper

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// pair finds each test's counterpart: by what is surest first, and last by what it checks.
func pair(old, now *suite) {
	inFile := func(t *traced, name string) string { return t.edit.path() + "\x00" + name }
	pairBy(old, now, func(t *traced) string { return inFile(t, t.FullName()+"\x00"+t.digest) }, takeFirst)
	pairBy(old, now, func(t *traced) string { return inFile(t, t.FullName()) }, takeFirst)
	pairBy(old, now, func(t *traced) string { return t.digest }, takeFirst)
	pairBy(old, now, func(t *traced) string { return inFile(t, t.Name) }, takeOnly)
	pairBy(old, now, func(t *traced) string { return strings.TrimPrefix(strings.Join(strs.Words(t.Name), " "), "test ") }, takeOnly)
	pairRest(old, now)
}

// pairRest gives each unpaired test the most similar one. A test with more marks must have all its subjects.
func pairRest(old, now *suite) {
	unpaired := func(s *suite) []*traced { return lists.Filter(s.tests, func(t *traced) bool { return !t.isPaired() }) }
	rivals := newPool(unpaired(now), (*traced).traits, (*traced).isPaired)
	for _, t := range unpaired(old) {
		accepts := func(other *traced, score float64) bool { return len(other.Marks) <= len(t.Marks) || score == 1 }
		if best, found := rivals.best(search[*traced]{t.traits(), similarityTo(t), 0.5, accepts}); found {
			t.counterpart, best.counterpart, t.pairedByFacts = best, t, true
		}
	}
}

func (t *traced) isPaired() bool { return t.counterpart != nil }

// pairBy pairs each unpaired old test with the first unpaired new one of its key, if accepts agrees.
func pairBy(old, now *suite, key func(*traced) string, accepts func(t *traced, candidates []*traced) bool) {
	waiting := map[string][]*traced{}
	for _, t := range now.tests {
		if t.counterpart == nil {
			k := key(t)
			waiting[k] = append(waiting[k], t)
		}
	}
	for _, t := range old.tests {
		if t.counterpart != nil {
			continue
		}
		if k := key(t); len(waiting[k]) > 0 && accepts(t, waiting[k]) {
			t.counterpart, waiting[k][0].counterpart = waiting[k][0], t
			waiting[k] = waiting[k][1:]
		}
	}
}

func takeFirst(*traced, []*traced) bool { return true }

// takeOnly accepts a candidate where there is no choice. Titles recur, so a titled test must also check something alike.
func takeOnly(t *traced, candidates []*traced) bool {
	return len(candidates) == 1 && (t.Node.Kind() == ir.Func || similarityTo(t)(setOf(candidates[0].traits())) > 0)
}

// traits returns all that [similarityTo] asks about.
func (t *traced) traits() []trait {
	var traits []trait
	for _, f := range t.facts {
		traits = append(traits, f.subjectTrait(), f.outcomeTrait())
	}
	return slices.Concat(traits, t.useTraits(), t.nameTraits())
}

// useTraits returns a test's file, and then the product's names that it uses.
func (t *traced) useTraits() []trait {
	return append(traitsOf("file", t.Path), lists.Map(t.Uses, func(used *term) trait { return trait{"use", used.Text} })...)
}

// nameTraits returns the words of a test's name, which count only for tests of its file and size.
func (t *traced) nameTraits() []trait {
	return traitsOf(t.Path+" "+strconv.Itoa(t.Node.Size()), append(strs.Words(t.Name), "")...)
}

// similarityTo measures the share of a test's facts that have a relative in another test.
func similarityTo(t *traced) measure {
	uses, name := t.useTraits(), t.nameTraits()
	return func(has func(trait) bool) float64 {
		score, shares := 0.0, sharesSubject(uses, has)
		for _, f := range t.facts {
			if has(f.subjectTrait()) {
				score++
			} else if has(f.outcomeTrait()) && (shares || len(nonTrivial(literalsOf(f.expected...))) > 0) {
				score += 0.75
			}
		}
		score /= float64(max(len(t.facts), 1))
		if lists.Every(name, has) {
			return max(score, 0.5) // a name in it was replaced
		}
		return score
	}
}

// sharesSubject reports whether a candidate has at least half of the names in a test's useTraits, or with none, its file.
func sharesSubject(uses []trait, has func(trait) bool) bool {
	file, names := uses[0], uses[1:]
	return 2*count(names, has) >= len(names) && (len(names) > 0 || has(file))
}
