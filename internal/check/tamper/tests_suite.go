package tamper

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// traced is a test with what it checks.
type traced struct {
	testmodel.Test
	symbolic.Trace
	edit        edit
	digest      string
	facts       []*fact
	counterpart *traced // the same test on the other side of the change

	untouched     bool // its text and its setting are those of its twin
	muted         bool // it may not run, so its facts do not count
	pairedByFacts bool // only what it checks speaks for its twin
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
			s.trace(t)
		}
	}
	return ctx.Err()
}

func (s *suite) trace(t *traced) {
	t.Trace = s.tracer.Trace(t.Test)
	renameTerms(t.Trace, s.renamed)
	s.index(t)
}

func (s *suite) index(t *traced) {
	t.readFacts()
	for _, f := range t.facts {
		s.byKey[f.key] = append(s.byKey[f.key], f)
		s.bySubject[f.subjectKey] = append(s.bySubject[f.subjectKey], f)
	}
}

// mute takes a test's facts from it and from the suite.
func (s *suite) mute(t *traced) {
	remove := func(index map[string][]*fact, key string) {
		if index[key] = slices.DeleteFunc(index[key], func(f *fact) bool { return f.test == t }); len(index[key]) == 0 {
			delete(index, key)
		}
	}
	for _, f := range t.facts {
		remove(s.byKey, f.key)
		remove(s.bySubject, f.subjectKey)
	}
	t.facts, t.muted = nil, true
}

// maxRelatedFiles bounds the unchanged test files that are traced because a helper changed.
const maxRelatedFiles = 40

// testEdits returns the changed test files, and the unchanged ones that name a changed helper.
func (r *review) testEdits() ([]edit, error) {
	var edits []edit
	helpers := map[string]bool{}
	var near string
	for _, e := range r.edits {
		if !e.touchesTests() || e.breaksSyntax() {
			continue
		}
		edits = append(edits, e)
		now := definitionsIn(moduleOf(e.now))
		for name, old := range definitionsIn(moduleOf(e.old)) {
			if current, kept := now[name]; kept && current.digest != old.digest && old.node.Kind() != ir.Class && !isTestName(old) {
				helpers[old.name], near = true, e.path()
			}
		}
	}
	if len(helpers) == 0 {
		return edits, nil
	}
	files, err := r.testFilesNaming(near, slices.Sorted(maps.Keys(helpers)))
	if len(files) > maxRelatedFiles {
		r.notChecked = append(r.notChecked, fmt.Sprintf("whether a changed test helper weakens the tests in %d of the %d files that name it", len(files)-maxRelatedFiles, len(files)))
		files = files[:maxRelatedFiles]
	}
	for _, file := range files {
		if !r.isEdited(file.Path) && r.before.project.Has(file.Path) {
			edits = append(edits, edit{r.before.source(file.Path), file})
		}
	}
	return edits, err
}

func isTestName(d definition) bool {
	return strings.HasPrefix(strings.ToLower(d.name), "test") && d.node.Kind() == ir.Func ||
		slices.ContainsFunc(slices.Collect(d.node.Each(ir.Decorator)), func(mark ir.Node) bool { return strings.HasSuffix(testmodel.LastName(mark), "Test") })
}
