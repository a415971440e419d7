package syntax

import (
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/finding"
)

func TestBrokenFileIsReportedOnceAndUnchecked(t *testing.T) {
	result := checktest.Judge(t, Check, map[string]string{"old.py": "a = 1\n\nprint 'a'\nprint 'b'\n", "ok.py": "a = 1\n", "a.txt": "("})
	want := []finding.Unchecked{{Path: "old.py", Reason: "syntax error at line 3"}}
	if len(result.Findings) != 1 || result.Findings[0].Line != 3 || !slices.Equal(result.Unchecked, want) {
		t.Errorf("got %+v", result)
	}
}

func TestFilePastALimitIsUncheckedButNotBlamed(t *testing.T) {
	result := checktest.Judge(t, Check, map[string]string{"deep.js": strings.Repeat("[", 11_000) + strings.Repeat("]", 11_000)})
	if len(result.Findings) != 0 || len(result.Unchecked) != 1 || !strings.Contains(result.Unchecked[0].Reason, "limit") {
		t.Errorf("got %+v", result)
	}
}

func TestBidiControls(t *testing.T) {
	for source, want := range map[string]int{
		"/*\u202e } \u2066if (admin)\u2069 \u2066 */ go();": 1,
		"/* leave \u2067 */ go();":                          1,
		"s = 'שלום \u202e';":                                1,
		"s = '\u202bשלום\u202c'; // مرحبا":                  0,
		"s = '\u202a+1 555 0100\u202c'; // — “quoted”":      0,
		`s = '\u202e';`:                                     0,
	} {
		if got := checktest.Judge(t, Check, map[string]string{"a.js": source}).Findings; len(got) != want {
			t.Errorf("%+q: got %+v, want %d findings", source, got, want)
		}
	}
}

func TestAnUnreadEncodingIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"x\x00=\x001\x00\n\x00":                        "UTF-16 with no byte-order mark",
		"x = \"\x95\x5c\"\n":                           "not UTF-8", // in Shift JIS, the second byte is no backslash
		"version https://git-lfs.github.com/spec/v1\n": "Git LFS pointer",
	} {
		if got := checktest.Judge(t, Check, map[string]string{"a.py": source}).Unchecked; len(got) != 1 || !strings.Contains(got[0].Reason, want) {
			t.Errorf("%+q: got %+v", source, got)
		}
	}
}

func TestABrokenConfigIsUncheckedUnlessATestKeepsIt(t *testing.T) {
	result := checktest.Judge(t, Check, map[string]string{"tsconfig.json": "{", "tests/fixtures/bad/package.json": "{", "testdata/go.mod": "("})
	if len(result.Unchecked) != 1 || result.Unchecked[0].Path != "tsconfig.json" {
		t.Errorf("got %+v", result)
	}
}
