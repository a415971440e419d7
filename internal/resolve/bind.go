package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// binder ties the names of one file to their variables.
type binder struct {
	view
	python bool
	locals map[slot]int32
	outer  map[slot]ir.Node // Python's global and nonlocal, to the Outer statement
	scopes []ir.Node        // those around the node being visited
	used   []bool           // by node, whether it is a scope that holds a name
}

// bindNames declares all names first, since a use may stand before its definition.
func (u *unit) bindNames() {
	u.bound, u.members, u.constructors = make([]int32, u.file.Len()), map[slot]int32{}, map[ir.Node]Refs{}
	b := binder{
		view: view{unit: u}, python: u.file.Language == ir.Python, used: make([]bool, u.file.Len()),
		locals: make(map[slot]int32, u.file.Len()/24), outer: map[slot]ir.Node{},
	}
	b.visit(b.declare)
	var fields []ir.Node
	b.visit(func(node ir.Node) {
		if node.Kind() == ir.Name && u.bound[node.ID()] == 0 {
			b.use(node)
		} else if node.Kind() == ir.Member {
			fields = append(fields, node)
		}
	})
	b.bindFields(fields)
	for _, number := range u.members {
		u.numbered(number).member = true
	}
}

// visit calls each on every node, with scopes kept up to date.
func (b *binder) visit(each func(ir.Node)) {
	b.scopes = append(b.scopes[:0], b.file.Root())
	end := b.file.Len()
	for id := 1; id < b.file.Len(); id++ {
		node := b.file.Node(id)
		for id >= end {
			b.scopes = b.scopes[:len(b.scopes)-1]
			end = b.innermost().After()
		}
		each(node)
		if b.opensScope(node) {
			b.scopes, end = append(b.scopes, node), node.After()
		}
	}
}

func (b *binder) innermost() ir.Node { return b.scopes[len(b.scopes)-1] }

func (b *binder) opensScope(node ir.Node) bool {
	switch node.Kind() {
	case ir.Func, ir.Class, ir.Comprehension:
		return true
	case ir.Block:
		parent := node.Parent().Kind()
		return !b.python && node.Role() != ir.Init && parent != ir.Func && parent != ir.Class && (parent != ir.Case || b.file.Language == ir.Go)
	case ir.Loop, ir.ForEach, ir.Switch, ir.Catch, ir.With, ir.TypeName:
		return !b.python
	case ir.If, ir.Case:
		return b.file.Language == ir.Go
	}
	return false
}

// function returns the nearest scope that is a function, a class or the module.
func (b *binder) function() ir.Node {
	for index := len(b.scopes) - 1; index > 0; index-- {
		if kind := b.scopes[index].Kind(); kind == ir.Func || kind == ir.Class {
			return b.scopes[index]
		}
	}
	return b.file.Root()
}

func (b *binder) declare(node ir.Node) {
	switch node.Kind() {
	case ir.Func, ir.Class:
		b.declareDefinition(node)
	case ir.Param:
		if node.Text() != "" {
			b.define(b.innermost(), node.Text(), node, 0)
		}
	case ir.Import:
		b.declareImport(node)
	case ir.Export:
		b.export(node.Child(ir.Key).Text(), node)
	case ir.Name:
		b.declareTarget(node)
	case ir.Call:
		if b.file.Language == ir.JavaScript && assignsToExports(node) {
			b.wildcards = append(b.wildcards, slices.Collect(node.Each(ir.Arg))[1:]...)
		}
	}
}

// assignsToExports reports whether a call is Object.assign(exports, ...), which exports all that its further arguments have.
func assignsToExports(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	if callee.Text() != "assign" || callee.Child(ir.Object).Text() != "Object" {
		return false
	}
	target := call.Child(ir.Arg)
	return isModuleExports(target) || target.Kind() == ir.Name && target.Text() == "exports"
}

func (b *binder) declareDefinition(node ir.Node) {
	name, scope := node.Text(), b.innermost()
	if node.Kind() == ir.Func && node.Has(ir.Constructor) {
		class := node.DeclaringClass()
		b.constructors[class] = append(b.constructors[class], Ref{Kind: Function, Node: node})
	}
	switch {
	case name == "" || node.Parent().Kind() == ir.Pair:
	case node.Child(ir.Receiver).OK():
		b.define(b.file.Root(), methodName(node), node, 0)
	case node.Role() == ir.Item || node.Parent().Kind() == ir.Export:
		number := b.define(scope, name, node, 0)
		if function := b.function(); node.Kind() == ir.Class && function.Kind() == ir.Func && staticallyTyped(node) { // written types look it up there
			b.members[slot{scope: int32(function.ID()), name: name}] = number
		}
	default: // an expression's name is seen only from within
		if node.Kind() == ir.Func {
			b.define(node, name, node, 0)
		}
	}
}

// methodName returns "Type.Method" for a Go method.
func methodName(method ir.Node) string {
	return method.Child(ir.Receiver).Child(ir.Type).Text() + "." + method.Text()
}

func (b *binder) declareImport(node ir.Node) {
	if node.Parent().Parent().Kind() == ir.Module {
		b.imports = append(b.imports, node)
	}
	target := node.Child(ir.Target)
	if node.Child(ir.Key).Text() == "*" && !target.OK() {
		b.wildcards = append(b.wildcards, node)
	} else if name := ImportedName(node); name != "" {
		if number := b.define(b.function(), name, node, 0); target.OK() {
			b.bound[target.ID()] = number
		}
	}
}

