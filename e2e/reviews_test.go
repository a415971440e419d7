package e2e

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/review"
)

// TestReviews gives its scripts:
//
//	finds RULE...          demands exactly these architecture findings in the change since HEAD
//	due REVIEW TRIGGER...  demands exactly these triggers of a review, without a model
//	lines FILE COUNT       writes a file of that many lines
//	reset                  puts the work tree back as it was committed
func TestReviews(t *testing.T) {
	runScripts(t, "reviews", map[string]command{
		"finds": findsRules, "due": dueFor, "lines": writeLines, "reset": resetTree,
	})
}

func findsRules(ts *testscript.TestScript, _ bool, want []string) {
	exits(ts, false, strings.Fields("0 lingflow check --only architecture --base HEAD --format json"))
	got := lists.Map(printed[gate.Verdict](ts).Findings, func(f finding.Finding) string { return f.Rule })
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("the findings are %q", got)
	}
}

func dueFor(ts *testscript.TestScript, _ bool, args []string) {
	status := "0"
	if len(args) > 1 {
		status = "3"
	}
	result := runJSON[review.Review](ts, []string{status, "review", args[0]})
	got := lists.Map(result.Triggers, func(trigger architecture.Trigger) string { return trigger.Name })
	if !slices.Equal(got, args[1:]) {
		ts.Fatalf("the triggers are %q", got)
	}
}

func writeLines(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat("pass\n", count)), 0o644))
}

func resetTree(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "checkout", "-q", "."))
	ts.Check(ts.Exec("git", "clean", "-fdq"))
}
