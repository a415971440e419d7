package cleanup

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// traits are what makes deleting unsafe anywhere in a file.
type traits struct{ listsNames, picksMembers, opaqueImport bool }

func traitsOf(file *ir.File) traits {
	return traits{
		listsNames:   strs.Contains(file.Source, "getmembers", "sys.modules[__name__]", "getDeclared"),
		picksMembers: strs.Contains(file.Source, "getattr(self", "dir(self", "this["),
		opaqueImport: file.Language == ir.Go && hasOpaqueImport(file),
	}
}

// whyKeep says why an unused definition cannot safely be deleted, or returns "".
func whyKeep(s *symbol, node ir.Node, traits traits) string {
	file, owner := node.File(), node.Enclosing(ir.Class)
	private := s.reach&byCode == 0 || (file.Language == ir.Python && s.name[0] == '_')
	switch {
	case !private:
		return "it is not private, so code outside the project may use it"
	case owner.OK() && s.kind == aVariable && !node.Has(ir.Static) && s.name[0] != '#':
		return "a field may be serialised"
	case file.Language == ir.Python && (owner.Child(ir.Base).OK() || node.Child(ir.Base).OK() || node.Child(ir.Arg).OK()):
		return "a supertype may call or register it"
	case file.Language == ir.Go && s.kind == aVariable && !node.Has(ir.Constant) && node.Child(ir.Type).OK() && !isLiteral(node.Child(ir.Value)):
		return "it may be there to have the compiler check a type"
	case traits.listsNames, owner.OK() && traits.picksMembers:
		return "the file looks up names at run time"
	case !pure(node, true):
		return initialises
	case traits.opaqueImport:
		return "it may hold the last use of an import whose name is not known"
	}
	return ""
}

func isLiteral(node ir.Node) bool {
	return slices.Contains([]ir.Kind{ir.None, ir.String, ir.Number, ir.Bool}, node.Kind())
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
		return names && (language == ir.Go || strs.IsCapitalised(node.Text()))
	case ir.Call:
		if !conventionsOf(language).pureCalls.Has(strings.TrimSuffix(node.Child(ir.Callee).Source(), "<>")) {
			return false
		}
	case ir.Binary:
		if strs.OneOf(node.Text(), "/", "//", "%", "<-") {
			return false
		}
	case ir.Unary:
		if !strs.OneOf(node.Text(), "-", "+", "!", "~", "&") {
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
		if language == ir.Go && node.Has(ir.Constant) && names {
			return node.Child(ir.Target).Kind() == ir.Name
		}
		if kind := node.Child(ir.Target).Kind(); kind != ir.Name || strings.HasPrefix(strings.TrimSpace(node.File().Line(node.Line())), "using ") {
			return false
		}
	case ir.List, ir.Map, ir.Pair, ir.Param, ir.Block, ir.Template, ir.Export, ir.Cast:
	default:
		return false
	}
	for child := range node.Children() {
		skipped := (child.Role() == ir.Callee && node.Kind() == ir.Call) || (child.Role() == ir.Body && node.Kind() == ir.Func)
		if !skipped && (!pure(child, names) || child.Role() == ir.Callee || (child.Role() == ir.Decorator && !conventionsOf(language).plainDecorators.Has(child.Text()))) {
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
