package cleanup

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// spelling says how a file can refer to one of its own names.
type spelling uint8

const (
	asName spelling = 1 << iota
	asMember
)

// findSymbols lists the definitions that may be unused, in the order of the source.
// What is not listed counts as a part of the definition around it.
func (s *surveyor) findSymbols() {
	root := s.file.Root()
	s.hasAllList = s.file.Language == ir.Python && strings.Contains(s.file.Source, "\n__all__")
	s.program = !s.test && s.startsProgram()
	if s.file.Language == ir.Go {
		s.beforeIota = constantsBeforeIota(s.file)
	}
	s.findExportLists()
	s.findSymbolsIn(root, ir.Node{}, 0)
	s.mentioned = make([][]key, len(s.symbols)+1)
	for node := range root.Find(ir.Import) {
		s.imports = append(s.imports, node)
		s.defined[node.Child(ir.Target).Text()] |= asName
	}
}

// findExportLists notes the definitions that "export { name }" exports under their own names.
func (s *surveyor) findExportLists() {
	for item := range s.file.Root().Children() {
		if value := item.Child(ir.Value); item.Kind() == ir.Export && value.Kind() == ir.Name && value.Text() == item.Child(ir.Key).Text() {
			if variable := s.bindings.Of(value); variable != nil && variable.Defs[0].Kind() != ir.Import && requiredModule(statementOf(variable.Defs[0])) == "" {
				s.exports[value.Text()] = true
			}
		}
	}
}

func (s *surveyor) exported(node ir.Node, name string) bool {
	return node.Has(ir.Exported) || (s.exports[name] && node.Parent().Kind() == ir.Module)
}

func (s *surveyor) startsProgram() bool {
	switch s.file.Language {
	case ir.Go:
		return s.file.Root().Text() == "main" && !strings.Contains(s.file.Source, "//go:build ignore")
	case ir.Python:
		for item := range s.file.Root().Children() {
			runs := item.Kind() == ir.Call || item.Child(ir.Value).Kind() == ir.Call
			if strings.HasPrefix(item.Source(), "if __name__") || (runs && strs.OneOf(path.Base(s.file.Path), "__main__.py", "wsgi.py", "asgi.py", "main.py", "app.py")) {
				return true
			}
		}
	}
	return s.file.Language == ir.Java && strings.Contains(s.file.Source, "static void main(")
}

func (s *surveyor) findSymbolsIn(body, owner ir.Node, parent int) {
	for node := range body.Each(ir.Item) {
		found, ok := s.symbolOf(node, owner)
		if !ok {
			continue
		}
		s.declared = append(s.declared, asDeclared.key(found.name))
		s.countDocumentation(node, owner, found)
		inner := parent
		if found.reach = s.reachOf(node, owner, found); found.reach != 0 {
			found.parent = parent
			s.symbols = append(s.symbols, found)
			if inner = len(s.symbols); owner.OK() {
				s.defined[found.name] |= asMember
			}
			s.defined[found.name] |= asName
		}
		if found.kind == aType && s.file.Language != ir.Go {
			s.classes = append(s.classes, class{found.name, s.basesOf(node)})
			s.findSymbolsIn(node.Child(ir.Body), node, inner)
		}
	}
}

func (s *surveyor) symbolOf(node, owner ir.Node) (found symbol, ok bool) {
	found = symbol{name: node.Text(), class: owner.Text(), node: node.ID()}
	named := node
	switch node.Kind() {
	case ir.Func:
		if found.kind = aFunction; s.file.Language == ir.Go {
			found.class = node.Child(ir.Receiver).Child(ir.Type).Text()
		}
	case ir.Class:
		found.kind = aType
	case ir.Assign:
		named = node.Child(ir.Target)
		if requiredModule(node) != "" && !node.Has(ir.Exported) && !owner.OK() {
			s.addRequired(named)
			return found, false
		}
		if named.Kind() != ir.Name || node.Text() != "=" || node.Count(ir.Target) > 1 || (s.file.Language != ir.Python && !node.Has(ir.Declares)) {
			return found, false
		}
		if found.name, found.kind = named.Text(), aVariable; node.Child(ir.Value).Kind() == ir.Func {
			found.kind = aFunction
		}
	default:
		return found, false
	}
	if found.name == "" || node.Has(ir.Implicit) {
		return found, false
	}
	found.offset = offsetOfName(named, found.name)
	return found, true
}

// requiredModule returns the module of "const x = require(module)", or "".
func requiredModule(assign ir.Node) string {
	value := assign.Child(ir.Value)
	if !assign.Has(ir.Declares) || value.Kind() != ir.Call || value.Child(ir.Callee).Text() != "require" || value.Child(ir.Arg).Kind() != ir.String {
		return ""
	}
	return value.Child(ir.Arg).Text()
}

func (s *surveyor) addRequired(target ir.Node) {
	for name := range target.Find(ir.Name) {
		if plain := name == target || (name.Parent().Parent() == target && name.Role() == ir.Value); plain && !strings.Contains(target.Source(), "...") {
			s.imports = append(s.imports, name)
			s.defined[name.Text()] |= asName
		}
	}
}

// unknownBase stands among a class's bases for whatever else may call into it.
const unknownBase = "?"

func (s *surveyor) basesOf(node ir.Node) []string {
	var bases []string
	for base := range node.Each(ir.Base) {
		if base.Kind() == ir.Index {
			base = base.Child(ir.Object)
		}
		if name := ir.LastPart(base.Text()); !s.plainBases.Has(name) {
			bases = append(bases, name)
		}
	}
	if node.Child(ir.Arg).OK() || strings.HasSuffix(node.Text(), "Mixin") || s.registered(node) ||
		(s.file.Language == ir.Python && strings.Contains(node.Source(), "__init_subclass__")) {
		bases = append(bases, unknownBase)
	}
	return bases
}

// registered reports whether a decorator or an annotation may hand a definition to a framework.
func (s *surveyor) registered(node ir.Node) bool {
	for decorator := range node.Each(ir.Decorator) {
		if !s.plainDecorators.Has(decorator.Uncalled().Text()) {
			return true
		}
	}
	return false
}

// attribute returns the symbol that "self._name = value" defines. One that holds the result
// of a call is left out, since it may be there to keep that alive.
func (s *surveyor) attribute(member ir.Node) (found symbol, ok bool) {
	assign, name := member.Parent(), member.Text()
	if member.Role() != ir.Target || assign.Text() != "=" || name[0] != '_' || strings.HasSuffix(name, "_") || member.Child(ir.Object).Text() != "self" {
		return found, false
	}
	class := member.Enclosing(ir.Class)
	return symbol{
		name: name, class: class.Text(), kind: aVariable, reach: byCode | byText | bySupertype, parent: s.owner,
		node: assign.ID(), offset: int(member.Span().End) - len(name),
	}, class.OK() && !s.test && pure(assign.Child(ir.Value), true) && !s.hasLinterMark(assign)
}
