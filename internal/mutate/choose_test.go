package mutate

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
)

// Each case is a line of a function, and then its mutants. The switchable print of each must parse.
func TestChoose(t *testing.T) {
	for file, c := range map[string]struct {
		around string
		cases  [][]string
	}{
		"a.py": {"LIMIT = 1 + 2\n@cache(size=1 + 1)\ndef f(a=True):\n    LINE\n", [][]string{
			{"x = a is not None", "x = a is None"},
			{"x = 0 < a < 5"},
			{"x = (a and b) and c", "x = ((a or b)) and c", "x = (a and b) or c"},
			{"x = not a", "x = a"},
			{"x = a-b  # 减", "x = a+b  # 减"},
			{`x = "%s" % a + b`},
			{`return f"{a + 1}"`, "return None"},
			{"save(a)", "pass"},
			{"save(a); x = 1"},
			{"log.info(a + 1)"},
			{"raise Error(a + 1)"},
			{"if ready(): x = 1", "if not ready(): x = 1"},
		}},
		"a.ts": {"function f(a: number) {\n  LINE\n}\n", [][]string{
			{"x = a === b", "x = a !== b"},
			{"a === b && go()"},
			{"x = a+-b", "x = a- -b"},
			{"a++", "a--"},
			{"await save(a);", ""},
			{"x = 'k' in a"},
			{"x = a.map((b) => b * c)", "x = a.map((b) => b / c)"},
		}},
		"a.go": {"package a\nfunc f() (n *int) {\n\tLINE\n}\n", [][]string{
			{"x := a % b", "x := a * b"},
			{"defer f(a + b)"},
			{"if recover() != nil {}"},
			{"go func() { save() }()"},
			{"x := func() int { return 0 }", "x := func() int { return 1 }"},
		}},
		"A.java": {"class A { A() {\n  LINE\n} }\n", [][]string{
			{"this(a);"},
			{"x += a;", "x -= a;"},
			{"while (true) {}"},
			{"x = a instanceof B b && b.ok;"},
			{"list.add(a);", ""},
		}},
	} {
		for _, lines := range c.cases {
			parse := func(source string) *ir.File { return lang.Parse(file, layout.Language(file), ir.NewText(source)) }
			parsed := parse(strings.Replace(c.around, "LINE", lines[0], 1))
			mutants := candidates([]Target{{parsed, func(int) bool { return true }}})
			got := lines[:1:1]
			for _, mutant := range mutants {
				got = append(got, mutant.survivor().After)
			}
			if diff := cmp.Diff(lines, got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", file, diff)
			}
			if printed := printFile(parsed, mutants, len(mutants)+1)[file]; len(parse(printed).Errors) > 0 {
				t.Errorf("does not parse:\n%s", printed)
			}
		}
	}
}
