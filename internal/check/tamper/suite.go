package tamper

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// traced is a test with what it checks.
type traced struct {
	testmodel.Test
	symbolic.Trace
	edit   edit
	digest string
	facts  []*fact
	twin   *traced // the same test on the other side of the change

	untouched bool // its text and its setting are those of its twin
	guessed   bool // only what it checks speaks for its twin
}

// suite is the tests that a change can affect, on one side of it.
type suite struct {
	tracer    *symbolic.Tracer
	renamed   map[string]string
	tests     []*traced
	byKey     map[string][]*fact
	bySubject map[string][]*fact
}

// suiteOf lists the tests on one side of some edits, without tracing them.
func (v version) suiteOf(edits []edit, side func(edit) *project.Source, renamed map[string]string) *suite {
	s := &suite{tracer: v.tracer, renamed: renamed, byKey: map[string][]*fact{}, bySubject: map[string][]*fact{}}
	for _, e := range edits {
		if source := side(e); source != nil && testmodel.MayHoldTests(source.Path) {
			for _, test := range testmodel.Tests(source.IR()) {
				s.tests = append(s.tests, &traced{Test: test, edit: e})
			}
		}
	}
	return s
}

func (s *suite) traceTouched(ctx context.Context) error {
	for _, t := range s.tests {
		if !t.untouched && ctx.Err() == nil {
			t.digest = t.Digest()
			s.follow(t)
		}
	}
	return ctx.Err()
}

func (s *suite) follow(t *traced) {
	t.Trace = s.tracer.Trace(t.Test)
	s.index(t)
}

func (s *suite) index(t *traced) {
	t.read(s.renamed)
	for _, f := range t.facts {
		s.byKey[f.key] = append(s.byKey[f.key], f)
		s.bySubject[f.subjectKey] = append(s.bySubject[f.subjectKey], f)
	}
}

func (s *suite) named(name string) (count int) {
	for _, t := range s.tests {
		if t.Name == name {
			count++
		}
	}
	return count
}

// maxUsers bounds the unchanged test files that are traced because a helper changed.
const maxUsers = 40

// testEdits returns the changed test files, and the unchanged ones that name a changed helper.
func (r *review) testEdits() ([]edit, error) {
	var edits []edit
	helpers := map[string]bool{}
	var near string
	for _, e := range r.edits {
		if (e.old == nil || !testmodel.IsTestSide(e.old.Path)) && !testmodel.IsTestSide(e.path()) || e.breaksSyntax() {
			continue
		}
		edits = append(edits, e)
		now := definitionsIn(root(e.now))
		for name, old := range definitionsIn(root(e.old)) {
			if current, kept := now[name]; kept && current.digest != old.digest && old.node.Kind() != ir.Class && !isTestName(old) {
				helpers[old.name], near = true, e.path()
			}
		}
	}
	if len(helpers) == 0 {
		return edits, nil
	}
	files, err := r.testFilesNaming(near, slices.Sorted(maps.Keys(helpers)))
	for _, file := range files[:min(len(files), maxUsers)] {
		if !slices.ContainsFunc(edits, func(e edit) bool { return e.path() == file.Path }) && r.before.project.Has(file.Path) {
			edits = append(edits, edit{r.before.source(file.Path), file})
		}
	}
	return edits, err
}

// breaksSyntax reports whether an edit broke a file's syntax. The gate reports that;
// its tests would only seem to be deleted.
func (e edit) breaksSyntax() bool {
	return root(e.now).OK() && len(e.now.IR().Errors) > 0 && root(e.old).OK() && len(e.old.IR().Errors) == 0
}

func isTestName(d definition) bool {
	return strings.HasPrefix(strings.ToLower(d.name), "test") && d.node.Kind() == ir.Func ||
		slices.ContainsFunc(slices.Collect(d.node.Each(ir.Decorator)), func(mark ir.Node) bool { return strings.HasSuffix(testmodel.LastName(mark), "Test") })
}

// testFilesNaming returns the test files that hold one of the texts. On a partial
// project they are sought only where a file's tests are by convention.
func (r *review) testFilesNaming(near string, texts []string) ([]*project.Source, error) {
	var paths []string
	if r.after.project.Partial {
		paths = r.conventionalTests(near)
	} else {
		var err error
		if paths, err = r.after.project.List(); err != nil {
			return nil, err
		}
	}
	var files []*project.Source
	language := layout.Language(near)
	for _, file := range paths {
		if !testmodel.MayHoldTests(file) {
			continue
		}
		if source := r.after.source(file); source.Language == language && strs.Contains(text(source), texts...) {
			files = append(files, source)
		}
	}
	return files, nil
}

