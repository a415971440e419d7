package project

import (
	"sync"

	"github.com/lingflow/lingflow/internal/cache"
)

// Note returns what compute makes of the file, which may depend on nothing but
// its path, its bytes and the key. A [Memory] keeps it until the file changes.
func (s *Source) Note(key string, compute func() string) string {
	s.identified.Do(s.identify)
	value, known := s.notes.find(key)
	if !known {
		value = compute()
		s.notes.add(key, value)
		if s.err == nil {
			s.markDirty()
		}
	}
	return value
}

// notes are searched as they were stored, until there is reason to make a map of them.
type notes struct {
	mu       sync.Mutex
	packed   []byte
	searches int
	byKey    map[string]string
}

const maxSearches = 12

func (n *notes) find(key string) (value string, known bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.searches++; n.searches > maxSearches {
		n.unpack()
	}
	for r := cache.NewReader(n.packed); r.More(); {
		if stored, value := r.String(), r.String(); stored == key {
			return value, true
		}
	}
	value, known = n.byKey[key]
	return value, known
}

func (n *notes) add(key, value string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.unpack()
	n.byKey[key] = value
}

func (n *notes) unpack() {
	if n.byKey == nil {
		n.byKey = map[string]string{}
	}
	for r := cache.NewReader(n.packed); r.More(); {
		key := r.String()
		n.byKey[key] = r.String()
	}
	n.packed = nil
}

func (n *notes) pack() []byte {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byKey == nil {
		return n.packed
	}
	var w cache.Writer
	for key, value := range n.byKey {
		w.String(key)
		w.String(value)
	}
	return w.Bytes()
}
