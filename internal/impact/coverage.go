package impact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// ConcernsRun says how a run that covered some lines, given by file, met the change,
// as in "runs tax (price.py:3)", or returns "". A function that the run entered
// counts with all that it calls, since a failure may have stopped it halfway.
func (a *Analysis) ConcernsRun(covered map[string][]int) string {
	s := a.after
	entered := s.functionsEntered(covered)
	skip := map[ir.Node]bool{}
	for _, function := range entered {
		// One that holds another edit may only wrap a module.
		if s.edited[function] && !function.Any(func(inner ir.Node) bool { return inner != function && s.edited[inner] }) {
			return "runs " + describe(function)
		}
		skip[function] = true
	}
	for _, function := range entered {
		if edit := s.nearestEdit(s.neededBy(function), skip); edit.OK() {
			return fmt.Sprintf("runs %s, which uses %s", describe(function), describe(edit))
		}
	}
	return ""
}

// functionsEntered returns the product's functions in which a line ran. Each list of lines is sorted.
func (s *side) functionsEntered(covered map[string][]int) []ir.Node {
	var entered []ir.Node
	for _, file := range slices.Sorted(maps.Keys(covered)) {
		lines := covered[file]
		if len(lines) == 0 || !isProduct(file) {
			continue
		}
		for function := range s.project.Source(file).IR().Root().Find(ir.Func) {
			// The line that declares it runs when its file loads.
			first := max(function.Child(ir.Body).First().Line(), function.Line()+1)
			if next, _ := slices.BinarySearch(lines, first); next < len(lines) && lines[next] <= function.File().LineOf(function.Span().End-1) {
				entered = append(entered, function)
			}
		}
	}
	return entered
}

// neededBy returns the functions that a function calls, and the globals that it reads.
// It leaves out those that it only defines or hands on, as an application's factory does every handler.
func (s *side) neededBy(function ir.Node) []ir.Node {
	var needed []ir.Node
	function.Child(ir.Body).Walk(func(node ir.Node) bool {
		needed = append(needed, s.calledAt(node)...)
		for _, named := range s.namedAt(node) {
			if isGlobal(named) && named.Child(ir.Value).Kind() != ir.Func {
				needed = append(needed, named)
			}
		}
		return node.Kind() != ir.Func
	})
	return needed
}
