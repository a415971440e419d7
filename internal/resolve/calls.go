package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Callees returns what a Call (or a JSX Element, or a tagged Template) may run:
// Functions, with Java's overloads chosen and the overriding methods of the
// receiver's subtypes added; Externals; and for a construction its constructor, or
// the Class if it has none. A method without a body is listed before its overriders.
func (x *Index) Callees(call ir.Node) Refs {
	var receivers Refs
	callees := x.ask(func(q *query) Refs {
		receivers = q.receivers(call.Child(ir.Callee))
		return q.overloads(call, q.callable(call).each(func(ref Ref) Refs { return q.entered(call, ref) }))
	})
	if !slices.ContainsFunc(callees, func(ref Ref) bool { return ref.Kind == Function && !ref.Node.Has(ir.Static|ir.Private|ir.Constructor) }) {
		return callees
	}
	for _, receiver := range receivers {
		if receiver.Kind != Instance || receiver.Exact {
			continue
		}
		for _, method := range x.methodsBelow(receiver.Node, call.Child(ir.Callee).Text()) {
			if accepts(method, call) {
				callees = callees.with(Refs{{Kind: Function, Node: method}})
			}
		}
	}
	return callees
}

// Targets returns what a Call names, as [Index.Callees] does but without
// constructors and overriders. It asks no project-wide question, so it is the cheap
// way to a call's external name.
func (x *Index) Targets(call ir.Node) Refs {
	return x.ask(func(q *query) Refs { return q.overloads(call, q.callable(call)).each(withoutSignature) })
}

// withoutSignature makes Unknown of a function that is known only by its type.
func withoutSignature(ref Ref) Refs {
	if ref.Kind == External && ref.Name == "func" {
		return unknown
	}
	return Refs{ref}
}

// Callers returns the Calls that may run a Func, in order of path and position.
// They are found by the function's name, or the name that it is imported under.
// On a partial project only the function's own file is searched.
func (x *Index) Callers(function ir.Node) []ir.Node { return x.callers(function, math.MaxInt) }

// NearCallers is [Index.Callers] for a check that runs on every file. Of a method
// with a name as common as Write, it finds the calls in the nearest hundred files.
func (x *Index) NearCallers(function ir.Node) []ir.Node {
	if !isMethod(function) || function.Has(ir.Constructor|ir.Static) {
		return x.Callers(function)
	}
	return x.callers(function, 100)
}

func (x *Index) callers(function ir.Node, mostFiles int) []ir.Node {
	name, files := CalledAs(function), []*ir.File{function.File()}
	if variable := x.Variable(function); variable == nil || !variable.Local() {
		files = append(files, x.nearestHolding(function, "calls", name, mostFiles)...)
		if function.File().Language == ir.JavaScript {
			files = append(files, x.nearestHolding(function, "imports", moduleStem(function.File().Path), mostFiles)...)
		}
	}
	slices.SortFunc(files, func(a, b *ir.File) int { return strings.Compare(a.Path, b.Path) })
	var callers []ir.Node
	for _, file := range slices.Compact(files) {
		u := x.unit(file)
		u.read(renamedCalls, "")
		u.read(callsOfName, name)
		u.read(callsOfName, function.Text())
		for found := range file.Unwatched().Root().Find(ir.Call) {
			call := file.Node(found.ID())
			callee := call.Child(ir.Callee)
			if (lastName(callee.Text()) == name || function.Has(ir.Constructor) && callee.Text() == function.Text() || u.renames(callee)) &&
				slices.Contains(x.Callees(call).Nodes(Function), function) {
				callers = append(callers, call)
			}
		}
	}
	return callers
}

// renames reports whether a callee may be a function under another name.
func (u *unit) renames(callee ir.Node) bool {
	variable := u.numbered(u.bound[callee.ID()])
	return variable != nil && variable.Defs[0].Kind() != ir.Func && variable.Defs[0].Kind() != ir.Param
}

// CalledAs returns the name by which a Func is called: its own, its class's if it
// is a constructor, or that of the variable or key that it is given to.
func CalledAs(function ir.Node) string {
	switch parent := function.Parent(); {
	case function.Has(ir.Constructor):
		return classOf(function).Text()
	case parent.Kind() == ir.Pair:
		return parent.Text()
	case parent.Kind() == ir.Assign:
		return parent.Child(ir.Target).Text()
	}
	return function.Text()
}

