package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// whyKeep says why an unused definition cannot safely be deleted, or returns "".
func whyKeep(s *symbol, node ir.Node) string {
	file, owner := node.File(), node.Enclosing(ir.Class)
	private := s.reach&byCode == 0 || (file.Language == ir.Python && s.name[0] == '_')
	switch {
	case !private:
		return "it is not private, so code outside the project may use it"
	case owner.OK() && s.kind == aVariable && !node.Has(ir.Static) && s.name[0] != '#':
		return "a field may be serialised"
	case file.Language == ir.Python && (owner.Child(ir.Base).OK() || node.Child(ir.Base).OK() || node.Child(ir.Arg).OK()):
		return "a supertype may call or register it"
	case list("getmembers sys.modules[__name__] getDeclared").occursIn(file.Source), owner.OK() && list("getattr(self dir(self this[").occursIn(file.Source):
		return "the file looks up names at run time"
	case !pure(node, true):
		return "what initialises it may have side effects"
	case file.Language == ir.Go && hasOpaqueImport(file):
		return "it may hold the last use of an import whose name is not known"
	}
	return ""
}

// pure reports whether running a definition or an expression changes nothing and cannot
// fail. Names count as pure only with names: a local may be there to keep an object alive.
func pure(node ir.Node, names bool) bool {
	language := node.File().Language
	switch node.Kind() {
	case ir.String, ir.Number, ir.Bool, ir.Null, ir.Regex, ir.Label, ir.Pass, ir.TypeName:
		return true
	case ir.Name:
		return names || resolve.Binder(node).OK() || node.Role() == ir.Decorator
	case ir.Member:
		return names && (language == ir.Go || capitalised(node.Text()))
	case ir.Call:
		if !conventionsOf(language).pureCalls.has(strings.TrimSuffix(node.Child(ir.Callee).Source(), "<>")) {
			return false
		}
	case ir.Binary:
		if list("/ // % <-").has(node.Text()) {
			return false
		}
	case ir.Unary:
		if !list("- + ! ~ &").has(node.Text()) {
			return false
		}
	case ir.Func:
		if node.Has(ir.Implicit) && !node.Has(ir.Constructor) && language == ir.JavaScript { // a static block
			return false
		}
	case ir.Class:
		if language == ir.Go || language == ir.Java {
			return true
		}
	case ir.Assign:
		if kind := node.Child(ir.Target).Kind(); kind != ir.Name || strings.HasPrefix(strings.TrimSpace(node.File().Line(node.Line())), "using ") {
			return false
		}
	case ir.List, ir.Map, ir.Pair, ir.Param, ir.Block, ir.Template, ir.Export, ir.Cast:
	default:
		return false
	}
	for child := range node.Children() {
		skipped := (child.Role() == ir.Callee && node.Kind() == ir.Call) || (child.Role() == ir.Body && node.Kind() == ir.Func)
		if !skipped && (!pure(child, names) || child.Role() == ir.Callee || (child.Role() == ir.Decorator && !conventionsOf(language).plainDecorators.has(child.Text()))) {
			return false
		}
	}
	return true
}

// spelledElsewhere is a second opinion, from the text: whether a name stands as code
// within scope, other than in the nodes that are to go.
func spelledElsewhere(name string, scope ir.Node, going []ir.Node, member bool) bool {
	file, start := scope.File(), scope.Span().Start
	for offset := range occurrences(scope.Source(), name) {
		at := start + uint32(offset)
		holds := func(node ir.Node) bool { return node.Span().Start <= at && at < node.Span().End }
		comment := commentFrom(file, at) - 1
		dotted := strings.HasSuffix(file.Source[:at], ".") && !strings.HasSuffix(file.Source[:at], "..")
		if (comment >= 0 && at < file.Comments[comment].End) || (dotted && !member) || slices.ContainsFunc(going, holds) {
			continue
		}
		switch innermost := nodeAt(scope, at); innermost.Kind() {
		case ir.String, ir.Imports, ir.Import:
		case ir.Label: // a keyword or a key, which only in Go may be a variable
			if innermost.Parent().Kind() != ir.Import && (file.Language == ir.Go || member) {
				return true
			}
		default:
			if innermost.Parent().Kind() != ir.Import {
				return true
			}
		}
	}
	return false
}

// nodeAt returns the innermost node that holds an offset.
func nodeAt(scope ir.Node, offset uint32) ir.Node {
	var holder ir.Node
	for child := range scope.Children() { // the last, since JavaScript's {a} is a key and then a name
		if span := child.Span(); span.Start <= offset && offset < span.End {
			holder = child
		}
	}
	if !holder.OK() {
		return scope
	}
	return nodeAt(holder, offset)
}

// goImportsInUse returns the names that a Go file may use a package by.
func goImportsInUse(file *ir.File) map[string]bool {
	used, bindings := map[string]bool{}, resolve.Of(project.New(nil)).Bindings(file)
	file.Root().Walk(func(node ir.Node) bool {
		if head, _, dotted := strings.Cut(node.Text(), "."); node.Kind() == ir.TypeName && dotted {
			used[head] = true
		} else if variable := bindings.Of(node); node.Kind() == ir.Name && node.Role() == ir.Object && (variable == nil || !variable.Local()) {
			used[node.Text()] = true
		}
		return true
	})
	return used
}

