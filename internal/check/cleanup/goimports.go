package cleanup

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// removeOrphanedGoImports takes the imports that only deleted code used, without which
// the file would not compile. One that may do something when it is loaded becomes blank.
func (p *planner) removeOrphanedGoImports(name string) {
	d, file := p.drafts[name], p.pass.Project.Source(name).IR()
	if file.Language != ir.Go {
		return
	}
	before, now := goImportsInUse(d.original), goImportsInUse(file)
	for node := range file.Root().Find(ir.Import) {
		imported := resolve.ImportedName(node)
		if !before[imported] || now[imported] || d.blanks[node.Span().End] {
			continue
		}
		found := unusedImport.At(node, "Only deleted code used the import `"+imported+"`.")
		reason := p.whyNotEditable(file, node.Span())
		switch {
		case reason != "":
		case p.importEffects.harmless(node) || p.importedBeside(node):
			reason = p.cutImport(found, node, func(other ir.Node) bool { return !d.gone(other) })
		default:
			p.edit(found).makeBlank(node)
		}
		if reason != "" {
			p.frozen[name] = "an import would be left unused, and " + reason
		}
	}
}

// importedBeside reports whether a file of the same Go package, which is built as always and is not edited, has an import too.
func (p *planner) importedBeside(node ir.Node) bool {
	files, _ := p.pass.Project.Dir(path.Dir(node.File().Path))
	return slices.ContainsFunc(files, func(name string) bool {
		if path.Ext(name) != ".go" || p.drafts[name] != nil || strings.Contains(path.Base(name), "_") {
			return false
		}
		file := p.pass.Project.Source(name).IR()
		for other := range file.Root().Find(ir.Import) {
			if other.Text() == node.Text() && !strings.Contains(file.Source, "//go:build") {
				return true
			}
		}
		return false
	})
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

func goStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return golang.standard.Has(first)
}
