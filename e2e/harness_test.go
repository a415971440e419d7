// Package e2e tests the built program as a user runs it.
package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/cli"
	"github.com/lingflow/lingflow/internal/testenv"
)

// programs are put on PATH for every test. Other files add to it in their init.
var programs = map[string]func(){
	"lingflow": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

type command = func(ts *testscript.TestScript, negated bool, args []string)

// runScripts runs testdata/AREA/*.txtar, each with an empty HOME. $REPO is this
// repository and $TOOLS the folder of .ci/install. Beside extra, scripts have:
//
//	exits STATUS PROGRAM ARG...   like exec, but demands that exit status
//	needs TOOL...                 skips without a file in $TOOLS, or a program on PATH
//	commit [MESSAGE]              commits everything, in a new repository if need be
//	json PATH VALUE               demands that stdout has VALUE at a path such as steps.0.name; "#" is a length
func runScripts(t *testing.T, area string, extra map[string]command) {
	t.Helper()
	t.Parallel()
	repository, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	commands := map[string]command{"exits": exits, "needs": needs, "commit": commit, "json": jsonAt}
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", area),
		Cmds:                commands,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("LINGFLOW_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			outside := t.TempDir()
			env.Vars = append(env.Vars, testenv.Environment(outside)...)
			env.Vars = append(env.Vars, "REPO="+repository, "TOOLS="+testenv.ToolsDir, "TMPDIR="+t.TempDir())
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
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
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
