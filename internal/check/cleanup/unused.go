package cleanup

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func (s *surveyor) findUnusedImports() {
	if s.reexports() {
		return
	}
	for _, node := range s.imports {
		name, at := resolve.ImportedName(node), node.Child(ir.Target)
		if node.Kind() == ir.Name {
			name, at = node.Text(), node
		} else if !at.OK() {
			at = node
		}
		if s.spelled[name] || s.read[s.bindings.Of(at)] || s.importIsWanted(node, name) {
			continue
		}
		unused := symbol{name: name, kind: anImport, node: node.ID(), offset: offsetOfName(at, name)}
		if s.file.Language == ir.Python && !node.Enclosing(ir.Func).OK() {
			unused.reach = byModule
			if strings.HasPrefix(ir.LastPart(node.Text()), "_") && node.Child(ir.Key).OK() && !s.hasAllList && !s.test && !inPrivateModule(s.file.Path) {
				unused.reach |= byWorld // a library's public module offers what its private ones define
			}
		}
		s.symbols = append(s.symbols, unused)
	}
}

// reexports reports whether a Python file imports for the sake of other files.
func (s *surveyor) reexports() bool {
	if s.file.Language != ir.Python {
		return false
	}
	if stem := path.Base(s.file.Path); stem == "__init__.py" || stem == "conftest.py" || strings.Contains(stem, "compat") {
		return true
	}
	for item := range s.file.Root().Each(ir.Item) {
		if item.Kind() != ir.Imports {
			return strings.Contains(s.file.Source, "flake8: noqa") || strings.Contains(s.file.Source, "ruff: noqa")
		}
	}
	return true
}

// importIsWanted reports whether an import has a use besides its name.
func (s *surveyor) importIsWanted(node ir.Node, name string) bool {
	switch {
	case name == "" || name == "_" || name == "." || s.effectful.Has(node.Text()) && s.file.Language != ir.Go:
		return true
	case s.jsx && s.implicitImports.Has(name), s.evaluates(node), s.hasLinterMark(statementOf(node)), node.Parent().Has(ir.Exported):
		return true
	case s.file.Language == ir.Java: // an annotation on a type leaves no node
		return s.spellings.usedElsewhere(name, s.file.Root(), nil, false)
	case s.file.Language == ir.Go: // only its own files say what a package is called
		return node.Text() == "C" || (!node.Child(ir.Target).OK() && !goStandard(node.Text()))
	case s.file.Language == ir.Python:
		// An import under try asks whether it exists, "import a as a" exports, a runner collects
		// imported tests, and within a test the import may be what is tested.
		return node.Enclosing(ir.Try).OK() || name == "load_tests" || (s.test && node.Enclosing(ir.Func).OK()) || node.Enclosing(ir.Class, ir.Func).Kind() == ir.Class ||
			strings.HasSuffix(node.Source(), name+" as "+name) || (s.test && strs.HasPrefix(name, "test", "Test", "setUp", "tearDown", "setup_", "teardown_", "pytest") && name != "pytest")
	}
	return false
}

// evaluates reports whether a name that is defined at node may be reached by a string.
func (s *surveyor) evaluates(node ir.Node) bool {
	return s.evaluating[node.Enclosing(ir.Func, ir.Module)]
}

func (s *surveyor) findUnusedLocals() {
	required := setOf(s.imports)
	for _, variable := range s.bindings.All() {
		switch first := variable.Defs[0]; {
		case s.read[variable] || required[first]:
		case first.Kind() == ir.Func:
			s.findUnusedInnerFunction(variable)
		case first.Kind() == ir.Param && len(variable.Defs) == 1:
			s.findUnusedParameter(variable)
		case first.Kind() == ir.Name && variable.Local():
			s.findUnusedVariable(variable)
		}
	}
}

func (s *surveyor) findUnusedVariable(variable *resolve.Variable) {
	first := variable.Defs[0]
	if strs.HasPrefix(variable.Name, "_", "ignore", "unused", "dummy") || !lists.Every(variable.Defs, plainlyAssigned) || s.evaluates(first) ||
		s.hasLinterMark(statementOf(first)) || s.spellings.usedElsewhere(variable.Name, variable.Scope, setOf(variable.Defs), false) {
		return
	}
	left := leftover{Finding: unusedVariable.At(first, "Nothing reads the variable `"+variable.Name+"`."), node: first.Parent()}
	switch text := s.stringNaming(variable); {
	case strings.Contains(text, "@"+variable.Name): // as in pandas' query("size > @limit")
		return
	case text != "":
		left.keep = "a string names it, and a library may look it up among the caller's variables"
	case len(variable.Defs) > 1:
		left.keep = "it is assigned more than once"
	}
	s.leftovers = append(s.leftovers, left)
}

