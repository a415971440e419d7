package gate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testenv"
)

func TestAWholeTreeNamesOtherLanguagesWithoutStopping(t *testing.T) {
	testenv.Isolate(t)
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"src/main.rs": "fn main() {}\n"})
	if got := checked(t, Options{Dir: dir}); got.Decision != Approve || len(got.Unanalysed) != 1 {
		t.Errorf("got %s, with %v", got.Decision, got.Unanalysed)
	}
}

func gist(verdict *Verdict) (lines []string) {
	for _, f := range verdict.Findings {
		if !Informs(f.Check) {
			lines = append(lines, fmt.Sprint(f.Path, ":", f.Line, " ", f.Rule, " ", f.Severity))
		}
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(verdict.Decision, verdict.Risk, verdict.Unchecked))
}

// renameLocals adds a word to about half the local variables. Their own words stay, since some rules read them.
func renameLocals(t *testing.T, random *rand.Rand, files map[string]string) map[string]string {
	t.Helper()
	p, renamed := project.New(repo.Memory(files)), maps.Clone(files)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file := p.Source(path).IR()
		if file == nil {
			continue
		}
		var edits []ir.Edit
		for _, variable := range resolve.Of(p).Bindings(file).All() {
			places := slices.Concat(variable.Defs, resolve.Of(p).Uses(variable))
			plain := !slices.ContainsFunc(places, func(n ir.Node) bool {
				return n.Kind() != ir.Name || n.Source() != variable.Name || n.Parent().Span() == n.Span() // as in {name}
			})
			if !variable.Local() || !plain || random.IntN(2) == 0 {
				continue
			}
			for _, node := range places {
				if edit := (ir.Edit{Span: node.Span(), Text: "my_" + variable.Name}); !slices.Contains(edits, edit) {
					edits = append(edits, edit)
				}
			}
		}
		var err error
		if renamed[path], err = file.Apply(edits); err != nil {
			t.Fatal(err)
		}
	}
	return renamed
}

func TestRenamingALocalVariableChangesNoVerdict(t *testing.T) {
	testenv.Isolate(t)
	dir, random, files := t.TempDir(), rand.New(rand.NewPCG(8, 9)), checktest.Load(t, "../check/security/testdata/flows/frameworks.txtar")
	testenv.Write(t, dir, files)
	want := gist(checked(t, Options{Dir: dir, NoCache: true}))
	for range 5 {
		renamed := renameLocals(t, random, files)
		if diff := cmp.Diff(want, gist(checked(t, Options{Dir: dir, NoCache: true, Overlay: renamed}))); diff != "" || maps.Equal(files, renamed) {
			t.Fatalf("-before +after:\n%s\n%s", diff, cmp.Diff(files, renamed))
		}
	}
}

// A program's own check makes the gate judge every finding at the base again.
func TestTheBaseIsJudgedAgainWhereverItMatters(t *testing.T) {
	testenv.Isolate(t)
	dir, random, first := t.TempDir(), rand.New(rand.NewPCG(10, 11)), checktest.Load(t, "testdata/recheck.txtar")
	for range *editCount {
		before, after := checktest.Edit(random, first), first
		if random.IntN(2) == 0 {
			before, after = after, before
		}
		var gists [][]string
		for _, extra := range [][]check.Check{nil, {{Name: "own"}}} {
			s := &Subject{Options: Options{Extra: extra}, Checkout: repo.NewCheckout(dir, nil), Project: project.New(repo.Memory(after))}
			s.setBase(repo.Memory(before), changeBetween(before, after))
			if err := s.loadPolicy(s.Project); err != nil {
				t.Fatal(err)
			}
			verdict, err := s.Judge(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			gists = append(gists, gist(verdict))
		}
		if diff := cmp.Diff(gists[1], gists[0]); diff != "" {
			t.Fatalf("-in full +by premises:\n%s\nafter:\n%s", diff, cmp.Diff(before, after))
		}
	}
}

func changeBetween(before, after map[string]string) (change repo.Change) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		var file repo.FileChange
		if _, had := before[path]; had {
			file.Old = path
		}
		if _, has := after[path]; has {
			file.New = path
		}
		if file.Old != file.New || before[path] != after[path] {
			change = append(change, file)
		}
	}
	return change
}
