package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
)

var scaleBinary = flag.String("scale.binary", "lingflow", "the program that the TestScale tests run")

// cluster is a database and a remote with the calculator project.
type cluster struct {
	t      *testing.T
	db     *testenv.Postgres
	remote string
}

func newCluster(t *testing.T) *cluster {
	t.Parallel()
	testenv.Tool(t, "python/bin/pytest")
	c := &cluster{t: t, db: testenv.StartPostgres(t), remote: filepath.Join(t.TempDir(), "calc.git")}
	testenv.Git(t, "/", "clone", "-q", "--bare", "-c", "core.logAllRefUpdates=always", testenv.Repository(t, calculator), c.remote)
	return c
}

// machine has its own home and clone.
type machine struct {
	*cluster
	dir, home string
	env       []string
}

// machine returns one whose scripted agent also reads play.
func (c *cluster) machine(play string) *machine {
	m := &machine{cluster: c, dir: c.t.TempDir(), home: c.t.TempDir()}
	testenv.Git(c.t, m.dir, "clone", "-q", "file://"+c.remote, ".")
	testenv.Write(c.t, m.home, map[string]string{"play.sh": play, ".config/lingflow/config.yaml": "database: {lease: 3s}\n"})
	m.env = append(testenv.Environment(m.home), "PLAY="+filepath.Join(m.home, "play.sh"), "TMPDIR="+c.t.TempDir(), database.URLVariable+"="+c.db.URL)
	return m
}

func scriptedAgent() string {
	agent, _ := filepath.Abs("testdata/run/fixtures/agent.sh")
	return "cmd:" + agent
}

func (m *machine) command(args ...string) *exec.Cmd {
	command := exec.Command(*scaleBinary, args...)
	command.Dir, command.Env = m.dir, m.env
	return command
}

// run demands an exit status, and returns stdout and stderr.
func (m *machine) run(want int, args ...string) (string, string) {
	m.t.Helper()
	var stdout, stderr strings.Builder
	command := m.command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Start(); err != nil {
		m.t.Fatal(err)
	}
	defer time.AfterFunc(5*time.Minute, func() { _ = command.Process.Kill() }).Stop()
	err := command.Wait()
	if all := stdout.String() + stderr.String(); command.ProcessState.ExitCode() != want || strings.Contains(all, testenv.PostgresPassword) {
		m.t.Fatalf("lingflow %v: %v, want status %d and no password\n%s", args, err, want, all)
	}
	return stdout.String(), stderr.String()
}

func (m *machine) read(want int, out any, args ...string) {
	m.t.Helper()
	stdout, _ := m.run(want, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), out); err != nil {
		m.t.Fatalf("lingflow %v: %v\n%s", args, err, stdout)
	}
}

func (m *machine) status(want int, args ...string) (status workflow.Status) {
	m.t.Helper()
	m.read(want, &status, args...)
	return status
}

// worker is a process of lingflow worker.
type worker struct {
	*exec.Cmd
	t       *testing.T
	logFile string
}

func (m *machine) startWorker() *worker {
	m.t.Helper()
	log, err := os.CreateTemp(m.home, "worker-")
	if err != nil {
		m.t.Fatal(err)
	}
	defer log.Close()
	w := &worker{Cmd: m.command("worker", "--agent", scriptedAgent()), t: m.t, logFile: log.Name()}
	w.Stdout, w.Stderr = log, log
	if err := w.Start(); err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() {
		w.end(syscall.SIGKILL)
		if strings.Contains(w.log(), testenv.PostgresPassword) {
			m.t.Error("a worker logged the password")
		}
		if m.t.Failed() {
			m.t.Logf("a worker's log:\n%s", w.log())
		}
	})
	return w
}

func (w *worker) signal(signal syscall.Signal) { _ = w.Process.Signal(signal) } // it may have ended

func (w *worker) end(signal syscall.Signal) {
	w.signal(signal)
	_ = w.Wait() // whoever cares reads ProcessState
}

func (w *worker) log() string {
	text, _ := os.ReadFile(w.logFile) // the test made it
	return string(text)
}

func (w *worker) await(text string) *worker {
	w.t.Helper()
	awaitThat(w.t, "a worker logs "+text, func() bool { return strings.Contains(w.log(), text) })
	return w
}

func awaitThat(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
