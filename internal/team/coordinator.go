package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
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

// work takes time, and so runs beside the coordinator's loop, which then calls its outcome.
type (
	work    func() outcome
	outcome func() error
)

// coordinator is one process's turn at a team. Only its loop touches the team.
type coordinator struct {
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
	c := &coordinator{Resumption: how, store: teams, byID: map[string]*Task{}, outcomes: make(chan outcome), returned: map[*Task]*executor.Merge{}}
	if c.Team, err = teams.load(id); err == nil && !teams.cancelAsked(id) {
		if err = c.prepare(ctx, *engine); err == nil {
			err = c.loop(ctx)
		}
	}
	if err := errors.Join(err, lock.Close()); err != nil {
		return nil, err
	}
	if teams.cancelAsked(id) {
		return Cancel(ctx, engine, id)
	}
	return statusOf(ctx, engine, c.Team), nil
}

func (c *coordinator) prepare(ctx context.Context, engine executor.Engine) error {
	if engine.Agent != "" {
		roster, err := engine.Choose(engine.Agent)
		if err != nil {
			return err
		}
		c.Agent = roster.Flag()
	}
	c.Sandbox = c.Sandbox.With(engine.Sandbox)
	engine.Agent, engine.Sandbox, c.engine = c.Agent, c.Sandbox, &engine
	if c.Crew != nil {
		c.Workers = c.Crew
	}
	git, err := executor.OpenRepository(ctx, c.Repository)
	if err != nil {
		return fmt.Errorf("%s: %w", c.ID, err)
	}
	c.branch = repo.Branch{Git: git, Name: c.Branch()}
	if err := c.restoreTasks(ctx); err != nil {
		return err
	}
	return c.branch.Move(ctx, c.Tip, c.Previous)
}

// restoreTasks checks that each task has a worker, and resets those to retry.
func (c *coordinator) restoreTasks(ctx context.Context) error {
	for _, task := range c.Tasks {
		if c.byID[task.ID] = task; len(task.Able(c.Workers)) == 0 {
			return fmt.Errorf("no worker has all the skills that %s needs: %s", task.ID, strings.Join(task.Skills, ", "))
		}
		if err := c.restore(ctx, task); err != nil {
			return err
		}
	}
	for _, id := range c.Retry {
		if c.byID[id] == nil || c.byID[id].State != Rejected {
			return fmt.Errorf("%s has no rejected task %q; a failed one is tried again anyway", c.ID, id)
		}
		*c.byID[id] = Task{Task: c.byID[id].Task, State: Pending}
	}
	return nil
}

// restore takes a task's state from its run, whatever the last process left.
func (c *coordinator) restore(ctx context.Context, task *Task) error {
	if task.State == Merged {
		return nil
	}
	task.State, task.Reason = Pending, ""
	for len(task.Runs) > 0 {
		run, err := c.engine.Store.Load(ctx, task.Run())
		if err == nil {
			task.follow(c.engine.StatusOf(ctx, run))
			task.Returns = lists.Head(task.Returns, len(task.Runs)-1) // one that no run took up will be found again
		}
		if !errors.Is(err, executor.ErrNoRun) {
			return err
		}
		task.Runs = task.Runs[:len(task.Runs)-1] // it was cut off before it was stored
	}
	return nil
}

// loop returns once nothing is under way. After an error it stops what is, and starts no more.
func (c *coordinator) loop(outer context.Context) (err error) {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for changed := true; ; {
		if c.store.cancelAsked(c.ID) || err != nil {
			stop()
		}
		if ctx.Err() == nil && (c.noticeDecisions(ctx) || changed) {
			err = c.advance(ctx)
		}
		if c.underWay == 0 {
			break
		}
		select {
		case apply := <-c.outcomes:
			c.underWay--
			err, changed = cmp.Or(err, apply()), true
		case <-ticker.C:
			changed = false
		}
	}
	c.markBlocked()
	if err = cmp.Or(err, c.store.save(c.Team), outer.Err()); err == nil && ctx.Err() == nil {
		c.retrace(ctx)
	}
	return err
}

// noticeDecisions reports whether a person has moved on a task that waited.
func (c *coordinator) noticeDecisions(ctx context.Context) (noticed bool) {
	for _, task := range c.Tasks {
		if task.State != Waiting {
			continue
		}
		before := task.WaitingFor
		if run, err := c.engine.Store.Load(ctx, task.Run()); err == nil { // the next resume reports one that cannot be read
			task.follow(c.engine.StatusOf(ctx, run))
		}
		if task.WaitingFor != before {
			noticed = true
			c.notify(task)
		}
	}
	return noticed
}

// advance merges first, so that a new task starts from as much as it can.
func (c *coordinator) advance(ctx context.Context) error {
	if err := c.startMerge(ctx); err != nil {
		return err
	}
	c.markBlocked()
	starts := c.assign(ctx)
	if err := c.store.save(c.Team); err != nil {
		return err
	}
	for _, start := range starts {
		c.inBackground(start)
	}
	return nil
}

func (c *coordinator) inBackground(do work) {
	c.underWay++
	go func() { c.outcomes <- do() }()
}

func (c *coordinator) notify(task *Task) {
	if c.Changed != nil {
		c.Changed(*task)
	}
}

func (c *coordinator) fail(task *Task, cause string) {
	task.State, task.Reason = Failed, cause
	c.notify(task)
}