func hasOpaqueImport(file *ir.File) bool {
	used := goImportsInUse(file)
	for node := range file.Root().Find(ir.Import) {
		named := node.Child(ir.Target).OK() || goStandard(node.Text())
		if name := resolve.ImportedName(node); name == "." || node.Text() == "C" || (!named && !used[name]) {
			return true
		}
	}
	return false
}

// loader knows which imports do nothing but bind a name.
type loader struct {
	project *project.Project
	inert   map[string]bool
}

// harmless reports whether loading what an import names has no effect. node is the
// Import, or the Name that a require binds.
func (l *loader) harmless(node ir.Node) bool {
	file, module := node.File(), moduleText(node)
	rules := conventionsOf(file.Language)
	switch {
	case file.Language == ir.Java, node.Has(ir.TypeOnly), strings.HasSuffix(node.Enclosing(ir.If).Child(ir.Test).Text(), "TYPE_CHECKING") && node.Parent().Parent().Role() == ir.Then:
		return true
	case rules.effectful.has(module):
		return false
	}
	loaded, own := l.filesOf(node)
	if own {
		return !slices.ContainsFunc(loaded, func(file string) bool { return !l.isInert(file) })
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(module, ".", "/"), "/")
	if file.Language == ir.Go {
		return goStandard(module)
	}
	return strings.HasPrefix(module, "node:") || (rules.standard.has(first) && (file.Language == ir.Python || !strings.Contains(module, ".")))
}

func moduleText(node ir.Node) string {
	if node.Kind() == ir.Import {
		return node.Text()
	}
	return requiredModule(statementOf(node))
}

// filesOf returns the project's files that an import loads itself, if they are known.
func (l *loader) filesOf(node ir.Node) (files []string, known bool) {
	if node.Kind() != ir.Import {
		node = statementOf(node).Child(ir.Value)
	}
	refs := resolve.Of(l.project).Resolve(node)
	if len(refs) != 1 || refs[0].Kind == resolve.External || refs[0].Kind == resolve.Unknown {
		return nil, false
	}
	if node.File().Language == ir.Go {
		files, _ = l.project.Dir(refs[0].Path)
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return layout.Language(file) != ir.Go || layout.HoldsTests(file) }), true
	}
	if !refs[0].Node.OK() {
		return nil, false
	}
	file := refs[0].Node.File().Path
	if module := moduleText(node); refs[0].Kind != resolve.Module && stemOf(file) != lastPart(module) && stemOf(file) != stemOf(module) {
		return nil, false // it came through another module
	}
	for folder := path.Dir(file); node.File().Language == ir.Python && folder != "."; folder = path.Dir(folder) {
		if opener := folder + "/__init__.py"; l.project.Has(opener) && !strings.HasPrefix(node.File().Path, folder+"/") {
			files = append(files, opener)
		}
	}
	return append(files, file), true
}

// isInert reports whether running a file's top level only defines things. A cycle of imports is not inert.
func (l *loader) isInert(path string) bool {
	if inert, known := l.inert[path]; known {
		return inert
	}
	l.inert[path] = false
	file := l.project.Source(path).IR()
	if file == nil || len(file.Errors) > 0 {
		return false
	}
	for item := range file.Root().Each(ir.Item) {
		if !l.onlyDefines(item) {
			return false
		}
	}
	l.inert[path] = true
	return true
}

func (l *loader) onlyDefines(item ir.Node) bool {
	switch language := item.File().Language; {
	case item.Kind() == ir.Imports:
		for node := range item.Children() {
			if node.Text() != "__future__" && !l.harmless(node) {
				return false
			}
		}
		return true
	case item.Kind() == ir.If:
		return strings.HasPrefix(item.Child(ir.Test).Source(), "__name__ ==") && !item.Child(ir.Else).OK()
	case item.Kind() == ir.Export && item.Text() != "", language == ir.Go && item.Text() == "init", language == ir.Python && item.Child(ir.Base).OK():
		return false
	case item.Kind() == ir.Assign && list("module.exports exports.").starts(item.Source()):
		return pure(item.Child(ir.Value), true)
	}
	return pure(item, true)
}

// loadedAnyway reports whether an import that stays, and runs no later, loads all that node does.
func (l *loader) loadedAnyway(node ir.Node, stays func(ir.Node) bool) bool {
	if node.File().Language == ir.Python && l.mayBeModule(node) {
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
func (l *loader) mayBeModule(node ir.Node) bool {
	if !node.Child(ir.Key).OK() || list("enable_ register patch monkey signals").starts(node.Child(ir.Key).Text()) {
		return true
	}
	return slices.ContainsFunc(resolve.Of(l.project).Resolve(node), func(ref resolve.Ref) bool {
		fixture := layout.IsTest(node.File().Path) && ref.Node.Child(ir.Decorator).OK()
		return ref.Kind == resolve.Module || fixture
	})
}
