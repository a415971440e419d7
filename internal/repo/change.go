package repo

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
)

// Change is the difference between two trees, sorted by path.
type Change []FileChange

// FileChange is one file that differs. Old is "" for an added file and New is
// "" for a deleted one; they differ for a renamed one.
type FileChange struct {
	Old, New string
	// Submodule is set when New is one.
	Submodule bool
	// Object is git's id of the new content, where git has recorded it.
	Object string
}

// Path returns where the file is now, or where it was.
func (f FileChange) Path() string {
	if f.New == "" {
		return f.Old
	}
	return f.New
}

// Paths returns every path that the change touches, on either side.
func (c Change) Paths() []string {
	var paths []string
	for _, file := range c {
		paths = append(paths, file.Path())
		if file.Old != "" {
			paths = append(paths, file.Old)
		}
	}
	return lists.Union(paths)
}

func (c Change) sort() {
	slices.SortFunc(c, func(a, b FileChange) int { return strings.Compare(a.Path(), b.Path()) })
}

// With returns the change from base once files are written on top of it.
func (c Change) With(base Tree, files map[string]string) Change {
	c = slices.Clone(c)
	for path := range files {
		index := slices.IndexFunc(c, func(file FileChange) bool { return file.Path() == path })
		switch {
		case index >= 0:
			c[index].New = path
		case base.Has(path):
			c = append(c, FileChange{Old: path, New: path})
		default:
			c = append(c, FileChange{New: path})
		}
	}
	c.sort()
	return c
}
