package policy

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testenv"
)

func TestTheDocumentedFilesLoad(t *testing.T) {
	p, err := LoadDir("testdata/full")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := p.Security.Limits(), (Limits{Coverage: 80, Compliance: 100}); got != want {
		t.Errorf("limits = %+v, want %+v", got, want)
	}
	var forSQL []string
	for _, principle := range p.Constitution.Principles {
		if len(principle.CWE) > 0 && principle.CWE[0] == 89 {
			forSQL = append(forSQL, principle.ID)
		}
	}
	if !slices.Equal(forSQL, []string{"SEC-002"}) {
		t.Errorf("principles for CWE-89 = %v; the team's should replace the built-in one", forSQL)
	}
	if got := p.Constitution.Principles[4].Constraint; got != "源码里不放密钥。" {
		t.Errorf("constraint = %q", got)
	}
}

func TestBadValuesAreErrors(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{SecurityFile, "risk_thresholds:\n  auto_approve: 60", "security.yaml:2: risk_thresholds must rise"},
		{SecurityFile, "deployment_gates:\n- test_coverage_min: 0.8", "security.yaml:2: test_coverage_min: 0.8 could be a fraction; write 80%"},
		{SecurityFile, "deployment_gates:\n- test_coverage_min: 120%", "not a percentage"},
		{SecurityFile, "deployment_gates:\n- coverage: 80", "choose from test_coverage_min, paper_tests_max"},
		{SecurityFile, "validation_levels: [syntax, semantic]", "choose from syntax, policy, semantics, risk"},
		{SecurityFile, "paths: {exclude: 'a[b'}", "not a path pattern"},
		{ConstitutionFile, "principles:\n- id: A\n- id: A", `constitution.yaml:3: the id "A" is already used at line 2`},
		{ConstitutionFile, "principles:\n- {id: A, cwe: SQL}", "not a CWE"},
		{ConstitutionFile, "principles:\n- {id: A, forbid: {paths: src}}", "forbid names nothing"},
		{SecurityFile, "deployment_gates:\n- must_principles_compliance: 1.0", "write 100% or 1.0%"},
		{SecurityFile, "paths: {exclude: [legacy, '!legacy/auth']}", "no pattern takes back another"},
		{SecurityFile, "paths:\n  unanalysed: auth/**, billing/**", "would be one pattern"},
		{ConstitutionFile, "principles:\n- id: A\n  forbid:\n    call: eval, exec", "not one name"},
		{"constitutoin.yaml", "", "reads no such file"},
	} {
		if _, err := New(map[string]string{test.file: test.text}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestDigestFollowsContentAndNotHowItIsSaved(t *testing.T) {
	digest := func(name, text string) string {
		p, err := Load(repo.Memory(map[string]string{".lingflow/" + name: text}))
		if err != nil {
			t.Fatal(err)
		}
		return p.Digest()
	}
	clean := digest("constitution.yaml", "domain: a\n")
	if digest("constitution.YML", "\uFEFFdomain: a\r\n") != clean {
		t.Error("a byte-order mark, CRLF or .yml changed the digest")
	}
	if digest("constitution.yaml", "domain: b\n") == clean {
		t.Error("another policy has the same digest")
	}
}

func TestAReplacementKeepsTheWeaknessesAndTopicsOfTheBuiltIn(t *testing.T) {
	p, err := New(map[string]string{ConstitutionFile: "principles:\n- {id: FILES, cwe: [22, 915]}\n- {id: CWE-89}\n- {id: PROTOTYPES, cwe: 1321}"})
	if err != nil {
		t.Fatal(err)
	}
	own := p.Constitution.Principles[:3]
	if diff := cmp.Diff([][]CWE{{22, 915, 73}, {89}, {1321}}, lists.Map(own, func(p Principle) []CWE { return p.CWE })); diff != "" {
		t.Error(diff)
	}
	if !slices.Contains(own[0].Topics, "upload") || !slices.Contains(own[0].Topics, "merge") {
		t.Errorf("topics = %q", own[0].Topics)
	}
}

func TestPolicyThatWouldNotBeReadIsRefused(t *testing.T) {
	for name, refused := range map[string]bool{
		"constitution.json": true, "policies/security.yaml.txt": true, "README.md": false, "constitution.schema.json": false, "run.yaml.bak": false,
	} {
		if _, err := Load(repo.Memory(map[string]string{".lingflow/" + name: ""})); (err != nil) != refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
	dir := testenv.Folder(t, map[string]string{".lingflow/run.yaml": "", "shared/security.yaml": "gates: cleanup"})
	if err := os.Symlink("../shared", filepath.Join(dir, ".lingflow", "policies")); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadDir(dir); !errors.Is(err, repo.ErrLink) {
		t.Errorf("a linked folder gives %v", err)
	}
}

func TestGlobs(t *testing.T) {
	for _, test := range []struct {
		pattern, file string
		want          bool
	}{
		{"src", "src/a/b.py", true}, {"src", "srcs/a.py", false}, {`.\src\`, "src/a.py", true}, {"/src/*.py", "src/a.py", true},
		{"src/*.py", "src/a/b.py", false}, {"**/*.sql", "a.sql", true}, {"**/fixtures", "a/fixtures/b", true}, {"app/[id]", "app/[id]/page.tsx", true},
	} {
		var glob Glob
		if err := glob.UnmarshalText([]byte(test.pattern)); err != nil || (Globs{glob}).Match(test.file) != test.want {
			t.Errorf("%s on %s: want %v (error %v)", test.pattern, test.file, test.want, err)
		}
	}
}

func TestApplicablePrinciples(t *testing.T) {
	p, err := New(map[string]string{ConstitutionFile: "principles:\n- {id: ALWAYS}\n- {id: TABLES, topics: [table, 表格]}"})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{"Sort the Tables": true, "给表格排序": true, "make it portable": false} {
		var ids []string
		for _, principle := range p.Constitution.Applicable(text) {
			ids = append(ids, principle.ID)
		}
		if !slices.Contains(ids, "ALWAYS") || slices.Contains(ids, "TABLES") != want {
			t.Errorf("%q: %v", text, ids)
		}
	}
}
