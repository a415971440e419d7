package team

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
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
func (c *coordinator) startMerge(ctx context.Context) error {
	hasPriority := func(task *Task) bool { return task.State == Running && len(task.Returns) >= returnsBeforePriority }
	for ctx.Err() == nil && !c.merging && !slices.ContainsFunc(c.Tasks, hasPriority) {
		task, run := c.nextInLine(ctx)
		if task == nil {
			break
		}
		try := c.tryMerge(ctx, task, run)
		if run.Base != c.Tip {
			c.merging = true
			c.inBackground(try)
			break
		}
		apply := try()
		if err := apply(); err != nil {
			return err
		}
	}
	return nil
}

// tryMerge returns the work of judging a task's run on the tip.
func (c *coordinator) tryMerge(ctx context.Context, task *Task, run *workflow.Run) work {
	tip, before := c.Tip, c.tipTests
	return func() outcome {
		merge, err := c.engine.TryMerge(ctx, run.ID, tip, before)
		return func() error {
			c.merging = false
			switch {
			case ctx.Err() != nil: // what the tests found may be the interruption's doing
			case err != nil:
				c.fail(task, "could not try the merge: "+redact.Text(err.Error()))
			default:
				return c.finishMerge(ctx, task, run, merge)
			}
			return nil //nolint:nilerr // the failure is the task's, and the team goes on
		}
	}
}

func (c *coordinator) nextInLine(ctx context.Context) (next *Task, nextRun *workflow.Run) {
	for _, task := range c.Tasks {
		if task.State != Merging {
			continue
		}
		run, err := c.engine.Load(ctx, task.Run())
		switch {
		case err != nil:
			c.fail(task, err.Error())
		case run.Base == c.Tip && len(task.Returns) > 0: // before anything can overtake it again
			return task, run
		case next == nil || (run.Base == c.Tip && nextRun.Base != c.Tip):
			next, nextRun = task, run
		}
	}
	return next, nextRun
}

// finishMerge moves the integration branch, or sends the task back.
func (c *coordinator) finishMerge(ctx context.Context, task *Task, run *workflow.Run, merge *executor.Merge) error {
	if len(merge.Problems) > 0 {
		c.returned[task], task.Conflicts = merge, lists.Union(task.Conflicts, merge.Conflicts)
		task.State, task.Reason, task.Returns = Pending, merge.Reason(), append(task.Returns, merge.Reason())
		c.notify(task)
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	commit := c.Tip
	if run.Head() != run.Base {
		message := "Merge " + oneLine(task.ID) + ": " + run.Title() + "\n\n" + strings.Join(c.trailers(task), "\n") + "\n"
		var err error
		commit, err = c.branch.Git.WriteCommit(ctx, repo.NewCommit{
			Tree: merge.Tree, Parent: c.Tip, Merged: run.Head(), Message: message, Author: c.Author, Time: time.Now(),
		})
		if err != nil {
			return err
		}
	}
	task.State, task.Commit = Merged, commit
	c.Previous, c.Tip, c.tipTests = c.Tip, commit, merge.Tests
	if err := c.store.save(c.Team); err != nil {
		return err
	}
	c.notify(task)
	return c.branch.Move(ctx, c.Tip, c.Previous)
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
func (c *coordinator) retrace(ctx context.Context) {
	if c.state() != workflow.Approved || c.tipTests == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, retraceTime)
	defer cancel()
	// What this leaves undone shows as lapsed in the trace, with the command that mends it.
	_ = trace.Measure(ctx, trace.Options{Dir: c.Repository, Commit: c.Tip}, trace.Trial{
		Sandbox: c.Sandbox, Wanted: func(_ *trace.Requirement, c *trace.Criterion) bool { return c.State == trace.Lapsed },
	})
}
