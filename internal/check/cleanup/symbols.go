package cleanup

import (
	"path"
	"slices"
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
	s.listed = s.file.Language == ir.Python && strings.Contains(s.file.Source, "\n__all__")
	s.program = !s.test && s.startsProgram()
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
		if decorator.Kind() == ir.Call {
			decorator = decorator.Child(ir.Callee)
		}
		if !s.plainDecorators.Has(decorator.Text()) {
			return true
		}
	}
	return false
}

// reachOf returns who may use a definition, or 0 if it counts as used.
func (s *surveyor) reachOf(node, owner ir.Node, found symbol) reach {
	if found.class == "" && (s.entryNames.Has(found.name) || s.entryPrefixes.HasPrefixOf(found.name)) && s.isPublic(node, found.name) {
		return 0
	}
	if s.registered(node) || node.Has(ir.Constructor) || (node.Kind() == ir.Func && !node.Child(ir.Body).OK()) {
		return 0
	}
	var by reach
	switch s.file.Language {
	case ir.Python:
		by = s.pythonReach(node, owner, found)
	case ir.JavaScript:
		by = s.javaScriptReach(node, owner, found)
	case ir.Go:
		by = s.goReach(node, found)
	case ir.Java:
		by = s.javaReach(node, owner, found)
	}
	if by == 0 || (by&byWorld != 0 && s.file.Language != ir.Go && s.test) || s.marked(node) {
		return 0
	}
	return by
}

func (s *surveyor) isPublic(node ir.Node, name string) bool {
	return s.file.Language != ir.JavaScript || s.script || s.exported(node, name)
}

func (s *surveyor) isHook(name string) bool {
	return s.hookNames.Has(name) || s.hookPrefixes.HasPrefixOf(name)
}

func (s *surveyor) pythonReach(node, owner ir.Node, found symbol) reach {
	by, private := byFile|byCode|byText, found.name[0] == '_'
	switch {
	case private && strings.HasSuffix(found.name, "_"): // the language's own, and those of enum and ctypes
		return 0
	case owner.OK() && (s.isHook(found.name) || found.kind != aFunction): // a field may be serialised
		return 0
	case !private && pathHas(s.file.Path, s.loadedFiles):
		return 0
	case owner.OK(), node.Child(ir.Base).OK() || node.Child(ir.Arg).OK():
		by |= bySupertype
	}
	if hidden := s.listed || inPrivateModule(s.file.Path); !private && (!hidden || owner.OK() || s.test) {
		if by |= byWorld; !owner.OK() && found.kind != aVariable && !node.Child(ir.Doc).OK() {
			by |= ifOffered
		}
	}
	return by
}

func inPrivateModule(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part[0] == '_' && !strings.HasPrefix(part, "__") })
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
	}, class.OK() && !s.test && pure(assign.Child(ir.Value), true) && !s.marked(assign)
}

func (s *surveyor) javaScriptReach(node, owner ir.Node, found symbol) reach {
	switch {
	case owner.OK() && (!node.Has(ir.Private) || s.isHook(found.name) || s.registered(owner) && found.kind == aVariable):
		return 0
	case owner.OK() && found.name[0] == '#':
		return byFile
	case owner.OK():
		return byFile | byText
	case strings.HasPrefix(strings.TrimSpace(s.file.Line(node.Line())), "declare "):
		return 0
	case s.script && (found.kind == aVariable || pathHas(path.Dir(s.file.Path), "public static assets lib libs")):
		return 0 // the pages of other projects may load it
	case s.script:
		return byFile | byCode | byText | byWorld
	case !s.exported(node, found.name):
		if found.name[0] == '_' && found.kind != aFunction { // the mark of what is unused on purpose
			return 0
		}
		return byFile
	case pathHas(s.file.Path, s.loadedFiles) || strs.Contains(s.file.Path, ".config.", ".stories.", ".setup."):
		return 0
	}
	return byFile | byCode | byText | byModule | byWorld
}

func (s *surveyor) goReach(node ir.Node, found symbol) reach {
	switch exported := node.Has(ir.Exported); {
	case node.Has(ir.Constant) && enumerates(node), exported && pathHas(s.file.Path, s.loadedFiles):
		return 0
	case !exported:
		return byPackage
	case found.class != "" && (s.isHook(found.name) || s.test || s.importsOthersCode()): // it may satisfy an interface from outside
		return byReceiver
	case s.test || s.file.Root().Text() == "main" || pathHas(path.Dir(s.file.Path), "internal"):
		return byCode | byText
	}
	return byCode | byText | byWorld
}

