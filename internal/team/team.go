// Package team runs a file of tasks on several workers, each task as a run of its
// own, and merges their work one at a time into an integration branch.
//
// [Open] (start.go) stores a [Team], and [Resume] carries it on. Its coordinator gives tasks to
// workers (assign.go) and merges what is approved (merge.go), while only its own loop changes the team.
// [Split] turns a spec into tasks, and [Learn] estimates them from past runs.
package team

import (
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/workflow"
)

// Format is the version of the teams that this release stores.
const Format = 1

const idPrefix = "team-"

// IsID reports whether an id is a team's, and not a run's.
func IsID(id string) bool { return strings.HasPrefix(id, idPrefix) }

// State is where a task stands.
type State string

// The states of a task.
const (
	// Pending waits for a worker, or for a task that is under way.
	Pending State = "pending"
	// Blocked needs a task that waits, failed or was rejected.
	Blocked State = "blocked"
	Running State = "running"
	Waiting State = "waiting"
	// Merging was approved, and is in line for the integration branch.
	Merging State = "merging"
	Merged  State = "merged"
	// Failed could not do its job, and is tried again when the team is resumed.
	Failed   State = "failed"
	Rejected State = "rejected"
)

// Team is all that is stored of one, apart from its runs.
type Team struct {
	Format     int    `json:"format"`
	ID         string `json:"id"`
	Repository string `json:"repository"`
	// Digest identifies the tasks, so that the same command finds the same team.
	Digest   string        `json:"digest"`
	Base     string        `json:"base"`
	BaseTree string        `json:"base_tree"`
	Author   repo.Identity `json:"author"`
	Started  time.Time     `json:"started"`
	// Tip is stored before the branch moves to it from Previous.
	Tip      string `json:"tip"`
	Previous string `json:"previous,omitempty"`

	Settings `json:"settings"`
	// Tasks are in the order of the plan.
	Tasks     []*Task `json:"tasks"`
	Cancelled bool    `json:"cancelled,omitempty"`
}

// Settings are how a team's tasks are run.
type Settings struct {
	Workers    []schedule.Worker `json:"workers"`
	Agent      string            `json:"agent,omitempty"`
	Sandbox    sandbox.Options   `json:"sandbox,omitzero"`
	Workflow   string            `json:"workflow,omitempty"`
	Require    []string          `json:"require,omitempty"`
	Unattended bool              `json:"unattended,omitempty"`
	// Budget is each task's.
	Budget workflow.Budget `json:"budget,omitzero"`
}

// Task is a task and how far it has come.
type Task struct {
	schedule.Task
	State  State  `json:"state"`
	Worker string `json:"worker,omitempty"`
	// Runs ends with the current one. Each id is stored before its run is.
	Runs []string `json:"runs,omitempty"`
	// Returns says, for each time that the merge sent it back, why.
	Returns    []string            `json:"returns,omitempty"`
	WaitingFor workflow.WaitingFor `json:"waiting_for,omitempty"`
	Reason     string              `json:"reason,omitempty"`
	// Conflicts are the paths at which it has clashed with other tasks.
	Conflicts []string `json:"conflicts,omitempty"`
	// Commit is its merge.
	Commit string `json:"commit,omitempty"`
}

// Run returns the id of the task's current run, or "".
func (t *Task) Run() string {
	if len(t.Runs) == 0 {
		return ""
	}
	return t.Runs[len(t.Runs)-1]
}

// Branch returns the name of the integration branch.
func (t *Team) Branch() string { return "lingflow/" + t.ID }

func (t *Team) has(states ...State) bool {
	return slices.ContainsFunc(t.Tasks, func(task *Task) bool { return slices.Contains(states, task.State) })
}

// state sums up the tasks, in a run's terms.
func (t *Team) state() workflow.State {
	switch {
	case t.Cancelled:
		return workflow.Cancelled
	case t.has(Pending, Running, Merging):
		return workflow.Running
	case t.has(Failed):
		return workflow.Failed
	case t.has(Waiting):
		return workflow.Waiting
	case t.has(Rejected):
		return workflow.Rejected
	}
	return workflow.Approved
}

// markBlocked sorts the tasks that have not started into those that yet may and those that are held up.
func (t *Team) markBlocked() {
	dependents := map[string][]*Task{}
	var blockers []*Task
	for _, task := range t.Tasks {
		for _, id := range task.Needs {
			dependents[id] = append(dependents[id], task)
		}
		switch task.State {
		case Blocked:
			task.State, task.Reason = Pending, ""
		case Waiting, Failed, Rejected:
			blockers = append(blockers, task)
		}
	}
	for ; len(blockers) > 0; blockers = blockers[1:] {
		for _, task := range dependents[blockers[0].ID] {
			if task.State == Pending {
				task.State, task.Reason, blockers = Blocked, "needs "+blockers[0].ID, append(blockers, task)
			}
		}
	}
}

// follow gives a task that no worker has the state that its run calls for.
func (t *Task) follow(run workflow.Status) {
	t.State, t.WaitingFor, t.Reason = Pending, "", ""
	switch {
	case run.State == workflow.Approved:
		t.State = Merging
	case run.State.Finished():
		t.State, t.Reason = Rejected, "its run was "+string(run.State)
	case run.State == workflow.Waiting && !run.Stalled:
		t.State, t.WaitingFor, t.Reason = Waiting, run.WaitingFor, run.Stop.Reason
	}
}
