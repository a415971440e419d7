package executor

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/spec"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// route returns problems to their owners. A person gets them if no agent owns
// any, if their owner has declined them, or if an owner has had its last try.
func (i *interpreter) route(from graph.Node, problems []workflow.Problem) {
	ask := func(why workflow.WaitingFor, reason string) {
		i.Questions = append(i.Questions, workflow.Stop{For: why, Step: from.Name, Problems: problems, Reason: reason})
	}
	owned := i.byOwner(from, problems)
	if len(owned) == 0 {
		ask(workflow.ForGate, "The "+from.Name+" step found what only a person can judge.")
		return
	}
	if i.wasDeclined(from, problems) {
		ask(workflow.ForGate, "The tester was shown this, and changed nothing. Approve to accept the work as it is, or ask for a revision.")
		return
	}
	for _, owner := range i.Graph.Nodes {
		if state := i.node(owner.Name); owned[owner.Name] != nil && state.Done && state.Returns >= owner.MaxRetries {
			ask(workflow.ForRetries, fmt.Sprintf("The %s step still fails after %s.", owner.Name, terminal.Count(state.Returns, "return")))
			return
		}
	}
	for _, owner := range i.Graph.Nodes {
		if state := i.node(owner.Name); owned[owner.Name] != nil && state.Done {
			state.Returns++
		}
	}
	i.sendBack(from.Name, owned)
	i.node(from.Name).Done = false
}

// wasDeclined reports whether all problems are arguable, and came back from their owner with the tree as it was.
func (i *interpreter) wasDeclined(from graph.Node, problems []workflow.Problem) bool {
	return slices.ContainsFunc(i.Records, func(earlier workflow.Record) bool {
		isNew := func(problem workflow.Problem) bool {
			return !problem.Arguable || !slices.Contains(earlier.Problems, problem)
		}
		return earlier.Name == from.Name && earlier.Tree == i.Tree && len(earlier.ReturnedTo) > 0 && !slices.ContainsFunc(problems, isNew)
	})
}

func (i *interpreter) advise(from graph.Node, advice []workflow.Problem) {
	if state := i.node(from.Name); len(advice) > 0 && !state.Advised {
		state.Advised = true
		for _, node := range i.Graph.Before(from.Name) {
			if judge := i.node(node.Name); judge.Settled != "" {
				judge.Settled = i.Tree // so that advice which is not taken pays no judge again
			}
		}
		i.sendBack(from.Name, i.byOwner(from, advice))
	}
}

// byOwner groups problems by the names of the steps that must put them right.
func (i *interpreter) byOwner(from graph.Node, problems []workflow.Problem) map[string][]workflow.Problem {
	candidates := append(i.Graph.Before(from.Name), from)
	owned := map[string][]workflow.Problem{}
	for _, problem := range problems {
		owners := lists.Filter(candidates, func(node graph.Node) bool { return i.writes(node) == problem.Owner })
		if authors := lists.Filter(owners, func(node graph.Node) bool { return i.Wrote(node.Name, problem.Path) }); len(authors) > 0 {
			owners = authors
		}
		if problem.Owner == workflow.OwnerStep {
			owners = []graph.Node{from}
		}
		for _, owner := range owners {
			owned[owner.Name] = append(owned[owner.Name], problem)
		}
	}
	return owned
}

// sendBack reopens steps with feedback, and all that must judge their work again.
func (i *interpreter) sendBack(from string, owned map[string][]workflow.Problem) {
	for _, owner := range i.Graph.Nodes {
		problems := owned[owner.Name]
		if problems == nil {
			continue
		}
		state := i.node(owner.Name)
		// What an earlier attempt was asked for still stands, but not what it did wrong itself.
		state.Feedback = append(lists.Filter(state.Feedback, func(old workflow.Problem) bool {
			return old.Owner != workflow.OwnerStep && !slices.Contains(problems, old)
		}), problems...)
		if last := i.Latest(owner.Name); from != owner.Name && last != nil && last.Outcome != workflow.Skipped && !problems[0].Advice {
			last.Outcome, last.Reason = workflow.Returned, workflow.Describe(problems)
		}
		if sender := i.Latest(from); sender != nil && from != owner.Name {
			sender.ReturnedTo = append(sender.ReturnedTo, owner.Name)
		}
		i.note("return", "lingflow", fmt.Sprintf("%s returns to %s: %s", from, owner.Name, workflow.Describe(problems)), map[string]string{"from": from, "to": owner.Name})
		state.Done, state.Settled = false, ""
		i.reopenAfter(owner.Name)
	}
}

// reopenAfter reopens the steps that judge a step's work. Later writers are not
// paid again unless one of those finds fault with them.
func (i *interpreter) reopenAfter(name string) {
	for _, node := range i.Graph.After(name) {
		if i.writes(node) == "" {
			i.node(node.Name).Done = false
		}
	}
}

// adoptSpec makes a spec the run's. If it differs, all that was written to the old one is reopened.
func (i *interpreter) adoptSpec(adopted *spec.Spec) {
	changed := i.Spec != nil && i.Spec.Text != adopted.Text
	i.Spec, i.Facts[steps.FactKind] = adopted, string(adopted.Kind)
	for _, node := range i.Graph.Nodes {
		owner := i.writes(node)
		if !changed || (owner != workflow.OwnerPlan && owner != workflow.OwnerTests && owner != workflow.OwnerCode) {
			continue
		}
		state := i.node(node.Name)
		if state.Done = false; i.LayerOf(node.Name) >= 0 {
			state.Feedback = append(state.Feedback, workflow.Problem{Owner: owner, Rewrite: true, Message: "the spec has changed; bring the " + string(owner) + " in line with it"})
		}
		i.reopenAfter(node.Name)
	}
}
