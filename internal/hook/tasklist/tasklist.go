// Package tasklist reads and writes Claude Code's task lists: a folder with a
// JSON file for each task. [FromPlan] turns a schedule into such a list.
package tasklist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
)

// Variable names the list that Claude Code works from.
const Variable = "CLAUDE_CODE_TASK_LIST_ID"

const pending, completed = "pending", "completed"

// Task is one task, as Claude Code stores it.
type Task struct {
	ID          string         `json:"id"`
	Subject     string         `json:"subject"`
	Description string         `json:"description"`
	Status      string         `json:"status"`
	Owner       string         `json:"owner,omitempty"`
	Blocks      []string       `json:"blocks"`
	BlockedBy   []string       `json:"blockedBy"`
	Metadata    map[string]any `json:"metadata,omitempty"`
}

// Dir returns the folder of a list.
func Dir(list string) (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if list == "" || strings.Trim(list, allowed) != "" {
		return "", fmt.Errorf("%q cannot name a task list: use ASCII letters, digits, - and _", list)
	}
	if config := os.Getenv("CLAUDE_CONFIG_DIR"); config != "" {
		return filepath.Join(config, "tasks", list), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".claude", "tasks", list), err
}

// Read returns a list's tasks in order. It passes over a file that Claude Code is in the middle of writing.
func Read(list string) ([]Task, error) {
	dir, err := Dir(list)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var tasks []Task
	for _, entry := range entries {
		var task Task
		if raw, err := repo.ReadFile(filepath.Join(dir, entry.Name())); err == nil && json.Unmarshal(raw, &task) == nil && task.ID != "" {
			tasks = append(tasks, task)
		}
	}
	slices.SortFunc(tasks, func(a, b Task) int { return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID)) })
	return tasks, nil
}

// Write stores a new list. It refuses one that has tasks, whose progress would be lost.
func Write(list string, tasks []Task) (dir string, err error) {
	if dir, err = Dir(list); err != nil {
		return "", err
	}
	if old, err := Read(list); err != nil {
		return "", err
	} else if len(old) > 0 {
		return "", fmt.Errorf("the list %s already has tasks; choose another name, or delete %s", list, dir)
	}
	for _, task := range tasks {
		raw, err := json.MarshalIndent(task, "", "  ")
		if err != nil {
			return "", err
		}
		if err := persist.WriteFile(filepath.Join(dir, task.ID+".json"), raw); err != nil {
			return "", err
		}
	}
	return dir, persist.WriteFile(filepath.Join(dir, ".highwatermark"), []byte(strconv.Itoa(len(tasks))))
}

// Ready returns the tasks that a teammate could start now: its own, then those with no owner.
func Ready(tasks []Task, teammate string) []Task {
	open := map[string]bool{}
	for _, task := range tasks {
		open[task.ID] = task.Status != completed
	}
	var own, free []Task
	for _, task := range tasks {
		switch {
		case task.Status != pending, slices.ContainsFunc(task.BlockedBy, func(id string) bool { return open[id] }):
		case task.Owner == "":
			free = append(free, task)
		case task.Owner == teammate:
			own = append(own, task)
		}
	}
	return append(own, free...)
}
