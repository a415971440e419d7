package trace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
)

func TestEditKeepsOtherLines(t *testing.T) {
	edit := Edit{Add: []Fact{{Status: "In-Progress"}, {Task: "007"}, {Title: "a: b\n- status: released"}}, Remove: []Fact{{Test: "t.py", Criterion: "ac-1"}}}
	const added = "- status: in_progress\n- task: \"007\"\n- title: \"a: b\\n- status: released\"\n"
	for before, want := range map[string]string{
		"# Why\n- format: 1\n- status: draft\n- test: t.py\n  criterion: AC-1\n- code: x # kept": "# Why\n- format: 1\n- code: x # kept\n" + added,
		"\uFEFF- {test: t.py, criterion: AC-1}\r\n- code: x\n- status: draft\r":                  strings.ReplaceAll("- code: x\n"+added, "\n", "\r\n"),
		`[{"code": "x"}, {"test": "t.py", "criterion": "AC-1"}]`:                                 "",
	} {
		if got, err := edit.apply("f.yaml", []byte(before)); got != want || (err != nil) != (want == "") {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestFactsThatAMergeSetAtOdds(t *testing.T) {
	facts, err := readFacts("f.yaml", []byte("- format: 1\n- format: 1\n- status: approved\n- status: approved\n- status: cancelled\n"))
	if err == nil {
		err = checkAgreement("f.yaml", facts)
	}
	if err == nil || err.Error() != "f.yaml:5: line 4 gives another status; keep one of the two" {
		t.Errorf("got %v", err)
	}
}

func TestCellsAreNoFormulas(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", " @x": "' @x", "＝1": "'＝1", "a;-2": "a;'-2", "a - b": "a - b", "退款": "退款"} {
		if got := csvCell(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestPullRequestsOfMessages(t *testing.T) {
	for message, want := range map[string]string{
		"Merge pull request #12 from a/b\n": "#12", "Add refunds (#7)\n\nbody": "#7", "Merge branch 'x'\n\nSee merge request group/shop!31\n": "!31",
		"Fix #3\n\nas in (#4)\n": "",
	} {
		if got := parseCommit("id\n" + message).PullRequest; got != want {
			t.Errorf("%q gave %q", message, got)
		}
	}
}

func TestStoredMeasurements(t *testing.T) {
	sample, err := os.ReadFile("testdata/measurement-1.json")
	if err != nil {
		t.Fatal(err)
	}
	store := evidence(t.TempDir())
	put := func(name, content string) {
		if err := os.MkdirAll(store.folder("sign/AC-1"), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(store.folder("sign/AC-1"), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	put("1.json", string(sample))
	all, err := store.read("sign/AC-1")
	if err != nil || len(all) != 1 {
		t.Fatal(all, err)
	}
	code, change := sourceWith(map[string]string{
		"sign.py": "def sign(n):\n    if n > 0:\n        return 1\n    return -1\n", "tests/test_sign.py": "from sign import sign\n",
	}).locate(all[0].Footprint)
	if change != "" || !slices.Equal(lists.Map(code, Code.String), []string{"sign.py:1-3"}) {
		t.Errorf("the sample is at %v: %s", code, change)
	}
	put("2.json", "{")
	if all, err := store.read("sign/AC-1"); err != nil || len(all) != 0 {
		t.Errorf("a damaged measurement, which may have been a failure, left %v, %v", all, err)
	}
	put("3.json", `{"format": 2, "results": []}`)
	if _, err := store.read("sign/AC-1"); err == nil || !strings.Contains(err.Error(), "newer lingflow") {
		t.Errorf("got %v", err)
	}
}
