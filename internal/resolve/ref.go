package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// Kind says what a [Ref] refers to.
type Kind uint8

// The kinds of reference.
const (
	// Unknown stands for whatever could not be worked out.
	Unknown Kind = iota
	// External is a library's or the language's. Name is its spelling.
	External
	// Function is the Func in Node.
	Function
	// Class is the Class in Node itself.
	Class
	// Instance is a value of the Class (or JavaScript constructor Func) in Node.
	Instance
	// Module is the file whose root is Node, or else the package in the folder Path.
	Module
	// Literal is the String, Template, Number, Bool, Regex, List or Map in Node.
	Literal

	// stored is the variable that Node defines, before it is read.
	stored
)

// Ref is one thing that an expression may be.
type Ref struct {
	Kind Kind
	// Value is set on an External that is an instance or a result, not a definition.
	Value bool
	// Exact is set on an instance that is known not to be of a subtype.
	Exact bool
	// Node is as Kind says. An External of a declared type has its TypeName here.
	Node ir.Node
	Name string
	Path string
}

// Refs are the things that an expression may be. Where they may not be all, one
// of them is [Unknown].
type Refs []Ref

var unknown = Refs{{}}

// Known reports whether every possibility was worked out.
func (r Refs) Known() bool { return len(r) > 0 && !slices.Contains(r, Ref{}) }

// Names returns the spellings of the External references.
func (r Refs) Names() []string {
	var names []string
	for _, ref := range r {
		if ref.Kind == External && !slices.Contains(names, ref.Name) {
			names = append(names, ref.Name)
		}
	}
	return names
}

// Is reports whether any reference is External with one of the spellings.
func (r Refs) Is(names ...string) bool {
	return slices.ContainsFunc(r, func(ref Ref) bool { return ref.Kind == External && slices.Contains(names, ref.Name) })
}

// Nodes returns the nodes of the references of a kind.
func (r Refs) Nodes(kind Kind) []ir.Node {
	var nodes []ir.Node
	for _, ref := range r {
		if ref.Kind == kind {
			nodes = append(nodes, ref.Node)
		}
	}
	return nodes
}

// Limits past which a reference becomes Unknown.
const (
	maxRefs     = 32
	maxSpelling = 240
)

// with returns the union, and changes neither side.
func (r Refs) with(more Refs) Refs {
	if len(r) == 0 {
		return more
	}
	r = slices.Clip(r)
	for _, ref := range more {
		if len(r) >= maxRefs && !slices.Contains(r, ref) {
			ref = Ref{}
		}
		if !slices.Contains(r, ref) {
			r = append(r, ref)
		}
	}
	return r
}

// each returns the union of what step makes of each reference.
func (r Refs) each(step func(Ref) Refs) Refs {
	var all Refs
	for _, ref := range r {
		all = all.with(step(ref))
	}
	return all
}

func (r Refs) known() Refs {
	if !slices.Contains(r, Ref{}) {
		return r
	}
	return slices.DeleteFunc(slices.Clone(r), func(ref Ref) bool { return ref.Kind == Unknown })
}

func (r Refs) orUnknown() Refs {
	if len(r) == 0 {
		return unknown
	}
	return r
}

func external(name string) Refs {
	if len(name) > maxSpelling {
		return unknown
	}
	return Refs{{Kind: External, Name: name}}
}

func externalValue(name string) Refs {
	if len(name) > maxSpelling {
		return unknown
	}
	return Refs{{Kind: External, Name: name, Value: true}}
}

func storedIn(variable *Variable) Refs {
	if variable == nil {
		return nil
	}
	return Refs{{Kind: stored, Node: variable.Defs[0]}}
}
