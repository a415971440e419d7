package resolve

import (
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
)

// unit is what is known about one file.
type unit struct {
	file   *ir.File
	id     pathID
	number int32 // from 1

	bind         sync.Once
	bound        []int32 // by node, 1 + the index of its variable
	variables    []*Variable
	members      map[slot]int32 // the names of the module, its classes and its objects
	wildcards    []ir.Node      // Imports and Exports of "*"
	exports      map[string][]ir.Node
	imports      []ir.Node // each Import at the top of the file
	constructors []ir.Node

	mu      sync.RWMutex
	answers map[question]answer
}

// slot is a name within a scope. Java's methods have names apart from its fields.
type slot struct {
	scope  int32
	method bool
	name   string
}

func (x *Index) unit(file *ir.File) names {
	u := x.unbound(file)
	u.bind.Do(u.bindNames)
	return u.in(x)
}

func (x *Index) unbound(file *ir.File) *unit {
	found, known := x.units.Load(file)
	if !known {
		u := &unit{file: file, id: idOf(file.Path), number: x.count.Add(1)}
		x.numbered.Store(u.number, u)
		found, _ = x.units.LoadOrStore(file, u)
	}
	return found.(*unit)
}

func (u *unit) numbered(number int32) *Variable {
	if number == 0 {
		return nil
	}
	return u.variables[number-1]
}

// names is the way to look into a unit, and records each look.
type names struct {
	*unit
	journal *journal
}

func (u *unit) in(x *Index) names { return names{u, x.journal} }

func (n names) read(kind facet, name string) {
	if n.journal != nil {
		n.journal.add(readingOf(n.number, n.id.premise(kind, name)))
	}
}

// enter records a look into a region for an answer that is kept, since package ir
// will not see the look again when the answer is reused.
func (n names) enter(region ir.Node) ir.Node {
	if n.journal != nil && region.IsRegion() {
		n.journal.add(readingOf(n.number, n.id.region(region)))
	}
	return region
}

func (n names) variable(node ir.Node) *Variable {
	variable := n.numbered(n.bound[node.ID()])
	switch {
	case n.journal == nil:
	case variable == nil:
		n.read(definitions, node.Text())
	case variable.shared():
		n.read(definitions, variable.Name)
	case variable.Scope.Kind() == ir.Func: // a parameter may be set again in the body
		if body := variable.Scope.Child(ir.Body); !body.Contains(node) {
			n.enter(body)
		}
	}
	return variable
}

func (n names) member(scope ir.Node, name string, method bool) *Variable {
	n.read(definitions, name)
	return n.numbered(n.members[slot{int32(scope.ID()), method && n.file.Language == ir.Java, name}])
}

func (n names) allWildcards() []ir.Node {
	n.read(wildcardList, "")
	return n.wildcards
}

func (n names) exportsOf(name string) []ir.Node {
	n.read(exportsOfName, name)
	return n.exports[name]
}

func (n names) exportsMany() bool {
	n.read(manyExports, "")
	return len(n.exports) > 1
}

func (n names) allImports() []ir.Node {
	n.read(regionContent, ir.Imports.String())
	return n.imports
}

func (n names) constructorsOf(class ir.Node) (found Refs) {
	n.read(constructorList, "")
	for _, constructor := range n.constructors {
		if classOf(constructor) == class {
			found = append(found, Ref{Kind: Function, Node: constructor})
		}
	}
	return found
}
