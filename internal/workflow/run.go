package workflow

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/redact"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Format is the version of the runs that this release stores.
const Format = 1

// State is where a run stands.
type State string

// The states. A failed run could not do its job, and can be resumed.
const (
	Running   State = "running"
	Waiting   State = "waiting"
	Approved  State = "approved"
	Rejected  State = "rejected"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Finished reports whether a run in this state can never go on.
func (s State) Finished() bool { return s == Approved || s == Rejected || s == Cancelled }

// Run is all that is stored of one run, apart from its journal and artifacts.
type Run struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Repository is the checkout that the run was started in, and Agent and Sandbox
	// the flags that were given there. They are all that is particular to one machine.
	Repository string          `json:"repository"`
	Agent      string          `json:"agent,omitempty"`
	Sandbox    sandbox.Options `json:"sandbox,omitzero"`
	Plan       `json:"plan"`
	Progress   `json:"progress"`
	// Leg counts the durable executions. Each goes from one stop to the next.
	Leg     int          `json:"leg"`
	Journal journal.Head `json:"journal"`
}

// Branch returns the name of the run's branch.
func (r *Run) Branch() string { return "lingflow/" + r.ID }

// Plan is what is frozen when a run starts.
type Plan struct {
	Task    string      `json:"task"`
	Require []string    `json:"require,omitempty"`
	Graph   graph.Graph `json:"graph"`
	// Policy holds the base's policy files.
	Policy map[string]string `json:"policy"`
	// GivenSpec is a spec that was written before the run.
	GivenSpec  *spec.Spec    `json:"given_spec,omitempty"`
	Base       string        `json:"base"`
	BaseTree   string        `json:"base_tree"`
	Unattended bool          `json:"unattended,omitempty"`
	Author     repo.Identity `json:"author"`
	Started    time.Time     `json:"started"`
	// Allowance is the first budget, and what an approval at a budget stop adds.
	Allowance Budget `json:"allowance,omitzero"`
	// Trailers are added to each commit's message, as "Key: value".
	Trailers []string `json:"trailers,omitempty"`
	// Conflicts are the paths that held a merge conflict when the run took over from another.
	Conflicts []string `json:"conflicts,omitempty"`
}

// Progress is the interpreter's whole state. It holds ids, and no path on disk.
type Progress struct {
	// Revision rises with each change, so that a replay publishes nothing twice.
	Revision int       `json:"revision"`
	State    State     `json:"state"`
	Updated  time.Time `json:"updated"`
	// Error is why the run failed.
	Error string `json:"error,omitempty"`
	Stop  *Stop  `json:"stop,omitempty"`
	Stops int    `json:"stops"`
	// Questions are the stops that steps have raised, and that are yet to be made.
	Questions []Stop `json:"questions,omitempty"`
	// Referred is set while the next stop is one for the security reviewers.
	Referred bool `json:"referred,omitempty"`
	// Active are the steps that are running.
	Active []string `json:"active,omitempty"`

	Layers []Layer `json:"layers,omitempty"`
	// Tree is that of the last layer.
	Tree    string                `json:"tree"`
	Spec    *spec.Spec            `json:"spec,omitempty"`
	Nodes   map[string]*NodeState `json:"nodes"`
	Records []Record              `json:"records"`
	// Facts are the latest values that conditions can read.
	Facts expression.Values `json:"facts"`
	// Artifacts gives the latest artifact of each name.
	Artifacts map[string]string `json:"artifacts"`
	// Waived are the keys of the problems that a person accepted.
	Waived []string `json:"waived,omitempty"`
	// Manifests are the dependency files that differ from the base's.
	Manifests         []repo.Edit `json:"manifests,omitempty"`
	ApprovedManifests []repo.Edit `json:"approved_manifests,omitempty"`
	Budget            Budget      `json:"budget,omitzero"`
	// UnpricedAllowed is set once a person has heard that the budget cannot hold a backend.
	UnpricedAllowed bool `json:"unpriced_allowed,omitempty"`
}

// NodeState is how far one step has come.
type NodeState struct {
	Done bool `json:"done,omitempty"`
	// Attempts counts those that ended in a result, and Returns how often work came
	// back since a person last had a say.
	Attempts int `json:"attempts,omitempty"`
	Returns  int `json:"returns,omitempty"`
	// Feedback is what the next attempt must put right.
	Feedback []Problem `json:"feedback,omitempty"`
	// Settled is the tree for which the step need not run again.
	Settled string `json:"settled,omitempty"`
	// Advised is set once the step has sent work back that need not improve.
	Advised bool `json:"advised,omitempty"`
}

// Kind returns the kind of work. Without a spec it is a feature.
func (r *Run) Kind() spec.Kind {
	if r.Spec == nil {
		return spec.Feature
	}
	return r.Spec.Kind
}

// DecodeRun reads a stored run, and refuses one of a newer format.
func DecodeRun(raw []byte) (*Run, error) {
	var run Run
	err := json.Unmarshal(raw, &run)
	if run.Format > Format {
		return nil, persist.Newer("it", run.Format)
	}
	if err != nil || run.Format == 0 {
		return nil, errors.Join(errors.New("it is damaged"), err)
	}
	return &run, nil
}

// Title returns the task as one short line.
func (r *Run) Title() string {
	const most = 60
	line, _, _ := strings.Cut(strings.TrimSpace(redact.Text(r.Task)), "\n")
	title := []rune(strings.Join(strings.Fields(line), " "))
	if len(title) > most {
		return string(title[:most-1]) + "…"
	}
	return string(title)
}

// Unlocked reports whether the approved spec opens a path.
func (r *Run) Unlocked(file string) bool {
	approved := slices.ContainsFunc(r.Graph.Nodes, func(node graph.Node) bool { return node.Type == graph.Approval && r.Nodes[node.Name].Done })
	return approved && r.Spec != nil && r.Spec.Unlock.Match(file)
}

// IsSpec reports whether a file is this run's spec, or lies where specs do.
func (r *Run) IsSpec(file string) bool {
	return spec.IsSpec(file) || (r.Spec != nil && r.Spec.Path == file)
}
