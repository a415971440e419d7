package executor_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// cpu returns the time that this process and its ended children have used.
func cpu() time.Duration {
	var total time.Duration
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkOverhead runs a workflow of the default's shape on 10,000 files, with
// agents, tests and checks that cost nothing, and compares each step with `git status`.
func BenchmarkOverhead(b *testing.B) {
	files := map[string]string{}
	for index := range 10_000 {
		files[fmt.Sprintf("part%d/folder%d/file%d.md", index/500, index/20, index)] = fmt.Sprintf("%01000d\n", index)
	}
	// Each step that runs tests or checks is given the clean checkout that they would get.
	steps.Register(steps.Type{Name: "idle", Run: func(ctx context.Context, step *steps.Step) (steps.Result, error) {
		_, err := step.Workspace(ctx, step.Run.Tree)
		return steps.Result{}, err
	}})
	files[".lingflow/workflows/idle.yaml"] = `workflow: {steps: [{agent: principles}, {agent: coder}, {agent: idle}, {agent: coder},
  {agent: idle}, {agent: idle}, {agent: coder}, {agent: idle}, {agent: idle}, {agent: idle}]}`
	dir := testenv.Repository(b, files)
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	engine := openEngine(b, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		return agent.Answer{}, os.WriteFile(filepath.Join(request.Workspace, request.Step+".md"), []byte("Hello\n"), 0o644)
	})
	time.Sleep(time.Second) // or git would read every file that is as young as its index
	testenv.Git(b, dir, "status")
	const samples = 20
	before := cpu()
	for range samples {
		testenv.Git(b, dir, "status")
	}
	status := (cpu() - before) / samples

	// The final gate cannot be replaced by an idle step, so its checks and tests are timed apart.
	var gate time.Duration
	var gateBegan atomic.Int64
	engine.Activity = func(_, step, _ string) {
		if step == "final" {
			gateBegan.CompareAndSwap(0, int64(cpu()))
		}
	}
	engine.Published = func(*workflow.Run) {
		if began := gateBegan.Swap(0); began > 0 {
			gate += cpu() - time.Duration(began)
		}
	}
	count, before := 0, cpu()
	for b.Loop() {
		count += len(finish(b, engine, executor.Options{Dir: dir, Task: "Write", Workflow: "idle", Unattended: true}).Records) - 1 // acceptance is skipped
	}
	all := float64(cpu()-before) / float64(count)
	own := all - float64(gate)/float64(count)
	b.ReportMetric(float64(status)/1e6, "cpu-ms/status")
	b.ReportMetric(own/1e6, "cpu-ms/step")
	b.ReportMetric(own/float64(status), "status/step")
	b.ReportMetric(all/float64(status), "status/step-with-gate")
}
