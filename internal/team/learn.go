package team

import (
	"context"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// remembered is how many of the latest runs count, since agents and projects change.
const remembered = 200

// pastRun is how long an approved run worked, not counting the time that it waited for people.
type pastRun struct {
	title   string
	paths   []string
	minutes float64
}

// Learn returns what a repository's approved runs say of a task's duration: the median of
// those with the same description, or else of those that changed its files, or else of all.
// It reads them when it is first asked.
func Learn(ctx context.Context, engine *executor.Engine, repository string) schedule.Learned {
	past := sync.OnceValue(func() []pastRun { return pastRuns(ctx, engine, repository) })
	return func(task schedule.Task) (float64, bool) { return estimate(task, past()) }
}

func pastRuns(ctx context.Context, engine *executor.Engine, repository string) []pastRun {
	ids, _ := engine.Store.List(ctx) // what cannot be read teaches nothing
	var runs []*workflow.Run
	for _, id := range ids {
		if run, err := engine.Store.Load(ctx, id); err == nil && run.State == workflow.Approved && run.Repository == repository {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b *workflow.Run) int { return b.Started.Compare(a.Started) })
	var past []pastRun
	for _, run := range lists.Head(runs, remembered) {
		one := pastRun{title: strs.FirstLine(run.Task)}
		for _, record := range run.Records {
			one.minutes += record.Finished.Sub(record.Started).Minutes()
		}
		for _, layer := range run.Layers {
			one.paths = append(one.paths, layer.Paths...)
		}
		past = append(past, one)
	}
	return past
}

func estimate(task schedule.Task, past []pastRun) (minutes float64, known bool) {
	title := strs.FirstLine((&Task{Task: task}).brief())
	for _, alike := range []func(pastRun) bool{
		func(run pastRun) bool { return run.title == title },
		func(run pastRun) bool { return slices.ContainsFunc(run.paths, task.Files.Match) },
		func(pastRun) bool { return true },
	} {
		var durations []float64
		for _, run := range past {
			if alike(run) {
				durations = append(durations, run.minutes)
			}
		}
		if count := len(durations); count > 0 {
			slices.Sort(durations)
			return (durations[count/2] + durations[(count-1)/2]) / 2, true
		}
	}
	return 0, false
}
