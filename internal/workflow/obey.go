package workflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// obey carries out the decision that starts a leg.
func (i *interpreter) obey(ctx context.Context, decision Decision) error {
	stop := *i.Stop
	i.Stop, i.Budget = nil, i.Budget.with(decision.Budget)
	i.note("decision", decision.By.String(), decision.summary(stop.For), decision)
	if err := i.takeEdits(ctx, stop, decision); err != nil {
		return err
	}
	for _, state := range i.Nodes {
		state.Returns = 0
	}
	switch {
	case decision.Action == Reject:
		i.resolve(stop, Declined, decision)
		i.State = Rejected
		i.note("end", "lingflow", "rejected", nil)
	case decision.Action == Revise && decision.To == SecurityReview:
		i.refer(stop, decision)
	case decision.Action == Revise:
		i.revise(stop, decision)
	default:
		i.approve(stop, decision)
	}
	return nil
}

func (d Decision) summary(at WaitingFor) string {
	summary := string(d.Action)
	if d.Action == Revise {
		summary += " " + d.To
	}
	if at != "" {
		summary += " at the " + string(at) + " stop"
	}
	if len(d.Edits) > 0 {
		summary += ", with edits to " + terminal.List(repo.PathsOf(d.Edits))
	}
	if d.Comment != "" {
		summary += ": " + d.Comment
	}
	return summary
}

// takeEdits commits a person's edits, and reopens all that judged the work without them.
func (i *interpreter) takeEdits(ctx context.Context, stop Stop, decision Decision) error {
	if len(decision.Edits) == 0 {
		return nil
	}
	layer := Layer{Step: stop.editStep(), Author: decision.By, Time: decision.Time}
	layer.Message = i.message("Edit", layer.Step, cmp.Or(decision.Spec, i.Spec))
	if err := i.commit(ctx, layer, decision.Edits); err != nil {
		return err
	}
	if decision.Spec != nil {
		i.adoptSpec(decision.Spec)
	}
	writers := lists.Filter(i.Graph.Nodes, func(node graph.Node) bool { return i.types[node.Type].Writes != "" && i.node(node.Name).Done })
	if stop.For != ForSpec && len(writers) > 0 && writers[len(writers)-1].Type != graph.Spec {
		i.reopenAfter(writers[len(writers)-1].Name)
	}
	for _, node := range i.Graph.Nodes {
		if node.Type == graph.Final || node.Type == graph.Acceptance {
			i.node(node.Name).Done = false
		}
	}
	return nil
}

func (i *interpreter) approve(stop Stop, decision Decision) {
	node := i.Graph.Node(stop.Step)
	switch {
	case stop.For == ForDependency:
		i.ApprovedManifests = i.Manifests
	case stop.Unpriced:
		i.UnpricedAllowed = true
	case stop.For == ForBudget:
		if decision.Budget == (Budget{}) {
			i.Budget = i.Allowance.beyond(i.Spent())
		}
	case len(decision.Edits) > 0 && stop.For != ForSpec:
		// The approval was for another tree. A writer's turn is over, and a judge looks again.
		i.resolve(stop, Declined, decision)
		i.node(node.Name).Feedback = nil
		if i.types[node.Type].Writes == "" {
			i.node(node.Name).Done = false
		}
	case len(stop.Problems) > 0:
		for _, problem := range stop.Problems {
			i.Waived = append(i.Waived, problem.keyAt(stop.Tree))
		}
		i.resolve(stop, Waived, decision)
		i.close(*node, stop.Tree)
	default:
		i.resolve(stop, Passed, decision)
		i.close(*node, stop.Tree)
	}
}

func (i *interpreter) revise(stop Stop, decision Decision) {
	owner := Owner(decision.To)
	i.Referred = i.Referred || len(stop.Reviewers) > 0 // what a security reviewer asks for comes back to them
	feedback := lists.Filter(stop.Problems, func(problem Problem) bool { return problem.Owner == owner || problem.Owner == OwnerPerson })
	feedback = slices.Insert(feedback, 0, Problem{Owner: owner, Rewrite: true,
		Message: decision.By.Name + " asks for a revision: " + cmp.Or(decision.Comment, "go over it again")})
	owned := map[string][]Problem{}
	for _, node := range i.reachedWriters(owner) {
		owned[node.Name] = feedback
	}
	i.resolve(stop, Declined, decision)
	if stop.Step != "" {
		state := i.node(stop.Step)
		state.Done = false
		if own := lists.Filter(stop.Problems, isOwnFault); len(own) > 0 {
			state.Feedback = append(lists.Filter(state.Feedback, func(problem Problem) bool { return problem.Owner != OwnerStep }), own...)
		}
	}
	i.sendBack("a person", owned)
}

// refer puts the same question to the policy's security reviewers. If the work
// was edited, it is judged first, and they get the next question.
func (i *interpreter) refer(stop Stop, decision Decision) {
	i.Referred = true
	if len(decision.Edits) > 0 && stop.For != ForSpec && stop.Step != "" {
		i.node(stop.Step).Done = false
		return
	}
	i.wait(stop)
}

// resolve notes a decision on the step that asked for it.
func (i *interpreter) resolve(stop Stop, outcome Outcome, decision Decision) {
	record := i.Latest(stop.Step)
	if record == nil {
		return
	}
	if record.Outcome == Asked || outcome == Waived {
		record.Outcome = outcome
	}
	record.Decision = decision.By.Name + ": " + decision.summary("")
}
