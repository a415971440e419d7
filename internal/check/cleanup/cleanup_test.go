package cleanup

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
)

func TestFindings(t *testing.T) { checktest.Run(t, Check, "testdata/find/*.txtar") }

func planOf(t testing.TB, files map[string]string) *Plan {
	t.Helper()
	plan, err := NewPlan(t.Context(), checktest.NewPass(t, files), Scope{
		Owns:       func(string, int, int) bool { return true },
		Suppressed: func(finding.Finding) bool { return false },
	})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// A fixture's after/ holds the files that change. Each is also tried as Windows saves it.
func TestEdits(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/fix/*.txtar")
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			testEdits(t, fixture, func(text string) string { return text })
			if !strings.HasSuffix(fixture, "go.txtar") { // gofmt does not leave such files alone
				testEdits(t, fixture, func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") })
			}
		})
	}
}

func testEdits(t *testing.T, fixture string, saved func(string) string) {
	files, changed := map[string]string{}, map[string]string{}
	for path, text := range checktest.Load(t, fixture) {
		if name, isBefore := strings.CutPrefix(path, "before/"); isBefore {
			files[name] = saved(text)
		} else {
			changed[strings.TrimPrefix(path, "after/")] = saved(text)
		}
	}
	want := maps.Clone(files)
	maps.Copy(want, changed)
	plan := planOf(t, files)
	for _, file := range plan.Files {
		files[file.Path] = file.After
	}
	for path := range want {
		if files[path] != want[path] {
			t.Fatalf("%s:\n%s\nwant:\n%s\nleft: %+v", path, files[path], want[path], plan.Left)
		}
	}
	if again := planOf(t, files); plan.TokensSaved <= 0 || len(again.Files) > 0 {
		t.Errorf("saved %d tokens, and then found more to do: %+v", plan.TokensSaved, again.Removed)
	}
}

func TestAFileThatCannotBeRewrittenKeepsWhatItUses(t *testing.T) {
	for name, text := range map[string]string{
		"latin-1": "# caf\xe9\nimport b\n\n\ndef _old():\n    b._helper()\n",
		"UTF-16":  "\xff\xfe" + strings.Join(strings.Split("import b\n\n\ndef _old():\n    b._helper()\n", ""), "\x00") + "\x00",
		"lone CR": "import b\n\n\ndef _old():\n    b._helper('''\r''')\n",
	} {
		plan := planOf(t, map[string]string{"a.py": text, "b.py": "def _helper():\n    pass\n"})
		if len(plan.Files) > 0 || len(plan.Left) != 2 || !strings.Contains(plan.Left[0].Reason, "not rewritten") {
			t.Errorf("%s: %+v", name, plan)
		}
	}
}

// steps returns a function of count lines.
func steps(name, variable string, count int) string {
	text := "def " + name + "(" + variable + "):\n"
	for step := range count - 1 {
		text += fmt.Sprintf("    %s = shop.step%d(%[1]s, %[1]s.limit)\n", variable, step)
	}
	return text
}

func TestCopiesAreFoundAtEveryOffsetFromTheLeastSize(t *testing.T) {
	for offset := range 2 * stride {
		for size, want := range map[int]int{minLines - 1: 0, minLines: 1} {
			found := checktest.Judge(t, Check, map[string]string{
				"a.py": strings.Repeat("print(1)\n", offset) + steps("first", "order", size),
				"b.py": strings.Repeat("\n", 600) + steps("second", "renamed", size),
			}).Findings
			if len(found) != want || (want == 1 && (found[0].Line != 601 || found[0].EndLine != 600+size || found[0].Related[0].Line != offset+1)) {
				t.Errorf("%d lines at %d: %+v", size, offset, found)
			}
		}
	}
}

func TestRates(t *testing.T) {
	for others, over := range map[int]bool{179: true, 180: false} {
		files := map[string]string{"a.py": steps("first", "a", 10), "b.py": "# Documented.\n" + steps("second", "a", 10), "test_a.py": steps("test_it", "a", 10)}
		for line := range others {
			files["c.py"] += fmt.Sprintf("print(%d)\n", line)
		}
		got := checktest.Judge(t, Check, files).Details.(Figures)
		if got.DuplicatedLines != 10 || got.Lines != 20+others || got.OverLimit != over || got.Public != 2 || got.UndocumentedRate != 50 {
			t.Errorf("%+v", got)
		}
	}
}

func TestARepeatedCommentIsReportedOnce(t *testing.T) {
	for _, comment := range []string{"# Amounts are stored in cents.\n", "# 订单金额必须以分为单位保存\n"} {
		for count, want := range map[int]int{2: 0, 3: 1, 5: 1} {
			if found := checktest.Judge(t, Check, map[string]string{"a.py": strings.Repeat(comment+"print(1)\n", count)}).Findings; len(found) != want {
				t.Errorf("%d of %q: %+v", count, comment, found)
			}
		}
	}
}

func TestAHookDoesNothing(t *testing.T) {
	pass := checktest.NewPass(t, map[string]string{"a.py": "import os\nprint(1)\n"})
	pass.Project.Partial = true
	judge, _ := Check.File(pass)
	if result := judge(pass.Files[0]); len(result.Facts) > 0 || pass.Files[0].Parsed() {
		t.Error("the file was surveyed")
	}
}

// The second opinion must find each name whole, and only where it is code.
func TestSpellings(t *testing.T) {
	const source = "class A { #kept = 1; #lone = 2; f() { return this.#kept } }\n" +
		"const $el = 1, el = 2, key = 3, short = 4, told = 5\nuse($el, {key: 0, short}, x.el, 'told') // told\n"
	file := lang.Parse("a.js", ir.JavaScript, ir.NewText(source))
	s, definitions := spellings{file: file}, setOf(slices.Collect(file.Root().Find(ir.Assign)))
	for name, want := range map[string]bool{"#kept": true, "#lone": false, "$el": true, "el": false, "key": false, "short": true, "told": false} {
		if got := s.usedElsewhere(name, file.Root(), definitions, name[0] == '#'); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAnAttributeThatIsOnlyDeclared(t *testing.T) {
	const text = "class Reply:\n    def __init__(self):\n        self._text: str\n        print(self._text)\n"
	if found := checktest.Judge(t, Check, map[string]string{"a.py": text}).Findings; len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}
