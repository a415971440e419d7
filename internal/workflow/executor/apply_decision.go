package executor

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// applyDecision carries out the decision that starts a leg.
func (i *interpreter) applyDecision(ctx context.Context, decision workflow.Decision) error {
	stop := *i.Stop
	i.Stop, i.Budget = nil, i.Budget.With(decision.Budget)
	i.note("decision", decision.By.String(), decision.Summary(stop.For), decision)
	if err := i.commitEdits(ctx, stop, decision); err != nil {
		return err
	}
	for _, state := range i.Nodes {
		state.Returns = 0
	}
	switch {
	case decision.Action == workflow.Reject:
		i.resolve(stop, workflow.Declined, decision)
		i.State = workflow.Rejected
		i.note("end", "lingflow", "rejected", nil)
	case decision.Action == workflow.Revise && decision.To == workflow.SecurityReview:
		i.refer(stop, decision)
	case decision.Action == workflow.Revise:
		i.revise(stop, decision)
	default:
		i.approve(stop, decision)
	}
	return nil
}

// commitEdits commits a person's edits, and reopens all that judged the work without them.
func (i *interpreter) commitEdits(ctx context.Context, stop workflow.Stop, decision workflow.Decision) error {
	if len(decision.Edits) == 0 {
		return nil
	}
	layer := workflow.Layer{Step: "edit:" + strconv.Itoa(stop.Number), Author: decision.By, Time: decision.Time}
	layer.Message = i.CommitMessage("Edit", layer.Step, cmp.Or(decision.Spec, i.Spec))
	if err := i.commit(ctx, layer, decision.Edits); err != nil {
		return err
	}
	if decision.Spec != nil {
		i.adoptSpec(decision.Spec)
	}
	writers := lists.Filter(i.Graph.Nodes, func(node graph.Node) bool { return i.writes(node) != "" && i.node(node.Name).Done })
	if stop.For != workflow.ForSpec && len(writers) > 0 && writers[len(writers)-1].Type != graph.Spec {
		i.reopenAfter(writers[len(writers)-1].Name)
	}
	for _, node := range i.Graph.Nodes {
		if node.Type == graph.Final || node.Type == graph.Acceptance {
			i.node(node.Name).Done = false
		}
	}
	return nil
}

func (i *interpreter) approve(stop workflow.Stop, decision workflow.Decision) {
	node := i.Graph.Node(stop.Step)
	switch {
	case stop.For == workflow.ForDependency:
		i.ApprovedManifests = i.Manifests
	case stop.Unpriced:
		i.UnpricedAllowed = true
	case stop.For == workflow.ForBudget:
		if decision.Budget == (workflow.Budget{}) {
			i.Budget = i.Allowance.Beyond(i.Spent())
		}
	case len(decision.Edits) > 0 && stop.For != workflow.ForSpec:
		// The approval was for another tree. A writer's turn is over, and a judge looks again.
		i.resolve(stop, workflow.Declined, decision)
		i.node(node.Name).Feedback = nil
		if i.writes(*node) == "" {
			i.node(node.Name).Done = false
		}
	case len(stop.Problems) > 0:
		for _, problem := range stop.Problems {
			i.Waived = append(i.Waived, problem.KeyAt(stop.Tree))
		}
		i.resolve(stop, workflow.Waived, decision)
		i.close(*node, stop.Tree)
	default:
		i.resolve(stop, workflow.Passed, decision)
		i.close(*node, stop.Tree)
	}
}

func (i *interpreter) revise(stop workflow.Stop, decision workflow.Decision) {
	owner := workflow.Owner(decision.To)
	i.Referred = i.Referred || len(stop.Reviewers) > 0 // what a security reviewer asks for comes back to them
	feedback := lists.Filter(stop.Problems, func(problem workflow.Problem) bool {
		return problem.Owner == owner || problem.Owner == workflow.OwnerPerson
	})
	feedback = slices.Insert(feedback, 0, workflow.Problem{Owner: owner, Rewrite: true,
		Message: decision.By.Name + " asks for a revision: " + cmp.Or(decision.Comment, "go over it again")})
	owned := map[string][]workflow.Problem{}
	for _, node := range i.reachedWriters(owner) {
		owned[node.Name] = feedback
	}
	i.resolve(stop, workflow.Declined, decision)
	if stop.Step != "" {
		state := i.node(stop.Step)
		state.Done = false
		if own := lists.Filter(stop.Problems, workflow.IsOwnFault); len(own) > 0 {
			state.Feedback = append(lists.Filter(state.Feedback, func(problem workflow.Problem) bool { return problem.Owner != workflow.OwnerStep }), own...)
		}
	}
	i.sendBack("a person", owned)
}

// refer puts the same question to the policy's security reviewers. If the work
// was edited, it is judged first, and they get the next question.
func (i *interpreter) refer(stop workflow.Stop, decision workflow.Decision) {
	i.Referred = true
	if len(decision.Edits) > 0 && stop.For != workflow.ForSpec && stop.Step != "" {
		i.node(stop.Step).Done = false
		return
	}
	i.wait(stop)
}

// resolve notes a decision on the step that asked for it.
func (i *interpreter) resolve(stop workflow.Stop, outcome workflow.Outcome, decision workflow.Decision) {
	record := i.Latest(stop.Step)
	if record == nil {
		return
	}
	if record.Outcome == workflow.Asked || outcome == workflow.Waived {
		record.Outcome = outcome
	}
	record.Decision = decision.By.Name + ": " + decision.Summary("")
}
