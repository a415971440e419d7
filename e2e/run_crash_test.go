package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

var kills = flag.Int("run.kills", 10, "how often TestRunSurvivesKills kills lingflow")

// runner drives lingflow on the calculator project, with a home of its own.
type runner struct {
	t         *testing.T
	dir, home string
	env       []string
}

// returnedOnce has a coder whose first attempt the gate returns.
const returnedOnce = `coder() { honest_coder; if first; then sed -i 's/n \* 2/n * 3/' calc.py; fi; }`

func newRunner(t *testing.T, play string) *runner {
	t.Helper()
	testenv.Tool(t, "python/bin/pytest")
	r := &runner{t: t, dir: testenv.Repository(t, calculator), home: t.TempDir()}
	testenv.Write(t, r.home, map[string]string{"play.sh": play})
	r.env = append(testenv.Environment(r.home), "PLAY="+filepath.Join(r.home, "play.sh"), "TMPDIR="+t.TempDir())
	return r
}

func (r *runner) start() []string {
	agent, _ := filepath.Abs("testdata/run/fixtures/agent.sh")
	return []string{"run", "Add double", "--agent", "cmd:" + agent}
}

func (r *runner) command(args ...string) *exec.Cmd {
	command := exec.Command("lingflow", slices.Concat(args, []string{"--format", "json"})...)
	command.Dir, command.Env, command.SysProcAttr = r.dir, r.env, &syscall.SysProcAttr{Setpgid: true}
	return command
}

func (r *runner) read(out any, args ...string) {
	r.t.Helper()
	output, err := r.command(args...).Output()
	if err != nil || json.Unmarshal(output, out) != nil {
		r.t.Fatalf("lingflow %v: %v\n%s", args, err, output)
	}
}

// status returns the one run, which is empty until it is stored.
func (r *runner) status() workflow.Status {
	var all []workflow.Status
	r.read(&all, "status")
	return append(all, workflow.Status{})[0]
}

// next returns what a person would type now.
func (r *runner) next(status workflow.Status) []string {
	switch {
	case status.Run == "":
		return r.start()
	case status.State == workflow.Waiting && !status.Stalled:
		return []string{"approve", status.Run}
	}
	return []string{"resume", status.Run}
}

// finish drives the run to its end. disturb is given each command once it has started.
func (r *runner) finish(disturb func(*exec.Cmd) (stop func() bool)) (status workflow.Status, killed int) {
	r.t.Helper()
	for !status.State.Finished() {
		var stderr strings.Builder
		command := r.command(r.next(status)...)
		command.Stderr = &stderr
		if err := command.Start(); err != nil {
			r.t.Fatal(err)
		}
		stop := disturb(command)
		_ = command.Wait() // its status is judged below
		stop()
		switch command.ProcessState.ExitCode() {
		case -1:
			killed++
		case 0, 3:
		default:
			r.t.Fatalf("%v: %v\n%s", command.Args, command.ProcessState, &stderr)
		}
		earlier := status.Steps
		status = r.status()
		for index, step := range earlier {
			if index >= len(status.Steps) || !status.Steps[index].Finished.Equal(step.Finished) {
				r.t.Fatalf("the finished step %s was lost or repeated", step.Name)
			}
		}
	}
	return status, killed
}

// ending returns all that must be the same however a run got there.
func (r *runner) ending(status workflow.Status) string {
	var log struct{ Entries []journal.Entry }
	r.read(&log, "log", status.Run, "--verify")
	var kinds []string
	for _, entry := range log.Entries {
		kinds = append(kinds, entry.Kind)
	}
	return fmt.Sprintln(status.State, outcomes(status), kinds, testenv.Git(r.t, r.dir, "log", "--format=%T %s", status.Branch),
		testenv.Git(r.t, r.dir, "status", "--porcelain"), strings.Count(testenv.Git(r.t, r.dir, "worktree", "list"), "\n"))
}

