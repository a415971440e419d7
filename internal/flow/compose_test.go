package flow_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
)

var (
	programCount = flag.Int("programs", 500, "how many programs to compose in each language")
	programSeed  = flag.Uint64("seed", 1, "the seed of the composed programs")
)

// TestComposedPrograms holds that request data reaches a command unless a step has cleared it,
// however it is carried there.
func TestComposedPrograms(t *testing.T) {
	for _, extension := range []string{"py", "js", "go", "java"} {
		t.Run(extension, func(t *testing.T) {
			l := loadLanguage(t, extension)
			random := rand.New(rand.NewPCG(*programSeed, 0))
			turns := slices.Concat(l.names("other"), l.names("keep"), l.names("clear"))
			failed, shown := map[string]int{}, map[string]bool{}
			for i := range *programCount {
				p := l.compose(random, turns[i%len(turns)])
				if !l.misjudges(t, p) {
					continue
				}
				p = l.shrink(t, p)
				if failed[p.kind()]++; !shown[p.String()] {
					shown[p.String()] = true
					t.Errorf("misjudged: %s\n%s", p, l.body(p))
				}
			}
			if len(failed) > 0 {
				t.Logf("failures by kind, of %d programs: %v", *programCount, failed)
			}
		})
	}
}

// language is a table of steps, from testdata/steps. In a step, $x is the value so far, $y the value
// after it, $o another parameter of the request, and # a number of its own. The kinds of step are:
//
//	source/  reads the parameter KEY
//	carry/   hands the value on
//	guard/   leaves unless $x is harmless
//	other/   hands it on, beside a line "CHECK expression" that guards some other value
//	keep/    looks like clearing it, but does not
//	clear/   clears it
type language struct {
	extension string
	steps     map[string]string
}

func loadLanguage(t *testing.T, extension string) language {
	return language{extension, checktest.Load(t, "testdata/steps/"+extension+".txtar")}
}

func (l language) names(kind string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.steps)), func(name string) bool { return !strings.HasPrefix(name, kind+"/") })
}

// program names the steps between a source and the sink.
type program struct {
	source, turn, guard string
	before, after       []string // carry the value to the turn, and on from it
	beside              []string // carry what the turn checks to the guard
}

func (p program) kind() string {
	kind, _, _ := strings.Cut(p.turn, "/")
	return kind
}

func (p program) String() string {
	return fmt.Sprint(p.source, " ", p.before, " ", p.turn, " ", p.beside, " ", p.guard, " ", p.after)
}

const (
	plainSource = "source/query"
	plainTurn   = "keep/nothing"
	plainGuard  = "guard/equality"
)

func (l language) compose(random *rand.Rand, turn string) program {
	pick := func(kind string) string {
		names := l.names(kind)
		return names[random.IntN(len(names))]
	}
	carriers := func() (names []string) {
		for range random.IntN(3) {
			names = append(names, pick("carry"))
		}
		return names
	}
	p := program{source: pick("source"), turn: turn, guard: pick("guard"), before: carriers(), after: carriers()}
	if p.kind() != "clear" {
		p.beside = carriers()
	}
	return p
}

func (l language) misjudges(t *testing.T, p program) bool {
	path := "app." + l.extension
	text := strings.Replace(l.steps["file"], "BODY\n", indent(l.body(p), "    "), 1)
	pass := checktest.NewPass(t, map[string]string{path: text})
	result := engineOf(t, pass).Analyse(pass.Project.Source(path).IR())
	if len(result.Sinks) == 0 || result.CutShort != "" {
		return true // no program is clean for want of reaching its sink
	}
	reported := slices.ContainsFunc(result.Flows, func(f flow.Flow) bool { return f.Origin == model.Request && f.Class == model.Command })
	return reported == (p.kind() == "clear")
}

// shrink returns a misjudged program from which no step can be taken.
func (l language) shrink(t *testing.T, p program) program {
	for _, smaller := range p.simplifications() {
		if smaller.String() != p.String() && l.misjudges(t, smaller) {
			return l.shrink(t, smaller)
		}
	}
	return p
}

func (p program) simplifications() (all []program) {
	add := func(change func(*program)) {
		all = append(all, p)
		change(&all[len(all)-1])
	}
	without := func(names []string, i int) []string { return slices.Concat(names[:i], names[i+1:]) }
	for i := range p.before {
		add(func(q *program) { q.before = without(p.before, i) })
	}
	for i := range p.beside {
		add(func(q *program) { q.beside = without(p.beside, i) })
	}
	for i := range p.after {
		add(func(q *program) { q.after = without(p.after, i) })
	}
	add(func(q *program) { q.source = plainSource })
	add(func(q *program) { q.guard = plainGuard })
	if p.kind() != "clear" {
		add(func(q *program) { q.turn = plainTurn })
	}
	return all
}

// body writes a program's statements.
func (l language) body(p program) string {
	w := &writer{language: l, program: p}
	read := func(key string) string { return strings.TrimSpace(strings.ReplaceAll(l.steps[p.source], "KEY", key)) }
	w.other = w.write("carry/variable", read("mode"), "")
	w.chain(slices.Concat([]string{"carry/variable"}, p.before, []string{p.turn}, p.after, []string{"sink"}), read("command"), "")
	return w.text.String()
}

type writer struct {
	language
	program
	text  strings.Builder
	count int
	other string
}

func (w *writer) chain(steps []string, value, margin string) {
	for _, step := range steps {
		value = w.write(step, value, margin)
	}
}

// write adds a step that takes a value, and returns the name of its result.
func (w *writer) write(step, value, margin string) string {
	w.count++
	number := strconv.Itoa(w.count)
	filled := strings.NewReplacer("$x", value, "$y", "v"+number, "$o", w.other, "#", number).Replace(w.steps[step])
	for line := range strings.Lines(filled) {
		if inner, checked, found := strings.Cut(line, "CHECK "); found {
			w.chain(append(slices.Clip(w.beside), w.guard), strings.TrimSpace(checked), margin+inner)
		} else {
			w.text.WriteString(margin + line)
		}
	}
	return "v" + number
}

func indent(text, margin string) string {
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
}
