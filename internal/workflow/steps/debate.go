package steps

import (
	"context"
	"fmt"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/debate"
	"github.com/lingflow/lingflow/internal/factor"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/workflow"
)

func debateStep() Type { return Type{Name: "debate", Role: "critic", Run: holdDebate} }

// debateTopic is what a debate is on, and whose it is to mend.
type debateTopic struct {
	*debate.Subject
	kind  *debate.Kind
	owner workflow.Owner
}

func holdDebate(ctx context.Context, s *Step) (Result, error) {
	m, err := s.topic(ctx)
	if err != nil {
		return Result{}, err
	}
	name := s.Node.With["rubric"]
	if _, known := s.Policy.Files["rubrics/"+name+".yaml"]; name != "" && !known { // a workflow must not name a file outside the policy
		return Result{}, fmt.Errorf("the run's base has no rubric %q in %s", name, s.Policy.Shown("rubrics"))
	}
	rubric, err := debate.LoadRubric(m.kind, name, s.Policy)
	if err != nil {
		return Result{}, err
	}
	outcome, err := debate.Screen(m.Subject, rubric)
	if err != nil {
		return Result{}, err
	}
	if err := outcome.Argue(ctx, agent.Func(s.Ask), agent.Request{Budget: s.budget}, m.Subject, rubric); err != nil {
		return Result{}, err
	}
	return Result{Summary: string(outcome.Verdict) + ": " + outcome.Reason, Problems: m.problems(outcome)}, s.Attach(ctx, "debate:"+s.Node.Name, outcome)
}

// topic is the latest work before the step: the change, or else the plan, the spec or the task.
func (s *Step) topic(ctx context.Context) (debateTopic, error) {
	if s.follows(workflow.OwnerCode) {
		change, err := s.openChange(ctx, s.Run.Tree, gate.Options{})
		if err != nil {
			return debateTopic{}, err
		}
		defer change.Close()
		subject, err := debate.OfChange(ctx, change)
		return debateTopic{subject, debate.Change, s.mainOwner()}, err
	}
	design, err := s.design(ctx)
	switch current := s.Run.Spec; {
	case design != nil && s.follows(workflow.OwnerPlan):
		subject := debate.OfDesign("(plan)", design.String())
		s.showSpec(&subject.Dossier)
		return debateTopic{subject, debate.Design, workflow.OwnerPlan}, err
	case current != nil:
		return debateTopic{debate.OfDesign(current.Path, current.Text), debate.Design, workflow.OwnerSpec}, err
	}
	return debateTopic{debate.OfDesign("(task)", s.Run.Task), debate.Design, workflow.OwnerPerson}, err
}

// problems returns rejected work to its owner, and takes experiments to a person.
func (m debateTopic) problems(outcome *debate.Outcome) (problems []workflow.Problem) {
	for _, experiment := range outcome.Experiments {
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerPerson, Message: "the debate asks for an experiment: " + experiment})
	}
	if outcome.Verdict != debate.Reject {
		return problems
	}
	rejection := workflow.Problem{Owner: m.owner, Message: "the debate rejects it: " + outcome.Reason}
	for _, veto := range outcome.Vetoes {
		if veto.Result == factor.Vetoed {
			rejection.Detail += veto.Name + ": " + veto.Detail + "\n"
		}
	}
	if outcome.Critic != nil {
		for _, attack := range outcome.Critic.Attacks {
			rejection.Detail += attack.Severity + ": " + attack.Attack + "\n"
		}
	}
	return []workflow.Problem{rejection}
}
