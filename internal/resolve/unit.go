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
	imports      []ir.Node        // each Import at the top of the file
	constructors map[ir.Node]Refs // by class

	findUses sync.Once
	uses     [][]int32 // by a variable's number in bound, the nodes that have it

	mu      sync.RWMutex
	answers map[question]answer
}

// slot is a name within a scope. Java's methods have names apart from its fields.
type slot struct {
	scope  int32
	method bool
	name   string
}

// unit returns a file's unit, with its names bound.
func (x *Index) unit(file *ir.File) view {
	u := x.unbound(file)
	u.bind.Do(u.bindNames)
	return u.in(x)
}

// unbound returns a file's unit for recording only: its names may not be bound yet.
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

// view is the way to look into a unit, and records each look.
type view struct {
	*unit
	recorder *recorder
}

func (u *unit) in(x *Index) view { return view{u, x.recorder} }

func (v view) read(kind facet, name string) {
	if v.recorder != nil {
		v.recorder.add(readingOf(v.number, v.id.premise(kind, name)))
	}
}

// enter records a look into a region for an answer that is kept, since package ir
// will not see the look again when the answer is reused.
func (v view) enter(region ir.Node) ir.Node {
	if v.recorder != nil && region.IsRegion() {
		v.recorder.add(readingOf(v.number, v.id.region(region)))
	}
	return region
}

func (v view) variable(node ir.Node) *Variable {
	variable := v.numbered(v.bound[node.ID()])
	switch {
	case v.recorder == nil:
	case variable == nil:
		v.read(definitions, node.Text())
	case variable.shared():
		v.read(definitions, variable.Name)
	case variable.Scope.Kind() == ir.Func: // a parameter may be set again in the body
		if body := variable.Scope.Child(ir.Body); !body.Contains(node) {
			v.enter(body)
		}
	}
	return variable
}

func (v view) member(scope ir.Node, name string, method bool) *Variable {
	v.read(definitions, name)
	return v.numbered(v.members[slot{int32(scope.ID()), method && v.file.Language == ir.Java, name}])
}

func (v view) allWildcards() []ir.Node {
	v.read(wildcardList, "")
	return v.wildcards
}

func (v view) exportsOf(name string) []ir.Node {
	v.read(exportsOfName, name)
	return v.exports[name]
}

func (v view) exportsMany() bool {
	v.read(manyExports, "")
	return len(v.exports) > 1
}

func (v view) allImports() []ir.Node {
	v.read(regionContent, ir.Imports.String())
	return v.imports
}

func (v view) constructorsOf(class ir.Node) Refs {
	v.read(constructorList, "")
	return v.constructors[class]
}
