package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

func (q *query) pythonImport(node ir.Node, key string) Refs {
	name := node.Text()
	if node.Has(ir.Dotted) {
		name, _, _ = strings.Cut(name, ".")
	}
	module := q.pythonModule(node, name)
	if key == "" || key == "*" {
		return module
	}
	return q.memberOfEach(node, module, key).orUnknown()
}

// pythonModule finds a module as the file at from would.
func (q *query) pythonModule(from ir.Node, dotted string) Refs {
	name := strings.TrimLeft(dotted, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(dotted) - len(name); dots > 0 {
		return q.pythonModuleAt(from, path.Join(folderOf(from), strings.Repeat("../", dots-1), relative), "").orUnknown()
	}
	var namespace Refs
	for _, root := range q.pythonRoots(from) {
		if module := q.pythonModuleAt(from, path.Join(root, relative), name); module != nil && module[0].Node.OK() {
			return module
		} else if namespace == nil {
			namespace = module
		}
	}
	if namespace != nil {
		return namespace
	}
	return external(name)
}

// pythonRoots returns the folders that may be on a file's import path: those above
// it that are not packages, and their src folders. The project's root always is.
func (q *query) pythonRoots(from ir.Node) []string {
	var roots []string
	for _, folder := range layout.Upwards(folderOf(from)) {
		if folder == "." || !q.has(path.Join(folder, "__init__.py")) || q.has(path.Join(folder, "manage.py")) {
			roots = append(roots, folder, path.Join(folder, "src"))
		}
	}
	return roots
}

// pythonModuleAt returns the module or package whose path, without ".py", is stem.
func (q *query) pythonModuleAt(from ir.Node, stem, name string) Refs {
	if file := q.file(from, path.Join(stem, "__init__.py")); file != nil {
		return Refs{{Kind: Module, Node: file.Root(), Path: stem, Name: name}}
	}
	// A script named after the library that it imports does not mean itself.
	if file := q.file(from, stem+".py"); file != nil && (file != from.File() || name == "") {
		return Refs{{Kind: Module, Node: file.Root(), Name: name}}
	}
	if q.holdsPython(stem) {
		return Refs{{Kind: Module, Path: stem, Name: name}}
	}
	return nil
}

func (q *query) holdsPython(folder string) bool {
	q.restOn(folder, pythonBelow)
	return memo(q.Index, "holds Python", folder, func() bool {
		for pending := []string{folder}; len(pending) > 0 && !isOutside(folder); pending = pending[1:] {
			files, folders := q.project.Dir(pending[0])
			if slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, ".py") }) {
				return true
			}
			pending = append(pending, folders...)
		}
		return false
	})
}

func (q *query) pythonMember(from ir.Node, module Ref, name string) Refs {
	if module.Node.OK() {
		variable := q.unit(module.Node.File()).member(module.Node, name, false)
		if variable != nil && !slices.Contains(variable.Defs, from) { // "from . import x" in __init__.py
			return storedIn(variable)
		}
	}
	qualified := ""
	if module.Name != "" {
		qualified = module.Name + "." + name
	}
	if module.Path != "" {
		if inner := q.pythonModuleAt(from, path.Join(module.Path, name), qualified); inner != nil {
			return inner
		}
	}
	if module.Node.OK() {
		return q.pythonWildcards(module.Node, name)
	}
	if qualified != "" { // a mere folder does not hide a library of its name
		return external(qualified)
	}
	return nil
}

// pythonWildcards returns what a module's "import *" statements may bring under a name.
func (q *query) pythonWildcards(module ir.Node, name string) Refs {
	wildcards := q.unit(module.File()).allWildcards()
	if len(wildcards) == 0 {
		return nil
	}
	return q.remember(question{module, memberOfModule, name}, func() Refs {
		var guesses Refs
		for _, wildcard := range slices.Backward(wildcards) {
			found := q.memberOfEach(wildcard, q.pythonModule(wildcard, wildcard.Text()), name).known()
			if len(found) > 0 && found[0].Kind != External {
				return found
			}
			guesses = guesses.with(found)
		}
		return guesses
	})
}

func (q *query) pythonGlobal(at ir.Node, name string) Refs {
	found := q.pythonWildcards(at.File().Root(), name)
	if len(found) > 0 && found[0].Kind != External {
		return found
	}
	return external(name).with(found)
}
