// Package schedule plans tasks onto workers: by dependencies, skills, and the
// rule that two tasks which may touch one file never run at once.
//
// [Load] reads a tasks [File], and [New] makes its [Plan]. graph.go orders the tasks,
// overlap.go compares their files, dispatch.go makes one timetable, search.go looks for
// a shorter one, and explain.go words the reasons.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// Limits of a tasks file.
const (
	MaxTasks   = 100_000
	MaxWorkers = 1_000
	maxMinutes = 1_000_000_000 // of one task, so that no sum overflows
)

// DefaultWorkers is how many there are where neither the file nor the caller says.
const DefaultWorkers = 4

// File is a tasks file.
type File struct {
	Workers []Worker `yaml:"workers" json:"workers,omitempty"`
	Tasks   []Task   `yaml:"tasks" json:"tasks" required:"true"`
}

// Worker does one task at a time.
type Worker struct {
	strictyaml.Line `json:"-"`

	Name   string   `yaml:"name" json:"name" required:"true"`
	Skills []string `yaml:"skills" json:"skills,omitempty"`
}

// Task is a piece of work for one run.
type Task struct {
	strictyaml.Line `json:"-"`

	ID          string       `yaml:"id" json:"id" required:"true"`
	Description string       `yaml:"description" json:"description,omitempty"`
	Needs       []string     `yaml:"needs" json:"needs,omitempty"`
	Files       policy.Globs `yaml:"files" json:"files,omitempty"`
	Skills      []string     `yaml:"skills" json:"skills,omitempty"`
	// Estimate is in minutes.
	Estimate    *float64 `yaml:"estimate" json:"estimate,omitempty"`
	Requirement string   `yaml:"requirement" json:"requirement,omitempty"`
}

// Validate implements [strictyaml.Validator].
func (t *Task) Validate() error {
	if strings.TrimSpace(t.ID) == "" {
		return errors.New("a task's id is empty")
	}
	if t.Estimate != nil && !(*t.Estimate >= 0 && *t.Estimate <= maxMinutes) {
		return fmt.Errorf("the estimate of %s must be 0 or more minutes, up to %d, not %v", t.ID, maxMinutes, *t.Estimate)
	}
	return nil
}

// Load reads a tasks file, in YAML or JSON, and makes sure that it can be planned.
func Load(name string, raw []byte) (*File, error) {
	var file File
	if err := strictyaml.Decode(name, raw, &file); err != nil {
		return nil, err
	}
	if line, err := file.check(); err != nil {
		return nil, &strictyaml.Error{File: name, Line: max(int(line), 1), Message: err.Error()}
	}
	return &file, nil
}

func (f *File) check() (strictyaml.Line, error) {
	if len(f.Tasks) == 0 || len(f.Tasks) > MaxTasks || len(f.Workers) > MaxWorkers {
		return 0, fmt.Errorf("the file has %d tasks and %d workers; it needs 1 to %d tasks and at most %d workers", len(f.Tasks), len(f.Workers), MaxTasks, MaxWorkers)
	}
	for index, worker := range f.Workers {
		if slices.IndexFunc(f.Workers, func(other Worker) bool { return other.Name == worker.Name }) < index {
			return worker.Line, fmt.Errorf("there are two workers named %q", worker.Name)
		}
	}
	skillsMatter := !areAlike(f.Workers)
	for _, task := range f.Tasks {
		if skillsMatter && !slices.ContainsFunc(f.Workers, func(worker Worker) bool { return worker.hasAll(task.Skills) }) {
			return task.Line, fmt.Errorf("no worker has all the skills that %s needs: %s", task.ID, strings.Join(task.Skills, ", "))
		}
	}
	_, err := newGraph(f.Tasks)
	if fault, ok := errors.AsType[*taskError](err); ok {
		return fault.task.Line, err
	}
	return 0, nil
}

// Crew returns the file's own workers, or else count that are all alike.
func (f *File) Crew(count int) ([]Worker, error) {
	if len(f.Workers) > 0 {
		return f.Workers, nil
	}
	if count < 1 || count > MaxWorkers {
		return nil, fmt.Errorf("the number of workers must be 1 to %d, not %d", MaxWorkers, count)
	}
	workers := make([]Worker, count)
	for index := range workers {
		workers[index].Name = fmt.Sprint("worker-", index+1)
	}
	return workers, nil
}

// ableWorkers returns those that have all the skills, the least versatile first.
func ableWorkers(workers []Worker, skills []string) []int {
	alike := areAlike(workers)
	var able []int
	for index, worker := range workers {
		if alike || worker.hasAll(skills) {
			able = append(able, index)
		}
	}
	slices.SortStableFunc(able, func(a, b int) int { return len(workers[a].Skills) - len(workers[b].Skills) })
	return able
}

// Able returns the workers that can do a task, the least versatile first.
func (t *Task) Able(workers []Worker) []Worker {
	return lists.Map(ableWorkers(workers, t.Skills), func(index int) Worker { return workers[index] })
}

// areAlike reports whether no worker names a skill, so that all can do anything.
func areAlike(workers []Worker) bool {
	return lists.Every(workers, func(worker Worker) bool { return len(worker.Skills) == 0 })
}

func (w Worker) hasAll(skills []string) bool {
	return lists.Every(skills, func(skill string) bool {
		return slices.ContainsFunc(w.Skills, func(own string) bool { return strings.EqualFold(own, skill) })
	})
}
