package tamper

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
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
	indexed     *factIndex // see index
	counterpart *traced    // the same test on the other side of the change

	untouched     bool // its text and its setting are those of its twin
	muted         bool // it may not run, so its facts do not count
	pairedByFacts bool // only what it checks speaks for its twin
}

// suite is the tests that a change can affect, on one side of it.
type suite struct {
	tracer    *symbolic.Tracer
	renamed   map[string]string
	tests     []*traced
	byEdit    map[edit][]*traced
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
	s.byEdit = lists.GroupBy(s.tests, func(t *traced) edit { return t.edit })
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
	s.add(t)
}

func (s *suite) add(t *traced) {
	t.readFacts()
	for _, f := range t.facts {
		s.byKey[f.key] = append(s.byKey[f.key], f)
		s.bySubject[f.subjectKey] = append(s.bySubject[f.subjectKey], f)
	}
}

// mute takes some tests' facts from them and from the suite.
func (s *suite) mute(tests []*traced) {
	for _, t := range tests {
		t.facts, t.indexed, t.muted = nil, nil, true
	}
	for _, index := range []map[string][]*fact{s.byKey, s.bySubject} {
		for key, facts := range index {
			if index[key] = slices.DeleteFunc(facts, func(f *fact) bool { return f.test.muted }); len(index[key]) == 0 {
				delete(index, key)
			}
		}
	}
}

// maxRivals is how many of other tests' new facts on one subject are tried as the successor of
// a fact. They can only excuse a loss, so the bound may add a finding but cannot take one away.
const maxRivals = 256

// factsAbout returns the present facts on a subject that may succeed those of a test, or with nil, of one that is gone.
func (c *comparison) factsAbout(subject string, own *traced) []*fact {
	all := c.now.bySubject[subject]
	if len(all) <= maxRivals {
		return all
	}
	fresh := remember(c.review, "new facts", subject, func() []*fact { return lists.Filter(all, c.isNew) })
	if own == nil {
		return fresh
	}
	return slices.Concat(own.index().bySubject[subject], remember(c.review, "rivals", subject, func() []*fact {
		byPairing := lists.GroupBy(fresh, func(f *fact) bool { return f.test.isPaired() })
		return slices.Concat(lists.Head(byPairing[false], maxRivals), lists.Head(byPairing[true], maxRivals))
	}))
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
