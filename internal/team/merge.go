package team

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/trace"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

const (
	// returnsBeforePriority is how often a task is sent back before other merges wait
	// for it, so that it is not overtaken, and its coder paid, again and again.
	returnsBeforePriority = 2
	retraceTime           = 3 * time.Minute
)

// startMerge takes the next task in line, unless a merge is under way. A run that
// started from the tip needs no judging, so it goes first and at once.
func (f *foreman) startMerge(ctx context.Context) error {
	hasPriority := func(task *Task) bool { return task.State == Running && len(task.Returns) >= returnsBeforePriority }
	for ctx.Err() == nil && !f.merging && !slices.ContainsFunc(f.Tasks, hasPriority) {
		task, run := f.nextInLine(ctx)
		if task == nil {
			break
		}
		tip, before := f.Tip, f.tipTests
		try := func() outcome {
			merge, err := f.engine.TryMerge(ctx, run.ID, tip, before)
			return func() error {
				f.merging = false
				switch {
				case err == nil && ctx.Err() == nil: // after an interruption, what the tests found may be its doing
					return f.conclude(ctx, task, run, merge)
				case ctx.Err() == nil:
					f.fail(task, "could not try the merge: "+redact.Text(err.Error()))
				}
				return nil
			}
		}
		if run.Base != tip {
			f.merging = true
			f.beside(try)
		} else if err := try()(); err != nil {
			return err
		}
	}
	return nil
}

func (f *foreman) nextInLine(ctx context.Context) (next *Task, nextRun *workflow.Run) {
	for _, task := range f.Tasks {
		if task.State != Merging {
			continue
		}
		run, err := f.engine.Load(ctx, task.Run())
		switch {
		case err != nil:
			f.fail(task, err.Error())
		case run.Base == f.Tip && len(task.Returns) > 0: // before anything can overtake it again
			return task, run
		case next == nil || (run.Base == f.Tip && nextRun.Base != f.Tip):
			next, nextRun = task, run
		}
	}
	return next, nextRun
}

// conclude moves the integration branch, or sends the task back.
func (f *foreman) conclude(ctx context.Context, task *Task, run *workflow.Run, merge *executor.Merge) error {
	if len(merge.Problems) > 0 {
		f.returned[task], task.Conflicts = merge, slices.Compact(slices.Sorted(slices.Values(slices.Concat(task.Conflicts, merge.Conflicts))))
		task.State, task.Reason, task.Returns = Pending, merge.Reason(), append(task.Returns, merge.Reason())
		f.tell(task)
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	commit := f.Tip
	if run.Head() != run.Base {
		message := "Merge " + oneLine(task.ID) + ": " + run.Title() + "\n\n" + strings.Join(f.trailers(task), "\n") + "\n"
		var err error
		commit, err = f.branch.Git.WriteCommit(ctx, repo.NewCommit{
			Tree: merge.Tree, Parent: f.Tip, Merged: run.Head(), Message: message, Author: f.Author, Time: time.Now(),
		})
		if err != nil {
			return err
		}
	}
	task.State, task.Commit = Merged, commit
	f.Previous, f.Tip, f.tipTests = f.Tip, commit, merge.Tests
	if err := f.store.save(f.Team); err != nil {
		return err
	}
	f.tell(task)
	return f.branch.Move(ctx, f.Tip, f.Previous)
}

func (t *Team) trailers(task *Task) []string {
	trailers := []string{workflow.TrailerTeam + ": " + t.ID, trace.TrailerTask + ": " + oneLine(task.ID)}
	if requirement := oneLine(task.Requirement); requirement != "" {
		trailers = append(trailers, trace.TrailerRequirement+": "+requirement)
	}
	return trailers
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// retrace measures again the criteria that one task proved and another's merge has lapsed.
func (f *foreman) retrace(ctx context.Context) {
	if f.state() != workflow.Approved || f.tipTests == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, retraceTime)
	defer cancel()
	// What this leaves undone shows as lapsed in the trace, with the command that mends it.
	_ = trace.Measure(ctx, trace.Options{Dir: f.Repository, Commit: f.Tip}, trace.Trial{
		Sandbox: f.Sandbox, Wanted: func(_ *trace.Requirement, c *trace.Criterion) bool { return c.State == trace.Lapsed },
	})
}
