package resolve

import "github.com/lingflow/lingflow/internal/ir"

// CallsNamed returns the project's Calls, in from's language, whose callee is written with a
// name. It finds the uses of a library's method. On a partial project only from's file is searched.
func (x *Index) CallsNamed(from ir.Node, name string) []ir.Node {
	var calls []ir.Node
	for _, file := range x.declaring(from, "calls", name) {
		for call := range file.Root().Find(ir.Call) {
			if lastName(call.Child(ir.Callee).Text()) == name {
				calls = append(calls, call)
			}
		}
	}
	return calls
}
