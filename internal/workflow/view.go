package workflow

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// The artifacts of the built-in steps.
const (
	ArtifactBase     = "base"     // testrun.Result
	ArtifactRed      = "red"      // testrun.Result
	ArtifactVerdict  = "verdict"  // gate.Verdict
	ArtifactCriteria = "criteria" // []Evidence
	ArtifactReview   = "review"   // Review
)

// Status is where a run stands. It is what the commands print as JSON.
type Status struct {
	Run        string     `json:"run"`
	State      State      `json:"state"`
	Branch     string     `json:"branch"`
	WaitingFor WaitingFor `json:"waiting_for,omitempty"`
	Steps      []Record   `json:"steps"`

	Task     string `json:"task"`
	Title    string `json:"title"`
	Workflow string `json:"workflow"`
	Team     string `json:"team,omitempty"`
	// Active are the steps that are running, or were when the run was cut off.
	Active []string `json:"active,omitempty"`
	// Stalled is set for a run that could go on, but that no process is running.
	Stalled bool   `json:"stalled,omitempty"`
	Error   string `json:"error,omitempty"`
	Stop    *Stop  `json:"stop,omitempty"`

	Repository string `json:"repository"`
	Base       string `json:"base"`
	Commit     string `json:"commit"`
	Tree       string `json:"tree"`
	// SpecPath is within the project. Workspace and Report are on this machine, where they exist.
	SpecPath  string `json:"spec,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	Report    string `json:"report,omitempty"`

	Cost    Cost      `json:"cost"`
	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"`
}

// StatusOf sums up a run. It only reads.
func (e *Engine) StatusOf(ctx context.Context, run *Run) Status {
	status := Status{
		Run: run.ID, State: run.State, Branch: run.Branch(), Steps: run.Records, Task: redact.Text(run.Task), Title: run.Title(),
		Team: run.Team(), Workflow: run.Graph.Name, Active: run.Active, Error: run.Error, Repository: run.Repository, Base: run.Base, Commit: run.Head(),
		Tree: run.Tree, Cost: run.Cost(), Started: run.Started, Updated: run.Updated, Report: existing(e.reportFile(run.ID)),
	}
	if run.Spec != nil {
		status.SpecPath = run.Spec.Path
	}
	if run.State != Running {
		status.Workspace = existing(filepath.Join(e.workspacesOf(run.ID), firstWorkspace))
	}
	canGoOn := run.State == Running
	if run.State == Waiting {
		status.Stop, status.WaitingFor = run.Stop, run.Stop.For
		if len(run.Stop.Reviewers) > 0 {
			status.WaitingFor = ForGate
		}
		decision, _ := e.Store.Decision(ctx, run.ID, run.Stop.Number) // resuming reports one that cannot be read
		canGoOn = decision != nil
	}
	status.Stalled = canGoOn && !e.Store.Held(ctx, run.ID)
	return status
}

func existing(file string) string {
	if _, err := os.Stat(file); err != nil {
		return ""
	}
	return file
}

func (e *Engine) reportFile(id string) string { return filepath.Join(e.Dir, "reports", id+".md") }

// View is all that is known of a run. What no step has made yet is nil.
type View struct {
	Status
	Graph graph.Graph `json:"graph"`
	// Done names the steps whose work stands.
	Done     map[string]bool `json:"done"`
	Commits  []Layer         `json:"commits"`
	Spec     *spec.Spec      `json:"specification,omitempty"`
	Verdict  *gate.Verdict   `json:"verdict,omitempty"`
	Criteria []Evidence      `json:"criteria,omitempty"`
	Review   *Review         `json:"review,omitempty"`
	// BaseTests ran before any agent, and RedTests before the code.
	BaseTests *testrun.Result `json:"base_tests,omitempty"`
	RedTests  *testrun.Result `json:"red_tests,omitempty"`
	Journal   []journal.Entry `json:"journal"`
}

// View reads a whole run, and changes nothing.
func (e *Engine) View(ctx context.Context, id string) (*View, error) {
	run, err := e.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	view, err := e.viewOf(ctx, run)
	if err != nil {
		return nil, err
	}
	view.Journal, err = e.Store.Journal(ctx, id)
	return view, err
}

func (e *Engine) viewOf(ctx context.Context, run *Run) (*View, error) {
	view := &View{Status: e.StatusOf(ctx, run), Graph: run.Graph, Commits: run.Layers, Spec: run.Spec, Done: map[string]bool{}}
	for name, state := range run.Nodes {
		view.Done[name] = state.Done
	}
	var err error
	for name, out := range map[string]any{
		ArtifactVerdict: &view.Verdict, ArtifactCriteria: &view.Criteria, ArtifactReview: &view.Review,
		ArtifactBase: &view.BaseTests, ArtifactRed: &view.RedTests,
	} {
		err = errors.Join(err, e.Artifact(ctx, run.ID, run.Artifacts[name], out))
	}
	return view, err
}

// Diff returns all that a run has changed, as a unified diff with secrets masked.
func (e *Engine) Diff(ctx context.Context, run *Run) (string, error) {
	place, err := e.locate(ctx, run)
	if err != nil {
		return "", err
	}
	patch, err := place.git.Patch(ctx, run.BaseTree, run.Tree)
	return redact.Text(patch), err
}

// Log returns a run's journal. If it is not what was written, the error is a
// [*journal.BrokenError], and the entries are those that could be read.
func (e *Engine) Log(ctx context.Context, id string) ([]journal.Entry, error) {
	run, err := e.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	entries, err := e.Store.Journal(ctx, id)
	if err != nil {
		return entries, err
	}
	return entries, journal.Verify(entries, run.Journal)
}

// Current returns the latest record of each step that has one, in the order in which they ended.
func (s *Status) Current() []Record {
	last := map[string]int{}
	for index, record := range s.Steps {
		last[record.Name] = index
	}
	var current []Record
	for index, record := range s.Steps {
		if last[record.Name] == index {
			current = append(current, record)
		}
	}
	return current
}

// Caveats returns what a person should know before accepting the work: what was
// waived or only noted, and what no gate vouches for.
func (s *Status) Caveats() []string {
	var caveats []string
	seen := map[string]bool{}
	add := func(step, text string) {
		if !seen[text] {
			seen[text], caveats = true, append(caveats, step+": "+text)
		}
	}
	for _, record := range s.Steps {
		if record.Outcome == Waived {
			for _, problem := range lists.Filter(record.Problems, isFault) {
				add(record.Name, "waived: "+problem.String())
			}
		}
	}
	for _, record := range s.Current() {
		for _, problem := range record.Problems {
			if record.Outcome == Warned || problem.Advice {
				add(record.Name, problem.String())
			}
		}
		for _, note := range record.Notes {
			add(record.Name, note)
		}
	}
	return caveats
}
