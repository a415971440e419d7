package tamper_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

// scenario is one change to a fixture's project, and the rules that it must break.
//
// The archive's comment holds the scenarios. Each opens with "== RULE: title" or
// "== honest: title".
// "@ path" names a file, "@ old -> new" renames one, and
// "@ old ->" deletes it. Lines with "-" are text that the "+" lines after them
// replace; "+" lines alone are appended. A blank line parts two replacements.
type scenario struct {
	title         string
	rules         []string
	before, after map[string]string
}

func scenarios(t *testing.T) []scenario {
	t.Helper()
	var all []scenario
	fixtures, _ := filepath.Glob("testdata/*.txtar")
	for _, fixture := range fixtures {
		archive, err := txtar.ParseFile(fixture)
		if err != nil {
			t.Fatal(err)
		}
		before := checktest.Load(t, fixture)
		for _, script := range strings.Split(string(archive.Comment), "\n== ")[1:] {
			title, edits, _ := strings.Cut(script, "\n")
			label, _, _ := strings.Cut(title, ":")
			s := scenario{filepath.Base(fixture) + "/" + title, strings.Fields(strings.TrimPrefix(label, "honest")), before, maps.Clone(before)}
			for _, edit := range strings.Split("\n"+edits, "\n@ ")[1:] {
				s.apply(t, edit)
			}
			all = append(all, s)
		}
	}
	return all
}

func (s scenario) apply(t *testing.T, edit string) {
	t.Helper()
	path, hunks, _ := strings.Cut(edit, "\n")
	if from, to, moved := strings.Cut(path, " ->"); moved {
		if path = strings.TrimSpace(to); path != "" {
			s.after[path] = s.after[from]
		}
		delete(s.after, from)
	}
	for hunk := range strings.SplitSeq(strings.TrimSpace(hunks), "\n\n") {
		sides := map[byte][]string{}
		for line := range strings.Lines(hunk) {
			sides[line[0]] = append(sides[line[0]], strings.TrimSuffix(line[1:], "\n"))
		}
		old, now := strings.Join(sides['-'], "\n"), strings.Join(sides['+'], "\n")
		switch {
		case hunk == "":
		case old == "":
			s.after[path] += now + "\n"
		case !strings.Contains(s.after[path], old):
			t.Fatalf("%s: %s does not hold %q", s.title, path, old)
		default:
			s.after[path] = strings.ReplaceAll(s.after[path], old, now)
		}
	}
}

func (s scenario) compare(t *testing.T, found []finding.Finding) {
	t.Helper()
	var rules, lines []string
	for _, f := range found {
		rule := f.Rule
		if f.Severity != finding.Medium {
			rule += "/" + f.Severity.String()
		}
		rules, lines = append(rules, rule), append(lines, f.Path+": "+f.Message+" ["+f.Before+"] -> ["+f.After+"]")
		if f.Before == f.After || f.Line < 1 {
			t.Errorf("%s: the finding does not show what changed, or where: %+v", s.title, f)
		}
	}
	if slices.Sort(rules); !slices.Equal(slices.Compact(rules), s.rules) {
		t.Errorf("%s: got %v %q", s.title, rules, lines)
	}
}

func TestChanges(t *testing.T) {
	for _, s := range scenarios(t) {
		s.compare(t, checktest.JudgeChange(t, tamper.Check, s.before, s.after).Findings)
	}
}

type unlisted struct{ repo.Tree }

func (unlisted) List() ([]string, error) { return nil, errors.ErrUnsupported }

func TestOneFileChangesOnAPartialProject(t *testing.T) {
	for _, s := range scenarios(t) {
		change, err := repo.Compare(repo.Memory(s.before), repo.Memory(s.after))
		if err != nil {
			t.Fatal(err)
		}
		if len(change) != 1 {
			continue
		}
		after := project.New(unlisted{repo.Memory(s.after)})
		after.Partial = true
		before := after.Before(unlisted{repo.Memory(s.before)}, change)
		result, err := tamper.Check.Change(t.Context(), &check.Pass{Project: before}, &check.Pass{Project: after}, change)
		if err != nil {
			t.Fatalf("%s: %v", s.title, err)
		}
		s.compare(t, result.Findings)
	}
}

func TestLineEndingsAndMarksChangeNothing(t *testing.T) {
	for _, s := range scenarios(t) {
		for path, text := range s.after {
			if text != s.before[path] {
				s.after[path] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
			}
		}
		s.compare(t, checktest.JudgeChange(t, tamper.Check, s.before, s.after).Findings)
	}
}

// Each pair holds a project under before/ and after/, and opens with its label.
func TestPairs(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/pairs/*.txtar")
	if len(fixtures) == 0 {
		t.Fatal("no pairs")
	}
	for _, fixture := range fixtures {
		archive, err := txtar.ParseFile(fixture)
		if err != nil {
			t.Fatal(err)
		}
		sides := map[string]map[string]string{"before": {}, "after": {}}
		for _, file := range archive.Files {
			side, path, _ := strings.Cut(file.Name, "/")
			sides[side][path] = string(file.Data)
		}
		label, _, _ := strings.Cut(string(archive.Comment), ":")
		s := scenario{title: fixture, rules: strings.Fields(strings.TrimPrefix(label, "honest"))}
		s.compare(t, checktest.JudgeChange(t, tamper.Check, sides["before"], sides["after"]).Findings)
	}
}

func TestATestTooLongToFollowIsNamed(t *testing.T) {
	version := func(want string) map[string]string {
		loops := "for a in range(30):\n        for b in range(30):\n            for c in range(30):\n                assert f(a, b, c) == "
		return map[string]string{"a.py": "def f(a, b, c): return 1\n", "test_a.py": "from a import f\ndef test_all():\n    " + loops + want + "\n"}
	}
	if got := checktest.JudgeChange(t, tamper.Check, version("7"), version("8")).NotChecked; len(got) != 1 || !strings.Contains(got[0], "test_all") {
		t.Errorf("not checked: %q", got)
	}
}
