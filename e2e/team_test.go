package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/team"
)

// teamCommands are those of TestRun, with another $AGENT, and:
//
//	team STATUS ARG...    like lf, but sets $TEAM, and $RUN_id for each task
//	tasks WANT...         demands these id:state pairs, sorted by id
//	await FILE            waits until a file exists
var teamCommands = map[string]command{
	"calculator": func(ts *testscript.TestScript, _ bool, _ []string) {
		writeCalculator(ts, false, nil)
		ts.Setenv("AGENT", "cmd:"+filepath.Join(ts.Getenv("REPO"), "e2e/testdata/team/fixtures/agent.sh"))
	},
	"lf": lingflowJSON, "steps": lastSteps, "play": play, "team": teamJSON, "tasks": taskStates, "await": awaitFile,
}

func TestTeam(t *testing.T) { runScripts(t, "team", teamCommands) }

func teamIn(ts *testscript.TestScript) (status team.Status) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &status))
	return status
}

func teamJSON(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, slices.Concat(args[:1], []string{"lingflow"}, args[1:], []string{"--format", "json"}))
	status := teamIn(ts)
	ts.Setenv("TEAM", status.Run)
	for _, task := range status.Tasks {
		ts.Setenv("RUN_"+task.ID, task.Run)
	}
}

func taskStates(ts *testscript.TestScript, _ bool, want []string) {
	var got []string
	for _, task := range teamIn(ts).Tasks {
		got = append(got, fmt.Sprintf("%s:%s", task.ID, task.State))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		ts.Fatalf("the tasks are: %s", strings.Join(got, " "))
	}
}

func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}
