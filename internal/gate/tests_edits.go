package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// edits are the functions and global assignments that only one side of a change has.
type edits struct {
	index *resolve.Index
	nodes []ir.Node
	has   map[ir.Node]bool
	// clear holds the definitions from which none is reached.
	clear map[ir.Node]bool
}

// findEdits returns the definitions that the change adds or alters, and in the base those that it takes away.
func (j *testJudge) findEdits() (added, gone *edits) {
	added, gone = newEdits(j.Project), newEdits(j.Before)
	for _, file := range j.Change {
		if j.InScope(file.Path()) && !j.foreign(file.Path()) {
			before, after := definitionsIn(j.Before, file.Old), definitionsIn(j.Project, file.New)
			added.addUnmatched(after, before)
			gone.addUnmatched(before, after)
		}
	}
	return added, gone
}

func newEdits(files *project.Project) *edits {
	return &edits{index: resolve.Of(files), has: map[ir.Node]bool{}, clear: map[ir.Node]bool{}}
}

func (e *edits) addUnmatched(definitions, others []keyedNode) {
	known := map[string]bool{}
	for _, other := range others {
		known[other.key] = true
	}
	for _, definition := range definitions {
		if !known[definition.key] {
			e.nodes, e.has[definition.node] = append(e.nodes, definition.node), true
		}
	}
}

// keyedNode is a definition, with a key that only an edit to its code changes.
type keyedNode struct {
	node ir.Node
	key  string
}

func definitionsIn(files *project.Project, file string) []keyedNode {
	if layout.Language(file) == "" {
		return nil
	}
	var found []keyedNode
	files.Source(file).IR().Root().Walk(func(node ir.Node) bool {
		if node.Kind() == ir.Func {
			found = append(found, keyedNode{node, testmodel.Digest(node, resolve.CalledAs(node))})
		} else if node.Kind() == ir.Assign && !node.Enclosing(ir.Func).OK() {
			found = append(found, keyedNode{node, testmodel.Digest(node, node.Child(ir.Target).Source())})
		}
		return true
	})
	return found
}

// concerning says what a test has to do with the change, or is "".
func (j *testJudge) concerning(test testmodel.Test, added, gone *edits) string {
	if added.has[test.Func] {
		return "is edited"
	} else if edit := added.reachedFrom(test.Node); edit.OK() {
		return "uses " + describeEdit(edit)
	}
	for _, before := range testmodel.TestsIn(j.Before, j.oldPath(test.Path)) {
		if before.FullName() != test.FullName() {
			continue
		} else if edit := gone.reachedFrom(before.Node); edit.OK() {
			return "used " + describeEdit(edit) + " on the base"
		}
	}
	return ""
}

// reachedFrom returns the nearest edit that code calls or reads, at any depth.
func (e *edits) reachedFrom(start ir.Node) ir.Node {
	seen := map[ir.Node]bool{start: true}
	for queue := []ir.Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, used := range e.usedBy(queue[0]) {
			if e.has[used] {
				return used
			} else if !seen[used] && !e.clear[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	maps.Copy(e.clear, seen)
	return ir.Node{}
}

// usedBy returns the functions and assignments that code names.
func (e *edits) usedBy(code ir.Node) []ir.Node {
	var used []ir.Node
	code.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Call, ir.Element:
			for _, callee := range e.index.Callees(node) {
				if callee.Kind == resolve.Function {
					used = append(used, callee.Node)
				}
			}
		case ir.Name, ir.Member:
			for _, variable := range e.index.Definitions(node) {
				for _, def := range variable.Defs {
					if def.Kind() == ir.Func {
						used = append(used, def)
					} else if binder := resolve.Binder(def); binder.Kind() == ir.Assign && !binder.Enclosing(ir.Func).OK() {
						used = append(used, binder)
					}
				}
			}
		}
		return true
	})
	return used
}

// within reports whether a package's coverage can show an edited function.
func (e *edits) within(packages []testrun.Package, pkg testrun.Package) bool {
	return slices.ContainsFunc(e.nodes, func(node ir.Node) bool {
		owner, _ := testrun.Owner(packages, node.File().Path)
		return owner == pkg && isInnermost(node, e.nodes)
	})
}

// entered names an edited function that ran, or is "".
func (e *edits) entered(result *testrun.Result) string {
	for _, node := range e.nodes {
		if !isInnermost(node, e.nodes) {
			continue
		}
		// The line that declares it runs when its file loads.
		body := node.Child(ir.Body)
		first, last := max(body.First().Line(), node.Line()+1), node.File().LineOf(node.Span().End-1)
		if slices.ContainsFunc(result.Coverage[node.File().Path].Covered, func(line int) bool { return first <= line && line <= last }) {
			return describeEdit(node)
		}
	}
	return ""
}

// isInnermost reports whether a node is a function of the product that holds no other
// of the nodes. One that does may only wrap a module.
func isInnermost(node ir.Node, nodes []ir.Node) bool {
	return node.Kind() == ir.Func && !testmodel.IsTestSide(node.File().Path) &&
		!slices.ContainsFunc(nodes, func(other ir.Node) bool { return other != node && other.File() == node.File() && node.Contains(other) })
}

func describeEdit(node ir.Node) string {
	name := node.Child(ir.Target).Text()
	if node.Kind() == ir.Func {
		name = resolve.CalledAs(node)
	}
	return fmt.Sprintf("%s (%s:%d)", cmp.Or(name, "changed code"), node.File().Path, node.Line())
}
