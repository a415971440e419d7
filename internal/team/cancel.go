package team

import (
	"context"
	"errors"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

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
