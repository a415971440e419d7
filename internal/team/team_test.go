package team

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/workflow"
)

func TestEstimatesComeFromTheMostAlikeRuns(t *testing.T) {
	past := []pastRun{{"Add refunds", []string{"api/a.py"}, 10}, {"Add login", []string{"api/b.py"}, 20}, {"Fix a typo", []string{"README.md"}, 1}}
	for want, task := range map[float64]schedule.Task{
		20: {ID: "x", Description: "Add login\nby e-mail", Files: policy.Globs{"README.md"}},
		15: {ID: "x", Files: policy.Globs{"api/**"}},
		10: {ID: "x"},
	} {
		if got, known := estimate(task, past); got != want || !known {
			t.Errorf("%+v takes %v, want %v", task, got, want)
		}
	}
	if _, known := estimate(schedule.Task{ID: "x"}, nil); known {
		t.Error("something was learned from no run")
	}
}

func TestStoredTeams(t *testing.T) {
	sample, err := os.ReadFile("testdata/team-1.json")
	if err != nil {
		t.Fatal(err)
	}
	teams := store(t.TempDir())
	load := func(content string) (*Team, error) {
		if err := persist.WriteFile(teams.path("team-x", teamFile), []byte(content)); err != nil {
			t.Fatal(err)
		}
		return teams.load("team-x")
	}
	team, err := load(string(sample))
	if err != nil || team.state() != workflow.Waiting || team.Tasks[1].Run() != "3hmc5rqpxt" || !team.Tasks[1].Files.Match("api/a.py") {
		t.Fatalf("got %+v, %v", team, err)
	}
	if _, err := load(`{"format": 2, "tasks": {}}`); err == nil || !strings.Contains(err.Error(), "newer lingflow") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWhatNeedsAHeldUpTaskIsBlocked(t *testing.T) {
	task := func(id string, state State, needs ...string) *Task {
		return &Task{Task: schedule.Task{ID: id, Needs: needs}, State: state}
	}
	team := Team{Tasks: []*Task{task("a", Failed), task("b", Pending, "a"), task("c", Pending, "b"), task("d", Merged), task("e", Blocked, "d")}}
	team.markBlocked()
	if got := lists.Map(team.Tasks, func(task *Task) State { return task.State }); !slices.Equal(got, []State{Failed, Blocked, Blocked, Merged, Pending}) {
		t.Errorf("got %v", got)
	}
}
