package model

import (
	"iter"
	"math/bits"
	"slices"
)

// Class is a kind of sink, or a set of kinds.
type Class uint32

// The classes of sink.
const (
	SQL Class = 1 << iota
	NoSQL
	Command
	Code
	Template
	LDAP
	XPath
	Header
	Log
	XSS
	Path
	SSRF
	Redirect
	Deserialization
	XXE
	Prototype
	Regex
	MassAssignment
	TrustBoundary

	// All is every class.
	All Class = 1<<iota - 1
)

var classNames = []string{
	"sql", "nosql", "command", "code", "template", "ldap", "xpath", "header", "log", "xss", "path", "ssrf",
	"redirect", "deserialization", "xxe", "prototype", "regex", "mass-assignment", "trust-boundary",
}

// String returns the name of a single class, as models write it.
func (c Class) String() string { return classNames[bits.TrailingZeros32(uint32(c))] }

// MarshalText writes the name of a single class.
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Each yields the single classes in a set.
func (c Class) Each() iter.Seq[Class] {
	return func(yield func(Class) bool) {
		for rest := c & All; rest != 0; rest &= rest - 1 {
			if !yield(rest & -rest) {
				return
			}
		}
	}
}

func parseClasses(names []string) (Class, error) {
	var set Class
	for _, name := range names {
		switch index := slices.Index(classNames, name); {
		case index >= 0:
			set |= 1 << index
		case name == "all":
			set = All
		default:
			return 0, unknownChoice(name, "class", append([]string{"all"}, classNames...))
		}
	}
	return set, nil
}
