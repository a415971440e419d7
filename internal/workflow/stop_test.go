package workflow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
)

func TestWhatAStopAllows(t *testing.T) {
	type stop = workflow.Stop
	answer := func(action workflow.Action, to, email string, edits ...repo.Edit) workflow.Decision {
		return workflow.Decision{Answer: workflow.Answer{Action: action, To: to, By: repo.Identity{Email: email}}, Edits: edits}
	}
	approve, edited := answer(workflow.Approve, "", ""), answer(workflow.Approve, "", "", repo.Edit{Path: "a.py"})
	for name, c := range map[string]struct {
		stop     stop
		decision workflow.Decision
		refusal  string
	}{
		"a plain approval":           {stop{For: workflow.ForGate}, approve, ""},
		"a hard problem":             {stop{For: workflow.ForGate, Refusal: "a test fails"}, approve, "a test fails"},
		"edits, which waive nothing": {stop{For: workflow.ForGate, Refusal: "a test fails"}, edited, ""},
		"edits to a refused spec":    {stop{For: workflow.ForSpec, Refusal: "no approval"}, edited, "no approval"},
		"a missing comment":          {stop{NeedsComment: true}, approve, "add --comment"},
		"a target not reached":       {stop{Targets: []string{"spec"}}, answer(workflow.Revise, "code", ""), "choose from spec"},
		"a stranger's rejection":     {stop{Reviewers: []string{"sec@example.com"}}, answer(workflow.Reject, "", "a@example.com"), "only sec@example.com"},
		"a reviewer's rejection":     {stop{Reviewers: []string{"sec@example.com"}}, answer(workflow.Reject, "", "Sec@example.com"), ""},
		"no action":                  {stop{}, workflow.Decision{}, "is not a decision"},
	} {
		err := c.stop.Allows(&workflow.Run{Progress: workflow.Progress{Stop: &c.stop}}, c.decision)
		if (err == nil) != (c.refusal == "") || (err != nil && !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}

func TestAWaiverLastsAsLongAsWhatItWasGivenFor(t *testing.T) {
	keyed, unkeyed, hard := workflow.Problem{Key: "finding"}, workflow.Problem{Message: "low score"}, workflow.Problem{Key: "test", Hard: true}
	problems := []workflow.Problem{keyed, unkeyed, hard}
	var run workflow.Run
	run.Waived = lists.Map(problems, func(problem workflow.Problem) string { return problem.KeyAt("seen") })
	for tree, want := range map[string][]workflow.Problem{"seen": {hard}, "edited": {unkeyed, hard}} {
		if got := run.Unwaived(problems, tree); !slices.Equal(got, want) {
			t.Errorf("in the %s tree: got %+v", tree, got)
		}
	}
}
