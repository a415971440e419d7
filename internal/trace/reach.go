package trace

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/testrun"
)

// filesInReach returns the files that ran, and those whose declarations are in reach without coverage showing it.
func (s *source) filesInReach(tests []*declaredTest, coverage map[string]testrun.Lines) []string {
	var files []string
	for file, lines := range coverage {
		if len(lines.Covered) > 0 {
			files = append(files, file)
		}
	}
	for _, test := range tests {
		files = append(files, test.Path)
	}
	files = s.withRelated(files)
	return lists.Union(files, s.omitted(files, coverage))
}

// withRelated returns some files, and those that take effect with them.
func (s *source) withRelated(files []string) []string {
	for _, file := range slices.Clone(files) {
		if layout.HoldsTests(file) && layout.Language(file) == ir.Python {
			for _, folder := range layout.Upwards(path.Dir(file)) {
				files = append(files, path.Join(folder, "conftest.py"))
			}
		}
	}
	for _, file := range slices.Clone(files) {
		language := layout.Language(file)
		siblings, _ := s.tree.Dir(path.Dir(file))
		for _, sibling := range siblings {
			shared := (language == ir.Go || language == ir.Java) && (layout.IsTest(file) || !layout.IsTest(sibling))
			helper := layout.IsTest(file) && layout.IsTest(sibling) && !layout.HoldsTests(sibling)
			if layout.Language(sibling) == language && (shared || helper) {
				files = append(files, sibling)
			}
		}
	}
	return lists.Filter(lists.Union(files, s.importedBy(files)), func(file string) bool { return layout.Language(file) != "" && s.tree.Has(file) })
}

// importedBy returns what Go and Java files may import from the project. There a
// constant or a type is used without any line of its file running.
func (s *source) importedBy(files []string) []string {
	packages := map[string]bool{}
	for _, file := range files {
		separator := map[ir.Language]string{ir.Go: "/", ir.Java: "."}[layout.Language(file)]
		if separator == "" {
			continue
		}
		for imported := range s.project.Source(file).IR().Root().Find(ir.Import) {
			packages[imported.Text()[strings.LastIndex(imported.Text(), separator)+1:]] = true
		}
	}
	return lists.Filter(s.files, func(file string) bool {
		compiled := layout.Language(file) == ir.Go || layout.Language(file) == ir.Java
		named := packages[path.Base(path.Dir(file))] || packages[strings.TrimSuffix(path.Base(file), ".java")]
		return compiled && named && !layout.HoldsTests(file) && !layout.IsVendored(file)
	})
}

// omitted returns the files that were loaded, and that the project keeps out of its coverage. Python's
// coverage lists such a file with no lines. JavaScript's leaves it out, so there it is found by its import.
func (s *source) omitted(files []string, coverage map[string]testrun.Lines) []string {
	imported := map[string]bool{}
	for _, file := range files {
		if layout.Language(file) == ir.JavaScript {
			addAll(imported, relativeImports(s.project.Source(file).IR()))
		}
	}
	return lists.Filter(s.files, func(file string) bool {
		lines, listed := coverage[file]
		switch layout.Language(file) {
		case ir.Python:
			return listed && len(lines.Covered)+len(lines.Missed) == 0
		case ir.JavaScript:
			module := withoutExtension(file)
			return !listed && (imported[module] || imported[strings.TrimSuffix(module, "/index")])
		}
		return false
	})
}

// relativeImports returns the paths that a JavaScript file imports or requires, with and without their extensions.
func relativeImports(file *ir.File) (paths []string) {
	file.Root().Walk(func(node ir.Node) bool {
		imports := node.Kind() == ir.Import && !node.Has(ir.TypeOnly)
		requires := node.Kind() == ir.String && node.Parent().Child(ir.Callee).Text() == "require"
		if (imports || requires) && strings.HasPrefix(node.Text(), ".") {
			target := path.Join(path.Dir(file.Path), node.Text())
			paths = append(paths, target, withoutExtension(target))
		}
		return true
	})
	return paths
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
