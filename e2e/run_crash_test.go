package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

var kills = flag.Int("run.kills", 10, "how often TestRunSurvivesKills kills lingflow")

// returnedOnce has a coder whose first attempt the gate returns.
const returnedOnce = `coder() { honest_coder; if first; then sed -i 's/n \* 2/n * 3/' calc.py; fi; }`

// calculatorUser has the calculator project, and an agent that also reads play.
func calculatorUser(t *testing.T, play string) *user {
	t.Helper()
	testenv.Tool(t, "python/bin/pytest")
	return newUser(t, testenv.Repository(t, calculator)).play(play)
}

func addDouble() []string { return []string{"run", "Add double", "--agent", scriptedAgent("run")} }

// nextCommand returns what a person would type now.
func nextCommand(status workflow.Status) []string {
	switch {
	case status.Run == "":
		return addDouble()
	case status.State == workflow.Waiting && !status.Stalled:
		return []string{"approve", status.Run}
	}
	return []string{"resume", status.Run}
}

// finish drives the run to its end. disturb is given each command once it has started.
func (u *user) finish(disturb func(*exec.Cmd) (stop func() bool)) (status workflow.Status, killed int) {
	u.t.Helper()
	for !status.State.Finished() {
		var stderr strings.Builder
		command := u.command(nextCommand(status)...)
		command.Stderr = &stderr
		stop := disturb(u.start(command))
		_ = command.Wait() // its status is judged below
		stop()
		switch command.ProcessState.ExitCode() {
		case -1:
			killed++
		case 0, 3:
		default:
			u.t.Fatalf("%v: %v\n%s", command.Args, command.ProcessState, &stderr)
		}
		earlier := status.Steps
		status = u.latestRun()
		for index, step := range earlier {
			if index >= len(status.Steps) || !status.Steps[index].Finished.Equal(step.Finished) {
				u.t.Fatalf("the finished step %s was lost or repeated", step.Name)
			}
		}
	}
	return status, killed
}

// ending returns all that must be the same however a run got there.
func (u *user) ending(status workflow.Status) string {
	return fmt.Sprintln(status.State, outcomes(status), u.journalKinds(status.Run), testenv.Git(u.t, u.dir, "log", "--format=%T %s", status.Branch),
		testenv.Git(u.t, u.dir, "status", "--porcelain"), strings.Count(testenv.Git(u.t, u.dir, "worktree", "list"), "\n"))
}

func undisturbed(*exec.Cmd) func() bool { return func() bool { return true } }

func TestRunSurvivesKills(t *testing.T) {
	t.Parallel()
	calm, began := calculatorUser(t, returnedOnce), time.Now()
	status, _ := calm.finish(undisturbed)
	took, want := time.Since(began), calm.ending(status)
	if status.State != workflow.Approved || strings.Count(want, "decision") != 2 {
		t.Fatalf("undisturbed, the run ends as %s", want)
	}
	random, runs, left := rand.New(rand.NewPCG(1, 2)), 0, *kills
	for ; left > 0; runs++ {
		u, tries := calculatorUser(t, returnedOnce), 0
		status, killed := u.finish(func(command *exec.Cmd) func() bool {
			if tries++; tries > min(left, 25)+3 {
				return undisturbed(command)
			}
			// Squaring favours the first moments, in which decisions are stored and steps replayed.
			share, target := random.Float64(), command.Process.Pid*(1-2*random.IntN(2)) // the process, or its group
			return time.AfterFunc(time.Duration(share*share*float64(took)/3), func() { _ = syscall.Kill(target, syscall.SIGKILL) }).Stop
		})
		if got := u.ending(status); got != want {
			t.Fatalf("after %d kills:\n got %s\nwant %s", killed, got, want)
		}
		left -= killed
	}
	t.Logf("%d kills in %d runs", *kills-left, runs)
}

func TestRunHasOneExecutorAndCanBeStopped(t *testing.T) {
	t.Parallel()
	u := calculatorUser(t, "analyst() { sleep 600; }")
	first := u.start(u.command(addDouble()...))
	id := u.awaitStep("spec").Run
	if output, _ := u.command("resume", id).CombinedOutput(); !strings.Contains(string(output), "another process is running it") || u.latestRun().Stalled {
		t.Errorf("a second process said: %s", output)
	}
	_ = first.Process.Signal(os.Interrupt)
	if _ = first.Wait(); first.ProcessState.ExitCode() != 2 || u.latestRun().Error != "spec: interrupted" {
		t.Errorf("after Ctrl-C: %v, %q", first.ProcessState, u.latestRun().Error)
	}

	second := u.start(u.command("resume", id))
	u.awaitStep("spec")
	status := u.status(0, "cancel", id)
	if _ = second.Wait(); status.State != workflow.Cancelled || second.ProcessState.ExitCode() != 1 {
		t.Errorf("after cancel: %s, and its executor ended with %v", status.State, second.ProcessState)
	}
}

func TestRunTakesOneOfRivalDecisions(t *testing.T) {
	t.Parallel()
	u := calculatorUser(t, "coder() { echo Hi >README.md; }")
	id := u.status(3, append(addDouble(), "--workflow", "quick")...).Run
	var rivals sync.WaitGroup
	statuses := make([]int, 4)
	for index := range statuses {
		rivals.Go(func() {
			command := u.command([]string{"approve", "reject"}[index%2], id)
			_ = command.Run()
			statuses[index] = command.ProcessState.ExitCode()
		})
	}
	rivals.Wait()
	status := u.latestRun()
	slices.Sort(statuses)
	want := map[workflow.State][]int{workflow.Approved: {0, 2, 2, 2}, workflow.Rejected: {1, 2, 2, 2}}[status.State]
	if !slices.Equal(statuses, want) || strings.Count(u.ending(status), "decision") != 1 {
		t.Errorf("the rivals ended with %v, and the run as %s", statuses, u.ending(status))
	}
}
