package project

import (
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/repo"
)

// Memory holds what earlier runs learnt of a project's files. A file whose stamp
// is the same is not read until its text is asked for.
type Memory struct {
	project *Project
	entry   cache.Entry
	records map[string][]byte // by path
	dirty   atomic.Bool       // more is known than entry holds
	drifted atomic.Bool       // a file changed during this run
}

// Remember makes the project use an entry. Call it before the first Source.
func (p *Project) Remember(entry cache.Entry) *Memory {
	p.memory = &Memory{project: p, entry: entry}
	if r := entry.Read(); r != nil {
		count := r.Int()
		p.memory.records = make(map[string][]byte, count)
		for range count {
			path := r.String()
			p.memory.records[path] = r.Raw()
		}
	}
	return p.memory
}

// Steady reports whether each file that was read was still as its stamp said. If
// not, it changed during this run, and nothing that the run worked out may be stored.
func (m *Memory) Steady() bool { return !m.drifted.Load() }

// Keep stores what is now known, if that is more than before.
func (m *Memory) Keep() {
	paths, err := m.project.List()
	if err != nil || !m.dirty.Swap(false) || !m.Steady() {
		return
	}
	m.entry.Write(func(w *cache.Writer) {
		cache.WriteList(w, paths, func(w *cache.Writer, path string) {
			w.String(path)
			w.Raw(m.project.Source(path).record())
		})
	})
}

// identify sets the summary, from memory if the stamp allows.
func (s *Source) identify() {
	if s.seen.Store(true); s.memory == nil {
		s.read.Do(s.load)
		return
	}
	if tree, ok := s.tree.(repo.Stamper); ok {
		s.stamp = tree.Stamp(s.Path)
	}
	var old summary
	var stamp string
	var notes []byte
	if record := s.memory.records[s.Path]; len(record) > 0 {
		r := cache.NewReader(record)
		stamp, old, notes = r.String(), summary{hash: Hash(r.Raw()), head: r.String(), binary: r.Bool()}, r.Raw()
	}
	if s.recalled = stamp != "" && stamp == s.stamp; s.recalled {
		s.summary = old
	} else {
		s.read.Do(s.load)
	}
	if s.hash == old.hash && s.err == nil {
		s.notes.packed = notes
	}
	if s.err == nil && (s.hash != old.hash || s.stamp != stamp) {
		s.markDirty()
	}
}

func (s *Source) markDirty() {
	if s.memory != nil {
		s.dirty.Store(true)
		s.memory.dirty.Store(true)
	}
}

func (s *Source) record() []byte {
	if !s.dirty.Load() || s.Err() != nil {
		return s.memory.records[s.Path]
	}
	var w cache.Writer
	w.String(s.stamp)
	w.Raw(s.hash[:])
	w.String(s.head)
	w.Bool(s.binary)
	w.Raw(s.notes.pack())
	return w.Bytes()
}
