package resolve

import (
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
)

// Subtypes returns the Classes that extend or implement a Class, directly or not.
// For a Go interface they are the types that have all its methods.
func (x *Index) Subtypes(class ir.Node) []ir.Node {
	if class.File().Language == ir.Go {
		return x.implementers(class)
	}
	return memo(x, "subtypes", nodeKey(class), func() []ir.Node {
		family := []ir.Node{class}
		for at := 0; at < len(family) && len(family) < maxSubtypes; at++ {
			family = append(family, x.directSubtypes(class, family[at], family)...)
		}
		return family[1:]
	})
}

// maxSubtypes bounds the search below a class that everything extends.
const maxSubtypes = 500

func (x *Index) directSubtypes(from, class ir.Node, known []ir.Node) []ir.Node {
	if class.Text() == "" {
		return nil
	}
	var found []ir.Node
	for _, file := range x.holding(from, "extends", class.Text()) {
		for _, candidate := range x.nodesBy(file, ir.Class, baseNames)[class.Text()] {
			if !slices.Contains(known, candidate) && !slices.Contains(found, candidate) && slices.Contains(x.Supertypes(candidate).Nodes(Class), class) {
				found = append(found, candidate)
			}
		}
	}
	return found
}

// baseNames returns the simple names of a class's supertypes, as written and as imported.
func baseNames(class ir.Node) []string {
	var names []string
	for base := range class.Each(ir.Base) {
		if base.Kind() == ir.Index {
			base = base.Child(ir.Object)
		}
		names = append(names, lastName(base.Text()))
	}
	if class.Role() == ir.Body {
		names = append(names, lastName(class.Parent().Child(ir.Callee).Text()))
	}
	for imports := range class.File().Root().Children() {
		if imports.Kind() != ir.Imports {
			continue
		}
		for node := range imports.Children() {
			if original, alias := node.Child(ir.Key).Text(), node.Child(ir.Target).Text(); original != alias && slices.Contains(names, alias) {
				names = append(names, original)
			}
		}
	}
	return names
}

func (x *Index) implementers(iface ir.Node) []ir.Node {
	if !iface.Has(ir.Abstract) {
		return nil
	}
	return memo(x, "subtypes", nodeKey(iface), func() []ir.Node {
		var wanted []ir.Node
		for _, part := range append([]ir.Node{iface}, x.Supertypes(iface).Nodes(Class)...) {
			wanted = slices.AppendSeq(wanted, x.unit(part.File()).enter(part.Child(ir.Body)).Each(ir.Item))
		}
		var found []ir.Node
		for _, method := range wanted[:min(len(wanted), 1)] {
			for _, candidate := range x.MethodsNamed(iface, method.Text()) {
				if class := x.Owner(candidate); class.OK() && !class.Has(ir.Abstract) && !slices.Contains(found, class) && x.hasAll(class, wanted) {
					found = append(found, class)
				}
			}
		}
		return found
	})
}

func (x *Index) hasAll(class ir.Node, methods []ir.Node) bool {
	return !slices.ContainsFunc(methods, func(wanted ir.Node) bool {
		return !slices.ContainsFunc(x.Member(Ref{Kind: Instance, Node: class}, wanted.Text()), func(have Ref) bool {
			return have.Kind == External || (have.Kind == Function &&
				have.Node.Count(ir.Parameter) == wanted.Count(ir.Parameter) && have.Node.Count(ir.Result) == wanted.Count(ir.Result))
		})
	})
}

// methodsBelow returns the methods with a name that a class's subtypes define.
func (x *Index) methodsBelow(class ir.Node, name string) []ir.Node {
	if class.Kind() != ir.Class {
		return nil
	}
	return memo(x, "methods below", nodeKey(class)+name, func() []ir.Node {
		var methods []ir.Node
		for _, subtype := range x.Subtypes(class) {
			methods = append(methods, x.ask(func(q *query) Refs { return q.load(q.ownMember(class, subtype, name, true)) }).Nodes(Function)...)
		}
		return methods
	})
}

// MethodsNamed returns the project's methods with a name, in from's language. It is
// the last resort for a call whose receiver is unknown.
func (x *Index) MethodsNamed(from ir.Node, name string) []ir.Node {
	var methods []ir.Node
	for _, file := range x.holding(from, "method", name) {
		methods = append(methods, x.nodesBy(file, ir.Func, func(function ir.Node) []string {
			if !isMethod(function) {
				return nil
			}
			return []string{function.Text()}
		})[name]...)
	}
	return methods
}

func isMethod(function ir.Node) bool {
	return function.Child(ir.Receiver).OK() || classOf(function).OK()
}

func nodeKey(node ir.Node) string { return node.File().Path + "#" + strconv.Itoa(node.ID()) + " " }
