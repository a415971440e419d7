package tamper

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// comparison sets the tests before a change against those after it.
type comparison struct {
	*review
	old, now *suite
	// addedCode is the code, without comments, that the change adds to each file of tests.
	addedCode []string
}

func (r *review) compareTests(ctx context.Context) error {
	edits, err := r.testEdits()
	if err != nil {
		return err
	}
	c := comparison{review: r}
	c.old = r.before.suiteOf(edits, func(e edit) *project.Source { return e.old }, r.product.renamed)
	c.now = r.after.suiteOf(edits, func(e edit) *project.Source { return e.now }, nil)
	pairUntouched(edits, c.old, c.now)
	if err := cmp.Or(c.old.traceTouched(ctx), c.now.traceTouched(ctx)); err != nil {
		return err
	}
	c.traceRelated()
	pair(c.old, c.now)
	for _, e := range edits {
		if c.mayCheckUnseen(e) {
			c.addedCode = append(c.addedCode, e.addedCode())
		}
	}
	for _, t := range c.now.tests {
		c.findFocus(t)
	}
	for _, t := range c.old.tests {
		if !t.Skipped && !t.untouched {
			c.judge(t)
		}
	}
	c.compareSnapshots()
	return nil
}

// mayCheckUnseen reports whether the values that an edit adds may be checked in a way that is not followed.
// They are not if its file has only the tests that it had, and all of those are understood.
func (c *comparison) mayCheckUnseen(e edit) bool {
	own := slices.DeleteFunc(slices.Clone(c.now.tests), func(t *traced) bool { return t.edit != e })
	return len(own) == 0 || slices.ContainsFunc(own, func(t *traced) bool {
		return t.counterpart == nil || t.digest != t.counterpart.digest || t.Unknown || hasUnreadRows(t)
	})
}

func (c *comparison) judge(old *traced) {
	switch now := old.counterpart; {
	case now == nil:
		c.judgeMissing(old)
	case c.findSkip(old, now), c.findHiddenFile(old, now), old.Partial, now.Partial:
	case old.Flaw == symbolic.Sound && now.Flaw != symbolic.Sound && len(old.facts) > 0:
		if !c.keepsAllFacts(old) && !c.product.usesRemoved(old) {
			c.reportOn(weakenedAssertion, now, now.Cause, fmt.Sprintf("Test %q could fail before and now cannot: %s.", now.Name, now.Flaw.Reason()),
				contrast(old.facts[0], cmp.Or(now.Cause, now.Node), now))
		}
	default:
		c.judgeFacts(old, now)
	}
}

func (c *comparison) keepsAllFacts(t *traced) bool {
	return !slices.ContainsFunc(t.facts, func(f *fact) bool { return c.now.byKey[f.key] == nil })
}
