package e2e

import (
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

// TestCommandsInTheDocs runs the manual's shell blocks as they are written. Its scripts have:
//
//	page FILE            takes up that page's commands; the script fails unless it runs them all
//	swap FROM TO         replaces a placeholder in the commands that follow
//	shown STATUS TEXT    runs the first waiting command that holds TEXT; then RUN stands for any run that it named
//	serving TEXT OUTPUT  starts such a command, waits until it prints OUTPUT, and ends it with the script
//	claude               puts a real Claude Code on PATH, with a scripted model
//	postgres             starts a server, and sets $DATABASE
//	freeport             sets $PORT
func TestCommandsInTheDocs(t *testing.T) {
	runScripts(t, "docs", map[string]command{
		"page": takePage, "swap": swap, "shown": runShown, "serving": serveShown,
		"claude": func(ts *testscript.TestScript, _ bool, _ []string) {
			needs(ts, false, []string{"claude/node_modules/.bin/claude"})
			programs := filepath.Dir(testenv.Program(t, "lingflow"))
			for _, variable := range model.Start(t).Environment(t, ts.Getenv("HOME"), "claude") {
				name, value, _ := strings.Cut(variable, "=")
				ts.Setenv(name, value)
			}
			ts.Setenv("PATH", ts.Getenv("PATH")+":"+programs)
		},
		"postgres": func(ts *testscript.TestScript, _ bool, _ []string) {
			needs(ts, false, []string{"postgres/bin"})
			ts.Setenv("DATABASE", testenv.StartPostgres(t).URL)
		},
		"freeport": func(ts *testscript.TestScript, _ bool, _ []string) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			ts.Check(err)
			ts.Setenv("PORT", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
			ts.Check(listener.Close())
		},
	})
}

func TestEveryPageWithCommandsHasAScript(t *testing.T) {
	t.Parallel()
	scripts := strings.Join(slices.Collect(maps.Values(filesIn(t, "testdata/docs"))), "\n")
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md", "../examples/signup/README.md") {
		text := testenv.Read(t, page)
		if name := strings.TrimPrefix(page, "../"); len(commandsIn(text)) > 0 && !strings.Contains(scripts, "\npage "+name+"\n") {
			t.Errorf("no script in testdata/docs runs the commands of %s", name)
		}
	}
}

// commandsIn returns the commands of a page's shell blocks, with their [optional parts] given.
func commandsIn(markdown string) (commands []string) {
	for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```").FindAllStringSubmatch(markdown, -1) {
		for line := range strings.Lines(strings.NewReplacer("\\\n", "", " [", " ", "]", "").Replace(block[1])) {
			if line, _, _ = strings.Cut(strings.TrimSpace(line), " # "); line != "" {
				commands = append(commands, strings.TrimSpace(line))
			}
		}
	}
	return commands
}

// A script's waiting commands and its swaps are kept in its environment, a line each.
func linesOf(ts *testscript.TestScript, variable string) []string {
	return strings.FieldsFunc(ts.Getenv(variable), func(r rune) bool { return r == '\n' })
}

func takePage(ts *testscript.TestScript, _ bool, args []string) {
	commands := commandsIn(ts.ReadFile(filepath.Join(ts.Getenv("REPO"), args[0])))
	ts.Setenv("WAITING", strings.Join(append(linesOf(ts, "WAITING"), commands...), "\n"))
	ts.Defer(func() {
		if t := ts.Value("t").(testing.TB); !t.Failed() && !t.Skipped() && ts.Getenv("WAITING") != "" {
			t.Errorf("never run:\n%s", ts.Getenv("WAITING"))
		}
	})
}

func swap(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("SWAPS", args[0]+"\n"+args[1]+"\n"+ts.Getenv("SWAPS"))
}

// nextShown takes a command off the waiting list. No model is at hand, so $AGENT stands in for each.
func nextShown(ts *testscript.TestScript, text string) string {
	waiting := linesOf(ts, "WAITING")
	index := slices.IndexFunc(waiting, func(command string) bool { return strings.Contains(command, text) })
	if index < 0 {
		ts.Fatalf("no waiting command holds %q: %q", text, waiting)
	}
	command := strings.NewReplacer(append(linesOf(ts, "SWAPS"), "--agent claude", `--agent "$AGENT"`)...).Replace(waiting[index])
	ts.Setenv("WAITING", strings.Join(slices.Delete(waiting, index, index+1), "\n"))
	ts.Logf("$ %s", command)
	return command
}

func runShown(ts *testscript.TestScript, _ bool, args []string) {
	command := nextShown(ts, args[1])
	if assignment, ok := strings.CutPrefix(command, "export "); ok {
		name, value, _ := strings.Cut(assignment, "=")
		ts.Setenv(name, value)
		return
	}
	exits(ts, false, []string{args[0], "sh", "-c", command})
	if run := regexp.MustCompile(`(?m)^(?:Run|Team) (team-\w+|\w{10})\b`).FindStringSubmatch(ts.ReadFile("stdout") + ts.ReadFile("stderr")); run != nil {
		swap(ts, false, []string{"RUN", run[1]})
		swap(ts, false, []string{"team-ID", run[1]})
	}
}

func serveShown(ts *testscript.TestScript, _ bool, args []string) {
	server := exec.Command("sh", "-c", "exec "+nextShown(ts, args[0]))
	ts.Check(ts.Exec("env", "-0"))
	server.Dir, server.Env = ts.MkAbs("."), strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00")
	log, err := os.CreateTemp(ts.Getenv("TMPDIR"), "log")
	ts.Check(err)
	server.Stdout, server.Stderr = log, log
	ts.Check(server.Start())
	ts.Defer(func() { _, _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait(), log.Close() }) // how it ends is tested elsewhere
	defer func() { ts.Logf("it printed: %s", ts.ReadFile(log.Name())) }()
	awaitThat(ts.Value("t").(testing.TB), "it prints "+args[1], func() bool { return strings.Contains(ts.ReadFile(log.Name()), args[1]) })
}
