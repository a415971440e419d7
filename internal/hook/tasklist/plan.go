package tasklist

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/schedule"
)

// FromPlan numbers a plan's tasks by their start. Claude Code knows nothing of
// files, so a task also waits for the earlier ones whose files overlap with its own.
func FromPlan(planned []schedule.Task, plan *schedule.Plan) []Task {
	sources, numbers := map[string]*schedule.Task{}, map[string]int{}
	for index := range planned {
		sources[planned[index].ID] = &planned[index]
	}
	tasks := make([]Task, len(plan.Assignments))
	for index, assignment := range plan.Assignments {
		source := sources[assignment.Task]
		numbers[source.ID] = index
		subject, _, _ := strings.Cut(cmp.Or(strings.TrimSpace(source.Description), source.ID), "\n")
		tasks[index] = Task{
			ID: strconv.Itoa(index + 1), Subject: subject, Description: describe(source), Status: pending, Owner: assignment.Worker,
			Blocks: []string{}, BlockedBy: []string{}, Metadata: map[string]any{"lingflow_task": source.ID},
		}
	}
	var withFiles []int // the tasks so far that could overlap
	for index, assignment := range plan.Assignments {
		source := sources[assignment.Task]
		blockers := lists.Map(source.Needs, func(need string) int { return numbers[need] })
		for _, earlier := range withFiles {
			// Equal starts are those of tasks that take no time, whose order only their needs tell.
			if other := plan.Assignments[earlier]; other.Start < assignment.Start && source.Overlaps(sources[other.Task]) {
				blockers = append(blockers, earlier)
			}
		}
		if len(source.Files) > 0 {
			withFiles = append(withFiles, index)
		}
		for _, blocker := range lists.Union(blockers) {
			tasks[index].BlockedBy = append(tasks[index].BlockedBy, tasks[blocker].ID)
			tasks[blocker].Blocks = append(tasks[blocker].Blocks, tasks[index].ID)
		}
	}
	return tasks
}

func describe(task *schedule.Task) string {
	text := cmp.Or(strings.TrimSpace(task.Description), task.ID)
	for index, glob := range task.Files {
		if index == 0 {
			text += "\nFiles:"
		}
		text += " " + string(glob)
	}
	if task.Requirement != "" {
		text += "\nRequirement: " + task.Requirement
	}
	return text
}
