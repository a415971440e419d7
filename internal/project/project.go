// Package project is a tree of files that are read and parsed on first use, once.
//
// A [Project] hands out one [Source] a path (source.go), and holds the engines that checks
// share. Between runs, a [Memory] keeps each file's hash and notes (memory.go, notes.go),
// so that an unchanged file is not read, and packs keep its tree (trees.go), so that it is not parsed.
package project

import (
	"sync"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
)

// Project gives every reader the same [Source] for a path. It is safe for
// concurrent use.
type Project struct {
	repo.Tree
	// Partial is set where there is no time to look at every file, as in a hook.
	// Readers then follow references, and never call List.
	Partial bool

	*files
	shared sync.Map // key to func() any
}

// files is what a project shares with those that [With] makes of it.
type files struct {
	sources sync.Map // path to *Source
	memory  *Memory
	packs   []*cache.Pack
	// In a project that Before made, after has the files that are not in changed.
	after   *Project
	changed map[string]bool
}

// New returns the project of a tree.
func New(tree repo.Tree) *Project { return &Project{Tree: tree, files: &files{}} }

// Before returns the project as it was in base. Files that the change leaves
// alone are shared, and so parsed once for both.
func (p *Project) Before(base repo.Tree, change repo.Change) *Project {
	changed := map[string]bool{}
	for _, path := range change.Paths() {
		changed[path] = true
	}
	return &Project{Tree: base, Partial: p.Partial, files: &files{packs: p.packs, after: p, changed: changed}}
}

// Source returns the file at path. Nothing is read yet, and it need not exist.
func (p *Project) Source(path string) *Source {
	if p.after != nil && !p.changed[path] {
		return p.after.Source(path)
	}
	source, known := p.sources.Load(path)
	if !known {
		source, _ = p.sources.LoadOrStore(path, &Source{Path: path, Language: layout.Language(path), tree: p.Tree, memory: p.memory, packs: p.packs})
	}
	return source.(*Source)
}

// With returns a project of the same sources, whose one shared value is the given one.
func With[T any](p *Project, value T) *Project {
	other := &Project{Tree: p.Tree, Partial: p.Partial, files: p.files}
	Shared(other, func() T { return value })
	return other
}

// Shared returns the project's one value of type T, which the first caller
// builds. It is how checks share an engine, such as the index of names.
func Shared[T any](p *Project, build func() T) T {
	key := (*T)(nil)
	get, known := p.shared.Load(key)
	if !known {
		get, _ = p.shared.LoadOrStore(key, sync.OnceValue(build))
	}
	return get.(func() T)()
}
