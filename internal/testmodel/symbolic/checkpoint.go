package symbolic

import (
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// The tests of a suite share their hooks, which are often most of the work. A diagnosis keeps
// none of its terms, so the next test can wind them back to the end of the setup, and go on from there.
//
// Code that can run in a setup and asks about r.test must call lookAt or set askedOfTest.
// A new field that leads to a term or a frame must be saved here.

// checkpoint is a run at the end of its setup, with all that it could reach and what that held.
type checkpoint struct {
	scope  hookScope
	run    run
	terms  []saved[Term]
	frames []saved[frame]
	cells  []saved[cell]
	// restoreKeys take out the fields and variables that were added since.
	restoreKeys []func()
	seen        map[any]bool
}

type saved[T any] struct {
	at  *T
	was T
}

// minSharedSteps is the setup below which a checkpoint costs more than it saves.
const minSharedSteps = 40

// setUp follows the hooks before a test that runs once.
func (r *run) setUp() {
	scope := r.hookScope(inSetup)
	if c := r.checkpoint; c != nil && c.scope == scope && c.run.isCommonTo(r.test.Node) {
		c.restore(r)
		return
	}
	if r.runHooks(inSetup); r.steps >= r.minSharedSteps && r.isCommonTo(r.test.Node) {
		r.checkpoint = newCheckpoint(scope, r)
	}
}

// isCommonTo reports whether what the run has done so far is what it would have done for a test.
func (r *run) isCommonTo(test ir.Node) bool {
	return !r.askedOfTest && len(r.cleanups) == 0 && !slices.ContainsFunc(r.lookedAt, test.Contains)
}

// lookAt notes that a setup would go otherwise for a test that holds a node.
func (r *run) lookAt(node ir.Node) {
	if r.stopsEarly && r.phase == inSetup && node.File() == r.test.Node.File() {
		r.lookedAt = append(r.lookedAt, node)
	}
}

func newCheckpoint(scope hookScope, r *run) *checkpoint {
	c := &checkpoint{scope: scope, run: r.detached(), seen: map[any]bool{}}
	c.saveFrame(r.globals)
	c.saveTerms(slices.Concat(
		[]*Term{r.self, r.lastValue, r.lastCall}, r.unusedMocks, r.closures, slices.Collect(maps.Keys(r.copies)),
		slices.Collect(maps.Values(r.symbols)), slices.Collect(maps.Values(r.patched)),
		slices.Collect(maps.Values(r.mocked)), slices.Collect(maps.Values(r.fixtureValues)),
	)...)
	for _, taken := range r.copies {
		c.saveTerms(taken.of)
	}
	c.seen = nil
	return c
}

// detached returns a copy of a run that shares only its terms and frames.
func (r *run) detached() run {
	other := *r
	other.symbols, other.patched, other.mocked = maps.Clone(r.symbols), maps.Clone(r.patched), maps.Clone(r.mocked)
	other.fixtureValues, other.evaluating, other.copies = maps.Clone(r.fixtureValues), maps.Clone(r.evaluating), maps.Clone(r.copies)
	other.Skips, other.unusedMocks, other.closures = slices.Clone(r.Skips), slices.Clone(r.unusedMocks), slices.Clone(r.closures)
	other.lookedAt = slices.Clip(r.lookedAt)
	return other
}

func (c *checkpoint) isNew(pointer any) bool {
	known := c.seen[pointer]
	c.seen[pointer] = true
	return !known
}

func (c *checkpoint) saveTerms(terms ...*Term) {
	for _, t := range terms {
		if t == nil || !c.isNew(t) {
			continue
		}
		c.terms = append(c.terms, saved[Term]{t, *t})
		c.saveTerms(t.Parts...)
		c.saveTerms(t.within, t.history, t.copyOf, t.stub, t.this)
		c.saveFrame(t.frame)
		saveCells(c, t.fields)
		if t.chain != nil {
			c.saveTerms(t.chain.subject, t.chain.soft)
			c.saveTerms(t.chain.pending...)
		}
	}
}

func (c *checkpoint) saveFrame(f *frame) {
	for ; f != nil && c.isNew(f); f = f.outer {
		c.frames = append(c.frames, saved[frame]{f, *f})
		c.saveTerms(f.this, f.result)
		c.saveTerms(f.yielded...)
		saveCells(c, f.cells)
	}
}

func saveCells[Key comparable](c *checkpoint, cells map[Key]*cell) {
	if cells == nil {
		return
	}
	had := maps.Clone(cells)
	c.restoreKeys = append(c.restoreKeys, func() {
		if len(cells) != len(had) {
			maps.DeleteFunc(cells, func(key Key, _ *cell) bool { return had[key] == nil })
		}
	})
	for _, held := range had {
		c.cells = append(c.cells, saved[cell]{held, *held})
		c.saveTerms(held.value)
	}
}

// restore makes a new run of the checkpoint's.
func (c *checkpoint) restore(r *run) {
	restoreAll(c.terms)
	restoreAll(c.frames)
	restoreAll(c.cells)
	for _, restore := range c.restoreKeys {
		restore()
	}
	test := r.test
	*r = c.run.detached()
	r.test, r.site = test, test.Node
}

func restoreAll[T any](all []saved[T]) {
	for at := range all {
		*all[at].at = all[at].was
	}
}
