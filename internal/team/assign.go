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
func (f *foreman) assign(ctx context.Context) (starts []work) {
	var active []*Task
	busy := map[string]bool{}
	for _, task := range f.Tasks {
		if task.State == Running || task.State == Merging {
			active = append(active, task)
			busy[task.Worker] = busy[task.Worker] || task.State == Running
		}
	}
	for _, task := range f.Tasks {
		if task.State != Pending || slices.ContainsFunc(task.Needs, func(id string) bool { return f.byID[id].State != Merged }) {
			continue
		}
		able := task.Able(f.Workers)
		free := slices.IndexFunc(able, func(worker schedule.Worker) bool { return !busy[worker.Name] })
		if free < 0 || slices.ContainsFunc(active, task.clashes) {
			continue
		}
		task.State, task.Worker, task.Reason = Running, able[free].Name, ""
		busy[task.Worker], active = true, append(active, task)
		starts = append(starts, f.workOn(ctx, task))
		f.tell(task)
	}
	return starts
}

// clashes reports whether two tasks may touch one file: by what they declare, or by the conflicts that they had.
func (t *Task) clashes(other *Task) bool {
	return t.Overlaps(&other.Task) || slices.ContainsFunc(t.Conflicts, func(file string) bool {
		return slices.Contains(other.Conflicts, file) || other.Files.Match(file)
	})
}

// workOn returns the work of carrying a task's run on to its next stop, after making that run if need be.
func (f *foreman) workOn(ctx context.Context, task *Task) work {
	create := func() error { return nil }
	tip, previous, merge := f.Tip, task.Run(), f.returned[task]
	if previous == "" || (merge != nil && merge.Run == previous) {
		task.Runs = append(task.Runs, workflow.NewID())
	}
	id := task.Run()
	if previous == "" {
		options := f.optionsFor(task)
		create = func() error {
			_, err := f.engine.Create(ctx, options)
			return err
		}
	} else if id != previous {
		before := f.tipTests
		create = func() (err error) {
			if merge.Onto != tip {
				if merge, err = f.engine.TryMerge(ctx, previous, tip, before); err != nil {
					return err
				}
			}
			return f.engine.Redo(ctx, merge, id)
		}
	}
	engine := *f.engine
	engine.Published = func(run *workflow.Run) {
		if f.Stepped != nil && len(run.Active) > 0 {
			f.Stepped(task.ID, run.Active)
		}
	}
	return func() outcome {
		var run *workflow.Run
		err := create()
		if err == nil {
			run, err = engine.ResumePatiently(ctx, id)
		}
		return func() error {
			f.settle(ctx, task, run, err)
			return nil
		}
	}
}

func (f *foreman) settle(ctx context.Context, task *Task, run *workflow.Run, err error) {
	switch {
	case err != nil:
		f.fail(task, err.Error())
	case run.State == workflow.Failed:
		f.fail(task, run.Error)
	default:
		task.follow(f.engine.StatusOf(ctx, run))
		f.tell(task)
	}
}

func (f *foreman) optionsFor(task *Task) executor.Options {
	return executor.Options{
		ID: task.Run(), Dir: f.Repository, From: f.Tip, Task: task.brief(), Trailers: f.trailers(task),
		Require: f.Require, Workflow: f.Workflow, Unattended: f.Unattended, Budget: f.Budget, BaseTests: f.tipTests,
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
