package model

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Index finds entries by a qualified name. A pattern is a dotted name in which
// "(a|b)" is a choice and "*" is any text; one that opens with a dot matches the
// member on any receiver. Its last part holds no "*", so that it can be looked up.
type Index[T any] struct {
	byLast map[string][]indexed[T]
}

type indexed[T any] struct {
	owner string // the pattern before the last dot
	entry T
}

// anyOwner is the owner of a pattern that opens with a dot.
const anyOwner = "."

// NoReceiver is the owner that rules out the patterns for any receiver.
const NoReceiver = "-"

// Has reports whether any pattern ends in the name. It is the cheap test that
// rules out most calls.
func (x *Index[T]) Has(last string) bool { return len(x.byLast[last]) > 0 }

// Find yields the entries for member last of a value known by the names owners.
// A name that stands alone has the one owner "".
func (x *Index[T]) Find(owners []string, last string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, candidate := range x.byLast[last] {
			if candidate.matches(owners) && !yield(candidate.entry) {
				return
			}
		}
	}
}

// First returns the first of the entries that Find yields. One that names its
// owner wins over one for any receiver.
func (x *Index[T]) First(owners []string, last string) (entry T, found bool) {
	for _, candidate := range x.byLast[last] {
		switch {
		case !candidate.matches(owners):
		case candidate.owner != anyOwner:
			return candidate.entry, true
		case !found:
			entry, found = candidate.entry, true
		}
	}
	return entry, found
}

// Named returns the first entry for a qualified name.
func (x *Index[T]) Named(name string) (T, bool) {
	owner, last := Split(name)
	return x.First([]string{owner}, last)
}

func (c indexed[T]) matches(owners []string) bool {
	if c.owner == anyOwner {
		return !slices.Contains(owners, NoReceiver) && !slices.Contains(owners, "")
	}
	for _, owner := range owners {
		if Glob(c.owner, owner) {
			return true
		}
	}
	return false
}

func (x *Index[T]) add(patterns Words, entry T) error {
	if x.byLast == nil {
		x.byLast = map[string][]indexed[T]{}
	}
	names, err := patterns.expanded()
	for _, name := range names {
		owner, last := Split(name)
		switch {
		case last == "" || strings.Contains(last, "*"):
			return fmt.Errorf("%q must end in a name; list the members as (a|b)", name)
		case name[0] == '.' && owner == "":
			owner = anyOwner
		case name[0] == '.':
			owner = "*" + owner
		}
		x.byLast[last] = append(x.byLast[last], indexed[T]{owner, entry})
	}
	return err
}

// expanded returns the words, with each choice spelled out.
func (w Words) expanded() ([]string, error) {
	var all []string
	for pending := w.fields(); len(pending) > 0; pending = pending[1:] {
		word := pending[0]
		before, rest, opens := strings.Cut(word, "(")
		choices, after, closes := strings.Cut(rest, ")")
		switch {
		case !opens && !strings.ContainsAny(word, ")|"):
			all = append(all, word)
		case !closes || choices == "" || strings.Contains(choices, "("):
			return nil, fmt.Errorf("%q is not a name; write a.b.c without call brackets, and a choice as a.(b|c)", word)
		default:
			for choice := range strings.SplitSeq(choices, "|") {
				pending = append(pending, before+choice+after)
			}
		}
	}
	return all, nil
}

// Split cuts a qualified name at its last dot.
func Split(name string) (owner, last string) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || strings.Contains(name[dot:], "/") {
		return "", name
	}
	return name[:dot], name[dot+1:]
}

// Glob reports whether text matches a pattern in which "*" is any text.
func Glob(pattern, text string) bool {
	head, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		if head, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, head)
		}
		_, text, ok = strings.Cut(text, head)
	}
	return false
}
