package resolve

import (
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
)

// Subtypes returns the Classes that extend or implement a Class, directly or not.
// For a Go interface they are the types that have all its methods.
func (x *Index) Subtypes(class ir.Node) []ir.Node {
	if class.File().Language == ir.Go {
		return x.implementers(class)
	}
	return memo(x, "subtypes", x.nodeKey(class), func() []ir.Node {
		family, seen := []ir.Node{class}, map[ir.Node]bool{class: true}
		for at := 0; at < len(family) && len(family) < maxSubtypes; at++ {
			family = append(family, x.directSubtypes(family[at], seen)...)
		}
		return family[1:]
	})
}

// maxSubtypes bounds the search below a class that everything extends.
const maxSubtypes = 500

// directSubtypes returns those that are not yet seen, and marks them.
func (x *Index) directSubtypes(class ir.Node, seen map[ir.Node]bool) []ir.Node {
	if class.Text() == "" {
		return nil
	}
	var found []ir.Node
	for _, file := range x.holding(class, extendsTopic, class.Text()) {
		for _, candidate := range x.nodesBy(file, ir.Class, baseNames(file))[class.Text()] {
			if !seen[candidate] && slices.Contains(x.Supertypes(candidate).Nodes(Class), class) {
				found, seen[candidate] = append(found, candidate), true
			}
		}
	}
	return found
}

// baseNames returns a function that gives the simple names of the supertypes of a
// file's class, as written and as imported.
func baseNames(file *ir.File) func(class ir.Node) []string {
	originals := sync.OnceValue(func() map[string][]string { return renamedImports(file.Unwatched().Root()) })
	return func(class ir.Node) []string {
		var names []string
		for base := range class.Each(ir.Base) {
			names = append(names, ir.LastPart(withoutTypeArguments(base).Text()))
		}
		if class.Role() == ir.Body {
			names = append(names, ir.LastPart(class.Parent().Child(ir.Callee).Text()))
		}
		for _, written := range names {
			names = append(names, originals()[written]...)
		}
		return names
	}
}

// renamedImports returns the members that a module imports under each other name.
func renamedImports(module ir.Node) map[string][]string {
	originals := map[string][]string{}
	for imports := range module.Children() {
		if imports.Kind() != ir.Imports {
			continue
		}
		for node := range imports.Children() {
			if original, alias := node.Child(ir.Key).Text(), node.Child(ir.Target).Text(); original != alias {
				originals[alias] = append(originals[alias], original)
			}
		}
	}
	return originals
}

// withoutTypeArguments returns Base for Python's Base[T].
func withoutTypeArguments(base ir.Node) ir.Node {
	if base.Kind() == ir.Index {
		return base.Child(ir.Object)
	}
	return base
}