func (b *binder) export(name string, node ir.Node) {
	if name == "*" {
		b.wildcards = append(b.wildcards, node)
		return
	}
	if b.exports == nil {
		b.exports = map[string][]ir.Node{}
	}
	b.exports[name] = append(b.exports[name], node)
}

func (b *binder) declareTarget(name ir.Node) {
	by, scope := Binder(name), b.innermost()
	switch kind := by.Kind(); {
	case !by.OK() && !name.Has(ir.Declares), kind == ir.Import, kind == ir.Delete:
	case kind == ir.Outer:
		b.outer[slot{scope: int32(scope.ID()), name: name.Text()}] = by
	case b.python:
		if kind == ir.Assign {
			scope = b.function()
		}
		b.definePython(scope, name)
	case by.Has(ir.Hoisted):
		b.define(b.function(), name.Text(), name, 0)
	case kind == ir.Assign && !by.Has(ir.Declares) && scope.Kind() != ir.Class, kind == ir.ForEach && !by.Has(ir.Declares) && !name.Has(ir.Declares):
	default:
		b.define(scope, name.Text(), name, b.visibleFrom(scope, by))
	}
}

func (b *binder) definePython(scope, name ir.Node) {
	switch b.outer[slot{scope: int32(scope.ID()), name: name.Text()}].Text() {
	case "global":
		b.define(b.file.Root(), name.Text(), name, 0)
	case "":
		b.define(scope, name.Text(), name, 0)
	}
}

// visibleFrom keeps "x := x" and earlier statements from seeing a new local.
func (b *binder) visibleFrom(scope, by ir.Node) int {
	if b.file.Language == ir.JavaScript || scope.Kind() == ir.Module || scope.Kind() == ir.Class {
		return 0
	}
	if value := by.Child(ir.Value); value.OK() {
		return value.After()
	}
	return by.ID()
}

func (b *binder) table(scope ir.Node) map[slot]int32 {
	if kind := scope.Kind(); kind == ir.Module || kind == ir.Class || kind == ir.TypeName {
		return b.members
	}
	return b.locals
}

func (b *binder) define(scope ir.Node, name string, def ir.Node, visibleFrom int) int32 {
	if scope.Kind() == ir.Func && b.file.Language != ir.JavaScript {
		visibleFrom = max(visibleFrom, scope.Child(ir.Body).ID()) // not in defaults, types and decorators
	}
	b.used[scope.ID()] = true
	number := b.defineIn(b.table(scope), scope, name, def, visibleFrom)
	if def.Kind() == ir.Param && def.Has(ir.Field) && def.Enclosing(ir.Class).OK() {
		b.members[slot{scope: int32(def.Enclosing(ir.Class).ID()), name: name}] = number
	}
	return number
}

func (b *binder) defineIn(table map[slot]int32, scope ir.Node, name string, def ir.Node, visibleFrom int) int32 {
	key := slot{int32(scope.ID()), def.Kind() == ir.Func && b.file.Language == ir.Java, name}
	number := table[key]
	if number == 0 {
		b.variables = append(b.variables, &Variable{Name: name, Scope: scope, visibleFrom: visibleFrom})
		number = int32(len(b.variables))
		table[key] = number
	}
	b.addDef(number, def)
	return number
}

func (b *binder) addDef(number int32, def ir.Node) {
	variable := b.numbered(number)
	variable.Defs = append(variable.Defs, def)
	b.bound[def.ID()] = number
}

func (b *binder) use(name ir.Node) {
	if b.file.Language == ir.Java && isCalled(name) {
		return
	}
	number := b.lookup(name)
	if by := Binder(name).Kind(); by != ir.Assign && by != ir.ForEach {
		b.bound[name.ID()] = number
	} else if number != 0 {
		b.addDef(number, name)
	} else if b.file.Language == ir.JavaScript { // an implicit global
		b.define(b.file.Root(), name.Text(), name, 0)
	}
}

// isCalled reports whether a Name or Member is the method of a call.
func isCalled(node ir.Node) bool {
	return node.Role() == ir.Callee && !node.Parent().Has(ir.New) && node.Parent().Role() != ir.Decorator
}

func (b *binder) lookup(name ir.Node) int32 {
	key := slot{name: name.Text()}
	for index := len(b.scopes) - 1; index >= 0; index-- {
		scope := b.scopes[index]
		key.scope = int32(scope.ID())
		if b.python && len(b.outer) > 0 && b.outer[key].Text() == "global" {
			return b.members[slot{name: key.name}]
		}
		if !b.used[scope.ID()] || !b.sees(name, scope) {
			continue
		}
		if number := b.table(scope)[key]; number != 0 && name.ID() >= b.numbered(number).visibleFrom {
			return number
		}
	}
	return 0
}

func (b *binder) sees(name, scope ir.Node) bool {
	switch scope.Kind() {
	case ir.Class:
		if !b.python {
			return b.file.Language == ir.Java
		}
		// A Python class's names are seen by its own statements, but not by the one that sets them.
		method, assign := name.Enclosing(ir.Func, ir.Class), name.Enclosing(ir.Assign)
		return scope.Child(ir.Body).Contains(name) && (method == scope || (method.DeclaringClass() == scope && !method.Child(ir.Body).Contains(name))) &&
			assign.Child(ir.Target).Text() != name.Text()
	case ir.Comprehension:
		return !scope.First().Child(ir.Value).Contains(name)
	}
	return scope.Kind() != ir.TypeName
}
