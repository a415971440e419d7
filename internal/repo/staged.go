package repo

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// Staged opens the tree that a commit would record now, with its change from base. Inside a
// git hook, that is the index which git names. It neither locks the index nor writes an object.
func (g *Git) Staged(ctx context.Context, base *Commit) (*Commit, Change, error) {
	indexed := g
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		indexed = NewGit(g.Dir, g.WorkTree, append(slices.Clone(g.Env), "GIT_INDEX_FILE="+index)...)
	}
	index, err := indexed.indexEntries(ctx)
	if err != nil {
		return nil, nil, err
	}
	change, err := indexed.rawDiff(ctx, "--cached", base.ID)
	if err != nil {
		return nil, nil, err
	}
	// The index alone would not do: it also lists what `git add -N` only announced.
	entries := maps.Clone(base.entries)
	for _, file := range change {
		delete(entries, file.Old)
	}
	for _, file := range change {
		if file.New != "" {
			entries[file.New] = index[file.New]
		}
	}
	return &Commit{listing: newListing(slices.Sorted(maps.Keys(entries))), ID: "the index", git: g, entries: entries}, change, nil
}

func (g *Git) indexEntries(ctx context.Context) (map[string]treeEntry, error) {
	rows, err := g.Records(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	entries := make(map[string]treeEntry, len(rows))
	for _, row := range rows {
		header, path, _ := strings.Cut(row, "\t")
		fields := strings.Fields(header) // mode id stage
		if fields[2] != "0" {
			return nil, fmt.Errorf("%s has a merge conflict, so there is no next commit to judge yet; resolve it and run git add", path)
		}
		entries[path] = treeEntry{fields[0], fields[1]}
	}
	return entries, nil
}
