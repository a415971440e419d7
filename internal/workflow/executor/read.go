package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/workflow"
)

// StatusOf sums up a run. It only reads.
func (e *Engine) StatusOf(ctx context.Context, run *workflow.Run) workflow.Status {
	status := workflow.Status{
		Run: run.ID, State: run.State, Branch: run.Branch(), Steps: run.Records, Task: redact.Text(run.Task), Title: run.Title(),
		Team: run.Team(), Workflow: run.Graph.Name, Active: run.Active, Error: run.Error, Repository: run.Repository, Base: run.Base, Commit: run.Head(),
		Tree: run.Tree, Cost: run.Cost(), Started: run.Started, Updated: run.Updated, Report: existing(e.reportFile(run.ID)),
	}
	if run.Spec != nil {
		status.SpecPath = run.Spec.Path
	}
	if run.State != workflow.Running {
		status.Workspace = existing(filepath.Join(e.workspacesOf(run.ID), firstWorkspace))
	}
	canGoOn := run.State == workflow.Running
	if run.State == workflow.Waiting {
		status.Stop, status.WaitingFor = run.Stop, run.Stop.For
		if len(run.Stop.Reviewers) > 0 {
			status.WaitingFor = workflow.ForGate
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

// View reads a whole run, and changes nothing.
func (e *Engine) View(ctx context.Context, id string) (*workflow.View, error) {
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

func (e *Engine) viewOf(ctx context.Context, run *workflow.Run) (*workflow.View, error) {
	view := &workflow.View{Status: e.StatusOf(ctx, run), Graph: run.Graph, Commits: run.Layers, Spec: run.Spec, Done: map[string]bool{}}
	for name, state := range run.Nodes {
		view.Done[name] = state.Done
	}
	var err error
	for name, out := range map[string]any{
		workflow.ArtifactVerdict: &view.Verdict, workflow.ArtifactCriteria: &view.Criteria, workflow.ArtifactReview: &view.Review,
		workflow.ArtifactBase: &view.BaseTests, workflow.ArtifactRed: &view.RedTests,
	} {
		err = errors.Join(err, e.Artifact(ctx, run.ID, run.Artifacts[name], out))
	}
	return view, err
}

// Diff returns all that a run has changed, as a unified diff with secrets masked.
func (e *Engine) Diff(ctx context.Context, run *workflow.Run) (string, error) {
	location, err := e.locate(ctx, run)
	if err != nil {
		return "", err
	}
	patch, err := location.git.Patch(ctx, run.BaseTree, run.Tree)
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

// Artifact reads a run's artifact into out, by an id from a record. An empty id reads nothing.
func (e *Engine) Artifact(ctx context.Context, run, id string, out any) error {
	if id == "" {
		return nil
	}
	content, err := e.Store.Artifact(ctx, run, id)
	if err != nil {
		return err
	}
	if workflow.Digest(content) != id {
		return fmt.Errorf("artifact %s of run %s was changed after it was stored", id, run)
	}
	return json.Unmarshal(content, out)
}

// List returns the runs that were started in a checkout, or with "" all, the newest first.
// One that cannot be read is listed as failed, with the cause.
func (e *Engine) List(ctx context.Context, checkout string) ([]workflow.Status, error) {
	if e.Shared() {
		return e.listShared(ctx, checkout)
	}
	ids, err := e.Store.List(ctx)
	statuses := []workflow.Status{}
	for _, id := range ids {
		if run, err := e.Store.Load(ctx, id); err != nil {
			statuses = append(statuses, unreadable(id, err))
		} else if checkout == "" || run.Repository == checkout {
			statuses = append(statuses, e.StatusOf(ctx, run))
		}
	}
	slices.SortFunc(statuses, func(a, b workflow.Status) int { return b.Started.Compare(a.Started) })
	return statuses, err
}

func unreadable(id string, cause error) workflow.Status {
	return workflow.Status{Run: id, State: workflow.Failed, Error: cause.Error(), Steps: []workflow.Record{}}
}

func (e *Engine) writeReport(ctx context.Context, run *workflow.Run) error {
	view, err := e.viewOf(ctx, run)
	if err != nil {
		return err
	}
	return persist.WriteFile(e.reportFile(run.ID), []byte(view.Markdown()))
}
