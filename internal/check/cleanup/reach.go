package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// reach says who may use a symbol.
type reach int

const (
	byFile reach = 1 << iota
	byPackage
	byCode
	byText
	// byModule is for a name that other files take from the module by that name.
	byModule
	// byWorld is for what is public, if the project is a library.
	byWorld
	// bySupertype is for what a class from outside the project may call or register.
	bySupertype
	// byReceiver is for a Go method that is used if its type is.
	byReceiver
	// ifOffered narrows byWorld, for a Python definition without a docstring, to what its package does not pass over.
	ifOffered
)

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
	if by == 0 || (by&byWorld != 0 && s.file.Language != ir.Go && s.test) || s.hasLinterMark(node) {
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
	if hidden := s.hasAllList || inPrivateModule(s.file.Path); !private && (!hidden || owner.OK() || s.test) {
		if by |= byWorld; !owner.OK() && found.kind != aVariable && !node.Child(ir.Doc).OK() {
			by |= ifOffered
		}
	}
	return by
}

func inPrivateModule(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part[0] == '_' && !strings.HasPrefix(part, "__") })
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
	case node.Has(ir.Constant) && s.enumerates(node), exported && pathHas(s.file.Path, s.loadedFiles):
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
func (s *surveyor) enumerates(constant ir.Node) bool {
	value, next := constant.Child(ir.Value), constant.Next()
	return !value.OK() || strings.Contains(value.Source(), "iota") || strs.IsCapitalised(constant.Child(ir.Type).Text()) ||
		(next.Has(ir.Constant) && !next.Child(ir.Value).OK()) || s.beforeIota[constant]
}

// constantsBeforeIota returns the Go constants that a later one of the same group counts.
func constantsBeforeIota(file *ir.File) map[ir.Node]bool {
	var counted, group []ir.Node
	for item := range file.Root().Children() {
		previous := previousSibling(item)
		gap := ir.Span{Start: min(previous.Span().End, item.Span().Start), End: item.Span().Start}
		if !item.Has(ir.Constant) || !previous.Has(ir.Constant) || strings.Contains(file.Slice(gap), "\nconst") || strings.HasPrefix(item.Source(), "const ") {
			group = nil
		} else if hasWord(item.Source(), "iota") {
			counted, group = append(counted, group...), nil
		}
		group = append(group, item)
	}
	return setOf(counted)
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
