package resolve

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// wholeModule is the name under which "module.exports = x" is kept.
const wholeModule = "="

func (q *query) javaScriptImport(node ir.Node, key string) Refs {
	if key == "" || key == "*" {
		return q.required(node, node.Text())
	}
	return q.memberOfEach(node, q.javaScriptModule(node, node.Text()), key).orUnknown()
}

// required returns what require gives for a module.
func (q *query) required(from ir.Node, specifier string) Refs {
	return q.javaScriptModule(from, specifier).each(func(module Ref) Refs {
		if module.Kind != Module {
			return Refs{module}
		}
		whole := q.load(q.exportedAs(module.Node, wholeModule))
		switch {
		case len(whole) == 0 || whole[0].Node.Kind() == ir.Map: // its members are looked up through the module
			return Refs{module}
		case q.unit(module.Node.File()).exportsMany():
			return whole.with(Refs{module})
		}
		return whole
	})
}

// ownExports returns "module.exports" or "exports.name" as the module itself reads it.
func (q *query) ownExports(from ir.Node, object, name string) Refs {
	if object == "exports" {
		return q.exported(from.File().Root(), name)
	}
	return Refs{{Kind: Module, Node: from.File().Root()}}
}

// exported returns what a module exports under a name.
func (q *query) exported(module ir.Node, name string) Refs {
	return q.remember(question{module, memberOfModule, name}, func() Refs {
		u := q.unit(module.File())
		if found := q.exportedAs(module, name); found != nil {
			return found
		}
		if variable := u.member(module, name, false); variable != nil && (variable.Defs[0].Has(ir.Exported) || Binder(variable.Defs[0]).Has(ir.Exported)) {
			return storedIn(variable)
		}
		whole := q.exportedAs(module, wholeModule)
		if name == "default" && whole != nil {
			return whole
		} else if name == "default" {
			return Refs{{Kind: Module, Node: module}}
		}
		found := q.memberOfEach(module, q.load(whole), name)
		for _, wildcard := range u.allWildcards() {
			more := q.memberOfEach(wildcard, q.exportedWhole(wildcard), name)
			if len(more) > 0 && more[0].Kind > External {
				return more
			}
			found = found.with(more)
		}
		return found
	})
}

// ExportingCalls returns the calls whose results a CommonJS module exports under a name, with no variable to hold them.
// What such a call makes of its arguments, as a wrapper does of a function, shows only when it is run.
func (x *Index) ExportingCalls(module Ref, name string) (calls []ir.Node) {
	x.ask(func(q *query) Refs {
		calls = q.callsUnder(module, name, maxSpreads)
		return nil
	})
	return calls
}

// maxSpreads bounds how many objects, each spread into the next, a name is looked for in.
const maxSpreads = 6

func (q *query) callsUnder(owner Ref, name string, depth int) (calls []ir.Node) {
	var values []ir.Node
	var spread Refs
	switch {
	case depth == 0 || !owner.Node.OK() || owner.Node.File().Language != ir.JavaScript:
	case owner.Kind == Module:
		for _, export := range q.unit(owner.Node.File()).exportsOf(name) {
			if export.Kind() == ir.Member {
				values = append(values, Assigned(export))
			}
		}
		spread = q.load(q.exportedAs(owner.Node, wholeModule))
	case owner.Node.Kind() == ir.Map:
		for item := range owner.Node.Each(ir.Item) {
			if item.Kind() == ir.Spread {
				spread = spread.with(q.value(item.Child(ir.Value)))
			} else if item.Text() == name {
				values = append(values, item.Child(ir.Value))
			}
		}
	}
	for _, inner := range spread {
		calls = append(calls, q.callsUnder(inner, name, depth-1)...)
	}
	return append(calls, lists.Filter(values, func(value ir.Node) bool { return value.Kind() == ir.Call })...)
}

// exportedWhole returns the module of an "export *", or the value that is assigned into the exports.
func (q *query) exportedWhole(wildcard ir.Node) Refs {
	if wildcard.Role() == ir.Arg {
		return q.value(wildcard)
	}
	return q.javaScriptModule(wildcard, wildcard.Text())
}

// exportedAs returns what a module's export statements and assignments give under a name.
func (q *query) exportedAs(module ir.Node, name string) Refs {
	var found Refs
	for _, export := range q.unit(module.File()).exportsOf(name) {
		found = found.with(q.remember(question{node: export, aspect: originOfImport}, func() Refs {
			switch {
			case export.Kind() == ir.Member:
				return q.denote(Assigned(export))
			case export.Text() != "":
				return q.javaScriptImport(export, export.Child(ir.Value).Text())
			}
			return q.denote(export.Child(ir.Value))
		}))
	}
	return found
}

func (q *query) javaScriptModule(from ir.Node, specifier string) Refs {
	relative := strings.HasPrefix(specifier, ".")
	stems := []string{path.Join(folderOf(from), specifier)}
	if !relative {
		stems = q.bareStems(folderOf(from), specifier)
	}
	for _, stem := range stems {
		if file := q.javaScriptFile(from, stem); file != nil {
			return Refs{{Kind: Module, Node: file.Root()}}
		}
	}
	if relative {
		return unknown
	}
	return external(strings.TrimPrefix(specifier, "node:"))
}

var javaScriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"}

// javaScriptFile finds the file that a path means with or without its extension, or a folder's index.
func (q *query) javaScriptFile(from ir.Node, stem string) *ir.File {
	if file := q.file(from, stem); file != nil {
		return file
	}
	if extension := path.Ext(stem); strings.HasSuffix(extension, "js") || extension == ".jsx" { // TypeScript names its output
		stem = strings.TrimSuffix(stem, extension)
	}
	for _, candidate := range []string{stem, path.Join(stem, "index")} {
		for _, extension := range javaScriptExtensions {
			if file := q.file(from, candidate+extension); file != nil {
				return file
			}
		}
	}
	return nil
}

// moduleStem returns the last word of a specifier that would import a path.
func moduleStem(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if stem == "index" {
		return path.Base(path.Dir(file))
	}
	return stem
}
