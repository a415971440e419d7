package gate

import (
	"context"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// resultCache says, for each of a project's files, what judging it found and what that rested on.
type resultCache map[string]*cachedFile

type cachedFile struct {
	// content is the file's hash, or "" if nothing can rest on its content.
	content string
	// outline is there once the file was parsed.
	outline resolve.Outline
	// judgement is empty unless the file was judged.
	judgement
	// stored is this entry as it was read, while it is the same.
	stored []byte
}

// judgement has an item for each check in each of its lists.
type judgement struct {
	results  []check.Result
	premises []packedPremises
}

// indexed reports whether project-wide questions look at a file.
func indexed(file string) bool { return layout.Language(file) != "" && !layout.IsVendored(file) }

func contentNow(source *project.Source) string {
	hash := source.Hash()
	return string(hash[:])
}

// update brings the cache to the project's present files. It forgets the
// judgement of each that changed, and returns what the changes outdate.
func (c resultCache) update(ctx context.Context, p *project.Project, paths []string) ([]resolve.Premise, error) {
	var premises []resolve.Premise
	first := len(c) == 0
	if !first && (len(c) != len(paths) || slices.ContainsFunc(paths, func(file string) bool { return c[file] == nil })) {
		premises = resolve.Relisted(slices.Sorted(maps.Keys(c)), paths)
		for file, old := range c {
			if !p.Has(file) {
				premises = append(premises, old.changeTo(file, "")...)
				delete(c, file)
			}
		}
	}
	for _, file := range paths {
		if c[file] == nil {
			c[file] = &cachedFile{}
		}
	}
	if first {
		return nil, nil
	}
	changes, err := parallel.Map(ctx, paths, func(file string) []resolve.Premise { return c[file].update(p, file) })
	return append(premises, slices.Concat(changes...)...), err
}

func (f *cachedFile) update(p *project.Project, file string) []resolve.Premise {
	// A Go package is searched by folder, even a vendored one, and so may gain a name from a new file.
	if f.content == "" && !indexed(file) && (f.stored != nil || layout.Language(file) != ir.Go) {
		return nil
	}
	source := p.Source(file)
	if contentNow(source) == f.content {
		return nil
	}
	outline := resolve.Of(p).Outline(source)
	premises := f.changeTo(file, outline)
	*f = cachedFile{content: contentNow(source), outline: outline}
	return premises
}

func (f *cachedFile) changeTo(file string, outline resolve.Outline) []resolve.Premise {
	return append(resolve.Outdated(f.outline, outline), resolve.Content(file))
}

// tasks returns the work to do on files, and forgets the stale judgements of all others.
func (c resultCache) tasks(files []*project.Source, changes *outdated) (tasks []task) {
	staleOf := map[*cachedFile][]bool{}
	for _, f := range c {
		if stale := f.staleAfter(changes); stale != nil {
			staleOf[f], f.stored = stale, nil
		}
	}
	for _, file := range files {
		if f := c[file.Path]; f.results == nil || staleOf[f] != nil {
			tasks, f.stored = append(tasks, task{file, &f.judgement, staleOf[f]}), nil
			delete(staleOf, f)
		}
	}
	for f := range staleOf {
		f.judgement = judgement{}
	}
	return tasks
}

// staleAfter says which results may no longer hold, or returns nil if all do.
func (j judgement) staleAfter(changes *outdated) (stale []bool) {
	for index, premises := range j.premises {
		if changes.anyOf(premises) {
			if stale == nil {
				stale = make([]bool, len(j.premises))
			}
			stale[index] = true
		}
	}
	return stale
}

// complete records each file that a result may rest on.
func (c resultCache) complete(ctx context.Context, p *project.Project, paths []string) error {
	return parallel.Each(ctx, len(paths), func(index int) {
		f, source := c[paths[index]], p.Source(paths[index])
		if f.content == "" && (source.Seen() || indexed(source.Path)) {
			f.content, f.stored = contentNow(source), nil
		}
		if f.outline == "" && source.Parsed() {
			f.outline, f.stored = resolve.Of(p).Outline(source), nil
		}
	})
}

func (c resultCache) write(w *cache.Writer) {
	w.Int(len(c))
	var fresh cache.Writer
	for file, f := range c {
		if w.String(file); f.stored != nil {
			w.Raw(f.stored)
			continue
		}
		fresh.Reset()
		fresh.String(f.content)
		fresh.String(string(f.outline))
		cache.WriteList(&fresh, f.results, check.WriteResult)
		cache.WriteList(&fresh, f.premises, func(w *cache.Writer, packed packedPremises) { w.String(string(packed)) })
		w.Raw(fresh.Bytes())
	}
}

func readResultCache(r *cache.Reader) resultCache {
	files := make([]cachedFile, r.Int())
	c := make(resultCache, len(files))
	for index := range files {
		file, stored := r.String(), r.Raw()
		fields := cache.NewReader(stored)
		files[index] = cachedFile{fields.String(), resolve.Outline(fields.String()), judgement{
			cache.ReadList(fields, check.ReadResult),
			cache.ReadList(fields, func(r *cache.Reader) packedPremises { return packedPremises(r.String()) }),
		}, stored}
		c[file] = &files[index]
	}
	return c
}
