package architecture

import (
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeSharing reports a handler's or thread's first unguarded write to each variable that outlives it.
func (s *scan) judgeSharing(function ir.Node) {
	if !s.runsConcurrently(function) {
		return
	}
	reported := map[*resolve.Variable]bool{}
	guarded := sync.OnceValue(func() bool { return isGuarded(function) })
	function.Child(ir.Body).Walk(func(node ir.Node) bool {
		target := s.writtenBy(node)
		if !target.OK() {
			return node.Kind() != ir.Func
		}
		variable := s.Variable(target)
		if variable != nil && outlives(variable, function) && !reported[variable] && !guarded() && s.canRace(node, variable, function) {
			reported[variable] = true
			s.report(sharedState, node, variable.Name+" is shared by all who run this at once, and is changed without a lock.")
		}
		return true
	})
}

func (s *scan) runsConcurrently(function ir.Node) bool {
	if s.file.Language == ir.Go && startedInLoop(function) {
		return true
	}
	for child := range function.Children() {
		switch child.Role() {
		case ir.Decorator:
			if handlerDecorators.Has(child.SimpleName()) {
				return true
			}
		case ir.Parameter:
			namedForRequest := s.isScript() && handlerParameters.Has(child.Text()) && function.Child(ir.Parameter) == child
			if namedForRequest || handlerTypes.Has(child.Child(ir.Type).Text()) {
				return true
			}
		}
	}
	return s.file.Language == ir.Python && s.mentions("Thread") && function.Text() != "" &&
		strs.Contains(s.file.Source, "target="+function.Text(), "submit("+function.Text())
}

func (s *scan) isScript() bool {
	return s.file.Language == ir.Python || s.file.Language == ir.JavaScript
}

// startedInLoop reports whether a function literal is started as a goroutine many times.
func startedInLoop(function ir.Node) bool {
	start := function.Parent().Parent()
	if start.Kind() != ir.Defer || start.Text() != "go" {
		return false
	}
	around := start.Enclosing(ir.Loop, ir.ForEach, ir.Func)
	return around.OK() && around.Kind() != ir.Func
}

// writtenBy returns the name or own field that a node changes, or the absent node.
func (s *scan) writtenBy(node ir.Node) ir.Node {
	var target ir.Node
	switch {
	case node.Kind() == ir.Assign && node.Text() != "<-" && !node.Has(ir.Declares):
		target = node.Child(ir.Target)
	case node.Kind() == ir.Call && s.file.Language == ir.Java && collectionWrites.Has(node.SimpleName()):
		target = receiverOf(node)
	}
	if target.Kind() == ir.Index {
		target = target.Child(ir.Object)
	}
	if target.Kind() == ir.Name || (target.Kind() == ir.Member && target.Child(ir.Object).Kind() == ir.This && s.file.Language == ir.Java) {
		return target
	}
	return ir.Node{}
}

// outlives reports whether other runs of a function see the same variable.
func outlives(variable *resolve.Variable, function ir.Node) bool {
	if startedInLoop(function) {
		return !function.Enclosing(ir.Loop, ir.ForEach).Contains(variable.Defs[0])
	}
	return !variable.Local()
}

// canRace applies each language's own guarantees.
func (s *scan) canRace(write ir.Node, variable *resolve.Variable, function ir.Node) bool {
	target := write.Child(ir.Target)
	switch {
	case s.file.Language == ir.JavaScript || function.Has(ir.Async): // one thread, which only an await gives up
		return target.Kind() == ir.Name && !isLazyStart(write, variable) && s.spansAwait(write, variable, function)
	case s.file.Language == ir.Python: // a single store is atomic
		return write.Text() != "=" || (!isLazyStart(write, variable) && mentionsName(write.Child(ir.Value), variable.Name))
	case write.Kind() == ir.Call:
		return slices.ContainsFunc(variable.Defs, func(def ir.Node) bool {
			return slices.ContainsFunc(s.Resolve(resolve.Assigned(def)).Names(), unsafeCollections.Has)
		})
	case target.Kind() == ir.Index && s.file.Language == ir.Go: // goroutines may each fill their own slot of a slice
		return write.Text() != "=" || strings.Contains(variable.Defs[0].Enclosing(ir.Assign).Source(), "map[")
	}
	return write.Text() != "=" || !strings.Contains(variable.Defs[0].Parent().Source(), "volatile ")
}

// isLazyStart reports whether a write fills in a variable that was found empty. Doing so twice is harmless.
func isLazyStart(write ir.Node, variable *resolve.Variable) bool {
	test := write.Enclosing(ir.If).Child(ir.Test)
	return write.Text() == "??=" || write.Text() == "||=" || (write.Text() == "=" && mentionsName(test, variable.Name) && !mentionsName(write.Child(ir.Value), variable.Name))
}

func mentionsName(expr ir.Node, name string) bool {
	return expr.Any(func(node ir.Node) bool { return node.Kind() == ir.Name && node.Text() == name })
}

// spansAwait reports whether a function waits between a write and another use of the variable.
func (s *scan) spansAwait(write ir.Node, variable *resolve.Variable, function ir.Node) bool {
	written := write.Span().End
	for _, use := range s.Uses(variable) {
		from, to := min(use.Span().End, written), max(use.Span().Start, written)
		for wait := range function.Find(ir.Await) {
			if function.Contains(use) && from <= wait.Span().Start && wait.Span().End <= to {
				return true
			}
		}
	}
	return false
}

// isGuarded takes any sign of a lock in the function as enough.
func isGuarded(function ir.Node) bool { return wordAmong(guardWords, function.Source()) != "" }