// enumerates reports whether a Go constant is one of a series, which is kept whole.
func enumerates(constant ir.Node) bool {
	value := constant.Child(ir.Value)
	next := constant.Next()
	return !value.OK() || strings.Contains(value.Source(), "iota") || constant.Child(ir.Type).OK() && strs.IsCapitalised(constant.Child(ir.Type).Text()) ||
		(next.Has(ir.Constant) && !next.Child(ir.Value).OK()) || precedesIota(constant)
}

// precedesIota reports whether a later constant of the same group counts those before it.
func precedesIota(constant ir.Node) bool {
	for next := constant.Next(); next.Has(ir.Constant); constant, next = next, next.Next() {
		gap := ir.Span{Start: min(constant.Span().End, next.Span().Start), End: next.Span().Start}
		if strings.Contains(constant.File().Slice(gap), "\nconst") || strings.HasPrefix(next.Source(), "const ") {
			return false
		}
		if hasWord(next.Source(), "iota") {
			return true
		}
	}
	return false
}

func (s *surveyor) importsOthersCode() bool {
	for statement := range s.file.Root().Children() {
		if statement.Kind() != ir.Imports {
			break
		}
		for node := range statement.Children() {
			if first, _, _ := strings.Cut(node.Text(), "/"); strings.Contains(first, ".") && !strings.Contains(node.Text(), "/internal/") {
				return true
			}
		}
	}
	return false
}

func (s *surveyor) javaReach(node, owner ir.Node, found symbol) reach {
	instanceField := found.kind == aVariable && !node.Has(ir.Static)
	switch {
	case s.isHook(found.name), node.Child(ir.Value).Has(ir.Implicit), instanceField && s.registered(owner):
		return 0
	case found.kind == aType && s.holdsEntry(node):
		return 0
	case node.Has(ir.Private):
		return byFile | byText
	case instanceField, owner.Has(ir.Abstract), found.kind == aFunction && strs.HasPrefix(found.name, "get", "set", "is"), pathHas(s.file.Path, s.loadedFiles):
		return 0
	}
	by := byFile | byCode | byText | bySupertype
	if node.Has(ir.Exported) || s.test || strings.Contains(s.file.Source[s.file.LineSpan(node.Line()).Start:found.offset], "protected ") {
		by |= byWorld
	}
	return by
}

// holdsEntry reports whether a framework or the launcher may find a Java class by one of its members.
func (s *surveyor) holdsEntry(class ir.Node) bool {
	for member := range class.Child(ir.Body).Children() {
		if member.Text() == "main" || (member.Kind() == ir.Class && s.holdsEntry(member)) {
			return true
		}
		for annotation := range member.Each(ir.Decorator) {
			if annotation.Text() != "Override" {
				return true
			}
		}
	}
	return false
}

func (s *surveyor) countDocumentation(node, owner ir.Node, found symbol) {
	if s.test || found.kind == aVariable || node.Has(ir.Constructor) || !s.offered(node, found.name) || (owner.OK() && !s.offered(owner, owner.Text())) {
		return
	}
	if s.file.Language == ir.Go && found.class != "" && !strs.IsCapitalised(found.class) {
		return
	}
	for decorator := range node.Each(ir.Decorator) { // these are documented elsewhere
		if strs.OneOf(decorator.Text(), "Override", "override", "overload", "setter", "deleter") {
			return
		}
	}
	s.public++
	if above := commentAbove(s.file, node); !node.Child(ir.Doc).OK() && above.Start == above.End {
		s.undocumented++
	}
}

// offered reports whether a definition is public, if the class around it is.
func (s *surveyor) offered(node ir.Node, name string) bool {
	if s.file.Language == ir.Python || (s.file.Language == ir.JavaScript && node.Parent().Kind() == ir.Block) {
		return name != "" && name[0] != '_' && !node.Has(ir.Private)
	}
	return s.exported(node, name) || (s.file.Language == ir.Java && node.Has(ir.Abstract) && node.Kind() == ir.Func)
}
