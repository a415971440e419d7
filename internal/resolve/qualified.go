package resolve

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

// QualifiedName spells a Func or Class of the project as it would be spelled if it
// were a library's: "app.db.Store.query", "example.com/app/db.Store.Query",
// "com.example.Store.query", or in JavaScript "src/db.Store.query".
func (x *Index) QualifiedName(def ir.Node) string {
	name := ""
	for node := def; node.OK(); node = node.Enclosing(ir.Class, ir.Func) {
		switch {
		case node.Child(ir.Receiver).OK():
			name = "." + methodName(node) + name
		case node.Kind() == ir.Func && !node.Has(ir.Constructor):
			name = "." + CalledAs(node) + name
		case node.Kind() == ir.Class:
			name = "." + node.Text() + name
		}
	}
	return strings.TrimPrefix(x.ModuleName(def.File())+name, ".")
}

// ModuleName returns the name by which other files import a file.
func (x *Index) ModuleName(file *ir.File) string {
	q, root := query{Index: x}, file.Root()
	stem := strings.TrimSuffix(file.Path, path.Ext(file.Path))
	switch file.Language {
	case ir.Java:
		return root.Text()
	case ir.Python:
		top := "."
		if folder := folderOf(root); q.has(path.Join(folder, "__init__.py")) {
			top = q.pythonRoots(root)[0]
		} else if strings.HasPrefix(stem, "src/") {
			top = "src"
		}
		return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(stem, top+"/"), "/__init__"), "/", ".")
	case ir.Go:
		for _, folder := range layout.Upwards(folderOf(root)) {
			if modules := x.goMod(folder).content; modules != nil {
				return goSpelling(path.Join(modules[0].path, strings.TrimPrefix(folderOf(root)+"/", folder+"/")))
			}
		}
		return folderOf(root)
	}
	return strings.TrimSuffix(stem, "/index")
}
