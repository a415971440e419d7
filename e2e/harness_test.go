// Package e2e tests the built program as a user runs it.
//
// Most tests are scripts under testdata, which [runScripts] runs. Those that need signals, a browser or
// several machines are Go, and drive a [user]. Only the model is scripted.
package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/cli"
	"github.com/lingflow/lingflow/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lingflow": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }})
}

// repository is this one's root.
var repository = sync.OnceValue(func() string {
	root, _ := filepath.Abs("..") // tests start in a folder that exists
	return root
})

type command = func(ts *testscript.TestScript, negated bool, args []string)

// runScripts runs testdata/AREA/*.txtar, each with an empty HOME. $REPO is this
// repository and $TOOLS the folder of .ci/install. Beside extra and [runCommands], scripts have:
//
//	exits STATUS PROGRAM ARG...   like exec, but demands that exit status
//	needs TOOL...                 skips without a file in $TOOLS, or a program on PATH
//	commit [MESSAGE]              commits everything, in a new repository if need be
//	json PATH VALUE               demands that stdout has VALUE at a path such as steps.0.name; "#" is a length
func runScripts(t *testing.T, area string, extra map[string]command) {
	t.Helper()
	t.Parallel()
	commands := map[string]command{"exits": exits, "needs": needs, "commit": commit, "json": jsonAt}
	maps.Copy(commands, runCommands)
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", area),
		Cmds:                commands,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("LINGFLOW_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			outside := t.TempDir()
			env.Vars = append(env.Vars, testenv.Environment(outside)...)
			env.Vars = append(env.Vars, "REPO="+repository(), "TOOLS="+testenv.ToolsDir, "TMPDIR="+t.TempDir())
			env.Values["t"] = env.T()
			return nil
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func needs(ts *testscript.TestScript, _ bool, tools []string) {
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if strings.Contains(tool, "/") {
			_, err = os.Stat(filepath.Join(testenv.ToolsDir, tool))
		}
		if err != nil {
			testenv.Missing(ts.Value("t").(testscript.T), tool)
		}
	}
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", append(args, "Commit")[0]))
}

func jsonAt(ts *testscript.TestScript, negated bool, args []string) {
	value := printed[any](ts)
	for key := range strings.SplitSeq(args[0], ".") {
		object, _ := value.(map[string]any)
		list, isList := value.([]any)
		value = object[key]
		if index, err := strconv.Atoi(key); err == nil && index < len(list) {
			value = list[index]
		} else if isList && key == "#" {
			value = len(list)
		}
	}
	if got := fmt.Sprint(value); (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

// printed returns the JSON in stdout.
func printed[T any](ts *testscript.TestScript) (value T) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	return value
}

func awaitThat(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func mustHold(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Fatalf("want %q in:\n%s", want, text)
	}
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return err
	}); err != nil {
		t.Error(err)
	}
	return files
}

func exists(file string) func() bool {
	return func() bool {
		_, err := os.Stat(file)
		return err == nil
	}
}
