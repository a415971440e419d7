package project

import (
	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/ir"
)

// Recall takes over the trees that an entry holds of files that are still the same,
// which spares parsing them. Call keep once the project has been used: it stores the
// trees of the files that are now parsed, if that would spare more. Both pass over the files in skip.
func (p *Project) Recall(entry cache.Entry, skip map[string]string) (keep func()) {
	recalled := 0
	if r := entry.Read(); r != nil {
		for range r.Int() {
			path, hash, image := r.String(), r.Raw(), ir.Image{Nodes: r.Raw(), Comments: r.Raw(), Pool: r.String()}
			if _, skipped := skip[path]; !skipped && p.Source(path).adopt(hash, image) {
				recalled++
			}
		}
	}
	return func() {
		var parsed []*Source
		for _, value := range p.sources.Range {
			source := value.(*Source)
			if _, skipped := skip[source.Path]; !skipped && source.Parsed() && source.Err() == nil && len(source.IR().Errors) == 0 {
				parsed = append(parsed, source)
			}
		}
		if len(parsed) > recalled {
			entry.Write(func(w *cache.Writer) { writeTrees(w, parsed) })
		}
	}
}

func (s *Source) adopt(hash []byte, image ir.Image) bool {
	if now := s.Hash(); s.Err() != nil || string(now[:]) != string(hash) {
		return false
	}
	s.parse.Do(func() { s.lowered.Store(image.File(s.Path, s.Language, s.Text())) })
	return true
}

func writeTrees(w *cache.Writer, sources []*Source) {
	w.Int(len(sources))
	for _, source := range sources {
		hash, image := source.Hash(), source.IR().Image()
		for _, field := range []string{source.Path, string(hash[:]), string(image.Nodes), string(image.Comments), image.Pool} {
			w.String(field)
		}
	}
}
