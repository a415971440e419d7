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

// omitted returns the Python and JavaScript files that some files may import, and that coverage leaves out.
func (s *source) omitted(files []string, coverage map[string]testrun.Lines) []string {
	modules := map[string]bool{}
	for _, file := range lists.Filter(files, isScript) {
		addAll(modules, modulesOf(s.project.Source(file).IR()))
	}
	return lists.Filter(s.files, func(file string) bool {
		return modules[stemOf(file)] && isScript(file) && len(coverage[file].Covered)+len(coverage[file].Missed) == 0 &&
			!layout.IsTest(file) && !layout.IsVendored(file) && !testrun.IsInstalled(file)
	})
}

// modulesOf returns the names, without folder or extension, of the files that a file may import.
func modulesOf(file *ir.File) (stems []string) {
	file.Root().Walk(func(node ir.Node) bool {
		switch {
		case node.Kind() == ir.Import && file.Language == ir.Python:
			stems = append(stems, ir.LastPart(node.Text()), node.Child(ir.Key).Text())
		case node.Kind() == ir.Import, node.Kind() == ir.String && node.Parent().Child(ir.Callee).Text() == "require":
			stems = append(stems, path.Base(node.Text()), stemOf(node.Text()))
		}
		return true
	})
	return stems
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func isScript(file string) bool {
	return layout.Language(file) == ir.Python || layout.Language(file) == ir.JavaScript
}
