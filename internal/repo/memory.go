package repo

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/lists"
)

// Memory returns a tree of the given files.
func Memory(files map[string]string) Tree {
	return Overlay(nil, files)
}

// Overlay returns below, which may be nil, as it would be with files written.
func Overlay(below Tree, files map[string]string) Tree {
	return &overlay{below, files, newListing(slices.Sorted(maps.Keys(files)))}
}

type overlay struct {
	below   Tree
	files   map[string]string
	listing *listing
}

func (o *overlay) List() ([]string, error) {
	if o.below == nil {
		return o.listing.paths, nil
	}
	paths, err := o.below.List()
	return lists.Union(paths, o.listing.paths), err
}

func (o *overlay) Has(file string) bool {
	return o.listing.Has(file) || (o.below != nil && o.below.Has(file))
}

func (o *overlay) Dir(folder string) (files, folders []string) {
	files, folders = o.listing.Dir(folder)
	if o.below == nil {
		return files, folders
	}
	moreFiles, moreFolders := o.below.Dir(folder)
	return lists.Union(files, moreFiles), lists.Union(folders, moreFolders)
}

func (o *overlay) Read(file string) ([]byte, error) {
	text, ok := o.files[file]
	switch {
	case ok && len(text) > MaxFileSize:
		return nil, ErrTooLarge
	case ok:
		return []byte(text), nil
	case o.below == nil:
		return nil, fs.ErrNotExist
	}
	return o.below.Read(file)
}

// listing answers questions about folders from a sorted list of files.
type listing struct {
	paths   []string
	folders func() map[string]*folderEntries
}

type folderEntries struct{ files, folders []string }

func newListing(paths []string) *listing {
	return &listing{paths, sync.OnceValue(func() map[string]*folderEntries { return indexFolders(paths) })}
}

func (l *listing) Has(file string) bool {
	_, found := slices.BinarySearch(l.paths, file)
	return found
}

func (l *listing) Dir(folder string) (files, folders []string) {
	if entries := l.folders()[folder]; entries != nil {
		return slices.Clip(entries.files), slices.Clip(entries.folders)
	}
	return nil, nil
}

func indexFolders(paths []string) map[string]*folderEntries {
	index := map[string]*folderEntries{".": {}}
	var entriesOf func(folder string) *folderEntries
	entriesOf = func(folder string) *folderEntries {
		if index[folder] == nil {
			index[folder] = &folderEntries{}
			parent := entriesOf(path.Dir(folder))
			parent.folders = append(parent.folders, folder)
		}
		return index[folder]
	}
	for _, file := range paths {
		entries := entriesOf(path.Dir(file))
		entries.files = append(entries.files, file)
	}
	for _, entries := range index {
		slices.Sort(entries.folders)
	}
	return index
}