func (q *query) receivers(callee ir.Node) Refs {
	switch object := callee.Child(ir.Object); {
	case callee.Kind() == ir.Member && !isSuper(object):
		return q.value(object)
	case callee.Kind() == ir.Name && callee.File().Language == ir.Java && isCalled(callee) && callee.Enclosing(ir.Class).OK():
		return Refs{{Kind: Instance, Node: callee.Enclosing(ir.Class)}}
	}
	return nil
}

func isSuper(node ir.Node) bool {
	if node.Kind() == ir.Call && node.File().Language == ir.Python {
		return node.Child(ir.Callee).Kind() == ir.Name && node.Child(ir.Callee).Text() == "super"
	}
	return node.Kind() == ir.This && node.Text() == "super"
}

// callable returns what stands in a call's place of the function.
func (q *query) callable(call ir.Node) Refs {
	callee := call.Child(ir.Callee)
	refs := q.value(callee)
	if callee.Kind() == ir.This || callee.Kind() == ir.TypeName {
		return refs.each(asClass)
	}
	return refs
}

func asClass(ref Ref) Refs {
	switch ref.Kind {
	case Instance:
		return Refs{{Kind: Class, Node: ref.Node}}
	case External:
		return external(ref.Name)
	}
	return Refs{ref}
}

// entered returns the function that runs when ref is called.
func (q *query) entered(call ir.Node, ref Ref) Refs {
	switch ref.Kind {
	case Function, External:
		return withoutSignature(ref)
	case Instance:
		if call.File().Language == ir.Python {
			return q.load(q.member(call, ref, "__call__", true)).orUnknown()
		}
	case Class:
		return q.constructors(call, ref)
	}
	return unknown
}

func (q *query) constructors(call ir.Node, class Ref) Refs {
	classes := Refs{class}
	if language := call.File().Language; language == ir.Python || language == ir.JavaScript {
		classes = classes.with(q.ancestors(class.Node))
	}
	for _, candidate := range classes.Nodes(Class) {
		if found := q.unit(candidate.File()).constructorsOf(candidate); found != nil {
			return found
		}
	}
	return Refs{class}
}

// overloads keeps the Java methods that fit a call's arguments best, and drops the
// bodiless signatures of TypeScript's.
func (q *query) overloads(call ir.Node, candidates Refs) Refs {
	if len(candidates) < 2 {
		return candidates
	}
	var best Refs
	bestFit := -1
	for _, candidate := range candidates {
		if candidate.Kind != Function {
			continue
		}
		if fit := q.fit(candidate.Node, call); fit > bestFit {
			best, bestFit = Refs{candidate}, fit
		} else if fit == bestFit && fit >= 0 && !slices.ContainsFunc(best, func(nearer Ref) bool { return overrides(nearer.Node, candidate.Node) }) {
			best = append(best, candidate)
		}
	}
	others := slices.DeleteFunc(slices.Clone(candidates), func(ref Ref) bool { return ref.Kind == Function })
	return best.with(others).orUnknown()
}

// fit scores a function for a call; below 0 it cannot be the one.
func (q *query) fit(function, call ir.Node) int {
	if !accepts(function, call) {
		return -1
	}
	if function.File().Language != ir.Java {
		if function.Child(ir.Body).OK() && !decorated(function, "overload") {
			return 1
		}
		return 0
	}
	fit, index := 0, 0
	for param := range function.Each(ir.Parameter) {
		declared := lastName(param.Child(ir.Type).Text())
		if slices.ContainsFunc(q.value(call.Nth(ir.Arg, index)), func(ref Ref) bool { return lastName(typeOf(ref)) == declared }) {
			fit++
		}
		index++
	}
	return fit
}

// accepts reports whether a Java method takes as many arguments as a call gives.
func accepts(function, call ir.Node) bool {
	params, args := function.Count(ir.Parameter), call.Count(ir.Arg)
	return function.File().Language != ir.Java || params == args || (args >= params-1 && function.Nth(ir.Parameter, params-1).Has(ir.Rest))
}

// overrides reports whether two Java methods of different classes have one signature.
func overrides(method, other ir.Node) bool {
	return method.File().Language == ir.Java && classOf(method) != classOf(other) &&
		slices.EqualFunc(slices.Collect(method.Each(ir.Parameter)), slices.Collect(other.Each(ir.Parameter)), func(a, b ir.Node) bool {
			return lastName(a.Child(ir.Type).Text()) == lastName(b.Child(ir.Type).Text())
		})
}

func lastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
