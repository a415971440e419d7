package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

// A fixture's line ends in "calls: a, b" for the callees of its outermost call,
// or in "constant: text" for the value of that call's first argument.
var expectation = regexp.MustCompile(`(?:#|//) (calls|constant): (.*)$`)

type probe struct {
	path, question, want string
	line                 int
}

func (p probe) ask(files *project.Project) string {
	index := resolve.Of(files)
	for call := range files.Source(p.path).IR().Root().Find(ir.Call) {
		if call.Line() != p.line {
			continue
		}
		if p.question == "constant" {
			if constant, ok := index.Constant(call.Child(ir.Arg)); ok {
				return constant.Text
			}
			return "?"
		}
		var names []string
		for _, ref := range index.Callees(call) {
			switch ref.Kind {
			case resolve.External:
				names = append(names, ref.Name)
			case resolve.Unknown:
				names = append(names, "?")
			default:
				names = append(names, fmt.Sprintf("%s:%d", filepath.Base(ref.Node.File().Path), ref.Node.Line()))
			}
		}
		return strings.Join(names, ", ")
	}
	return "no call"
}

func eachFixture(t *testing.T, test func(*testing.T, map[string]string, []probe)) {
	fixtures, _ := filepath.Glob("testdata/*.txtar")
	for _, fixture := range fixtures {
		files := checktest.Load(t, fixture)
		var probes []probe
		for path, text := range files {
			for at, line := range strings.Split(text, "\n") {
				if found := expectation.FindStringSubmatch(line); found != nil {
					probes = append(probes, probe{path, found[1], found[2], at + 1})
				}
			}
		}
		slices.SortStableFunc(probes, func(a, b probe) int { return strings.Compare(a.path, b.path) })
		t.Run(filepath.Base(fixture), func(t *testing.T) { test(t, files, probes) })
	}
}

func TestAnswersHoldInAnyOrderAndAtOnce(t *testing.T) {
	eachFixture(t, func(t *testing.T, files map[string]string, probes []probe) {
		for seed := uint64(0); seed < 10 && !t.Failed(); seed++ {
			shared := project.New(repo.Memory(files))
			var askers sync.WaitGroup
			for _, at := range rand.New(rand.NewPCG(seed, 0)).Perm(len(probes)) {
				askers.Go(func() {
					if p := probes[at]; p.ask(shared) != p.want {
						t.Errorf("%s:%d: got %s, want %s", p.path, p.line, p.ask(shared), p.want)
					}
				})
			}
			askers.Wait()
		}
	})
}

// watched is a tree that cannot be listed if it is partial.
type watched struct {
	repo.Tree
	t       *testing.T
	partial bool
}

func (w *watched) List() ([]string, error) {
	if w.partial {
		w.t.Error("a partial project was listed")
	}
	return w.Tree.List()
}

func TestPartialProjectIsNeverListed(t *testing.T) {
	eachFixture(t, func(t *testing.T, files map[string]string, probes []probe) {
		partial := project.New(&watched{Tree: repo.Memory(files), t: t, partial: true})
		partial.Partial = true
		for _, p := range probes {
			if got := p.ask(partial); !strings.HasPrefix(p.want, got) { // overriders in other files are not seen
				t.Errorf("%s:%d: got %s, want %s", p.path, p.line, got, p.want)
			}
		}
	})
}

func TestUsesFollowScopes(t *testing.T) {
	for path, source := range map[string]string{
		"a.py":   "def f(x):\n  def g():\n    nonlocal x\n    use(x)\n  def h(x): other(x)\n  other([x for x in y])\n  use(x)\n",
		"a.js":   "function f(x) { { let x; other(x) } [1].map(() => use(x)); try {} catch (x) { other(x) } use(x) }",
		"a.go":   "package a\nfunc f(x int) { if x := use(x); ok { other(x) }; for _, x := range use(x) { other(x) } }",
		"A.java": "class A { int x; void f(int x) { use(x); other(this.x); run(() -> use(x)); x(); } void g() { other(x); } }",
	} {
		files := project.New(repo.Memory(map[string]string{path: source}))
		index := resolve.Of(files)
		for param := range files.Source(path).IR().Root().Find(ir.Param) {
			var takers []string
			for _, use := range index.Uses(index.Variable(param)) {
				takers = append(takers, use.Parent().Child(ir.Callee).Text())
			}
			if !slices.Equal(takers, []string{"use", "use"}) {
				t.Errorf("%s: x is given to %q", path, takers)
			}
			break
		}
	}
}

