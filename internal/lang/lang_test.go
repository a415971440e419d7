package lang

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lingflow/lingflow/internal/ir"
)

var update = flag.Bool("update", false, "rewrite the golden trees")

func tours(t testing.TB) map[string]string {
	sources := map[string]string{}
	for _, name := range []string{"tour.py", "tour.js", "tour.ts", "tour.go", "Tour.java"} {
		raw, err := os.ReadFile(filepath.Join("testdata", "golden", name+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		sources[name] = string(raw)
	}
	return sources
}

func TestGoldenTreesWithEveryLineEnding(t *testing.T) {
	for name, source := range tours(t) {
		golden := filepath.Join("testdata", "golden", name+".ir")
		if *update {
			_ = os.WriteFile(golden, []byte(parse(name, source).Root().String()), 0o644) // the read below tells
		}
		want, _ := os.ReadFile(golden)
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			file := parse(name, strings.ReplaceAll(source, "\n", ending))
			requireValid(t, file)
			if diff := cmp.Diff(string(want), file.Root().String()); diff != "" || file.LineCount() != strings.Count(source, "\n") {
				t.Errorf("%s with %q has %d lines:\n%s", name, ending, file.LineCount(), diff)
			}
		}
	}
}

func TestValidCodeThatGrammarsLack(t *testing.T) {
	for name, source := range map[string]string{
		"default.py":  "def f[T=int, *Ts=*tuple[int]](x=1): pass\n",
		"dedent.py":   "def f():\n    (a.\nb)\n    return 1\n",
		"chain.py":    "if a: pass\n" + strings.Repeat("elif a: pass\n", 3000),
		"comments.py": "def f():\n  a\n" + strings.Repeat("  # old = code(that, was, commented, out)\n", 1500) + "  b\n",
		"using.js":    "{ using r = f(); await using s = g(); }",
		"flow.js":     "// @flow\ntype A = {| a: ?string |};\nconst f = (x: number) => <b>{x}</b>;",
		"sum.js":      "x = a" + strings.Repeat(" + a", 9000),
		"calls.ts":    "interface A {\n  // one\n  <T>(a: T): B<T> & C<T>\n  <T, U>(a: U): T\n}",
		"styled.tsx":  "const A = styled.span<{\n on?: Set<string>; f: () => void }>`a: ${b}`;\nconst B = styled(A)<P>`c`;\nconst d = `<b>`;",
		"Case.java":   "class A { void f() { switch (a) { case @S(\"unused\") B b -> g(); case final C c -> g(); } } }",
		"amp.jsx":     "<a href=\"?a=1&b\">Q&A</a>",
		"star.ts":     "export type * from 'a';\ninterface A<in out T> {}",
		"Module.java": "import module java.base;\nclass A { void f(String @N ... a) {} }",
	} {
		requireValid(t, parse(name, source))
	}
	gaps, err := txtar.ParseFile("testdata/gaps.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range gaps.Files {
		requireValid(t, parse(file.Name, string(file.Data)))
	}
}

func TestMaskingChangesNoOperator(t *testing.T) {
	var operators []string
	for operation := range parse("a.jsx", "x = <p>Q&A</p>; y = (a & b) && c").Root().Find(ir.Binary) {
		operators = append(operators, operation.Text())
	}
	if got := strings.Join(operators, " "); got != "&& &" {
		t.Errorf("got %s", got)
	}
}

func TestMaskingErasesNoInterpolation(t *testing.T) {
	file := parse("a.ts", "export type * from 'a'; send(`Hi<img src=${url}>`); styled.a<{ $on: 1 }>`b`")
	requireValid(t, file)
	if !file.Root().Any(func(n ir.Node) bool { return n.Kind() == ir.Name && n.Text() == "url" }) {
		t.Errorf("got %s", file.Root())
	}
}

func TestJavaBehindAUnicodeEscapeIsNotPassedOver(t *testing.T) {
	for code, hidden := range map[string]bool{
		`// note \u000a run();`:                true,
		`// note \uuu000D run();`:              true,
		`/* *\u002f run(); /\u002a */`:         true,
		`f("\u0022 + run() + \u0022");`:        true,
		`// C:\\u000a is a path`:               false,
		`/** A newline is \u000a, say. */`:     false,
		`f('\u0022', "\u005c\u0022\u00e9\"");`: false,
	} {
		if file := parse("A.java", "class A { void f() {\n"+code+"\n} }"); (len(file.Errors) == 1 && file.Errors[0].Limit) != hidden {
			t.Errorf("%s: got %v", code, file.Errors)
		}
	}
}

func TestAnEscapedBackslashEndsItsEscape(t *testing.T) {
	for name, source := range map[string]string{"a.py": `a = "\\w\\n"`, "a.js": `a = "\\w\\n"`, "A.java": `class A { String a = "\\w\\n"; }`} {
		for literal := range parse(name, source).Root().Find(ir.String) {
			if literal.Text() != `\w\n` {
				t.Errorf("%s: got %q", name, literal.Text())
			}
		}
	}
}

func TestBrokenCodeFailsOnItsThirdLine(t *testing.T) {
	for name, source := range map[string]string{
		"colon.py":  "a = 1\n\ndef f(:\n    pass\n",
		"indent.py": "a = 1\nb = 2\n  c = 3\n",
		"empty.py":  "a = 1\n\nif a:\nb = 2\n",
		"octal.py":  "\n\na = 0777\n",
		"a.js":      "function f() {\n  g();\n  let = = 2;\n}\n",
		"open.ts":   "let a;\n\nf(1,\n",
		"a.go":      "package a\n\nfunc f( {\n}\n",
		"A.java":    "class A {\n void f() {\n  int a = 1\n  g();\n }\n}\n",
	} {
		if file := parse(name, source); len(file.Errors) == 0 || file.LineOf(file.Errors[0].Start) != 3 {
			t.Errorf("%s: got %v", name, file.Errors)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	deep := strings.Repeat("f(", 11_000) + strings.Repeat(")", 11_000)
	for name, source := range map[string]string{"a.py": deep, "a.ts": deep, "a.go": "package a\nvar a = " + deep, "A.java": "class A { int a = " + deep + "; }"} {
		if file := parse(name, source); len(file.Errors) != 1 || !file.Errors[0].Limit || file.Len() != 1 {
			t.Errorf("%s: got %v", name, file.Errors)
		}
	}
}

func TestLongNoiseIsRefusedAtItsHead(t *testing.T) {
	random, noise := rand.New(rand.NewPCG(1, 2)), make([]byte, 100_000)
	for i := range noise {
		noise[i] = "abc (){}[]<>;,.:?=+\n"[random.IntN(20)]
	}
	if file := parse("noise.ts", string(noise)); len(file.Errors) != 1 || !strings.Contains(file.Errors[0].Message, "too many errors") {
		t.Errorf("got %v", file.Errors)
	}
	if file := parse("comment.ts", "/*"+string(noise)+"*/ let a = 1"); len(file.Errors) > 0 {
		t.Errorf("noise in a comment: got %v", file.Errors)
	}
}

func FuzzParse(f *testing.F) {
	for name, source := range tours(f) {
		for cut := 0; cut < len(source); cut += 37 {
			f.Add(name, source[:cut]+source[min(cut+5, len(source)):])
		}
	}
	f.Fuzz(func(t *testing.T, name, source string) {
		file := parse(name, source)
		for id := range file.Len() {
			if n := file.Node(id); len(n.Source()) > len(source) || n.Size() < 1 {
				t.Fatalf("bad node %s %q", n.Kind(), n.Text())
			}
		}
		_ = file.Root().String() // reads every text
	})
}

func BenchmarkParse(b *testing.B) {
	for name, source := range tours(b) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			b.ReportAllocs()
			for b.Loop() {
				parse(name, source)
			}
		})
	}
}