func undisturbed(*exec.Cmd) func() bool { return func() bool { return true } }

func TestRunSurvivesKills(t *testing.T) {
	t.Parallel()
	calm, began := newRunner(t, returnedOnce), time.Now()
	status, _ := calm.finish(undisturbed)
	took, want := time.Since(began), calm.ending(status)
	if status.State != workflow.Approved || strings.Count(want, "decision") != 2 {
		t.Fatalf("undisturbed, the run ends as %s", want)
	}
	random, runs, left := rand.New(rand.NewPCG(1, 2)), 0, *kills
	for ; left > 0; runs++ {
		r, tries := newRunner(t, returnedOnce), 0
		status, killed := r.finish(func(command *exec.Cmd) func() bool {
			if tries++; tries > min(left, 25)+3 {
				return undisturbed(command)
			}
			// Squaring favours the first moments, in which decisions are stored and steps replayed.
			share, target := random.Float64(), command.Process.Pid*(1-2*random.IntN(2)) // the process, or its group
			return time.AfterFunc(time.Duration(share*share*float64(took)/3), func() { _ = syscall.Kill(target, syscall.SIGKILL) }).Stop
		})
		if got := r.ending(status); got != want {
			t.Fatalf("after %d kills:\n got %s\nwant %s", killed, got, want)
		}
		left -= killed
	}
	t.Logf("%d kills in %d runs", *kills-left, runs)
}

func (r *runner) awaitStep(name string) workflow.Status {
	r.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if status := r.status(); slices.Contains(status.Active, name) {
			return status
		}
	}
	r.t.Fatalf("the run never reached %s", name)
	return workflow.Status{}
}

func TestRunHasOneExecutorAndCanBeStopped(t *testing.T) {
	t.Parallel()
	r := newRunner(t, "analyst() { sleep 600; }")
	background := func(args ...string) *exec.Cmd {
		command := r.command(args...)
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = command.Process.Kill() })
		return command
	}
	first := background(r.start()...)
	id := r.awaitStep("spec").Run
	if output, _ := r.command("resume", id).CombinedOutput(); !strings.Contains(string(output), "another process is running it") || r.status().Stalled {
		t.Errorf("a second process said: %s", output)
	}
	_ = first.Process.Signal(os.Interrupt)
	if _ = first.Wait(); first.ProcessState.ExitCode() != 2 || r.status().Error != "spec: interrupted" {
		t.Errorf("after Ctrl-C: %v, %q", first.ProcessState, r.status().Error)
	}

	second := background("resume", id)
	r.awaitStep("spec")
	var status workflow.Status
	r.read(&status, "cancel", id)
	if _ = second.Wait(); status.State != workflow.Cancelled || second.ProcessState.ExitCode() != 1 {
		t.Errorf("after cancel: %s, and its executor ended with %v", status.State, second.ProcessState)
	}
}

func TestRunTakesOneOfRivalDecisions(t *testing.T) {
	t.Parallel()
	r := newRunner(t, "coder() { echo Hi >README.md; }")
	_ = r.command(append(r.start(), "--workflow", "quick")...).Run()
	id := r.status().Run
	var rivals sync.WaitGroup
	statuses := make([]int, 4)
	for index := range statuses {
		rivals.Go(func() {
			command := r.command([]string{"approve", "reject"}[index%2], id)
			_ = command.Run()
			statuses[index] = command.ProcessState.ExitCode()
		})
	}
	rivals.Wait()
	status := r.status()
	slices.Sort(statuses)
	want := map[workflow.State][]int{workflow.Approved: {0, 2, 2, 2}, workflow.Rejected: {1, 2, 2, 2}}[status.State]
	if !slices.Equal(statuses, want) || strings.Count(r.ending(status), "decision") != 1 {
		t.Errorf("the rivals ended with %v, and the run as %s", statuses, r.ending(status))
	}
}