// Random variables that are made of each other get the same answers in every order.
func TestCyclesDoNotMakeOrderMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 15 {
		count, source := 2+random.IntN(14), "import lib\n"
		for n := range count {
			source += fmt.Sprintf("v%d = v%d.a() or v%d or lib.m%d\n", n, random.IntN(count), random.IntN(count), n)
		}
		answers := func(order []int) []string {
			files := project.New(repo.Memory(map[string]string{"a.py": source}))
			all := make([]string, count)
			for _, n := range order {
				refs := resolve.Of(files).Resolve(files.Source("a.py").IR().Root().Nth(ir.Item, n+1).Child(ir.Target))
				all[n] = fmt.Sprint(refs.Known(), refs.Names())
			}
			return all
		}
		if one, other := answers(random.Perm(count)), answers(random.Perm(count)); !slices.Equal(one, other) {
			t.Fatalf("%s\n%q\n%q", source, one, other)
		}
	}
}

func TestTangledCodeEndsInUnknown(t *testing.T) {
	var source strings.Builder
	for n := range 60 {
		fmt.Fprintf(&source, "v%d = v%d.a() or v%d.b() or v%d\n", n, (n+1)%60, (n+2)%60, (n+7)%60)
	}
	files := project.New(repo.Memory(map[string]string{"a.py": source.String()}))
	if refs := resolve.Of(files).Resolve(files.Source("a.py").IR().Root().First().Child(ir.Target)); refs.Known() {
		t.Errorf("got %v", refs)
	}
}

func TestOnlyALargeBundleIsLeftUnparsed(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{
		"page.js":   "import {a} from './bundle.js'\nimport {b} from './own.js'\na(); b()\n",
		"bundle.js": "export function a(){}" + strings.Repeat("a();", 20_000),
		"own.js":    "export function b(){}" + strings.Repeat("b();", 1000),
	}))
	for call := range p.Source("page.js").IR().Root().Find(ir.Call) {
		resolve.Of(p).Targets(call)
	}
	if bundle, own := p.Source("bundle.js").Parsed(), p.Source("own.js").Parsed(); bundle || !own {
		t.Errorf("parsed the bundle: %v; the small one: %v", bundle, own)
	}
}

func TestALibrarysJavaClassIsSoughtWithoutParsing(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{
		"a/User.java":   "package a;\nimport org.lib.Tool;\nimport b.c.Hidden;\nclass User { void run() { new Tool(); new Hidden(); } }",
		"x/Holder.java": "/* package z; */ // package y;\npackage b . c;\nclass Hidden {}",
		"d/Other.java":  "package d;\nclass Other {}",
	}))
	var kinds []resolve.Kind
	for call := range p.Source("a/User.java").IR().Root().Find(ir.Call) {
		kinds = append(kinds, resolve.Of(p).Targets(call)[0].Kind)
	}
	if !slices.Equal(kinds, []resolve.Kind{resolve.External, resolve.Class}) || p.Source("d/Other.java").Parsed() {
		t.Errorf("got kinds %v; Other.java parsed: %v", kinds, p.Source("d/Other.java").Parsed())
	}
}

func TestALongStringDoesNotHideAFilesCalls(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{
		"run.js":  "export function run() {}",
		"logo.js": "import {run} from './run'\nrun('" + strings.Repeat("A", 10_000) + "')\n",
	}))
	if callers := resolve.Of(p).Callers(p.Source("run.js").IR().Root().First()); len(callers) != 1 {
		t.Errorf("got %v", callers)
	}
}

func TestCallersAreFoundUnderEveryName(t *testing.T) {
	p := project.New(repo.Memory(map[string]string{
		"a.py": "class A:\n  def __init__(self): pass\nclass B(A):\n  def __init__(self): super().__init__()\nB()\nA()\n",
		"b.py": "from a import A as Other\nOther()\nmake = Other\nmake()\nA()\n",
	}))
	var got []string
	for _, call := range resolve.Of(p).Callers(p.Source("a.py").IR().Root().First().Child(ir.Body).First()) {
		got = append(got, fmt.Sprint(call.File().Path, ":", call.Line()))
	}
	if want := []string{"a.py:4", "a.py:6", "b.py:2", "b.py:4"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
