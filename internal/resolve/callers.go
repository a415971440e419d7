package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Callers returns the Calls that may run a Func, in order of path and position.
// They are found by the function's name, or the name that it is imported under.
// On a partial project only the function's own file is searched.
func (x *Index) Callers(function ir.Node) []ir.Node { return x.callers(function, math.MaxInt) }

// NearCallers is [Index.Callers] for a check that runs on every file. Of a method
// with a name as common as Write, it finds the calls in the nearest hundred files.
func (x *Index) NearCallers(function ir.Node) []ir.Node {
	if !function.IsMethod() || function.Has(ir.Constructor|ir.Static) {
		return x.Callers(function)
	}
	const mostFiles = 100
	return x.callers(function, mostFiles)
}

func (x *Index) callers(function ir.Node, mostFiles int) []ir.Node {
	name, files := CalledAs(function), []*ir.File{function.File()}
	if variable := x.Variable(function); variable == nil || !variable.Local() {
		files = append(files, x.nearestHolding(function, callsTopic, name, mostFiles)...)
		if function.File().Language == ir.JavaScript {
			files = append(files, x.nearestHolding(function, importsTopic, moduleStem(function.File().Path), mostFiles)...)
		}
	}
	slices.SortFunc(files, func(a, b *ir.File) int { return strings.Compare(a.Path, b.Path) })
	var callers []ir.Node
	for _, file := range slices.Compact(files) {
		callers = append(callers, x.callersIn(file, function)...)
	}
	return callers
}

// callersIn returns one file's calls of a function, in order.
func (x *Index) callersIn(file *ir.File, function ir.Node) []ir.Node {
	callers := slices.Concat(x.renamedCallers(file)[function], x.namedCallers(file, CalledAs(function))[function])
	if function.Has(ir.Constructor) { // as in super().__init__()
		callers = append(callers, x.namedCallers(file, function.Text())[function]...)
	}
	slices.SortFunc(callers, func(a, b ir.Node) int { return a.ID() - b.ID() })
	return slices.Compact(callers)
}

// namedCallers returns a file's Calls of a name, by the function that they may run.
func (x *Index) namedCallers(file *ir.File, name string) map[ir.Node][]ir.Node {
	return memo(x, "named callers", x.nodeKey(file.Root())+name, func() map[ir.Node][]ir.Node { return x.byCallee(x.callsIn(file, name)) })
}

// renamedCallers is namedCallers for the Calls that go through a variable or an import.
func (x *Index) renamedCallers(file *ir.File) map[ir.Node][]ir.Node {
	return memo(x, "renamed callers", x.nodeKey(file.Root()), func() map[ir.Node][]ir.Node {
		u := x.unit(file)
		u.read(renamedCalls, "")
		var calls []ir.Node
		for call := range file.Unwatched().Root().Find(ir.Call) {
			if u.renames(call.Child(ir.Callee)) {
				calls = append(calls, file.Node(call.ID()))
			}
		}
		return x.byCallee(calls)
	})
}

func (x *Index) byCallee(calls []ir.Node) map[ir.Node][]ir.Node {
	callers := map[ir.Node][]ir.Node{}
	for _, call := range calls {
		for _, function := range x.Callees(call).Nodes(Function) {
			callers[function] = append(callers[function], call)
		}
	}
	return callers
}

// callsIn returns a file's Calls whose callee is written with a name.
func (x *Index) callsIn(file *ir.File, name string) []ir.Node {
	x.unbound(file).in(x).read(callsOfName, name)
	return x.nodesBy(file, ir.Call, func(call ir.Node) []string { return []string{call.SimpleName()} })[name]
}

// renames reports whether a callee may be a function under another name.
func (u *unit) renames(callee ir.Node) bool {
	variable := u.numbered(u.bound[callee.ID()])
	return variable != nil && variable.Defs[0].Kind() != ir.Func && variable.Defs[0].Kind() != ir.Param
}

// CallsNamed returns the project's Calls, in from's language, whose callee is written with a
// name. It finds the uses of a library's method. On a partial project only from's file is searched.
func (x *Index) CallsNamed(from ir.Node, name string) []ir.Node {
	var calls []ir.Node
	for _, file := range x.holding(from, callsTopic, name) {
		calls = append(calls, x.callsIn(file, name)...)
	}
	return calls
}

// CalledAs returns the name by which a Func is called: its own, its class's if it
// is a constructor, or that of the variable or key that it is given to.
func CalledAs(function ir.Node) string {
	switch parent := function.Parent(); {
	case function.Has(ir.Constructor):
		return function.DeclaringClass().Text()
	case parent.Kind() == ir.Pair:
		return parent.Text()
	case parent.Kind() == ir.Assign:
		return parent.Child(ir.Target).Text()
	}
	return function.Text()
}
