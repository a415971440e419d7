package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/policy"
)

func TestOverlap(t *testing.T) {
	for pair, want := range map[[2]policy.Glob]bool{
		{"api/**", "api/users.py"}: true, {"api", "api/v1/*.py"}: true, {"**/*.py", "src/a/test_*"}: true, {"a*.go", "*b.go"}: true,
		{"{api,web}/**", "web/a.ts"}: true, {".", "a"}: true, {"api.v1", "api.v1/a.py"}: true, {"app/[id]/page.tsx", "app/[id]/**"}: true, {".github", ".github/ci.yml"}: true,
		{"api/**", "web/**"}: false, {"**/*.py", "**/*.ts"}: false, {"api", "apis/a.py"}: false, {"src/*.py", "src/a/b.py"}: false,
		{"{api,db}/**", "web/a.ts"}: false, {"a.py", "b.py"}: false, {"**/*.py", "README.md"}: false, {"docs/*.md", "docs/a.txt"}: false,
	} {
		a, b := Task{Files: pair[:1]}, Task{Files: pair[1:]}
		if a.Overlaps(&b) != want || b.Overlaps(&a) != want {
			t.Errorf("%s and %s: want %v", pair[0], pair[1], want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"tasks:\n- {id: d, needs: a}\n- {id: a, needs: b}\n- {id: b, needs: c}\n- {id: c, needs: a}": "t.yaml:3: these tasks need each other in a cycle: a -> b -> c -> a",
		"tasks:\n- {id: a, needs: z}":                                     `t.yaml:2: a needs "z", which is no task's id`,
		"tasks:\n- id: a\n- id: a":                                        `t.yaml:3: the id "a" is already used at line 2`,
		"tasks:\n- {id: a, estimate: -1}":                                 "t.yaml:2: the estimate of a must be 0 or more",
		"tasks:\n- {id: a, estimate: 1e308}":                              "t.yaml:2: the estimate of a must be 0 or more minutes, up to",
		"tasks:\n- {id: a, estimate: .nan}":                               "t.yaml:2: the estimate of a must be 0 or more",
		"workers: [{name: w, skills: go}]\ntasks: [{id: a, skills: sql}]": "t.yaml:2: no worker has all the skills that a needs: sql",
		"": "t.yaml:1: the file has 0 tasks",
	} {
		if _, err := Load("t.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestSearchBeatsTheGreedyPlan(t *testing.T) {
	var tasks []Task
	for index, minutes := range []float64{3, 3, 2, 2, 2} {
		tasks = append(tasks, Task{ID: fmt.Sprint(index), Estimate: &minutes})
	}
	if plan, err := New(tasks, make([]Worker, 2), nil); err != nil || plan.Makespan != 6 {
		t.Errorf("got %+v, %v; longest-first takes 7 minutes, and 6 is possible", plan, err)
	}
}

var crew = []Worker{{Name: "a", Skills: []string{"go"}}, {Name: "b", Skills: []string{"go", "sql"}}, {Name: "c"}, {Name: "d", Skills: []string{"sql"}}}

func randomTasks(random *rand.Rand, count int) []Task {
	tasks := make([]Task, count)
	for index := range tasks {
		task := &tasks[index]
		task.ID, task.Estimate = fmt.Sprint(index), new(float64(random.IntN(30)))
		for range min(index, random.IntN(3)) {
			task.Needs = append(task.Needs, fmt.Sprint(random.IntN(index)))
		}
		task.Skills = [][]string{nil, nil, {"go"}, {"sql"}, {"go", "sql"}}[random.IntN(5)]
		task.Files = []policy.Globs{nil, {"db/**"}, {policy.Glob("db/" + task.ID + ".sql")}, {"go.mod", policy.Glob(task.ID + ".go")}}[random.IntN(4)]
	}
	return tasks
}

func TestEveryPlanKeepsEveryRule(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		tasks := randomTasks(random, 1+random.IntN(30))
		plan, err := New(tasks, crew, nil)
		if err != nil || len(plan.Assignments) != len(tasks) || plan.Makespan < plan.LowerBound {
			t.Fatalf("%+v, %v", plan, err)
		}
		slots := map[string]Assignment{}
		for _, slot := range plan.Assignments {
			slots[slot.Task] = slot
		}
		for _, task := range tasks {
			slot := slots[task.ID]
			if slot.End-slot.Start != *task.Estimate || !slices.ContainsFunc(task.Able(crew), func(w Worker) bool { return w.Name == slot.Worker }) {
				t.Fatalf("%+v does not fit %+v", slot, task)
			}
			for _, other := range tasks {
				theirs := slots[other.ID]
				together := other.ID != task.ID && slot.Start < theirs.End && theirs.Start < slot.End
				if together && (slot.Worker == theirs.Worker || task.Overlaps(&other)) || slices.Contains(task.Needs, other.ID) && theirs.End > slot.Start {
					t.Fatalf("%+v clashes with %+v", slot, theirs)
				}
			}
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		tasks := randomTasks(rand.New(rand.NewPCG(5, 6)), count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := New(tasks, crew, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
