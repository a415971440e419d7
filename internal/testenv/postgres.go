package testenv

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// PostgresPassword is in the URL of each [Postgres], for tests to look for where it must not be.
const PostgresPassword = "made-up-for-tests"

// nobody runs the server where the tests run as root, which Postgres refuses.
const nobody = 65534

// Postgres is a real server on loopback that belongs to one test.
type Postgres struct {
	URL string

	t              testing.TB
	bin, dir, port string
	server         *exec.Cmd
	exited         chan struct{}
}

// StartPostgres starts a server with an empty database, and ends it with the test.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := &Postgres{t: t}
	var err error
	p.bin, err = filepath.EvalSymlinks(Tool(t, "postgres/bin"))
	p.must(err)
	p.dir, err = os.MkdirTemp("", "lingflow-postgres-") // t.TempDir is closed to other users
	p.must(err)
	t.Cleanup(func() { p.must(os.RemoveAll(p.dir)) })
	if os.Geteuid() == 0 {
		p.must(os.Chown(p.dir, nobody, nobody))
	}
	Write(t, p.dir, map[string]string{"password": PostgresPassword})
	if output, err := p.command("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "lingflow", "--auth=scram-sha-256", "--pwfile=password", "data").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	p.must(err)
	p.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	p.must(listener.Close())
	p.URL = "postgres://lingflow:" + PostgresPassword + "@127.0.0.1:" + p.port + "/postgres?sslmode=disable"
	t.Cleanup(p.Crash)
	p.Start()
	return p
}

// Start starts the server again after [Postgres.Crash], and waits until it answers.
func (p *Postgres) Start() {
	p.t.Helper()
	var log bytes.Buffer
	p.server = p.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", p.port, "-k", "", "-c", "fsync=off", "-c", "shared_buffers=16MB")
	p.server.Stderr, p.exited = &log, make(chan struct{})
	p.must(p.server.Start())
	go func() {
		_ = p.server.Wait() // it only ever ends by a signal, or with its log shown below
		close(p.exited)
	}()
	for p.command("pg_isready", "-h", "127.0.0.1", "-p", p.port, "-U", "lingflow").Run() != nil {
		select {
		case <-p.exited:
			p.t.Fatalf("postgres did not start:\n%s", &log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Crash ends the server without a checkpoint, so that its next start is a recovery.
func (p *Postgres) Crash() {
	if p.server.Process != nil {
		_ = p.server.Process.Signal(syscall.SIGQUIT) // it may have ended already
		<-p.exited
	}
}

// Query runs SQL and returns its rows as text.
func (p *Postgres) Query(sql string) string {
	p.t.Helper()
	output, err := p.command("psql", "-XAtq", "-c", sql, p.URL).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", sql, err, output)
	}
	return string(bytes.TrimSpace(output))
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(p.bin, program), args...)
	command.Dir, command.Env = p.dir, []string{"LC_ALL=C"}
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return command
}

func (p *Postgres) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
