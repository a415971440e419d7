package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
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
	for _, t := range old.tests {
		if t.counterpart == nil {
			pairByFacts(t, now.tests)
		}
	}
}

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
	return len(candidates) == 1 && (t.Node.Kind() == ir.Func || similarity(t, candidates[0]) > 0)
}

func pairByFacts(t *traced, candidates []*traced) {
	var best *traced
	bestScore := 0.5
	for _, other := range candidates {
		if other.counterpart != nil || len(other.Marks) > len(t.Marks) && similarity(t, other) < 1 {
			continue
		}
		if score := similarity(t, other); score >= bestScore && (best == nil || score > bestScore) {
			best, bestScore = other, score
		}
	}
	if best != nil {
		t.counterpart, best.counterpart, t.pairedByFacts = best, t, true
	}
}

// similarity is the share of a test's facts that have a relative in another test.
func similarity(t, other *traced) float64 {
	subjects, outcomes := map[string]bool{}, map[string]bool{}
	for _, f := range other.facts {
		subjects[f.subjectKey], outcomes[f.relation+f.expectedKey] = true, true
	}
	score := 0.0
	for _, f := range t.facts {
		if subjects[f.subjectKey] {
			score++
		} else if outcomes[f.relation+f.expectedKey] && (sharesSubject(t, other) || len(nonTrivial(literalsOf(f.expected...))) > 0) {
			score += 0.75
		}
	}
	score /= float64(max(len(t.facts), 1))
	if t.Path == other.Path && t.Node.Size() == other.Node.Size() && isNamedWithin(t, other) {
		return max(score, 0.5) // a name in it was replaced
	}
	return score
}

// sharesSubject reports whether a test uses at least half of the product's names that another did.
func sharesSubject(old, now *traced) bool {
	shared := slices.DeleteFunc(slices.Clone(old.Uses), func(was *term) bool {
		return !slices.ContainsFunc(now.Uses, func(is *term) bool { return is.Text == was.Text })
	})
	return 2*len(shared) >= len(old.Uses) && (len(old.Uses) > 0 || old.Path == now.Path)
}

// isNamedWithin reports whether each word of a test's name is in another's.
func isNamedWithin(t, other *traced) bool {
	return len(without(strs.Words(t.Name), strs.Words(other.Name))) == 0
}
