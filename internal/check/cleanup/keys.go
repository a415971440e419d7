package cleanup

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// key stands for a word as seen in one space. Two words that share a key keep
// each other's code, and never lose any. It is never 0.
type key uint32

// space is where a word is mentioned. Besides these, each file, each Go package
// and each module's set of members is one.
type space uint64

const (
	inCode     space = iota + 1 // as a name or a member
	inText                      // in a string, a template or a manifest
	asPrefix                    // as the start of a name that is put together at run time
	asDeclared                  // as the name of a function, class or variable
)

// These are mentioned in a module's space, besides the names of its members.
const (
	// allMembers is for a Python wildcard import, and a JavaScript module that is taken as a whole.
	allMembers = "*"
	// handedOn is for a Python module that is used as a value.
	handedOn = "&"
	// anyMember is for a pick by a computed name, which may be a private one.
	anyMember = "?"
)

func hashOf(word string) uint64 { return xxh3.HashString(word) }

func (s space) key(word string) key { return s.keyOf(hashOf(word)) }

func (s space) keyOf(hash uint64) key { return key(mix(hash, uint64(s))>>32) | 1 }

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return high ^ low
}

func fileSpace(file string) space { return space(hashOf(file)) + 1 }

func packageSpace(file string) space { return space(hashOf(path.Dir(file))) + 2 }

// moduleSpace knows a module by the last part of its name alone.
func moduleSpace(stem string) space { return space(hashOf(stem)) + 3 }

// stemOf returns the name by which a file, or a JavaScript import path, is imported.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if stem == "index" || stem == "__init__" {
		return path.Base(path.Dir(file))
	}
	return stem
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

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

// words yields each run of letters, digits and underscores that opens with no digit, and its offset.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && inWord(text[end]) {
				end++
			}
			if end > start && text[start] > '9' && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= utf8.RuneSelf }

// occurrences yields each offset at which name stands in text as a whole word.
func occurrences(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			next := strings.Index(text[from:], name)
			if next < 0 {
				return
			}
			start := from + next
			from = start + len(name)
			if (start == 0 || !inWord(text[start-1])) && (from == len(text) || !inWord(text[from])) && !yield(start) {
				return
			}
		}
	}
}

func hasWord(text, name string) bool {
	for range occurrences(text, name) {
		return true
	}
	return false
}

// compound reports whether a word is in snake or camel case, and so is no word of prose.
func compound(word string) bool {
	for index := 1; index < len(word); index++ {
		if word[index] == '_' || word[index-1] == '_' || (word[index]-'A' < 26 && word[index-1]-'a' < 26) {
			return true
		}
	}
	return false
}

func capitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// list is a set of words, written with a space between them.
type list string

func (l list) has(word string) bool {
	for from := 0; word != ""; {
		next := strings.Index(string(l[from:]), word)
		if next < 0 {
			break
		}
		start := from + next
		from = start + len(word)
		if (start == 0 || l[start-1] == ' ') && (from == len(l) || l[from] == ' ') {
			return true
		}
	}
	return false
}

func (l list) any(holds func(word string) bool) bool {
	for word := range strings.SplitSeq(string(l), " ") {
		if word != "" && holds(word) {
			return true
		}
	}
	return false
}

func (l list) starts(text string) bool {
	return l.any(func(word string) bool { return strings.HasPrefix(text, word) })
}

func (l list) ends(text string) bool {
	return l.any(func(word string) bool { return strings.HasSuffix(text, word) })
}

func (l list) occursIn(text string) bool {
	return l.any(func(word string) bool { return strings.Contains(text, word) })
}

// namesPartOf reports whether the list has one of a file's folders, or its name up to the first dot.
func (l list) namesPartOf(file string) bool {
	for part := range strings.SplitSeq(file, "/") {
		if stem, _, _ := strings.Cut(part, "."); l.has(stem) {
			return true
		}
	}
	return false
}
