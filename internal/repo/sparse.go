package repo

import "context"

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

// Unlisted counts the tracked files that a sparse checkout keeps out of [Checkout.List].
func (c *Checkout) Unlisted(ctx context.Context) (count int, err error) {
	if _, err := c.List(); err != nil || !c.missing.Load() {
		return 0, err
	}
	rows, err := c.Git.Records(ctx, "ls-files", "-z", "-t")
	for _, row := range rows {
		if row[0] == 'S' && !c.Has(row[len("S "):]) {
			count++
		}
	}
	return count, err
}
