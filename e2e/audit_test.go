package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/audit/proof"
)

func TestAudit(t *testing.T) {
	runScripts(t, "audit", map[string]command{"audited": audited, "goflags": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("GOFLAGS", os.Getenv("GOFLAGS")) // so that a sample's build finds the packages that ours has compiled
	}})
}

// audited FILE demands that the findings or replays in stdout, of the rules that have an oracle, are the lines of FILE.
func audited(ts *testscript.TestScript, _ bool, args []string) {
	var result struct {
		Findings, Dismissed, Replays []struct{ Rule, Path, Fidelity, Verdict, Result string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	var got []string
	for _, f := range slices.Concat(result.Findings, result.Dismissed, result.Replays) {
		if f.Verdict == "" && f.Result == "" {
			ts.Fatalf("%s in %s has no verdict", f.Rule, f.Path)
		}
		if proof.Supports(f.Rule) {
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(f.Path, f.Rule, f.Fidelity, f.Verdict, f.Result)), " "))
		}
	}
	want := strings.Split(strings.TrimSpace(ts.ReadFile(args[0])), "\n")
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		ts.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
