package e2e

import (
	"encoding/json"
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

var binary = flag.String("binary", "lingflow", "the program that tests of crashes, workers and the web page run")

// user types lingflow's commands in a project, and has a home of their own. It serves the tests that a script cannot tell.
type user struct {
	t         *testing.T
	dir, home string
	env       []string
}

func newUser(t *testing.T, dir string) *user {
	u := &user{t: t, dir: dir, home: t.TempDir()}
	u.env = append(testenv.Environment(u.home), "PLAY="+filepath.Join(u.home, "play.sh"), "TMPDIR="+t.TempDir())
	return u.play("")
}

// scriptedAgent returns the --agent that plays the roles in testdata/AREA.
func scriptedAgent(area string) string {
	return "cmd:" + filepath.Join(repository(), "e2e/testdata", area, "fixtures/agent.sh")
}

// play makes the scripted agent read this text after its own.
func (u *user) play(script string) *user {
	testenv.Write(u.t, u.home, map[string]string{"play.sh": script})
	return u
}

// command has a process group of its own, as in a shell.
func (u *user) command(args ...string) *exec.Cmd {
	command := exec.Command(*binary, args...)
	command.Dir, command.Env, command.SysProcAttr = u.dir, u.env, &syscall.SysProcAttr{Setpgid: true}
	return command
}

// start starts a command, and kills it if it outlasts the test.
func (u *user) start(command *exec.Cmd) *exec.Cmd {
	u.t.Helper()
	if err := command.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = command.Process.Kill() })
	return command
}

// run demands an exit status, and that the database's password is not shown.
func (u *user) run(want int, args ...string) (stdout, stderr string) {
	u.t.Helper()
	var out, errOut strings.Builder
	command := u.command(args...)
	command.Stdout, command.Stderr = &out, &errOut
	u.start(command)
	defer time.AfterFunc(5*time.Minute, func() { _ = command.Process.Kill() }).Stop()
	err := command.Wait()
	if all := out.String() + errOut.String(); command.ProcessState.ExitCode() != want || strings.Contains(all, testenv.PostgresPassword) {
		u.t.Fatalf("lingflow %v: %v, want status %d and no password\n%s", args, err, want, all)
	}
	return out.String(), errOut.String()
}

// read is run with --format json.
func (u *user) read(want int, out any, args ...string) {
	u.t.Helper()
	stdout, _ := u.run(want, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), out); err != nil {
		u.t.Fatalf("lingflow %v: %v\n%s", args, err, stdout)
	}
}

// status is read for a command that prints a run.
func (u *user) status(want int, args ...string) (status workflow.Status) {
	u.t.Helper()
	u.read(want, &status, args...)
	return status
}

// latestRun is empty until a run is stored.
func (u *user) latestRun() workflow.Status {
	u.t.Helper()
	var all []workflow.Status
	u.read(0, &all, "status")
	return append(all, workflow.Status{})[0]
}

// journalKinds verifies a run's journal, and returns the kind of each entry.
func (u *user) journalKinds(run string) []string {
	u.t.Helper()
	var log struct{ Entries []journal.Entry }
	u.read(0, &log, "log", run, "--verify")
	return lists.Map(log.Entries, func(entry journal.Entry) string { return entry.Kind })
}

func (u *user) awaitStep(name string) (status workflow.Status) {
	u.t.Helper()
	awaitThat(u.t, "the run reaches "+name, func() bool {
		status = u.latestRun()
		return slices.Contains(status.Active, name)
	})
	return status
}
