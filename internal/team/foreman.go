package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// pollInterval is how soon a team notices a decision or a cancellation.
const pollInterval = 500 * time.Millisecond

// Resumption is what may be given anew each time that a team goes on.
type Resumption struct {
	// Crew replaces the team's workers, unless it is nil.
	Crew []schedule.Worker
	// Retry names rejected tasks, which start afresh.
	Retry []string
	// Changed, if set, is told of each task that moves on, one at a time.
	Changed func(task Task)
	// Stepped, if set, is told from any goroutine of the steps that a task's run begins.
	Stepped func(task string, steps []string)
}

// work takes time, and so runs beside the foreman's loop, which then calls its outcome.
type (
	work    func() outcome
	outcome func() error
)

// foreman is one process's turn at a team. Only its loop touches the team.
type foreman struct {
	*Team
	Resumption
	engine *executor.Engine
	store  store
	branch repo.Branch
	byID   map[string]*Task

	outcomes chan outcome
	// underWay counts the outcomes to come, and merging is whether one is a merge's.
	underWay int
	merging  bool
	// returned holds the failed merge of each task that waits for a worker to mend it.
	returned map[*Task]*executor.Merge
	// tipTests are the results of the tests on the tip, if they are known.
	tipTests *testrun.Result
}

// Resume carries a team on until no task can go further without a person.
func Resume(ctx context.Context, engine *executor.Engine, id string, how Resumption) (*Status, error) {
	teams := storeOf(engine)
	if _, err := teams.load(id); err != nil {
		return nil, err
	}
	lock, err := teams.hold(ctx, id, lockPatience)
	if err != nil {
		return nil, err
	}
	f := &foreman{Resumption: how, store: teams, byID: map[string]*Task{}, outcomes: make(chan outcome), returned: map[*Task]*executor.Merge{}}
	if f.Team, err = teams.load(id); err == nil && !teams.cancelAsked(id) {
		if err = f.prepare(ctx, *engine); err == nil {
			err = f.lead(ctx)
		}
	}
	if err := errors.Join(err, lock.Close()); err != nil {
		return nil, err
	}
	if teams.cancelAsked(id) {
		return Cancel(ctx, engine, id)
	}
	return statusOf(ctx, engine, f.Team), nil
}

func (f *foreman) prepare(ctx context.Context, engine executor.Engine) error {
	if engine.Agent != "" {
		roster, err := engine.Choose(engine.Agent)
		if err != nil {
			return err
		}
		f.Agent = roster.Flag()
	}
	f.Sandbox = f.Sandbox.With(engine.Sandbox)
	engine.Agent, engine.Sandbox, f.engine = f.Agent, f.Sandbox, &engine
	if f.Crew != nil {
		f.Workers = f.Crew
	}
	checkout, err := repo.Open(f.Repository)
	if err != nil || checkout.Git == nil {
		return fmt.Errorf("%s belongs to the repository at %s, which is no longer there", f.ID, f.Repository)
	}
	common, err := checkout.Git.CommonDir(ctx)
	if err != nil {
		return err
	}
	f.branch = repo.Branch{Git: repo.NewGit(common, checkout.Root), Name: f.Branch()}
	for _, task := range f.Tasks {
		if f.byID[task.ID] = task; len(task.Able(f.Workers)) == 0 {
			return fmt.Errorf("no worker has all the skills that %s needs: %s", task.ID, strings.Join(task.Skills, ", "))
		}
		if err := f.restore(ctx, task); err != nil {
			return err
		}
	}
	for _, id := range f.Retry {
		if f.byID[id] == nil || f.byID[id].State != Rejected {
			return fmt.Errorf("%s has no rejected task %q; a failed one is tried again anyway", f.ID, id)
		}
		*f.byID[id] = Task{Task: f.byID[id].Task, State: Pending}
	}
	return f.branch.Move(ctx, f.Tip, f.Previous)
}

// restore takes a task's state from its run, whatever the last process left.
func (f *foreman) restore(ctx context.Context, task *Task) error {
	if task.State == Merged {
		return nil
	}
	task.State, task.Reason = Pending, ""
	for len(task.Runs) > 0 {
		run, err := f.engine.Store.Load(ctx, task.Run())
		if err == nil {
			task.follow(f.engine.StatusOf(ctx, run))
			task.Returns = task.Returns[:min(len(task.Returns), len(task.Runs)-1)] // one that no run took up will be found again
		}
		if !errors.Is(err, executor.ErrNoRun) {
			return err
		}
		task.Runs = task.Runs[:len(task.Runs)-1] // it was cut off before it was stored
	}
	return nil
}

// lead returns once nothing is under way. After an error it stops what is, and starts no more.
func (f *foreman) lead(outer context.Context) (err error) {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for changed := true; ; {
		if f.store.cancelAsked(f.ID) || err != nil {
			stop()
		}
		if ctx.Err() == nil && (f.noticeDecisions(ctx) || changed) {
			err = f.advance(ctx)
		}
		if f.underWay == 0 {
			break
		}
		select {
		case apply := <-f.outcomes:
			f.underWay--
			err, changed = cmp.Or(err, apply()), true
		case <-ticker.C:
			changed = false
		}
	}
	f.markBlocked()
	if err = cmp.Or(err, f.store.save(f.Team), outer.Err()); err == nil && ctx.Err() == nil {
		f.retrace(ctx)
	}
	return err
}

// noticeDecisions reports whether a person has moved on a task that waited.
func (f *foreman) noticeDecisions(ctx context.Context) (noticed bool) {
	for _, task := range f.Tasks {
		if task.State != Waiting {
			continue
		}
		before := task.WaitingFor
		if run, err := f.engine.Store.Load(ctx, task.Run()); err == nil { // the next resume reports one that cannot be read
			task.follow(f.engine.StatusOf(ctx, run))
		}
		if task.WaitingFor != before {
			noticed = true
			f.tell(task)
		}
	}
	return noticed
}

// advance merges first, so that a new task starts from as much as it can.
func (f *foreman) advance(ctx context.Context) error {
	if err := f.startMerge(ctx); err != nil {
		return err
	}
	f.markBlocked()
	starts := f.assign(ctx)
	if err := f.store.save(f.Team); err != nil {
		return err
	}
	for _, start := range starts {
		f.beside(start)
	}
	return nil
}

func (f *foreman) beside(do work) {
	f.underWay++
	go func() { f.outcomes <- do() }()
}

func (f *foreman) tell(task *Task) {
	if f.Changed != nil {
		f.Changed(*task)
	}
}

func (f *foreman) fail(task *Task, cause string) {
	task.State, task.Reason = Failed, cause
	f.tell(task)
}
