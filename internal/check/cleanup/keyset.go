package cleanup

import (
	"encoding/binary"
	"math/bits"
)

// packed is a list of 32-bit values, as they are stored.
type packed []byte

func pack[T ~uint32](values []T) packed {
	out := make(packed, 0, 4*len(values))
	for _, value := range values {
		out = binary.LittleEndian.AppendUint32(out, uint32(value))
	}
	return out
}

func (p packed) len() int { return len(p) / 4 }

func (p packed) at(index int) uint32 { return binary.LittleEndian.Uint32(p[4*index:]) }

// keySet is an open-addressed set. A re-check of a large project adds a million
// keys, which takes a map several times as long.
type keySet struct {
	slots []key
	count int
}

// newKeySet returns a set with room for size keys, after which it grows.
func newKeySet(size int) *keySet { return &keySet{slots: make([]key, 2<<bits.Len(uint(size)))} }

func (s *keySet) slot(k key) *key {
	mask := uint32(len(s.slots) - 1)
	index := uint32(k>>1) & mask
	for s.slots[index] != 0 && s.slots[index] != k {
		index = (index + 1) & mask
	}
	return &s.slots[index]
}

func (s *keySet) has(k key) bool { return *s.slot(k) != 0 }

func (s *keySet) add(k key) {
	slot := s.slot(k)
	if *slot != 0 {
		return
	}
	*slot = k
	if s.count++; 2*s.count > len(s.slots) {
		old := s.slots
		s.slots = make([]key, 4*len(old))
		for _, k := range old {
			if k != 0 {
				*s.slot(k) = k
			}
		}
	}
}

func (s *keySet) addAll(keys packed) {
	for index := range keys.len() {
		s.add(key(keys.at(index)))
	}
}
