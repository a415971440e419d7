package repo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// includeSparse lists the files that a change's commits edit and a sparse checkout
// leaves off the disk. Otherwise they would pass unread; now reading gives [ErrSparse].
func (c *Checkout) includeSparse(change Change) error {
	var absent []string
	for _, file := range change {
		if file.New != "" && !c.Has(file.New) {
			c.sparse.Store(file.New, true)
			absent = append(absent, file.New)
		}
	}
	return c.Include(absent...)
}

// Unlisted counts the tracked files that a sparse checkout has kept out of [Checkout.List].
func (c *Checkout) Unlisted(ctx context.Context) (count int, err error) {
	if found := c.gaps.Load(); found == nil || !found.missing {
		return 0, nil
	}
	rows, err := c.Git.Records(ctx, "ls-files", "-z", "-t")
	for _, row := range rows {
		if row[0] == 'S' && !c.Has(row[len("S "):]) {
			count++
		}
	}
	return count, err
}

// checkFetched fails if a partial clone lacks one side of a changed file, which
// would make old findings new and hide what the change took out.
func (g *Git) checkFetched(ctx context.Context, sides []string) error {
	if !g.partial() {
		return nil
	}
	_, err := g.Run(ctx, slices.Concat([]string{"diff", "--shortstat", "--no-ext-diff", "--no-textconv", "--ignore-submodules"}, sides, []string{"--"})...)
	return g.unfetched(err, sides...)
}

// unfetched says how to mend a partial clone. The user's git fetches on demand, and lingflow's never does.
func (g *Git) unfetched(err error, sides ...string) error {
	if _, failed := errors.AsType[*GitError](err); failed && g.partial() {
		return fmt.Errorf("this partial clone lacks files of the base; fetch them with: git diff --shortstat %s", strings.Join(sides, " "))
	}
	return err
}

func (g *Git) partial() bool {
	return slices.ContainsFunc(g.configured(), func(key string) bool { return strings.HasSuffix(key, ".promisor") })
}
