package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// ImportedBy returns the project's files that an Import, a re-export or a call of
// require names. A Go package is a folder, and gives none.
func (x *Index) ImportedBy(node ir.Node) []*ir.File {
	var files []*ir.File
	for _, ref := range x.ask(func(q *query) Refs { return q.importedModules(node) }) {
		if ref.Node.OK() && !slices.Contains(files, ref.Node.File()) {
			files = append(files, ref.Node.File())
			x.unbound(ref.Node.File()).in(x).read(wholeFile, "")
		}
	}
	return files
}

func (q *query) importedModules(node ir.Node) Refs {
	switch {
	case !node.OK():
		return nil
	case node.Kind() == ir.Call && node.File().Language == ir.JavaScript:
		return q.javaScriptModule(node, node.Child(ir.Arg).Text())
	case node.Kind() == ir.Call:
		return q.value(node)
	case node.Kind() != ir.Import && node.Kind() != ir.Export:
		return nil
	case node.File().Language == ir.JavaScript:
		return q.javaScriptModule(node, node.Text())
	case node.File().Language == ir.Python:
		return q.pythonModule(node, node.Text()).with(q.imported(node))
	}
	return q.imported(node)
}

// Importers returns the JavaScript files that may import the one that holds a node.
// On a partial project it is that file alone.
func (x *Index) Importers(node ir.Node) []*ir.File {
	files := x.holding(node, importsTopic, moduleStem(node.File().Path))
	for _, file := range files {
		x.unbound(file).in(x).read(wholeFile, "")
	}
	return files
}

// PythonModule returns the module that the code at from gets by importing a dotted name.
func (x *Index) PythonModule(from ir.Node, dotted string) Refs {
	return x.ask(func(q *query) Refs { return q.pythonModule(from, dotted) })
}

// ImportedName returns the name that an Import binds, or "". For a Go import
// without an alias it is the one that the path suggests.
func ImportedName(node ir.Node) string {
	if target := node.Child(ir.Target); target.OK() || node.File().Language != ir.Go {
		return target.Text()
	}
	return goPackageName(node.Text())
}

// imported returns what an Import brings in, with variables left unread.
func (q *query) imported(node ir.Node) Refs {
	key := node.Child(ir.Key).Text()
	switch node.File().Language {
	case ir.Python:
		return q.pythonImport(node, key)
	case ir.JavaScript:
		return q.javaScriptImport(node, key)
	case ir.Go:
		return q.goImport(node)
	}
	return q.javaImport(node, key)
}

// pastImports replaces each variable that only imports another with that one.
func (q *query) pastImports(refs Refs) Refs {
	return refs.each(func(ref Ref) Refs {
		if ref.Kind != stored || !isImport(ref.Node) {
			return Refs{ref}
		}
		return q.remember(question{node: ref.Node, aspect: originOfImport}, func() Refs { return q.pastImports(q.given(ref.Node)) })
	})
}

func isImport(def ir.Node) bool {
	source := Binder(def).Child(ir.Value)
	for slices.Contains([]ir.Kind{ir.Member, ir.Await}, source.Kind()) {
		source = source.First()
	}
	return def.Kind() == ir.Import || (source.Kind() == ir.Call && source.Child(ir.Callee).Text() == "require")
}
