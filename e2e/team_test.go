package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/team"
)

// teamCommands give calculator another $AGENT, and add:
//
//	team STATUS ARG...    like lf, but sets $TEAM, and $RUN_id for each task
//	tasks WANT...         demands these id:state pairs, sorted by id
//	await FILE            waits until a file exists
var teamCommands = map[string]command{
	"calculator": func(ts *testscript.TestScript, _ bool, _ []string) {
		writeCalculator(ts, false, nil)
		ts.Setenv("AGENT", scriptedAgent("team"))
	},
	"team": teamJSON, "tasks": taskStates, "await": awaitFile,
}

func TestTeam(t *testing.T) { runScripts(t, "team", teamCommands) }

func teamJSON(ts *testscript.TestScript, _ bool, args []string) {
	status := runJSON[team.Status](ts, args)
	ts.Setenv("TEAM", status.Run)
	for _, task := range status.Tasks {
		ts.Setenv("RUN_"+task.ID, task.Run)
	}
}

func taskStates(ts *testscript.TestScript, _ bool, want []string) {
	var got []string
	for _, task := range printed[team.Status](ts).Tasks {
		got = append(got, fmt.Sprintf("%s:%s", task.ID, task.State))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		ts.Fatalf("the tasks are: %s", strings.Join(got, " "))
	}
}

func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	awaitThat(ts.Value("t").(testing.TB), args[0]+" exists", exists(ts.MkAbs(args[0])))
}
