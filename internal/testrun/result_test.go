package testrun

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func parsed(file, source string) *ir.File {
	return lang.Parse(file, layout.Language(file), ir.NewText(source))
}

func TestStoredResultsMatchDeclaredTests(t *testing.T) {
	raw, err := os.ReadFile("testdata/result-1.json")
	var result Result
	if err != nil || json.Unmarshal(raw, &result) != nil {
		t.Fatal("the sample does not load", err)
	}
	var got []Outcome
	for _, test := range testmodel.Tests(parsed("a.test.js", `
describe('price', () => { it.each([[1, 2], [2, 5]])('of %i is %i', () => {}); it('rounds', () => {}); });
it('rounds', () => {});`)) {
		got = append(got, result.OutcomeOf(test))
	}
	if diff := cmp.Diff([]Outcome{Failed, "", Passed}, got); diff != "" {
		t.Error(diff)
	}
	if fault, _ := result.FaultOf("b.test.js"); fault.Kind != MissingSymbol {
		t.Errorf("the fault is %v", fault)
	}
	if err := json.Unmarshal([]byte(`{"format": 2}`), &result); err == nil || !strings.Contains(err.Error(), "upgrade") || len(result.Tests) != 3 {
		t.Errorf("a newer format gives %v", err)
	}
}

func TestLinesOfAFileThatNoTestLoads(t *testing.T) {
	for file, c := range map[string]struct {
		source string
		want   []int
	}{
		"types.ts":    {"import type { A } from './a';\nexport interface B { a: A }\nexport type C = B;\nexport { D } from './d';\n", nil},
		"__init__.py": {"\"\"\"A package.\"\"\"\n", nil},
		"a.go":        {"package a\ntype T struct{ n int }\nconst c = 1\nfunc f() {\n\t// why\n\tg()\n}\n", []int{6}},
		"A.java":      {"interface A {\n  int f();\n  default int g() {\n    return 1;\n  }\n}\n", []int{4}},
	} {
		if diff := cmp.Diff(c.want, (&Result{}).LinesOf(parsed(file, c.source)).Missed); diff != "" {
			t.Error(file, diff)
		}
	}
}

func TestAChangedLineCountsForItsStatement(t *testing.T) {
	file := parsed("a.py", "def f():\n    # why\n    return g(\n        1,\n    )\n")
	lines := Lines{Covered: []int{1}, Missed: []int{3}}
	if diff := cmp.Diff([]Lines{{Missed: []int{3}}, {}}, []Lines{lines.Within(file, []int{4}), lines.Within(file, []int{2})}); diff != "" {
		t.Error(diff)
	}
}

func TestDiagnoseTypeScript(t *testing.T) {
	for output, want := range map[string]FaultKind{
		`a.test.ts:1:10 - error TS2305: Module '"./a"' has no exported member 'refund'.`:           MissingSymbol,
		`a.test.ts(1,1): error TS2307: Cannot find module './b'` + "\nerror TS1005: ';' expected.": BrokenFile,
		`a.test.ts(1,1): error TS2304: Cannot find name 'expct'.`:                                  BrokenFile,
	} {
		if got := diagnoseBuild(output); got != want {
			t.Errorf("%s is %s", output, got)
		}
	}
}

// Project code writes every report, so none may bring lingflow down.
func FuzzReports(f *testing.F) {
	for _, seed := range []string{
		"SF:a.js\nDA:1,2\n", `<coverage><packages><package><classes><class filename="a"/></classes></package></packages></coverage>`,
		`{"Action":"fail","Package":"a","Test":"TestA/b"}`, "a.go:1.2,3.4 1 1", "AAAA,cAEC;AAFD", `<testsuite><testcase name="a"><failure/></testcase></testsuite>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hits, _, _ := parseCoverage([]byte(text))
		for file, lines := range hits {
			for line := range lines {
				if line < 1 {
					t.Errorf("%s has a line %d", file, line)
				}
			}
		}
		for _, run := range readGoEvents([]byte(text)) {
			run.results()
			run.problem()
		}
		if _, block, _, ok := parseGoBlock(text); ok {
			goStatementLines(priceGo, map[goBlock]bool{block: true})
		}
		var suite junitSuite
		if decodeXML([]byte(text), &suite) == nil {
			suite.each(func(_ junitSuite, c junitCase) { c.outcome() })
		}
		sourceMap{LineLengths: []int{9, 9}, Data: struct {
			Sources  []string
			Mappings string
		}{Mappings: text}}.each(func(_, _, _, _ int) {})
	})
}
