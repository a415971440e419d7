package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// importEffects knows which imports do nothing but bind a name.
type importEffects struct {
	project *project.Project
	inert   map[string]bool
}

// harmless reports whether loading what an import names has no effect. node is the
// Import, or the Name that a require binds.
func (e *importEffects) harmless(node ir.Node) bool {
	file, module := node.File(), moduleText(node)
	rules := conventionsOf(file.Language)
	forTypeChecker := strings.HasSuffix(node.Enclosing(ir.If).Child(ir.Test).Text(), "TYPE_CHECKING") && node.Parent().Parent().Role() == ir.Then
	switch {
	case file.Language == ir.Java, node.Has(ir.TypeOnly), forTypeChecker:
		return true
	case rules.effectful.Has(module):
		return false
	}
	loaded, own := e.filesOf(node)
	if own {
		return lists.Every(loaded, e.isInert)
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(module, ".", "/"), "/")
	if file.Language == ir.Go {
		return goStandard(module)
	}
	return strings.HasPrefix(module, "node:") || (rules.standard.Has(first) && (file.Language == ir.Python || !strings.Contains(module, ".")))
}

func moduleText(node ir.Node) string {
	if node.Kind() == ir.Import {
		return node.Text()
	}
	return requiredModule(statementOf(node))
}

// filesOf returns the project's files that an import loads itself, if they are known.
func (e *importEffects) filesOf(node ir.Node) (files []string, known bool) {
	if node.Kind() != ir.Import {
		node = statementOf(node).Child(ir.Value)
	}
	refs := resolve.Of(e.project).Resolve(node)
	if len(refs) != 1 || refs[0].Kind == resolve.External || refs[0].Kind == resolve.Unknown {
		return nil, false
	}
	if node.File().Language == ir.Go {
		files, _ = e.project.Dir(refs[0].Path)
		return lists.Filter(files, func(file string) bool { return layout.Language(file) == ir.Go && !layout.HoldsTests(file) }), true
	}
	if !refs[0].Node.OK() {
		return nil, false
	}
	file := refs[0].Node.File().Path
	if module := moduleText(node); refs[0].Kind != resolve.Module && stemOf(file) != ir.LastPart(module) && stemOf(file) != stemOf(module) {
		return nil, false // it came through another module
	}
	for folder := path.Dir(file); node.File().Language == ir.Python && folder != "."; folder = path.Dir(folder) {
		if opener := folder + "/__init__.py"; e.project.Has(opener) && !strings.HasPrefix(node.File().Path, folder+"/") {
			files = append(files, opener)
		}
	}
	return append(files, file), true
}

// isInert reports whether running a file's top level only defines things. A cycle of imports is not inert.
func (e *importEffects) isInert(path string) bool {
	if inert, known := e.inert[path]; known {
		return inert
	}
	e.inert[path] = false
	file := e.project.Source(path).IR()
	if file == nil || len(file.Errors) > 0 {
		return false
	}
	for item := range file.Root().Each(ir.Item) {
		if !e.onlyDefines(item) {
			return false
		}
	}
	e.inert[path] = true
	return true
}

func (e *importEffects) onlyDefines(item ir.Node) bool {
	switch language := item.File().Language; {
	case item.Kind() == ir.Imports:
		for node := range item.Children() {
			if node.Text() != "__future__" && !e.harmless(node) {
				return false
			}
		}
		return true
	case item.Kind() == ir.If:
		return strings.HasPrefix(item.Child(ir.Test).Source(), "__name__ ==") && !item.Child(ir.Else).OK()
	case item.Kind() == ir.Export && item.Text() != "", language == ir.Go && item.Text() == "init", language == ir.Python && item.Child(ir.Base).OK():
		return false
	case item.Kind() == ir.Assign && strs.HasPrefix(item.Source(), "module.exports", "exports."):
		return pure(item.Child(ir.Value), true)
	}
	return pure(item, true)
}

// loadedAnyway reports whether an import that stays, and runs no later, loads all that node does.
func (e *importEffects) loadedAnyway(node ir.Node, stays func(ir.Node) bool) bool {
	if node.File().Language == ir.Python && e.mayBeModule(node) {
		return false
	}
	statement := statementOf(node)
	for other := range statement.Find(node.Kind()) {
		if other != node && stays(other) && moduleText(other) == moduleText(node) && !other.Has(ir.TypeOnly) && (other.Kind() == ir.Import || resolve.Binder(other).OK()) {
			return true
		}
	}
	return false
}

// mayBeModule reports whether importing one name of a Python module may do something that importing another does not.
func (e *importEffects) mayBeModule(node ir.Node) bool {
	if !node.Child(ir.Key).OK() || strs.HasPrefix(node.Child(ir.Key).Text(), "enable_", "register", "patch", "monkey", "signals") {
		return true
	}
	return slices.ContainsFunc(resolve.Of(e.project).Resolve(node), func(ref resolve.Ref) bool {
		fixture := layout.IsTest(node.File().Path) && ref.Node.Child(ir.Decorator).OK()
		return ref.Kind == resolve.Module || fixture
	})
}
