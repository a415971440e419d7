package project

import (
	"crypto/sha256"

	"github.com/lingflow/lingflow/internal/cache"
)

// Recall makes the project take the trees of unchanged files from packs, in place
// of parsing them. Call it before the first Source.
func (p *Project) Recall(packs ...*cache.Pack) { p.packs = packs }

// KeepTrees stores trees in a pack, if more than threshold of those in use had to be
// parsed. The pack then holds those in use, and keeps those of paths.
func (p *Project) KeepTrees(pack *cache.Pack, threshold int, paths ...string) {
	var sources []*Source
	parsed := 0
	for _, value := range p.sources.Range {
		if source := value.(*Source); source.Parsed() && source.storable() {
			if sources = append(sources, source); !source.unpacked {
				parsed++
			}
		}
	}
	if parsed <= threshold {
		return
	}
	pack.Replace(func(yield func(cache.Key, []byte) bool) {
		for _, source := range sources {
			yield(source.treeKey(), source.IR().Image())
		}
		for _, path := range paths {
			if source := p.Source(path); source.Language != "" && source.Seen() && !source.Parsed() {
				if image := pack.Get(source.treeKey()); image != nil {
					yield(source.treeKey(), image)
				}
			}
		}
	})
}

func (s *Source) storable() bool { return s.Err() == nil && !s.drifted && len(s.IR().Errors) == 0 }

func (s *Source) treeKey() cache.Key {
	hash := s.Hash()
	sum := sha256.Sum256(append(hash[:], s.Path...))
	return cache.Key(sum[:])
}
