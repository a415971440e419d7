package team

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// assign gives free workers the first tasks of the plan that can start, and returns their work.
func (c *coordinator) assign(ctx context.Context) (starts []work) {
	var active []*Task
	busy := map[string]bool{}
	for _, task := range c.Tasks {
		if task.State == Running || task.State == Merging {
			active = append(active, task)
			busy[task.Worker] = busy[task.Worker] || task.State == Running
		}
	}
	for _, task := range c.Tasks {
		if task.State != Pending || slices.ContainsFunc(task.Needs, func(id string) bool { return c.byID[id].State != Merged }) {
			continue
		}
		able := task.Able(c.Workers)
		free := slices.IndexFunc(able, func(worker schedule.Worker) bool { return !busy[worker.Name] })
		if free < 0 || slices.ContainsFunc(active, task.clashes) {
			continue
		}
		task.State, task.Worker, task.Reason = Running, able[free].Name, ""
		busy[task.Worker], active = true, append(active, task)
		starts = append(starts, c.runTask(ctx, task))
		c.notify(task)
	}
	return starts
}

// clashes reports whether two tasks may touch one file: by what they declare, or by the conflicts that they had.
func (t *Task) clashes(other *Task) bool {
	return t.Overlaps(&other.Task) || slices.ContainsFunc(t.Conflicts, func(file string) bool {
		return slices.Contains(other.Conflicts, file) || other.Files.Match(file)
	})
}

// runTask returns the work of carrying a task's run on to its next stop.
func (c *coordinator) runTask(ctx context.Context, task *Task) work {
	create := c.ensureRun(ctx, task)
	id, engine := task.Run(), *c.engine
	engine.Published = func(run *workflow.Run) {
		if c.Stepped != nil && len(run.Active) > 0 {
			c.Stepped(task.ID, run.Active)
		}
	}
	return func() outcome {
		var run *workflow.Run
		err := create()
		if err == nil {
			run, err = engine.ResumePatiently(ctx, id)
		}
		return func() error {
			c.runStopped(ctx, task, run, err)
			return nil
		}
	}
}

// ensureRun gives a new run's id to a task that has no run, or whose run could not merge.
// What it returns stores that run, and may be called outside the loop.
func (c *coordinator) ensureRun(ctx context.Context, task *Task) (create func() error) {
	previous, failed := task.Run(), c.returned[task]
	if previous != "" && (failed == nil || failed.Run != previous) {
		return func() error { return nil }
	}
	task.Runs = append(task.Runs, workflow.NewID())
	options := c.optionsFor(task)
	return func() (err error) {
		if previous == "" {
			_, err = c.engine.Create(ctx, options)
			return err
		}
		if failed.Onto != options.From { // the tip has moved since
			if failed, err = c.engine.TryMerge(ctx, previous, options.From, options.BaseTests); err != nil {
				return err
			}
		}
		return c.engine.Redo(ctx, failed, options.ID)
	}
}

func (c *coordinator) runStopped(ctx context.Context, task *Task, run *workflow.Run, err error) {
	switch {
	case err != nil:
		c.fail(task, err.Error())
	case run.State == workflow.Failed:
		c.fail(task, run.Error)
	default:
		task.follow(c.engine.StatusOf(ctx, run))
		c.notify(task)
	}
}

func (c *coordinator) optionsFor(task *Task) executor.Options {
	return executor.Options{
		ID: task.Run(), Dir: c.Repository, From: c.Tip, Task: task.brief(), Trailers: c.trailers(task),
		Require: c.Require, Workflow: c.Workflow, Unattended: c.Unattended, Budget: c.Budget, BaseTests: c.tipTests,
	}
}

// brief is the task as its agents are told it.
func (t *Task) brief() string {
	text := cmp.Or(strings.TrimSpace(t.Description), t.ID) + "\n\nThis is the task " + t.ID + ", one of several that run side by side. Name a new spec after it."
	if len(t.Files) > 0 {
		text += fmt.Sprintf(" Apart from its spec and tests, keep to these files: %v.", t.Files)
	}
	if t.Requirement != "" {
		text += " It is a part of the requirement " + t.Requirement + "."
	}
	return text
}
