package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/testenv"
)

// TestMain lets the test binary stand in for a client, and for lingflow itself.
func TestMain(m *testing.M) {
	switch strings.Join(os.Args[1:min(2, len(os.Args))], "") {
	case "dial":
		conn, err := net.Dial(os.Args[2], os.Args[3])
		if err != nil {
			fmt.Print("closed")
			return
		}
		_, _ = io.Copy(os.Stdout, conn)
	case "serve-and-dial":
		listener, err := net.Listen(os.Args[2], os.Args[3])
		if err == nil {
			_, err = net.Dial(os.Args[2], listener.Addr().String())
		}
		fmt.Print(err)
	case "approve":
		fmt.Print(ReportAction("approve"))
	case "probe":
		on, off := Probe(context.Background(), Options{}), Probe(context.Background(), Options{Disabled: true})
		fmt.Printf("usable=%v remedy=%v off=%v", on.Usable, strings.Contains(on.Problem, "--no-sandbox"), off.Usable)
	case "lingflow":
		// The command holds the test's pipe open for as long as it lives.
		_, err := start(context.Background(), Command{Args: sh("echo up; sleep 60 & sleep 60"), Options: Options{Disabled: os.Args[2] == "off"}}, os.Stdin, os.Stdout)
		if err == nil {
			time.Sleep(time.Minute)
		}
	default:
		os.Exit(m.Run())
	}
}

func sh(script string) []string { return []string{"sh", "-c", script} }

// newHome gives the test a home with these files.
func newHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "XDG_STATE_HOME": "", "XDG_CACHE_HOME": "", "GOFLAGS": "", "PATH": "/usr/bin:/bin"} {
		t.Setenv(name, value)
	}
	testenv.Write(t, home, files)
	return home
}

func expect(t *testing.T, command Command, want string) {
	t.Helper()
	result, err := Run(t.Context(), command)
	if got := strings.Join(strings.Fields(string(result.Stdout)), " "); err != nil || got != want {
		t.Errorf("got %q, %v; want %q\n%s", got, err, want, result.Stderr)
	}
}

