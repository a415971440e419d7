package architecture

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// export is a name that other modules may use.
type export struct {
	// module is what importers name, and name may be "Class.member".
	module, name string
	node         ir.Node
	// incidental is set on a name that can be imported but is not offered, as one that Python imports itself.
	incidental bool
}

// wildcard is the name under which a module passes on all of another's names.
const wildcard = "*"

type exporter struct {
	version
	module string
	// listed holds the names in Python's __all__, and is nil without one.
	listed   map[string]bool
	handlers map[ir.Node]bool
	found    []export
}

func exportsOf(v version) []export {
	root := v.code.Root()
	x := exporter{version: v, module: strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(v.Path, path.Ext(v.Path)), "/__init__"), "/index")}
	switch {
	case !isImportable(v.code):
		return nil
	case v.Language == ir.Go:
		x.module = path.Dir(v.Path)
	case v.Language == ir.Java:
		x.module = root.Text()
	}
	for item := range root.Each(ir.Item) {
		if item.Kind() == ir.Assign && item.Child(ir.Target).Text() == "__all__" {
			x.listed = namesListedBy(item, x.listed)
		}
	}
	x.handlers = map[ir.Node]bool{}
	for _, route := range v.routes {
		x.handlers[route.Handler] = true
	}
	x.statements(root)
	return x.found
}

// namesListedBy returns what __all__ holds after an assignment to it.
func namesListedBy(assign ir.Node, before map[string]bool) map[string]bool {
	names := map[string]bool{}
	if assign.Text() == "+=" {
		maps.Copy(names, before)
	}
	for name := range assign.Child(ir.Value).Find(ir.String) {
		names[name.Text()] = true
	}
	return names
}

// isImportable reports whether other projects are meant to import a file.
func isImportable(file *ir.File) bool {
	switch base := path.Base(file.Path); {
	case isOneOff(file.Path):
		return false
	case file.Language == ir.Go:
		return file.Root().Text() != "main" && !inFolder("internal", file.Path)
	case file.Language == ir.Python:
		return base == "__init__.py" || base[0] != '_'
	case file.Language == ir.JavaScript:
		return !inFolder(servedFolders, file.Path) && !strings.Contains(base, ".config.")
	}
	return true
}

func (x *exporter) statements(block ir.Node) {
	for item := range block.Children() {
		switch item.Kind() {
		case ir.Block, ir.If, ir.Try, ir.Catch: // Python defines names under conditions
			x.statements(item)
		case ir.Imports:
			x.imports(item)
		case ir.Export:
			x.add(item.Child(ir.Key).Text(), item.Child(ir.Value), item)
		case ir.Func, ir.Class, ir.Assign:
			x.commonJS(item)
			x.servedOnDemand(item)
			x.definition("", item)
		}
	}
}

func (x *exporter) imports(statement ir.Node) {
	if x.Language != ir.Python {
		return
	}
	for imported := range statement.Each(ir.Item) {
		name := imported.Child(ir.Target).Text()
		if name == "" {
			name = wildcard
		}
		offered := x.isPublic("", name, imported) && (x.listed != nil || (path.Base(x.Path) == "__init__.py" && strings.HasPrefix(imported.Text(), ".")))
		x.found = append(x.found, export{x.module, name, imported, !offered})
	}
}

// servedOnDemand adds the names in a Python module's __getattr__, which is how it deprecates them.
func (x *exporter) servedOnDemand(function ir.Node) {
	if function.Text() != "__getattr__" {
		return
	}
	for name := range function.Find(ir.String) {
		x.found = append(x.found, export{x.module, name.Text(), name, true})
	}
}

func (x *exporter) commonJS(assign ir.Node) {
	target, value := assign.Child(ir.Target), assign.Child(ir.Value)
	switch {
	case x.Language != ir.JavaScript || target.Kind() != ir.Member:
	case strs.OneOf(target.Child(ir.Object).Source(), "exports", "module.exports"):
		x.add(target.Text(), value, assign)
	case target.Source() == "module.exports" && value.Kind() != ir.Map:
		x.add("default", value, assign)
	case target.Source() == "module.exports":
		for entry := range value.Each(ir.Item) {
			if entry.Kind() == ir.Spread {
				x.add(wildcard, ir.Node{}, entry)
			} else {
				x.add(entry.Text(), entry.Child(ir.Value), entry)
			}
		}
	}
}

// add records a name with the function or class that its value is, or else with the place that exports it.
func (x *exporter) add(name string, value, place ir.Node) {
	if value = x.definitionOf(value); value.Kind() == ir.Func || value.Kind() == ir.Class {
		place = value
	}
	x.found = append(x.found, export{x.module, name, place, x.handlers[place] || name == wildcard})
	if place.Kind() == ir.Class && !strings.Contains(name, ".") {
		for member := range place.Child(ir.Body).Each(ir.Item) {
			x.definition(name+".", member)
		}
	}
}

