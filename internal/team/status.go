package team

import (
	"context"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// Status is where a team stands. It is what the commands print as JSON, and opens as a run's does.
type Status struct {
	Run    string         `json:"run"`
	State  workflow.State `json:"state"`
	Branch string         `json:"branch"`
	Tasks  []TaskStatus   `json:"tasks"`
	// Stalled is set if it could go on, but no process is running it.
	Stalled    bool        `json:"stalled,omitempty"`
	Repository string      `json:"repository"`
	Base       string      `json:"base"`
	Commit     string      `json:"commit"`
	Cost       agent.Usage `json:"cost"`
	Started    time.Time   `json:"started"`
}

// Merged counts the tasks that are in the integration branch.
func (s *Status) Merged() (count int) {
	for _, task := range s.Tasks {
		if task.State == Merged {
			count++
		}
	}
	return count
}

// TaskStatus is a task with the id of its current run.
type TaskStatus struct {
	Task
	Run string `json:"run,omitempty"`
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
