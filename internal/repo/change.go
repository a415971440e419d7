package repo

import (
	"slices"
	"strings"
)

// Change is the difference between two trees, sorted by path.
type Change []FileChange

// FileChange is one file that differs. Old is "" for an added file and New is
// "" for a deleted one; they differ for a renamed one.
type FileChange struct {
	Old, New string
	// Submodule is set when New is one.
	Submodule bool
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
	return union(paths, nil)
}

func (c Change) sort() {
	slices.SortFunc(c, func(a, b FileChange) int { return strings.Compare(a.Path(), b.Path()) })
}