// definitionOf follows a name to what its own file gives it.
func (x *exporter) definitionOf(value ir.Node) ir.Node {
	if value.Kind() != ir.Name {
		return value
	}
	variable := x.index.Bindings(x.code).Of(value)
	switch {
	case variable == nil:
		return value
	case variable.Defs[0].Kind() == ir.Name:
		return resolve.Assigned(variable.Defs[0])
	}
	return variable.Defs[0]
}

func (x *exporter) definition(owner string, node ir.Node) {
	if receiver := node.Child(ir.Receiver); receiver.OK() {
		if owner = receiver.Child(ir.Type).Text() + "."; !strs.IsCapitalised(owner) {
			return
		}
	}
	switch node.Kind() {
	case ir.Func, ir.Class:
		if x.isPublic(owner, node.Text(), node) {
			x.add(owner+node.Text(), node, node)
		}
	case ir.Assign:
		for name := range node.Child(ir.Target).Find(ir.Name) {
			switch {
			case !resolve.Binder(name).OK():
			case x.isPublic(owner, name.Text(), node):
				x.add(owner+name.Text(), node.Child(ir.Value), node)
			case x.Language == ir.Python: // it may be the alias that keeps an old name alive
				x.found = append(x.found, export{x.module, owner + name.Text(), node, true})
			}
		}
	}
}

func (x *exporter) isPublic(owner, name string, node ir.Node) bool {
	switch {
	case name == "" || node.Has(ir.Private):
		return false
	case x.Language == ir.Go:
		return strs.IsCapitalised(name)
	case x.Language == ir.Java:
		return node.Has(ir.Exported) || (owner != "" && node.Kind() == ir.Func && !node.Child(ir.Body).OK())
	case name[0] == '_' && !node.Has(ir.Constructor):
		return false
	case owner != "":
		return node.Kind() == ir.Func || isEnum(node.Enclosing(ir.Class))
	case x.Language == ir.JavaScript:
		isDefault := node.Next().Kind() == ir.Export && node.Next().Has(ir.Implicit)
		return node.Has(ir.Exported) && !isDefault
	case x.listed != nil:
		return x.listed[name]
	}
	return node.Kind() != ir.Assign || strings.ToUpper(name) == name
}

func isEnum(class ir.Node) bool {
	head, _, _ := strings.Cut(class.Source(), class.Text())
	return strings.HasSuffix(head, "enum ") || strings.HasSuffix(class.Child(ir.Base).Text(), "Enum")
}

func compareExports(edits []*edit) (found []finding.Finding) {
	type key struct{ module, name string }
	now, anywhere := map[key][]export{}, map[string]bool{}
	for _, e := range edits {
		for _, x := range e.after.exports {
			now[key{x.module, x.name}], anywhere[x.name] = append(now[key{x.module, x.name}], x), true
		}
	}
	for _, e := range edits {
		for _, old := range e.before.exports {
			kept := now[key{old.module, old.name}]
			owner, member, isMember := strings.Cut(old.name, ".")
			switch {
			case old.incidental:
			case len(kept) > 0:
				if !slices.ContainsFunc(kept, func(x export) bool { return takesCallsOf(x.node, old.node) }) {
					found = append(found, breakingChange(changedExport, finding.Place{Path: kept[0].node.File().Path, Line: kept[0].node.Line()},
						old.name+" no longer takes the calls that it took.", signatureOf(old), signatureOf(kept[0])))
				}
			case isMember && !losesMember(old, member, now[key{old.module, owner}]):
			case len(now[key{old.module, wildcard}]) > 0 && anywhere[old.name]:
			default:
				found = append(found, breakingChange(removedExport, e.placeOf(old.node.Line()), "The public name "+old.name+" is gone.", signatureOf(old), ""))
			}
		}
	}
	return found
}

// losesMember reports whether a class is still there, and cannot inherit what it no longer declares.
func losesMember(old export, member string, owners []export) bool {
	if old.node.Child(ir.Receiver).OK() {
		return true // Go declares methods apart from their type
	}
	return len(owners) > 0 && owners[0].node.Kind() == ir.Class && !old.node.Has(ir.Constructor) && !old.node.DecoratorNamed("Override", "override").OK() &&
		(!owners[0].node.Child(ir.Base).OK() || !inherits(owners[0].node, member))
}

// inherits gives the benefit of the doubt to a class whose file still declares the member somewhere else.
func inherits(class ir.Node, member string) bool {
	return class.File().Root().Any(func(node ir.Node) bool { return node.Kind() == ir.Func && node.Text() == member })
}
