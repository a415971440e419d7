package team

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// Options describe a team.
type Options struct {
	// Run holds what all its runs share. Its budget is for all of them together.
	Run     executor.Options
	Tasks   []schedule.Task
	Workers []schedule.Worker
	// File is where the tasks are from. It need not be committed.
	File string
}

// Open returns the id of the team for these tasks, and runs nothing: [Resume] does. It is the
// repository's unfinished team with the same tasks, or one that did them from the same tree, or else new.
func Open(ctx context.Context, engine *executor.Engine, options Options) (id string, known bool, err error) {
	checkout, err := repo.Open(cmp.Or(options.Run.Dir, "."))
	if err != nil {
		return "", false, err
	}
	teams := storeOf(engine)
	lock, err := teams.hold(ctx, "opening", time.Minute) // or two commands at once would make two teams
	if err != nil {
		return "", false, err
	}
	defer lock.Close()
	encoded, _ := json.Marshal(options.Tasks) // tasks were validated
	digest := fmt.Sprintf("%x", sha256.Sum256(encoded))
	alike := teams.list(checkout.Root)
	alike = slices.DeleteFunc(alike, func(team *Team) bool { return team.Digest != digest || team.Cancelled })
	slices.SortFunc(alike, func(a, b *Team) int { return b.Started.Compare(a.Started) })
	for _, team := range alike {
		if !team.state().Finished() && (options.Run.From == "" || startsAt(ctx, checkout, options.Run.From, team)) {
			return team.ID, true, nil
		}
	}
	team, err := newTeam(ctx, engine, checkout, options)
	if err != nil {
		return "", false, err
	}
	if index := slices.IndexFunc(alike, func(done *Team) bool { return done.BaseTree == team.BaseTree }); index >= 0 {
		return alike[index].ID, true, nil
	}
	team.Digest = digest
	return team.ID, false, teams.save(team)
}

func startsAt(ctx context.Context, checkout *repo.Checkout, ref string, team *Team) bool {
	commit, err := checkout.Git.Resolve(ctx, ref)
	return err == nil && commit == team.Base
}

func newTeam(ctx context.Context, engine *executor.Engine, checkout *repo.Checkout, options Options) (*Team, error) {
	shared := options.Run
	shared.Task, shared.Inputs = "the tasks of "+options.File, []string{options.File}
	model, err := engine.Prepare(ctx, shared)
	if err != nil {
		return nil, err
	}
	if err := checkout.Git.CanMergeTrees(ctx, model.Base); err != nil {
		return nil, err
	}
	if info, err := os.Stat(shared.Workflow); err == nil && info.Mode().IsRegular() && filepath.Ext(shared.Workflow) != "" {
		shared.Workflow, _ = filepath.Abs(shared.Workflow) // the working directory was just used
	}
	team := &Team{
		Format: Format, ID: idPrefix + workflow.NewID(), Repository: checkout.Root,
		Base: model.Base, BaseTree: model.BaseTree, Tip: model.Base, Author: model.Author, Started: model.Started,
		Settings: Settings{
			Workers: options.Workers, Agent: model.Agent, Sandbox: engine.Sandbox, Workflow: shared.Workflow,
			Require: shared.Require, Unattended: shared.Unattended, Budget: shared.Budget.Split(len(options.Tasks)),
		},
	}
	plan, err := schedule.New(options.Tasks, options.Workers, Learn(ctx, engine, checkout.Root))
	if err != nil {
		return nil, err
	}
	byID := map[string]schedule.Task{}
	for _, task := range options.Tasks {
		byID[task.ID] = task
	}
	for _, assignment := range plan.Assignments {
		team.Tasks = append(team.Tasks, &Task{Task: byID[assignment.Task], State: Pending})
	}
	return team, nil
}

// Show returns where a team stands. It only reads.
func Show(ctx context.Context, engine *executor.Engine, id string) (*Status, error) {
	team, err := storeOf(engine).load(id)
	if err != nil {
		return nil, err
	}
	return statusOf(ctx, engine, team), nil
}

func statusOf(ctx context.Context, engine *executor.Engine, team *Team) *Status {
	status := &Status{Run: team.ID, Branch: team.Branch(), Repository: team.Repository, Base: team.Base, Commit: team.Tip, Started: team.Started}
	for _, task := range team.Tasks {
		if run, err := engine.Store.Load(ctx, task.Run()); err == nil {
			if status.Cost = status.Cost.Add(run.Spent()); task.State == Waiting {
				task.follow(engine.StatusOf(ctx, run))
			} else if task.State == Running {
				task.Reason = strings.Join(run.Active, ", ")
			}
		}
	}
	team.markBlocked()
	for _, task := range team.Tasks {
		status.Tasks = append(status.Tasks, TaskStatus{*task, task.Run()})
	}
	status.State = team.state()
	status.Stalled = status.State == workflow.Running && !storeOf(engine).held(team.ID)
	return status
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

// Cancel ends a team and its unfinished runs, even in another process. The branches stay.
func Cancel(ctx context.Context, engine *executor.Engine, id string) (*Status, error) {
	teams := storeOf(engine)
	if _, err := teams.load(id); err != nil {
		return nil, err
	}
	if err := persist.WriteFile(teams.path(id, cancelFile), nil); err != nil {
		return nil, err
	}
	lock, err := teams.hold(ctx, id, time.Minute)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	team, err := teams.load(id)
	if err != nil {
		return nil, err
	}
	for _, task := range team.Tasks {
		if task.State != Merged {
			task.State, task.WaitingFor, task.Reason = Rejected, "", "the team was cancelled"
			err = errors.Join(err, cancelRun(ctx, engine, task.Run()))
		}
	}
	team.Cancelled = true
	return statusOf(ctx, engine, team), errors.Join(err, teams.save(team))
}

func cancelRun(ctx context.Context, engine *executor.Engine, id string) error {
	run, err := engine.Store.Load(ctx, id)
	if errors.Is(err, executor.ErrNoRun) || (err == nil && run.State.Finished()) {
		return nil
	}
	if err := engine.Decide(ctx, id, workflow.Answer{Action: workflow.Cancel, Comment: "its team was cancelled"}); err != nil && !errors.Is(err, executor.ErrDecided) {
		return err
	}
	_, err = engine.ResumePatiently(ctx, id)
	return err
}
