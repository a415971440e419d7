package executor

import (
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// nextStop returns what must be decided before the wave runs, if anything.
func (i *interpreter) nextStop(wave []graph.Node) (workflow.Stop, bool) {
	for len(i.Questions) > 0 {
		stop := i.Questions[0]
		if i.Questions = i.Questions[1:]; i.node(stop.Step).Done { // or else its work was sent back meanwhile
			return stop, true
		}
	}
	reworking := slices.ContainsFunc(wave, func(node graph.Node) bool { return len(i.node(node.Name).Feedback) > 0 })
	if changed := i.unapprovedManifests(); len(changed) > 0 && !reworking {
		return workflow.Stop{For: workflow.ForDependency, Reason: "An agent changed " + terminal.List(changed) + ". Read the change, install what it adds, then approve."}, true
	}
	if reason := i.Budget.ExceededBy(i.Spent()); reason != "" && slices.ContainsFunc(wave, i.env.Types.AsksAgent) {
		return workflow.Stop{For: workflow.ForBudget, Reason: reason}, true
	}
	return workflow.Stop{}, false
}

func (i *interpreter) unapprovedManifests() []string {
	var paths []string
	for _, edit := range i.Manifests {
		if !slices.Contains(i.ApprovedManifests, edit) && !i.Unlocked(edit.Path) {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}

// wait ends the leg at a stop.
func (i *interpreter) wait(stop workflow.Stop) {
	i.Stops++
	if i.Referred && stop.For != workflow.ForBudget {
		i.Referred, stop.Reviewers = false, i.policy.Security.SecurityReviewers
	}
	stop.Number, stop.Tree, stop.Targets = i.Stops, i.Tree, i.targets(stop)
	stop.Refusal = i.refusal(stop)
	stop.NeedsComment = stop.For == workflow.ForRetries || len(stop.Reviewers) > 0 ||
		(slices.Contains(stop.Options, graph.ApproveWithComments) && !slices.Contains(stop.Options, graph.ApproveWithWarnings))
	i.State, i.Stop = workflow.Waiting, &stop
	i.note("stop", "lingflow", "waiting for "+string(stop.For)+": "+stop.Reason, stop)
}

func (i *interpreter) refusal(stop workflow.Stop) string {
	if hard := lists.Filter(stop.Problems, func(problem workflow.Problem) bool { return problem.Hard }); len(hard) > 0 {
		return "no one can waive this: " + hard[0].String()
	}
	if !stop.Offers(graph.ApproveWithComments, graph.ApproveWithWarnings) {
		return "the workflow offers no approval at this decision point"
	}
	return ""
}

func (i *interpreter) targets(stop workflow.Stop) []string {
	var targets []string
	for _, owner := range []workflow.Owner{workflow.OwnerSpec, workflow.OwnerTests, workflow.OwnerCode} {
		offered := stop.Offers(graph.RequestModifications) || (owner == workflow.OwnerTests && stop.Offers(graph.RequestAdditionalTests))
		if offered && len(i.reachedWriters(owner)) > 0 {
			targets = append(targets, string(owner))
		}
	}
	if len(i.policy.Security.SecurityReviewers) > 0 && len(stop.Reviewers) == 0 && stop.Offers(graph.RequestSecurityReview) {
		targets = append(targets, workflow.SecurityReview)
	}
	return targets
}

// reachedWriters returns the steps that write a part of the work and have had their turn.
func (i *interpreter) reachedWriters(owner workflow.Owner) []graph.Node {
	return lists.Filter(i.Graph.Nodes, func(node graph.Node) bool { return i.writes(node) == owner && i.Latest(node.Name) != nil })
}
