package resolve

import "github.com/lingflow/lingflow/internal/ir"

// PythonModule returns the module that the code at from gets by importing a dotted name.
func (x *Index) PythonModule(from ir.Node, dotted string) Refs {
	return x.ask(func(q *query) Refs { return q.pythonModule(from, dotted) })
}

// Importers returns the JavaScript files that may import the one that holds a node.
// On a partial project it is that file alone.
func (x *Index) Importers(node ir.Node) []*ir.File {
	return x.declaring(node, "imports", moduleStem(node.File().Path))
}
