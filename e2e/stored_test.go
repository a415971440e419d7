package e2e

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStoredData opens what earlier releases stored. A sample is never edited: a new format gets a new one.
//
//	sample NAME    restores the project and the state folder of testdata/stored/NAME, enters the project, and sets $STATE
func TestStoredData(t *testing.T) {
	runScripts(t, "stored", map[string]command{"sample": restoreSample})
}

// sampleProject is where the samples' project was when they were made.
const sampleProject = "/tmp/sample/app"

func restoreSample(ts *testscript.TestScript, _ bool, args []string) {
	sample := filepath.Join(ts.Getenv("REPO"), "e2e/testdata/stored", args[0])
	project, state := ts.MkAbs("app"), filepath.Join(ts.Getenv("HOME"), ".local/state/lingflow")
	ts.Check(ts.Exec("sh", "-ec", `git init -q -b main "$1"; cd "$1"; git fast-import --quiet <"$2"; git reset -q --hard`,
		"sh", project, filepath.Join(sample, "project.fast-export")))
	ts.Check(os.CopyFS(state, os.DirFS(filepath.Join(sample, "state"))))
	runs, _ := filepath.Glob(filepath.Join(state, "runs", "*"))
	for _, run := range runs {
		document := filepath.Join(run, "run.json")
		ts.Check(os.WriteFile(document, []byte(strings.ReplaceAll(ts.ReadFile(document), sampleProject, project)), 0o600))
		checkpoints, err := sql.Open("sqlite", filepath.Join(run, "steps.db"))
		ts.Check(err)
		_, err = checkpoints.Exec(ts.ReadFile(filepath.Join(run, "steps.db.sql")))
		ts.Check(err)
		ts.Check(checkpoints.Close())
	}
	ts.Check(ts.Chdir(project))
	ts.Setenv("STATE", state)
}