func (x *Index) implementers(iface ir.Node) []ir.Node {
	if !iface.Has(ir.Abstract) {
		return nil
	}
	return memo(x, "subtypes", x.nodeKey(iface), func() []ir.Node {
		var wanted []ir.Node
		for _, part := range append([]ir.Node{iface}, x.Supertypes(iface).Nodes(Class)...) {
			wanted = slices.AppendSeq(wanted, x.unit(part.File()).enter(part.Child(ir.Body)).Each(ir.Item))
		}
		if len(wanted) == 0 {
			return nil
		}
		// A type that embeds the owner of one method is found by a method which that owner lacks.
		var found []ir.Node
		names := []string{wanted[0].Text()}
		for at := 0; at < min(len(names), maxEmbeddings); at++ {
			for _, candidate := range x.MethodsNamed(iface, names[at]) {
				class := x.Owner(candidate)
				if !class.OK() || class.Has(ir.Abstract) || slices.Contains(found, class) {
					continue
				}
				if lacked := slices.IndexFunc(wanted, func(method ir.Node) bool { return !x.hasMethod(class, method) }); lacked < 0 {
					found = append(found, class)
				} else if name := wanted[lacked].Text(); !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
		return found
	})
}

// maxEmbeddings bounds how many of a Go interface's methods its implementers are looked up by.
const maxEmbeddings = 4

func (x *Index) hasMethod(class, wanted ir.Node) bool {
	return slices.ContainsFunc(x.Member(Ref{Kind: Instance, Node: class}, wanted.Text()), func(have Ref) bool {
		return have.Kind == External || (have.Kind == Function &&
			have.Node.Count(ir.Parameter) == wanted.Count(ir.Parameter) && have.Node.Count(ir.Result) == wanted.Count(ir.Result) &&
			!x.takeOtherTypes(have.Node, wanted))
	})
}

// takeOtherTypes reports whether two Go methods are known to take different types of the project's in one position.
func (x *Index) takeOtherTypes(a, b ir.Node) bool {
	declared := func(method ir.Node, position int) ir.Node {
		refs := x.Resolve(method.Nth(ir.Parameter, position).Child(ir.Type))
		if len(refs) != 1 || refs[0].Kind != Instance || !refs[0].Node.Child(ir.Body).First().OK() { // an alias has no members of its own
			return ir.Node{}
		}
		return refs[0].Node
	}
	for position := range a.Count(ir.Parameter) {
		if own, other := declared(a, position), declared(b, position); own.OK() && other.OK() && own != other {
			return true
		}
	}
	return false
}

// methodsBelow returns the methods with a name that a class's subtypes define.
func (x *Index) methodsBelow(class ir.Node, name string) []ir.Node {
	if class.Kind() != ir.Class {
		return nil
	}
	return memo(x, "methods below", x.nodeKey(class)+name, func() []ir.Node {
		var methods []ir.Node
		for _, subtype := range x.Subtypes(class) {
			if class.File().Language == ir.Go { // what it embeds is no subtype, and may define the method
				methods = append(methods, x.Member(Ref{Kind: Instance, Node: subtype}, name).Nodes(Function)...)
				continue
			}
			methods = append(methods, x.ask(func(q *query) Refs { return q.load(q.ownMember(class, subtype, name, true)) }).Nodes(Function)...)
		}
		return methods
	})
}

// MethodsNamed returns the project's methods with a name, in from's language. It is
// the last resort for a call whose receiver is unknown.
func (x *Index) MethodsNamed(from ir.Node, name string) []ir.Node {
	var methods []ir.Node
	for _, file := range x.holding(from, methodTopic, name) {
		methods = append(methods, x.nodesBy(file, ir.Func, func(function ir.Node) []string {
			if !function.IsMethod() {
				return nil
			}
			return []string{function.Text()}
		})[name]...)
	}
	return methods
}

// bases returns a class's direct supertypes.
func (q *query) bases(class ir.Node) Refs {
	var bases Refs
	for base := range class.Each(ir.Base) {
		bases = bases.with(q.value(withoutTypeArguments(base)).each(asClass))
	}
	if class.Parent().Kind() == ir.Call && class.Role() == ir.Body && bases == nil {
		bases = q.callable(class.Parent())
	}
	return slices.DeleteFunc(slices.Clone(bases), func(base Ref) bool { return base.Node == class || base.Name == "object" })
}

// ancestors returns all of a class's supertypes, nearest first.
func (q *query) ancestors(class ir.Node) Refs {
	return q.remember(question{node: class, aspect: ancestorsOfClass}, func() Refs {
		return q.bases(class).each(func(base Ref) Refs {
			if base.Kind != Class {
				return Refs{base}
			}
			return Refs{base}.with(q.ancestors(base.Node))
		})
	})
}

func (q *query) superOf(class ir.Node) Refs {
	bases := q.bases(class)
	if len(bases) > 1 && class.File().Language == ir.Java {
		bases = bases[:1]
	}
	return exactly(bases.each(instanceOf)).orUnknown()
}
