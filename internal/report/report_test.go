package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
)

func sampleVerdict(count int) *gate.Verdict {
	sink := finding.Place{Path: "源码/a b.py", Line: 9, Column: 17, EndLine: 9, EndColumn: 21, Source: "\t结果 = db.execute(text)"}
	steps := []finding.Step{{Place: finding.Place{Path: "view.py", Line: 3}, Note: "request data"}, {Place: sink, Note: "the query"}}
	f := finding.Finding{
		Check: "security", Rule: "own-rule", Severity: finding.Critical, CWE: []int{89}, Place: sink,
		Message: "Request data reaches a query.", Fix: "Use a placeholder.", Flow: steps, Related: steps[:1], Fingerprint: "0123",
	}
	v := &gate.Verdict{
		Decision: gate.Reject, Risk: 50, Checks: []string{"security"},
		Gates:      []gate.Gate{{Name: "risk", Decision: gate.Reject, Reason: "risk 50 is 50 or more"}},
		Unchecked:  []finding.Unchecked{{Path: "old.py", Reason: "syntax error at line 3"}},
		NotChecked: []string{"the tests were not run"},
		Suppressed: []gate.Suppressed{{Finding: f, Reason: "internal"}},
		Files:      gate.Files{Checked: 2, Skipped: map[string]int{"vendored": 4}},
	}
	for range count {
		v.Findings = append(v.Findings, f)
	}
	return v
}

func TestText(t *testing.T) {
	var out strings.Builder
	if err := Text(&out, sampleVerdict(3), 1); err != nil {
		t.Fatal(err)
	}
	want := `源码/a b.py:9  critical  own-rule (CWE-89)
  Request data reaches a query.
     9 | 结果 = db.execute(text)
       |                  ^^^^
  Path: view.py:3  request data
        源码/a b.py:9  the query
  See:  view.py:3  request data
  Fix:  Use a placeholder.

… and 2 more (2 critical). --all shows them.
To judge only what a change adds, use --base, as in: lingflow check --base main

Checked 2 files; skipped 4 vendored; 1 finding suppressed.

REJECT, risk 50
  risk: risk 50 is 50 or more
Not checked:
  - the tests were not run
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

// sarifSchema returns the OASIS schema, which go-sarif carries but does not export.
func sarifSchema(t *testing.T) string {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(source), "`")[1]
}

func TestSARIFFollowsItsSchema(t *testing.T) {
	var out strings.Builder
	if err := SARIF(&out, sampleVerdict(1), nil); err != nil {
		t.Fatal(err)
	}
	result, err := gojsonschema.Validate(gojsonschema.NewStringLoader(sarifSchema(t)), gojsonschema.NewStringLoader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range result.Errors() {
		t.Error(fault)
	}
}

func TestSARIFKeepsWithinGitHubsLimit(t *testing.T) {
	var out bytes.Buffer
	var log struct {
		Runs []struct{ Results []struct{} }
	}
	if err := errors.Join(SARIF(&out, sampleVerdict(sarifMaxResults+2), nil), json.Unmarshal(out.Bytes(), &log)); err != nil {
		t.Fatal(err)
	}
	if got := len(log.Runs[0].Results); got != 25_000 || !strings.Contains(out.String(), "2 lesser findings did not fit") {
		t.Errorf("%d results, or no word of the rest", got)
	}
}

func TestMarkdownTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"a|b <img> [x](y) `c` *d*": "a\\|b \\<img\\> \\[x\\](y) \\`c\\` \\*d\\*",
		"@team see http://x":       "@<!---->team see http:<!---->//x",
		"1. one\n# two":            `1\. one\\n\# two`,
	} {
		if got := MarkdownText(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSARIFDropsTheMildestPathsToStaySmall(t *testing.T) {
	v := sampleVerdict(sarifMaxSteps/sarifMaxLocations + 5)
	for index := range v.Findings {
		v.Findings[index].Flow, v.Findings[index].Related = make([]finding.Step, 2*sarifMaxLocations), nil
	}
	var out strings.Builder
	if err := SARIF(&out, v, nil); err != nil {
		t.Fatal(err)
	}
	if steps, results := strings.Count(out.String(), `"location":`), strings.Count(out.String(), `"ruleId"`); steps != sarifMaxSteps || results != len(v.Findings)+1 {
		t.Errorf("%d steps in %d results", steps, results)
	}
}

func TestSARIFMessagesHoldNoLink(t *testing.T) {
	for text, want := range map[string]string{"run[name](https://x)": `run\[name\](https://x)`, `args["a"]`: `args["a"]`} {
		if got := message(text)["text"]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarkdownKeepsWithinGitHubsLimit(t *testing.T) {
	v := sampleVerdict(2)
	v.Findings[1].Before = strings.Repeat("assert total == 1\n", 100_000)
	var out strings.Builder
	if err := Markdown(&out, v); err != nil || out.Len() >= 1<<20 || !strings.HasSuffix(out.String(), "did not fit in this summary.\n") {
		t.Errorf("%d bytes, %v", out.Len(), err)
	}
}
