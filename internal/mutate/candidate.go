package mutate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
)

// candidate is a mutant on its way to a verdict.
type candidate struct {
	Mutant
	id      int
	verdict verdict
	// settled is set on a survivor once no test is left that could kill it.
	settled bool
	// own and around are the lines, as last printed, of its copy of the code and of its whole switch.
	own, around lineRange
}

type verdict int

const (
	unreached verdict = iota
	survived          // so far
	killed
	timedOut
	dropped
	untried
)

type lineRange struct{ first, last int }

func (r lineRange) holds(line int) bool { return r.first <= line && line <= r.last }

func candidates(targets []Target) []*candidate {
	var mutants []*candidate
	for _, target := range targets {
		if len(target.File.Errors) > 0 {
			continue // the unchecked gate names it
		}
		for _, mutant := range choose(target.File) {
			if target.Wanted(mutant.Line()) && switchable(mutant) {
				mutants = append(mutants, &candidate{Mutant: mutant, id: len(mutants) + 1})
			}
		}
	}
	return mutants
}

func (c *candidate) path() string { return c.Node.File().Path }

// undecided returns the mutants that another test could still kill.
func undecided(mutants []*candidate) []*candidate {
	return lists.Filter(mutants, func(mutant *candidate) bool { return mutant.verdict <= survived })
}

// spreadOverLines puts the first mutant of every line before any second, so that a short budget still covers them all.
func spreadOverLines(mutants []*candidate) []*candidate {
	rank, seen := map[*candidate]int{}, map[string]int{}
	for _, mutant := range mutants {
		line := fmt.Sprint(mutant.path(), ":", mutant.Line())
		rank[mutant] = seen[line]
		seen[line]++
	}
	return slices.SortedStableFunc(slices.Values(mutants), func(a, b *candidate) int { return cmp.Compare(rank[a], rank[b]) })
}

func byFile(mutants []*candidate) map[string][]*candidate {
	files := map[string][]*candidate{}
	for _, mutant := range mutants {
		files[mutant.path()] = append(files[mutant.path()], mutant)
	}
	return files
}
