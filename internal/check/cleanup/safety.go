package cleanup

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// fileTraits are what makes deleting unsafe anywhere in a file.
type fileTraits struct{ listsNames, picksMembers, opaqueImport, hasNative bool }

func traitsOf(file *ir.File) fileTraits {
	return fileTraits{
		hasNative:    file.Language == ir.Java && hasWord(file.Source, "native"),
		listsNames:   strs.Contains(file.Source, "getmembers", "sys.modules[__name__]", "getDeclared"),
		picksMembers: strs.Contains(file.Source, "getattr(self", "dir(self", "this["),
		opaqueImport: file.Language == ir.Go && hasOpaqueImport(file),
	}
}

// whyKeep says why an unused definition cannot safely be deleted, or returns "".
func whyKeep(s *symbol, node ir.Node, traits fileTraits) string {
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

func whyKeepLocal(statement ir.Node, alone bool) string {
	switch {
	case !statement.OK():
		return ""
	case statement.Kind() == ir.Pair || statement.Count(ir.Target) > 1 || !alone:
		return sharesLine
	case !pure(statement, false):
		return initialises
	}
	return ""
}

const (
	sharesLine  = "it shares a line or a statement with other code"
	stillNamed  = "its name stands elsewhere in the file"
	initialises = "what initialises it may have side effects"
	sideEffects = "loading the module may have side effects"
)
