package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/team"
)

type scheduleInput struct {
	Tasks   []taskInput   `json:"tasks,omitempty"`
	File    string        `json:"file,omitempty" jsonschema:"a tasks file in the project"`
	Workers int           `json:"workers,omitempty" jsonschema:"how many, all alike; the default is 4"`
	Crew    []workerInput `json:"crew,omitempty" jsonschema:"named workers, in place of workers"`
}

type taskInput struct {
	ID          string   `json:"id"`
	Description string   `json:"description,omitempty"`
	Needs       []string `json:"needs,omitempty" jsonschema:"ids of tasks that must end first"`
	Files       []string `json:"files,omitempty" jsonschema:"globs; tasks that overlap never run at once"`
	Skills      []string `json:"skills,omitempty"`
	Estimate    *float64 `json:"estimate,omitempty" jsonschema:"minutes"`
	Requirement string   `json:"requirement,omitempty"`
}

type workerInput struct {
	Name   string   `json:"name"`
	Skills []string `json:"skills,omitempty"`
}

func (s *Server) scheduleTasks(ctx context.Context, in scheduleInput) (any, error) {
	raw, err := s.tasksFile(ctx, in)
	if err != nil {
		return nil, err
	}
	file, err := schedule.Load(cmp.Or(in.File, "tasks"), raw)
	if err != nil {
		return nil, err
	}
	crew, err := file.Crew(cmp.Or(in.Workers, schedule.DefaultWorkers))
	if err != nil {
		return nil, err
	}
	var learned schedule.Learned
	if engine, err := s.openEngine(); err == nil { // a plan can do without the past
		defer engine.Close()
		learned = team.Learn(ctx, engine, s.root)
	}
	return schedule.New(file.Tasks, crew, learned)
}

func (s *Server) tasksFile(ctx context.Context, in scheduleInput) ([]byte, error) {
	switch {
	case in.File != "" && in.Tasks == nil && in.Crew == nil:
		return s.readFile(ctx, in.File)
	case in.File != "" || in.Tasks == nil:
		return nil, errors.New("give either tasks, with any crew, or file")
	}
	return json.Marshal(struct {
		Tasks   []taskInput   `json:"tasks"`
		Workers []workerInput `json:"workers,omitempty"`
	}{in.Tasks, in.Crew})
}
