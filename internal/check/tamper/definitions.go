package tamper

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// definition is a function, class, field or variable outside any function.
type definition struct {
	name, digest string
	node         ir.Node
}

// definitionsIn returns a file's definitions by their dotted names.
func definitionsIn(module ir.Node) map[string]definition {
	all := map[string]definition{}
	module.Walk(func(node ir.Node) bool {
		name, code := node.Text(), node
		switch node.Kind() {
		case ir.Assign:
			name, code = node.Child(ir.Target).Text(), node.Child(ir.Value)
		case ir.Func, ir.Class:
		default:
			return node.Kind() != ir.Call
		}
		if name != "" {
			key := node.Enclosing(ir.Class).Text() + node.Child(ir.Receiver).Child(ir.Type).Text() + "." + name
			all[key] = definition{name, all[key].digest + testmodel.Digest(code, ""), node}
		}
		return node.Kind() == ir.Class
	})
	return all
}

func definitionNamed(module ir.Node, name string) ir.Node {
	for fn := range module.Find(ir.Func) {
		if resolve.CalledAs(fn) == name {
			return fn
		}
	}
	return ir.Node{}
}

// declaredNames adds every name that a file offers to others: definitions, parameters, fields and keys.
func declaredNames(module ir.Node, names map[string]bool) {
	module.Walk(func(node ir.Node) bool {
		switch kind := node.Kind(); {
		case kind == ir.Func, kind == ir.Class, kind == ir.Param, kind == ir.Pair && node.Parent().Kind() == ir.Map,
			node.Role() == ir.Target && (kind == ir.Member || !node.Enclosing(ir.Func).OK()) && node.Parent().Kind() != ir.Import:
			names[node.Text()] = true
		}
		return true
	})
}