func (r *review) conventionalTests(file string) []string {
	home := path.Dir(file)
	folders := []string{home, strings.Replace(home, "src/main/", "src/test/", 1)}
	for above := home; ; above = path.Dir(above) {
		inner := strings.TrimPrefix(strings.TrimPrefix(home, above), "/")
		_, belowPackage, _ := strings.Cut(inner, "/")
		for _, name := range []string{"tests", "test", "__tests__", "tests/unit", "test/unit"} {
			folders = append(folders, path.Join(above, name), path.Join(above, name, inner), path.Join(above, name, belowPackage))
		}
		if above == "." {
			break
		}
	}
	slices.Sort(folders)
	var paths []string
	for _, folder := range slices.Compact(folders) {
		files, _ := r.after.project.Dir(folder)
		paths = append(paths, files...)
	}
	return paths
}

// pair finds each test's twin: by what is surest first, and last by what it checks.
func pair(old, now *suite) {
	const sure = 3 // the keys after these pair tests only where there is no choice
	for rank, key := range []func(*traced) string{
		func(t *traced) string { return t.edit.path() + "\x00" + t.FullName() + "\x00" + t.digest },
		func(t *traced) string { return t.edit.path() + "\x00" + t.FullName() },
		func(t *traced) string { return t.digest },
		func(t *traced) string { return t.edit.path() + "\x00" + t.Name },
		func(t *traced) string { return strings.TrimPrefix(strings.Join(strs.Words(t.Name), " "), "test ") },
	} {
		waiting := map[string][]*traced{}
		for _, t := range now.tests {
			if t.twin == nil {
				waiting[key(t)] = append(waiting[key(t)], t)
			}
		}
		for _, t := range old.tests {
			if t.twin != nil {
				continue
			}
			if others := waiting[key(t)]; len(others) > 0 && rank < sure || len(others) == 1 && (t.Node.Kind() == ir.Func || likeness(t, others[0]) > 0) {
				t.twin, others[0].twin, waiting[key(t)] = others[0], t, others[1:]
			}
		}
	}
	for _, t := range old.tests {
		if t.twin == nil {
			pairByFacts(t, now.tests)
		}
	}
}

func pairByFacts(t *traced, candidates []*traced) {
	var best *traced
	bestScore := 0.5
	for _, other := range candidates {
		if other.twin != nil || len(other.Marks) > len(t.Marks) && likeness(t, other) < 1 {
			continue
		}
		if score := likeness(t, other); score >= bestScore && (best == nil || score > bestScore) {
			best, bestScore = other, score
		}
	}
	if best != nil {
		t.twin, best.twin, t.guessed = best, t, true
	}
}

// likeness is the share of a test's facts that have a relative in another test.
func likeness(t, other *traced) float64 {
	subjects, outcomes := map[string]bool{}, map[string]bool{}
	for _, f := range other.facts {
		subjects[f.subjectKey], outcomes[f.relation+f.expectedKey] = true, true
	}
	score := 0.0
	for _, f := range t.facts {
		if subjects[f.subjectKey] {
			score++
		} else if outcomes[f.relation+f.expectedKey] && (sharesSubject(t, other) || len(telling(literalsOf(f.expected...))) > 0) {
			score += 0.75
		}
	}
	score /= float64(max(len(t.facts), 1))
	if t.Path == other.Path && t.Node.Size() == other.Node.Size() && isNamedWithin(t, other) {
		return max(score, 0.5) // a name in it was replaced
	}
	return score
}

// sharesSubject reports whether a test uses at least half of the product's names that another did.
func sharesSubject(old, now *traced) bool {
	shared := slices.DeleteFunc(slices.Clone(old.Uses), func(was *term) bool {
		return !slices.ContainsFunc(now.Uses, func(is *term) bool { return is.Text == was.Text })
	})
	return 2*len(shared) >= len(old.Uses) && (len(old.Uses) > 0 || old.Path == now.Path)
}

// isNamedWithin reports whether each word of a test's name is in another's.
func isNamedWithin(t, other *traced) bool {
	return len(without(strs.Words(t.Name), strs.Words(other.Name))) == 0
}
