// Package debate decides on a change, a design or a factor: vetoes in code, then
// an advocate and a critic who never see each other, then a judge that is code.
//
// A [Subject] (subject.go) and its [Rubric] go to [Screen], which applies the vetoes, and then to
// [Outcome.Argue], which asks the two sides (sides.go). judge.go gives the verdict, and page.go shows it.
package debate

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/factor"
)

// Verdict is how a debate ends.
type Verdict string

// The verdicts.
const (
	Adopt  Verdict = "adopt"
	Reject Verdict = "reject"
	// Experiment asks for the named further experiments.
	Experiment Verdict = "experiment"
)

// Veto is a test in code that rejects by itself.
type Veto = factor.Veto

// Outcome is a debate's verdict and all that it rests on.
type Outcome struct {
	Verdict     Verdict     `json:"verdict"`
	Reason      string      `json:"reason"`
	Vetoes      []Veto      `json:"vetoes"`
	Advocate    *Case       `json:"advocate,omitempty"`
	Critic      *Critique   `json:"critic,omitempty"`
	Experiments []string    `json:"experiments,omitempty"`
	Usage       agent.Usage `json:"usage,omitzero"`
}

// Screen applies the subject's own vetoes and the rubric's. It asks no model.
func Screen(subject *Subject, rubric *Rubric) (*Outcome, error) {
	own, err := rubric.apply(subject.Values)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Vetoes: append(append([]Veto{}, subject.Vetoes...), own...)}
	outcome.judge()
	return outcome, nil
}

// Argue has both sides speak on a subject that survived [Screen], and judges
// again. request carries the step, the attempt, the budget and the sandbox's
// flags. The outcome holds what was spent even if there is an error.
func (o *Outcome) Argue(ctx context.Context, backend agent.Backend, request agent.Request, subject *Subject, rubric *Rubric) error {
	if slices.ContainsFunc(o.Vetoes, func(veto Veto) bool { return veto.Result == factor.Vetoed }) {
		return nil
	}
	evidence, err := subject.Evidence()
	if err != nil {
		return err
	}
	request.Budget = request.Budget.Split(2)
	var (
		advocate, critic       = new(Case), new(Critique)
		forUsage, againstUsage agent.Usage
		forErr, againstErr     error
		both                   sync.WaitGroup
	)
	both.Go(func() {
		forUsage, forErr = advocateSide.ask(ctx, backend, request, rubric.Advocate, evidence, subject, advocate)
	})
	both.Go(func() {
		againstUsage, againstErr = criticSide.ask(ctx, backend, request, rubric.Critic, evidence, subject, critic)
	})
	both.Wait()
	if o.Usage = forUsage.Add(againstUsage); forErr != nil || againstErr != nil {
		return errors.Join(forErr, againstErr)
	}
	o.Advocate, o.Critic = advocate, critic
	o.judge()
	return nil
}
