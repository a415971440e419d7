package cleanup

import (
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/lingflow/lingflow/internal/cache"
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
	// usedAsValue is for a Python module that is used as a value.
	usedAsValue = "&"
	// anyMember is for a pick by a computed name, which may be a private one.
	anyMember = "?"
)

func hashOf(word string) uint64 { return xxhash.Sum64String(word) }

func (s space) key(word string) key { return s.keyOf(hashOf(word)) }

func (s space) keyOf(hash uint64) key { return key(cache.Mix(hash, uint64(s))>>32) | 1 }

func fileSpace(file string) space { return space(hashOf(file)) + 1 }

func packageSpace(file string) space { return space(hashOf(path.Dir(file))) + 2 }

// moduleSpace knows a module by the last part of its name alone.
func moduleSpace(stem string) space { return space(hashOf(stem)) + 3 }

// linkedSpace holds the names that go:linkname takes from a package, which it knows by its last folder.
func linkedSpace(importPath string) space { return space(hashOf(path.Base(importPath))) + 4 }

// stemOf returns the name by which a file, or a JavaScript import path, is imported.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if stem == "index" || stem == "__init__" {
		return path.Base(path.Dir(file))
	}
	return stem
}
