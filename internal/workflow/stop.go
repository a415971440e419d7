package workflow

import (
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// WaitingFor is why a run needs a person.
type WaitingFor string

// The reasons to stop.
const (
	ForSpec       WaitingFor = "spec"
	ForGate       WaitingFor = "gate"
	ForDependency WaitingFor = "dependency"
	ForRetries    WaitingFor = "retries"
	ForBudget     WaitingFor = "budget"
	ForAcceptance WaitingFor = "acceptance"
)

// SecurityReview is the target of a revision that hands a stop to the policy's
// security reviewers. The other targets are the owners spec, tests and code.
const SecurityReview = "security-review"

// Stop is a question to a person.
type Stop struct {
	// Number counts the run's stops, from 1.
	Number int        `json:"number"`
	For    WaitingFor `json:"for"`
	Step   string     `json:"step,omitempty"`
	// Tree is what the person decides on.
	Tree     string    `json:"tree"`
	Reason   string    `json:"reason"`
	Problems []Problem `json:"problems,omitempty"`
	// Refusal says why the stop cannot be approved, if it cannot.
	Refusal      string `json:"refusal,omitempty"`
	NeedsComment bool   `json:"needs_comment,omitempty"`
	// Targets are where a revision can go.
	Targets []string `json:"targets,omitempty"`
	// Reviewers are the only people who may decide, if there are any.
	Reviewers []string `json:"reviewers,omitempty"`

	// Unpriced marks a budget stop that is made because a price is unknown.
	Unpriced bool `json:"unpriced,omitempty"`
	// Options are those of the decision point that caused the stop.
	Options []string `json:"options,omitempty"`
}

// wait ends the leg at a stop.
func (i *interpreter) wait(stop Stop) {
	i.Stops++
	if i.Referred && stop.For != ForBudget {
		i.Referred, stop.Reviewers = false, i.policy.Security.SecurityReviewers
	}
	stop.Number, stop.Tree, stop.Targets = i.Stops, i.Tree, i.targets(stop)
	stop.Refusal = i.refusal(stop)
	stop.NeedsComment = stop.For == ForRetries || len(stop.Reviewers) > 0 ||
		(slices.Contains(stop.Options, graph.ApproveWithComments) && !slices.Contains(stop.Options, graph.ApproveWithWarnings))
	i.State, i.Stop = Waiting, &stop
	i.note("stop", "lingflow", "waiting for "+string(stop.For)+": "+stop.Reason, stop)
}

// editStep names the layer of what a person edits at the stop.
func (s *Stop) editStep() string { return "edit:" + strconv.Itoa(s.Number) }

func (s *Stop) offers(options ...string) bool {
	return len(s.Options) == 0 || slices.ContainsFunc(options, func(option string) bool { return slices.Contains(s.Options, option) })
}

func (i *interpreter) refusal(stop Stop) string {
	if hard := lists.Filter(stop.Problems, func(problem Problem) bool { return problem.Hard }); len(hard) > 0 {
		return "no one can waive this: " + hard[0].String()
	}
	if !stop.offers(graph.ApproveWithComments, graph.ApproveWithWarnings) {
		return "the workflow offers no approval at this decision point"
	}
	return ""
}

func (i *interpreter) targets(stop Stop) []string {
	var targets []string
	for _, owner := range []Owner{OwnerSpec, OwnerTests, OwnerCode} {
		offered := stop.offers(graph.RequestModifications) || (owner == OwnerTests && stop.offers(graph.RequestAdditionalTests))
		if offered && len(i.reachedWriters(owner)) > 0 {
			targets = append(targets, string(owner))
		}
	}
	if len(i.policy.Security.SecurityReviewers) > 0 && len(stop.Reviewers) == 0 && stop.offers(graph.RequestSecurityReview) {
		targets = append(targets, SecurityReview)
	}
	return targets
}

// reachedWriters returns the steps that write a part of the work and have had their turn.
func (i *interpreter) reachedWriters(owner Owner) []graph.Node {
	return lists.Filter(i.Graph.Nodes, func(node graph.Node) bool { return i.types[node.Type].Writes == owner && i.Latest(node.Name) != nil })
}

// nextStop returns what must be decided before the wave runs, if anything.
func (i *interpreter) nextStop(wave []graph.Node) (Stop, bool) {
	for len(i.Questions) > 0 {
		stop := i.Questions[0]
		if i.Questions = i.Questions[1:]; i.node(stop.Step).Done { // or else its work was sent back meanwhile
			return stop, true
		}
	}
	reworking := slices.ContainsFunc(wave, func(node graph.Node) bool { return len(i.node(node.Name).Feedback) > 0 })
	if changed := i.unapprovedManifests(); len(changed) > 0 && !reworking {
		return Stop{For: ForDependency, Reason: "An agent changed " + terminal.List(changed) + ". Read the change, install what it adds, then approve."}, true
	}
	if reason := i.Budget.exceededBy(i.Spent()); reason != "" && slices.ContainsFunc(wave, i.asksAgent) {
		return Stop{For: ForBudget, Reason: reason}, true
	}
	return Stop{}, false
}

func (i *interpreter) asksAgent(node graph.Node) bool { return i.types[node.Type].Role != "" }

func (r *Run) unapprovedManifests() []string {
	var paths []string
	for _, edit := range r.Manifests {
		if !slices.Contains(r.ApprovedManifests, edit) && !r.Unlocked(edit.Path) {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}

// Unlocked reports whether the approved spec opens a path.
func (r *Run) Unlocked(file string) bool {
	approved := slices.ContainsFunc(r.Graph.Nodes, func(node graph.Node) bool { return node.Type == graph.Approval && r.Nodes[node.Name].Done })
	return approved && r.Spec != nil && r.Spec.Unlock.Match(file)
}
