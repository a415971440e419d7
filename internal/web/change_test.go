package web

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
)

func TestFindingsStandBelowTheirLines(t *testing.T) {
	patch := "diff --git a/lib/b c.py b/lib/b c.py\nindex 1..2 100644\n--- a/lib/b c.py\t\n+++ b/lib/b c.py\t\n" +
		"@@ -7,2 +7,2 @@ def f():\n kept\n--- a/old\n+++ b/new"
	shown, far := finding.Finding{Place: finding.Place{Path: "lib/b c.py", Line: 8}}, finding.Finding{Place: finding.Place{Path: "lib/b c.py", Line: 90}}
	want := &change{
		Files: []*changedFile{{Path: "lib/b c.py", Added: 1, Removed: 1, Lines: []diffLine{
			{Kind: "gap", Text: "@@ -7,2 +7,2 @@ def f():"},
			{Kind: "kept", Number: 7, Text: "kept"},
			{Kind: "removed", Text: "-- a/old"},
			{Kind: "added", Number: 8, Text: "++ b/new", Findings: []finding.Finding{shown}},
		}}},
		Elsewhere: []finding.Finding{far},
	}
	if diff := cmp.Diff(want, changeOf(patch, &gate.Verdict{Findings: []finding.Finding{shown, far}})); diff != "" {
		t.Error(diff)
	}
}
