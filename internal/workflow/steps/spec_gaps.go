package steps

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
)

// demand is something that a spec must cover: a --require, or a MUST principle.
type demand struct{ id, text string }

func (d demand) String() string { return d.id + " " + d.text }

func (s *Step) requirements() []demand {
	demands := make([]demand, len(s.Run.Require))
	for index, text := range s.Run.Require {
		demands[index] = demand{fmt.Sprintf("R-%d", index+1), text}
	}
	return demands
}

// gapsIn returns the requirements and the MUST principles that a spec does not cite.
func (s *Step) gapsIn(written *spec.Spec) (requirements, musts []demand) {
	for _, principle := range s.Principles() {
		if principle.Level == policy.Must && !written.Cites(principle.ID) {
			musts = append(musts, demand{principle.ID, principle.Name})
		}
	}
	return lists.Filter(s.requirements(), func(d demand) bool { return !written.Cites(d.id) && !written.Cites(d.text) }), musts
}

// withGaps adds what a spec leaves out. A requirement goes back to the analyst once. A
// principle is only named: a keyword chose it, so it may not bear on the work at all.
func (s *Step) withGaps(result Result, written *spec.Spec) Result {
	requirements, musts := s.gapsIn(written)
	for _, missing := range requirements {
		result.Problems = append(result.Problems, workflow.Problem{Owner: workflow.OwnerStep, Path: written.Path, Advice: true,
			Message: "no criterion cites the requirement " + missing.String()})
	}
	if len(musts) > 0 {
		result.Notes = append(result.Notes, "no criterion cites "+terminal.List(lists.Map(musts, demand.String)))
	}
	return result
}

// uncited tells a reviewer what the spec may have left out.
func (p *Prompt) uncited() {
	if current := p.step.Run.Spec; current != nil {
		requirements, musts := p.step.gapsIn(current)
		p.List("No criterion cites these. Judge whether each is covered all the same, or does not bear on the work", lists.Map(append(requirements, musts...), demand.String))
	}
}
