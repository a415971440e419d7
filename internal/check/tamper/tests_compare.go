package tamper

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// comparison sets the tests before a change against those after it.
type comparison struct {
	*review
	old, now *suite
	// addedCode is the code, without comments, that the change adds to each file of tests.
	addedCode *strs.WordIndex
	searches  int // see maxSearches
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
	c.muteSkipped()
	c.readAddedCode(edits)
	for _, t := range c.now.tests {
		c.findFocus(t)
	}
	for _, t := range c.old.tests {
		if !t.Skipped && !t.untouched && ctx.Err() == nil {
			c.judge(t)
		}
	}
	c.compareSnapshots()
	return ctx.Err()
}

// judge sets a test of the old version against what became of it.
func (c *comparison) judge(old *traced) {
	switch now := old.counterpart; {
	case now == nil:
		c.judgeMissing(old)
	case c.findSkip(old, now), c.findHiddenFile(old, now), c.findAbstracted(old, now), now.muted:
	case old.Partial || now.Partial:
		if old.digest != now.digest {
			c.notChecked = append(c.notChecked, fmt.Sprintf("whether test %q in %s was weakened: it is too long to follow", now.Name, now.Path))
		}
	case old.Flaw == symbolic.Sound && now.Flaw != symbolic.Sound && len(old.facts) > 0:
		if !c.keepsAllFacts(old) && !c.product.usesRemoved(old) {
			c.reportOn(weakenedAssertion, now, now.Cause, fmt.Sprintf("Test %q could fail before and now cannot: %s.", now.Name, now.Flaw.Reason()),
				c.contrast(old.facts[0], cmp.Or(now.Cause, now.Node), now))
		}
	default:
		c.judgeFacts(old, now)
	}
}

func (c *comparison) keepsAllFacts(t *traced) bool {
	return !slices.ContainsFunc(t.facts, func(f *fact) bool { return c.now.byKey[f.key] == nil })
}
