package resolve

import "github.com/lingflow/lingflow/internal/ir"

// CallsNamed returns the project's Calls, in from's language, whose callee is written with a
// name. It finds the uses of a library's method. On a partial project only from's file is searched.
func (x *Index) CallsNamed(from ir.Node, name string) []ir.Node {
	var calls []ir.Node
	for _, file := range x.holding(from, "calls", name) {
		x.unbound(file).in(x).read(callsOfName, name)
		calls = append(calls, x.nodesBy(file, ir.Call, func(call ir.Node) []string { return []string{lastName(call.Child(ir.Callee).Text())} })[name]...)
	}
	return calls
}
