package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/spec"
)

func criteria(t *testing.T, text string) []string {
	t.Helper()
	parsed, err := spec.Parse("specs/refund.md", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, criterion := range parsed.Criteria {
		lines = append(lines, fmt.Sprintf("%d %s|%s|%s", criterion.Line, criterion.ID, criterion.Tag, criterion.Text))
	}
	return lines
}

func TestCriteria(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"as people write them": {
			"- AC-1 plain\n* **AC-2** [Boundary]: bold\n  goes on\n1. [ ] AC-03: [error] `x` fails\n- **AC-4 [error]** both\n- AC-5：退款\n- AC-6 `f()` is 1\n- AC-7 -1 is refused",
			[]string{"1 AC-1||plain", "2 AC-2|boundary|bold goes on", "4 AC-3|error|`x` fails", "5 AC-4|error|both", "6 AC-5||退款", "7 AC-6||`f()` is 1", "8 AC-7||-1 is refused"},
		},
		"as word processors and models write them": {
			"- AC\u20111 no break\n- AC\u20132 a dash\n- (AC-3) round\n- 【AC-4】退款",
			[]string{"1 AC-1||no break", "2 AC-2||a dash", "3 AC-3||round", "4 AC-4||退款"},
		},
		"saved on Windows": {"\ufeff---\r\nkind: Fix\r\n---\r\n- AC-1 one\r\n", []string{"4 AC-1||one"}},
		"not criteria": {
			"AC-1 in prose\n\n```\n- AC-2 an example\n```\n<!--\n- AC-3 dropped\n-->\n- see AC-4\n- SEC-001 a principle\n- UTF-8 text\n- AC-9 real",
			[]string{"12 AC-9||real"},
		},
		"about comments": {"- AC-1 `<!--` is escaped\n- AC-2 so is `-->`", []string{"1 AC-1||`<!--` is escaped", "2 AC-2||so is `-->`"}},
		"spec-kit": {
			"### Functional Requirements\n- **FR-001**: System MUST refund\n- **FR-002**: and log\n## Success Criteria\n- **SC-001**: Users are glad",
			[]string{"2 AC-1||FR-001: System MUST refund", "3 AC-2||FR-002: and log"},
		},
		"OpenSpec": {
			"### Requirement: Refund\nIt SHALL.\n#### Scenario: In full\n- **WHEN** asked\n- **THEN** paid\n#### Scenario: Twice\n- **THEN** refused",
			[]string{"3 AC-1||In full: WHEN asked THEN paid", "6 AC-2||Twice: THEN refused"},
		},
	} {
		if diff := cmp.Diff(test.want, criteria(t, test.text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestFrontMatterAndQuestions(t *testing.T) {
	text := "\n---\nstatus: draft\nkind: chore\nunlock: .github/workflows/\n---\n# Bump\n## Open questions\n- Which version?\n- None.\n"
	got, err := spec.Parse("specs/001-bump/spec.md", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got.Name != "001-bump" || got.Title != "Bump" || got.Kind != spec.Chore || !got.Unlock.Match(".github/workflows/ci.yml") || fmt.Sprint(got.Questions) != "[Which version?]" {
		t.Errorf("got %+v", got)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"---\ntitle: x\nkind: hotfix\n---\n":        `a.md:3: kind cannot be "hotfix"; choose from feature, fix`,
		"---\nunlock: [.lingflow/run.yaml]\n---\n":  "a.md:1: unlock cannot open .lingflow/run.yaml",
		"---\nkind: fix\n":                          "a.md:1: the front matter that opens here is not closed",
		"- AC-1 one\n- AC-2 two\n- AC-01 one again": "a.md:3: AC-1 is already the id of the criterion at line 1",
	} {
		if _, err := spec.Parse("a.md", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\nkind: fix\n---\n# T\n- AC-1 [error] x\n  y\n```\n<!-- -->\n#### Scenario: s\n- a")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := spec.Parse("a.md", []byte(text))
		if err != nil {
			return
		}
		for _, criterion := range parsed.Criteria {
			if !strings.HasPrefix(criterion.ID, "AC-") || criterion.Line > strings.Count(parsed.Text, "\n")+1 {
				t.Errorf("got %+v", criterion)
			}
		}
	})
}

func TestCites(t *testing.T) {
	parsed, err := spec.Parse("specs/a.md", []byte("R-2 is left out.\n\n- AC-1 Takes a Long\n  password (R-10).\n- AC-2 退款不超过已付金额（SEC-004）\n"))
	if err != nil {
		t.Fatal(err)
	}
	for words, want := range map[string]bool{"R-10": true, "R-1": false, "R-2": false, "SEC-004": true, "a long password.": true, "不超过已付金额。": true} {
		if parsed.Cites(words) != want {
			t.Errorf("%q: want %v", words, want)
		}
	}
}