func TestOperatorsGroupAsTheLanguageSays(t *testing.T) {
	for _, c := range []struct{ name, written, plain string }{
		{"a.ts", "x = a + b!.c!.d", "x = a + (b.c.d)"},
		{"a.ts", "x = a && !b!.c", "x = a && !(b.c)"},
		{"a.ts", `x = a && b!.c === "d"`, `x = a && (b.c === "d")`},
		{"a.tsx", "x = !f<T>(a.b, c)", "x = !(f<T>(a.b, c))"},
		{"a.ts", "x = await f<T>(a).b", "x = await (f<T>(a).b)"},
		{"A.java", "class A { int x = (a.b) + c.d(); }", "class A { int x = a.b + c.d(); }"},
		{"a.py", "x = [*a.b(), *c + d]", "x = [*(a.b()), *(c + d)]"},
		{"a.py", "if (x := a if b else c if d else e): pass", "if (x := (a if b else c if d else e)): pass"},
		{"a.py", "with a if b else c if d else e as f: pass", "with (a if b else c if d else e) as f: pass"},
	} {
		written, plain := parse(c.name, c.written), parse(c.name, c.plain)
		if got, want := written.Root().String(), plain.Root().String(); got != want || len(written.Errors)+len(plain.Errors) > 0 {
			t.Errorf("%s: got %s %v, want %s", c.written, got, written.Errors, want)
		}
	}
}

func TestACallWithAModulesTypeIsACall(t *testing.T) {
	awaited := parse("a.ts", `await vi.importActual<typeof import("./a")>("./a")`).Root().First().First()
	if awaited.Kind() != ir.Call || awaited.Child(ir.Arg).Text() != "./a" {
		t.Errorf("got %s", awaited)
	}
}

func TestATagsTypeArgumentsCountAsUses(t *testing.T) {
	tag := parse("a.tsx", "styled.div<{ on: Props }>`a`").Root().First()
	if !tag.Any(func(n ir.Node) bool { return n.Role() == ir.Mention && n.Text() == "Props" }) {
		t.Errorf("got %s", tag)
	}
}