// stringNaming returns a string that a Python function hands to a call, and that has a variable's name as a word.
func (s *surveyor) stringNaming(variable *resolve.Variable) string {
	if s.file.Language != ir.Python {
		return ""
	}
	for text := range variable.Scope.Find(ir.String) {
		if hasWord(text.Text(), variable.Name) && text.Enclosing(ir.Call).OK() {
			return text.Text()
		}
	}
	return ""
}

func (s *surveyor) findUnusedInnerFunction(variable *resolve.Variable) {
	function := variable.Defs[0]
	if s.test || len(variable.Defs) > 1 || !variable.Local() || function.Parent().Kind() != ir.Block || isMember(function) || s.registered(function) ||
		s.evaluates(function) || s.hasLinterMark(function) || s.spellings.usedElsewhere(variable.Name, function.Enclosing(ir.Func), setOf(variable.Defs), false) {
		return
	}
	at := uint32(offsetOfName(function, variable.Name))
	found := unusedDefinition.In(s.place(ir.Span{Start: at, End: at + uint32(len(variable.Name))}), "Nothing refers to the function `"+variable.Name+"`.")
	found.Scope = finding.ScopeOf(function)
	s.leftovers = append(s.leftovers, leftover{Finding: found, node: function})
}

// findUnusedParameter judges a private Python function that its file only ever calls. Any other's signature may be dictated to it.
func (s *surveyor) findUnusedParameter(variable *resolve.Variable) {
	parameter, function := variable.Defs[0], variable.Defs[0].Parent()
	name, body := function.Text(), function.Child(ir.Body)
	if s.file.Language != ir.Python || s.test || variable.Name[0] == '_' || !strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_") ||
		function.Parent().Kind() != ir.Module || function.Child(ir.Decorator).OK() || strings.HasPrefix(parameter.Source(), "*") ||
		body.First().Kind() == ir.Throw || s.evaluating[function] || s.hasLinterMark(function) || hasWord(body.Source(), variable.Name) {
		return
	}
	calls := -1 // the definition looks like one
	for _, offset := range s.spellings.within(s.file.Root(), name) {
		if calls++; !strings.HasPrefix(s.file.Source[int(offset)+len(name):], "(") {
			return
		}
	}
	if calls > 0 {
		found := unusedVariable.At(parameter, "Nothing reads the parameter `"+variable.Name+"`.")
		s.leftovers = append(s.leftovers, leftover{Finding: found, keep: "its callers would have to change too"})
	}
}

// plainlyAssigned leaves out the names that syntax demands: those of loops, handlers, resources and tuples.
func plainlyAssigned(def ir.Node) bool {
	by := resolve.Binder(def)
	if def.Kind() != ir.Name || by.Kind() != ir.Assign || by.Parent().Kind() != ir.Block || by.Child(ir.Decorator).OK() ||
		by.Parent().Role() == ir.Init || isMember(by) {
		return false
	}
	if def.Parent().Kind() != ir.Pair {
		return def.Parent() == by
	}
	return !holdsKind(by.Child(ir.Target), ir.Spread) // with one, the name keeps a property out of the rest
}

func (s *surveyor) findUnreachable(leaving ir.Node) {
	next := leaving.Next()
	if leaving.Parent().Kind() != ir.Block || !next.OK() || next.Has(ir.Hoisted|ir.Implicit) || s.hasLinterMark(next) {
		return
	}
	switch next.Kind() {
	case ir.Labeled, ir.Func, ir.Class, ir.Jump, ir.Pass, ir.Yield, ir.Return, ir.String: // hoisted, or there to satisfy a compiler
		return
	}
	found := unreachableCode.In(finding.In(s.file.Path, s.file.Text, s.file.LineSpan(next.Line())), "The statement before this one always leaves.")
	found.Scope = finding.ScopeOf(next)
	s.leftovers = append(s.leftovers, leftover{Finding: found, keep: "it may be the statement before it that is wrong"})
}
