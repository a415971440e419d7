package impact

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// side is the project before or after the change.
type side struct {
	project *project.Project
	index   *resolve.Index
	// edited holds the definitions that the other side lacks or has in another form.
	edited map[ir.Node]bool
	// changedFiles are the product's source files whose code differs on the other side.
	changedFiles []string
	// unaffected holds the definitions that are known to reach no edit.
	unaffected map[ir.Node]bool
	routes     func() []routes.Route
	imports    map[string]*imports // by file, as far as they were needed
}

func newSide(files *project.Project) *side {
	s := &side{project: files, index: resolve.Of(files), edited: map[ir.Node]bool{}, unaffected: map[ir.Node]bool{}, imports: map[string]*imports{}}
	s.routes = sync.OnceValue(s.findRoutes)
	return s
}

// ChangesCode reports whether a source file is added, removed, moved, or edited in more than comments and layout.
func ChangesCode(before, after *project.Project, file repo.FileChange) bool {
	if layout.Language(file.Path()) == "" {
		return false
	}
	digest := func(files *project.Project) string {
		return testmodel.Digest(files.Source(file.Path()).IR().Root(), "")
	}
	return file.Old != file.New || digest(before) != digest(after)
}

func (s *side) addChangedFile(file string) {
	if isProduct(file) {
		s.changedFiles = append(s.changedFiles, file)
	}
}

func isProduct(file string) bool { return layout.Language(file) != "" && !testmodel.IsTestSide(file) }

// definitionsIn returns a file's functions, global assignments and top-level calls,
// each with a digest that only an edit to its code changes.
func (s *side) definitionsIn(file string) map[ir.Node]string {
	if layout.Language(file) == "" {
		return nil
	}
	digests := map[ir.Node]string{}
	s.project.Source(file).IR().Root().Walk(func(node ir.Node) bool {
		switch {
		case node.Kind() == ir.Func:
			digests[node] = testmodel.Digest(node, resolve.CalledAs(node))
		case isGlobal(node):
			digests[node] = testmodel.Digest(node, node.Child(ir.Target).Source())
		case node.Kind() == ir.Call && node.Parent().Kind() == ir.Module: // it may declare a route
			digests[node] = testmodel.Digest(node, "")
		}
		return true
	})
	return digests
}

func isGlobal(node ir.Node) bool { return node.Kind() == ir.Assign && !node.Enclosing(ir.Func).OK() }

func (s *side) addEdits(own, others map[ir.Node]string) {
	unchanged := map[string]bool{}
	for _, digest := range others {
		unchanged[digest] = true
	}
	for node, digest := range own {
		if !unchanged[digest] {
			s.edited[node] = true
		}
	}
}

// editUsedBy returns the nearest edit that code calls or reads, at any depth.
func (s *side) editUsedBy(code ir.Node) ir.Node { return s.nearestEdit(s.usedBy(code), s.unaffected) }

// nearestEdit searches from some definitions, and does not pass through those in skip.
// If it finds no edit, it adds all that it has seen to skip.
func (s *side) nearestEdit(from []ir.Node, skip map[ir.Node]bool) ir.Node {
	var seen []ir.Node
	for node := range s.reachable(from, func(node ir.Node) bool { return !skip[node] }) {
		if s.edited[node] {
			return node
		}
		seen = append(seen, node)
	}
	for _, node := range seen {
		skip[node] = true
	}
	return ir.Node{}
}

// reachable yields the nodes and all that they use, nearest first. It leaves out,
// and does not look into, those that wanted refuses.
func (s *side) reachable(from []ir.Node, wanted func(ir.Node) bool) iter.Seq[ir.Node] {
	return func(yield func(ir.Node) bool) {
		seen := map[ir.Node]bool{}
		for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
			node := queue[0]
			if !node.OK() || seen[node] || !wanted(node) {
				continue
			}
			if seen[node] = true; !yield(node) {
				return
			}
			queue = append(queue, s.usedBy(node)...)
		}
	}
}

// usedBy returns the functions and global assignments that code names.
func (s *side) usedBy(code ir.Node) []ir.Node {
	var used []ir.Node
	code.Walk(func(node ir.Node) bool {
		used = append(append(used, s.calledAt(node)...), s.namedAt(node)...)
		return true
	})
	return used
}

func (s *side) calledAt(node ir.Node) []ir.Node {
	if node.Kind() != ir.Call && node.Kind() != ir.Element {
		return nil
	}
	return s.index.Callees(node).Nodes(resolve.Function)
}

func (s *side) namedAt(node ir.Node) []ir.Node {
	if node.Kind() != ir.Name && node.Kind() != ir.Member {
		return nil
	}
	var named []ir.Node
	for _, variable := range s.index.Definitions(node) {
		for _, def := range variable.Defs {
			if def.Kind() == ir.Func {
				named = append(named, def)
			} else if binder := resolve.Binder(def); isGlobal(binder) {
				named = append(named, binder)
			}
		}
	}
	return named
}

func describe(definition ir.Node) string {
	name := definition.Child(ir.Target).Text()
	if definition.Kind() == ir.Func {
		name = resolve.CalledAs(definition)
	}
	return fmt.Sprintf("%s (%s:%d)", cmp.Or(name, "changed code"), definition.File().Path, definition.Line())
}
