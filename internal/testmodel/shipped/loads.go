package shipped

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// load is a file that runs because of a node in another.
type load struct {
	file string
	by   ir.Node
}

func (s search) loadsOf(file string) (loads []load) {
	for _, module := range modulesIn(s.project.Source(file).IR()) {
		for _, loaded := range s.filesOf(module) {
			loads = append(loads, load{loaded, module.node})
		}
	}
	return loads
}

// module is a place where a file names other code, with that name.
type module struct {
	node ir.Node
	name string
}

// modulesIn returns those that a file loads when it runs as the product.
func modulesIn(file *ir.File) (modules []module) {
	file.Root().Walk(func(node ir.Node) bool {
		if node.Has(ir.TypeOnly) || isForTests(node) {
			return false
		}
		if name := moduleNamedBy(node); name != "" {
			modules = append(modules, module{node, name})
		}
		return true
	})
	return modules
}

func moduleNamedBy(node ir.Node) string {
	switch kind, language := node.Kind(), node.File().Language; {
	case kind == ir.Import && language != ir.JavaScript && node.Child(ir.Key).OK():
		return node.Text() + "." + node.Child(ir.Key).Text()
	case kind == ir.Import, kind == ir.Export:
		return node.Text()
	case language == ir.JavaScript && kind == ir.Call && strs.OneOf(node.Child(ir.Callee).Text(), "require", "import"):
		return node.Child(ir.Arg).Text()
	case language == ir.Python && kind == ir.String && isModuleSetting(node):
		return strings.Replace(node.Text(), ":", ".", 1)
	case language == ir.Java && kind == ir.Member && strs.IsCapitalised(node.Text()):
		return node.Source()
	case language == ir.Java && (kind == ir.TypeName || kind == ir.Name) && strs.IsCapitalised(ir.LastPart(node.Text())):
		return node.Text() // a class of the same package needs no import
	}
	return ""
}

// isModuleSetting reports whether a Python string names code to load, as in include("app.urls"),
// MIDDLEWARE = ["app.auth.Check"] or run("app.main:app").
func isModuleSetting(text ir.Node) bool {
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._:", r)
	}
	if !strings.Contains(text.Text(), ".") || strings.ContainsFunc(text.Text(), isForeign) {
		return false
	}
	switch user := text.Enclosing(ir.Call, ir.Assign); user.Kind() {
	case ir.Call:
		return strs.PhraseOf(user.SimpleName()).Has("include import load run register add scan")
	case ir.Assign:
		name := user.Child(ir.Target).Text()
		words := strs.PhraseOf(name)
		return name == strings.ToUpper(name) && !words.Has("test tests exclude excluded ignore ignored skip") &&
			words.Has("urlconf middleware apps application backend backends class classes framework routers module modules imports extensions plugins")
	}
	return false
}

// isForTests reports whether code runs only under a test runner or a type checker, or starts a runner.
func isForTests(node ir.Node) bool {
	if node.Kind() == ir.Func {
		return !node.Child(ir.Decorator).OK() && strs.OneOf(node.Text(), "load_tests", "test_suite", "run_tests", "runtests", "_test") ||
			node.Text() == "test" && !node.Child(ir.Parameter).OK() && !node.Child(ir.Decorator).OK()
	}
	if node.Role() != ir.Then {
		return false
	}
	condition := node.Parent().Child(ir.Test).Source()
	words := strs.PhraseOf(condition)
	return words.HasPair("type", "checking") && len(words) <= 3 && !words.Has("not") ||
		words.Has("test testing pytest vitest jest") && words.Has("env environ getenv environment settings config modules argv meta") &&
			!words.Has("not or") && !strs.Contains(condition, "!", "||")
}

func (s search) filesOf(m module) []string {
	switch file := m.node.File(); {
	case file.Language == ir.Go:
		return s.goPackage(m.node)
	case file.Language == ir.Java && m.node.Kind() != ir.Import:
		refs := s.index.Resolve(m.node)
		return pathsOf(slices.Concat(refs.Nodes(resolve.Class), refs.Nodes(resolve.Instance)))
	case m.node.Kind() == ir.String:
		return s.withPackages(s.pythonModuleOf(m))
	}
	files := lists.Map(s.index.ImportedBy(m.node), func(file *ir.File) string { return file.Path })
	if m.node.File().Language == ir.Python {
		return s.withPackages(files)
	}
	return files
}

func (s search) goPackage(node ir.Node) []string {
	ref := s.index.Resolve(node)[0]
	if ref.Kind != resolve.Module {
		return nil
	}
	files, _ := s.project.Dir(ref.Path)
	return lists.Filter(files, func(file string) bool { return layout.Language(file) == ir.Go && !layout.HoldsTests(file) })
}

// pythonModuleOf returns the module that a string names, or whose member it names.
func (s search) pythonModuleOf(m module) []string {
	owner := strings.TrimSuffix(m.name, "."+ir.LastPart(m.name))
	for _, dotted := range []string{m.name, owner} {
		if files := pathsOf(s.index.PythonModule(m.node, dotted).Nodes(resolve.Module)); files != nil {
			return files
		}
	}
	return nil
}

// withPackages adds the __init__.py of each package around Python's modules, which runs before them.
func (s search) withPackages(files []string) []string {
	for _, file := range files {
		for folder := path.Dir(file); folder != "." && s.project.Has(folder+"/__init__.py"); folder = path.Dir(folder) {
			files = append(files, folder+"/__init__.py")
		}
	}
	return files
}

func pathsOf(nodes []ir.Node) (paths []string) {
	for _, node := range lists.Filter(nodes, ir.Node.OK) {
		paths = append(paths, node.File().Path)
	}
	return paths
}
