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
		Elsewhere: []finding.Finding{far}, Added: 1, Removed: 1,
	}
	if diff := cmp.Diff(want, changeOf(patch, &gate.Verdict{Findings: []finding.Finding{shown, far}}, false)); diff != "" {
		t.Error(diff)
	}
}

func TestFilesWithoutLinesKeepTheirPaths(t *testing.T) {
	shown := changeOf(`diff --git a/lib/logo.png b/lib/logo.png
Binary files a/lib/logo.png and b/lib/logo.png differ
diff --git "a/web/\347\234\213.sh" "b/web/\347\234\213.sh"
old mode 100644
new mode 100755
diff --git a/a.py b/job/long name.py
rename from a.py
rename to job/long name.py
`, nil, false)
	var paths []string
	for _, file := range shown.Files {
		paths = append(paths, file.Path)
	}
	if diff := cmp.Diff([][]string{{"lib/logo.png", "web/看.sh", "job/long name.py"}, {"lib/logo.png"}}, [][]string{paths, shown.Unseen}); diff != "" {
		t.Error(diff)
	}
}
