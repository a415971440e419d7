package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/testenv"
)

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

// machine returns the user of a new clone, whose scripted agent also reads play.
func (c *cluster) machine(play string) *user {
	u := newUser(c.t, c.t.TempDir()).play(play)
	testenv.Git(c.t, u.dir, "clone", "-q", "file://"+c.remote, ".")
	testenv.Write(c.t, u.home, map[string]string{".config/lingflow/config.yaml": "database: {lease: 3s}\n"})
	u.env = append(u.env, database.URLVariable+"="+c.db.URL)
	return u
}

// worker is a process of lingflow worker.
type worker struct {
	*exec.Cmd
	t       *testing.T
	logFile string
}

func (u *user) startWorker() *worker {
	u.t.Helper()
	log, err := os.CreateTemp(u.home, "worker-")
	if err != nil {
		u.t.Fatal(err)
	}
	defer log.Close()
	w := &worker{Cmd: u.command("worker", "--agent", scriptedAgent("run")), t: u.t, logFile: log.Name()}
	w.Stdout, w.Stderr = log, log
	u.start(w.Cmd)
	u.t.Cleanup(func() {
		w.end(syscall.SIGKILL)
		if strings.Contains(w.log(), testenv.PostgresPassword) {
			u.t.Error("a worker logged the password")
		}
		if u.t.Failed() {
			u.t.Logf("a worker's log:\n%s", w.log())
		}
	})
	return w
}

func (w *worker) signal(signal syscall.Signal) { _ = w.Process.Signal(signal) } // it may have ended

func (w *worker) end(signal syscall.Signal) {
	w.signal(signal)
	_ = w.Wait() // whoever cares reads ProcessState
}

func (w *worker) log() string { return testenv.Read(w.t, w.logFile) }

func (w *worker) await(text string) *worker {
	w.t.Helper()
	awaitThat(w.t, "a worker logs "+text, func() bool { return strings.Contains(w.log(), text) })
	return w
}