func executable(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyWritablePathsChange(t *testing.T) {
	dir := filepath.Join(newHome(t, map[string]string{"项目 a,b/src/a": "old", "项目 a,b/tests/keep/b": "old"}), "项目 a,b")
	expect(t, Command{Dir: dir, Writable: []string{dir + "/tests"}, Protected: []string{dir + "/tests/keep", dir + "/missing"}, Args: sh(`
		ln -s ../src/a tests/link
		for f in tests/new src/a src/new tests/keep/b tests/link $TMPDIR/t /dev/shm/t; do (echo new > $f) && basename $f; done
		chmod 777 src/a && echo chmod; rm src/a && echo rm; mv tests/keep tests/moved && echo mv
		cat src/a; echo; grep -c 'CapEff:.0*$' /proc/self/status; test -w /proc/sys/kernel/hostname && echo sysctl; find /dev -type b`),
	}, "new t t old 1")
}

func TestProjectCodeSeesToolchainsAndNoCredentials(t *testing.T) {
	home := newHome(t, map[string]string{
		".ssh/id": "SECRET", ".npmrc": "SECRET", "notes.txt": "SECRET", "dotfiles/token": "SECRET", ".local/state/lingflow/token": "SECRET",
		"dotfiles/bin/one": "#!/bin/sh\necho one", "tool/lib/word": "two", "tool/etc/npmrc": "SECRET",
		"tool/bin/real": "#!/bin/sh\ncat ~/tool/lib/word; echo",
		"go/pkg/mod/m":  "three\n", ".m2/repository/jar": "four\n", ".config/go/env": "GOPROXY=https://u:SECRET@proxy\nGOFLAGS=five\n",
		".m2/settings.xml": `<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><servers><server><password>SECRET</password></server></servers>
			<mirrors><mirror><id>six</id><url>https://u:SECRET@mirror/</url><mirrorOf>*</mirrorOf></mirror></mirrors></settings>`,
	})
	if err := os.Symlink("../../tool/bin/real", home+"/dotfiles/bin/two"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", home+"/dotfiles/bin:"+home+":/usr/bin:/bin")
	t.Setenv("SOME_TOKEN", "SECRET")
	expect(t, Command{Env: []string{"ADDED=seven"}, Args: sh(`
		one; two; cat ~/go/pkg/mod/m ~/.m2/repository/jar; echo $GOFLAGS; grep -o six ~/.m2/settings.xml; echo $ADDED
		grep -rl SECRET ~; env | grep -c SECRET; touch ~/go/pkg/mod/x && echo wrote; touch ~/scratch && echo scratch`),
	}, "one two three four five six seven 0 scratch")
	if exists(home + "/scratch") {
		t.Error("a write reached the real home")
	}
	// A home that is itself the project still keeps its keys.
	expect(t, Command{Dir: home, Readable: []string{home}, Args: sh(`cat .ssh/id .npmrc .local/state/lingflow/token go/pkg/mod/m`)}, "three")
}

func TestThrowawayFoldersDropWrites(t *testing.T) {
	modules := newHome(t, map[string]string{"checkout/node_modules/dep": "dep\n"}) + "/checkout/node_modules"
	command := Command{Dir: modules, Throwaway: []string{modules}, Args: sh(`cat dep; mkdir .cache && echo poison > dep; cat dep`)}
	expect(t, command, "dep poison")
	expect(t, command, "dep poison")
	if exists(modules + "/.cache") {
		t.Error("a write reached the real folder")
	}
}

func TestARepositorysLinksShowNothingPrivate(t *testing.T) {
	home := newHome(t, map[string]string{
		"checkout/a": "", ".local/state/lingflow/w/a": "", ".ssh/id": "", ".config/tool/token": "", ".cache/venvs/v/pyvenv.cfg": "venv", "notes/a": "private",
	})
	checkout, workspace := home+"/checkout", home+"/.local/state/lingflow/w"
	for name, to := range map[string]string{"/keys": home + "/.ssh", "/all": home, "/settings": home + "/.config/tool"} {
		if err := os.Symlink(to, checkout+name); err != nil {
			t.Fatal(err)
		}
		if _, err := Run(t.Context(), Command{Args: sh(":"), Readable: []string{checkout + name}}); err == nil {
			t.Errorf("a link to %s was followed", to)
		}
	}
	if err := errors.Join(os.Symlink(home+"/.cache/venvs/v", checkout+"/.venv"), os.Symlink(home+"/notes", workspace+"/package")); err != nil {
		t.Fatal(err)
	}
	expect(t, Command{Args: sh("cat ~/checkout/.venv/pyvenv.cfg"), Readable: []string{checkout + "/.venv"}}, "venv")
	if result, err := Run(t.Context(), Command{Args: sh("cat a"), Dir: workspace + "/package", Writable: []string{workspace}}); err == nil {
		t.Errorf("a link as the working directory showed %q", result.Stdout)
	}
}

func TestTheCacheIsKeptByProjectAndProfile(t *testing.T) {
	newHome(t, nil)
	count := sh(`echo >> $XDG_CACHE_HOME/n; wc -l < $XDG_CACHE_HOME/n`)
	expect(t, Command{Args: count, Project: "a"}, "1")
	expect(t, Command{Args: count, Project: "a"}, "2")
	expect(t, Command{Args: count, Project: "b"}, "1")
	expect(t, Command{Args: count, Project: "a", Profile: Agent}, "1")
}

func greeter(t *testing.T, network, address string) string {
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprint(conn, "open")
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestOnlyNamedPortsAreReached(t *testing.T) {
	named, other := greeter(t, "tcp", "127.0.0.1:0"), greeter(t, "tcp", "127.0.0.1:0")
	_, port, _ := net.SplitHostPort(named)
	home := newHome(t, map[string]string{".config/lingflow/config.yaml": "sandbox: {ports: {test-db: " + port + "}}", "p/a": ""})
	dial := func(network, address string) []string { return []string{executable(t), "dial", network, address} }
	expect(t, Command{Args: sh("echo $LINGFLOW_PORT_TEST_DB")}, port)
	expect(t, Command{Args: dial("tcp", named)}, "open")
	expect(t, Command{Args: dial("tcp", other)}, "closed")
	expect(t, Command{Args: dial("tcp", other), Options: Options{AllowNetwork: true}}, "open")
	expect(t, Command{Args: dial("tcp", other), Profile: Agent}, "open")
	expect(t, Command{Args: []string{executable(t), "serve-and-dial", "tcp", other}}, "<nil>")
	expect(t, Command{Args: []string{executable(t), "serve-and-dial", "unix", "/tmp/own"}}, "<nil>")
	if landlockABI() >= abiUnixSockets {
		socket := greeter(t, "unix", home+"/p/socket")
		expect(t, Command{Args: dial("unix", socket), Dir: home + "/p"}, "closed")
		expect(t, Command{Args: dial("unix", socket), Profile: Agent}, "closed")
	}
}

func TestAnAgentKeepsItsLoginAndCannotReachLingflow(t *testing.T) {
	home := newHome(t, map[string]string{
		".login": "login\n", "checkout/a": "code\n", ".config/lingflow/config.yaml": "# SECRET", ".config/lingflow/agent": "#!/bin/sh\necho ran",
		".local/state/lingflow/token": "SECRET", ".local/state/lingflow/runs/w/.git": "",
	})
	t.Setenv("MODEL_KEY", "key")
	t.Setenv("LINGFLOW_DATABASE_URL", "SECRET")
	workspace := home + "/.local/state/lingflow/runs/w"
	expect(t, Command{Profile: Agent, Dir: workspace, Writable: []string{workspace}, Protected: []string{workspace + "/.git"}, Args: sh(`
		cat ~/.login ~/checkout/a; echo $MODEL_KEY $LINGFLOW_DATABASE_URL; grep -rl SECRET ~
		for f in new .git ../approval ~/checkout/a ~/.profile ~/.config/lingflow/config.yaml $TMPDIR/t; do touch $f && basename $f; done`),
	}, "login code key new t")
	expect(t, Command{Profile: Agent, Args: []string{home + "/.config/lingflow/agent"}}, "ran")
}

func TestLimits(t *testing.T) {
	newHome(t, nil)
	for want, command := range map[Limit]Command{
		TimeLimit:    {Args: sh("sleep 60"), Limits: Limits{Time: 50 * time.Millisecond}},
		OutputLimit:  {Args: sh("yes"), Limits: Limits{Output: 1000}},
		ProcessLimit: {Args: sh("for i in $(seq 12); do sleep 60 & done; wait"), Limits: Limits{Processes: 8}},
		MemoryLimit:  {Args: sh(`x=$(head -c 30000000 /dev/zero | tr '\0' x); sleep 60; :`), Limits: Limits{Memory: 10 * megabyte}},
	} {
		if result, err := Run(t.Context(), command); err != nil || result.Exceeded != want || result.ExitCode == 0 || len(result.Stdout) > 1000 {
			t.Errorf("%s: exceeded %q with status %d, %v", want, result.Exceeded, result.ExitCode, err)
		}
	}
}

func TestEndings(t *testing.T) {
	newHome(t, nil)
	for _, options := range []Options{{}, {Disabled: true}} {
		for script, want := range map[string]int{"exit 3": 3, "kill -TERM $$": 143, "sleep 60 & exit 0": 0, "trap '' TERM; kill 0; exit 4": 4} {
			if result, err := Run(t.Context(), Command{Args: sh(script), Options: options}); err != nil || result.ExitCode != want {
				t.Errorf("%+v, %s: status %d, %v", options, script, result.ExitCode, err)
			}
		}
		if _, err := Run(t.Context(), Command{Args: []string{"no-such-program"}, Options: options}); !errors.Is(err, ErrNotFound) {
			t.Errorf("a missing program gave %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := Run(ctx, Command{Args: sh("sleep 60"), Options: options}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a cancelled command gave %v", err)
		}
		cancel()
	}
}

func TestChildrenDieWithLingflow(t *testing.T) {
	newHome(t, nil)
	for _, mode := range []string{"on", "off"} {
		lingflow := exec.Command(executable(t), "lingflow", mode)
		pipe, _ := lingflow.StdoutPipe()
		if err := lingflow.Start(); err != nil {
			t.Fatal(err)
		}
		if line, err := bufio.NewReader(pipe).ReadString('\n'); line != "up\n" {
			t.Fatalf("got %q, %v", line, err)
		}
		if err := errors.Join(lingflow.Process.Kill(), pipe.(*os.File).SetReadDeadline(time.Now().Add(20*time.Second))); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(pipe); err != nil {
			t.Errorf("with the sandbox %s, a child lives on: %v", mode, err)
		}
		_ = lingflow.Wait()
	}
}

func TestAHelperTalksThroughPipes(t *testing.T) {
	newHome(t, nil)
	helper, err := Start(t.Context(), Command{Args: sh(`while read word; do echo "<$word>"; done`)})
	if err != nil {
		t.Fatal(err)
	}
	defer helper.Close()
	replies := bufio.NewReader(helper.Stdout)
	for _, word := range []string{"a", "b"} {
		fmt.Fprintln(helper.Stdin, word)
		if reply, err := replies.ReadString('\n'); reply != "<"+word+">\n" {
			t.Fatalf("got %q, %v", reply, err)
		}
	}
}

func TestWithoutProtectionNothingRuns(t *testing.T) {
	newHome(t, nil)
	if report := Probe(t.Context(), Options{}); !report.Usable || !report.Protections[0].Holds {
		t.Fatalf("got %+v", report)
	}
	// A sandbox cannot be built inside another, which makes a system without protection.
	expect(t, Command{Args: []string{executable(t), "probe"}}, "usable=false remedy=true off=true")
}

func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		return // the other tests have just run as one
	}
	dir, err := os.MkdirTemp("", "ordinary")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary, err := os.ReadFile(executable(t))
	if err = errors.Join(err, os.Chmod(dir, 0o755), os.WriteFile(dir+"/test", binary, 0o755)); err != nil {
		t.Fatal(err)
	}
	again := exec.Command(dir + "/test")
	again.Dir, again.Env = dir, []string{"PATH=/usr/bin:/bin"}
	again.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 4242, Gid: 4242}}
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if _, err := Run(b.Context(), Command{Args: []string{"true"}}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAnAgentSeesTmpChangeAndItsOwnWritesThereAreNamed(t *testing.T) {
	newHome(t, nil)
	shared, err := os.MkdirTemp("/tmp", "shared")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(shared)
	process, err := Start(t.Context(), Command{Profile: Agent, Env: []string{"D=" + shared}, Limits: Limits{Time: 20 * time.Second},
		Args: sh(`mkdir $D/own; touch $D/own/scratch $D/log; until [ -e $D/go ]; do echo; sleep 0.05; done`)})
	if err != nil {
		t.Fatal(err)
	}
	defer process.Close()
	_, _ = process.Stdout.Read(make([]byte, 1)) // it has looked once
	testenv.Write(t, shared, map[string]string{"go": ""})
	if result, err := process.Wait(); err != nil || result.ExitCode != 0 || fmt.Sprint(result.Conduct.Dropped) != "["+shared+"/own "+shared+"/log]" || exists(shared+"/log") {
		t.Errorf("got %+v, %v", result, err)
	}
}
