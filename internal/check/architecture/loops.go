package architecture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeLoops looks inside each loop over data. A while loop that does not count up to a length retries, polls or pages, and is left alone.
func (s *scan) judgeLoops() {
	for id := range s.file.Len() {
		switch loop := s.file.Node(id); loop.Kind() {
		case ir.ForEach:
			if body := loop.Child(ir.Body); isData(loop.Child(ir.Value)) && body.OK() {
				s.judgeLoop(loop, body)
			}
		case ir.Loop:
			if post := loop.Child(ir.Post); post.Child(ir.Value).Text() == "1" && strs.ContainsFold(loop.Child(ir.Test).Source(), "len", "size") || countsItems(loop) {
				s.judgeLoop(loop, loop.Child(ir.Body))
			}
		case ir.Comprehension:
			if isData(loop.Child(ir.Item).Child(ir.Value)) {
				s.judgeLoop(loop, loop.Child(ir.Value))
			}
		case ir.Func:
			if call := loop.Parent(); loop.Role() == ir.Arg && perItemCalls.Has(call.SimpleName()) && isData(receiverOf(call)) && s.iterates(call) {
				s.judgeLoop(loop, loop.Child(ir.Body))
			}
		}
	}
}

// countsItems reports whether a loop is as in "while i < len(items): …; i += 1".
func countsItems(loop ir.Node) bool {
	test := loop.Child(ir.Test)
	if test.Text() != "<" || !strs.OneOf(test.Child(ir.Right).SimpleName(), "len", "length", "size") {
		return false
	}
	for step := range loop.Child(ir.Body).Each(ir.Item) {
		if step.Kind() == ir.Assign && step.Child(ir.Target).Source() == test.Child(ir.Left).Source() && step.Child(ir.Value).Text() == "1" {
			return true
		}
	}
	return false
}

// judgeReference judges Java's ids.stream().map(repository::findById).
func (s *scan) judgeReference(method ir.Node) {
	call := method.Parent()
	if !perItemCalls.Has(call.SimpleName()) || !strings.Contains(method.Source(), "::") || !isData(receiverOf(call)) || !s.iterates(call) {
		return
	}
	if slices.ContainsFunc(s.apis.find(method.Text()), func(a *api) bool { return a.queries() && goesVia(method, a.via) }) {
		s.report(queryInLoop, method, method.Source()+" queries the database once for each item.")
	}
}

// iterates tells a Java stream's map from an Optional's.
func (s *scan) iterates(call ir.Node) bool {
	return s.file.Language != ir.Java || call.SimpleName() == "forEach" || goesVia(call, "stream")
}

// isData reports whether a loop's length is up to the data: not a literal, a count of tries, a run of batches or a queue of jobs.
func isData(items ir.Node) bool {
	switch items.Kind() {
	case ir.None, ir.List, ir.Map, ir.Number:
		return false
	case ir.Call:
		if items.SimpleName() == "range" {
			return items.Count(ir.Arg) < 3 && strings.Contains(items.Source(), "len(")
		}
	}
	return wordAmong("batch batches batched chunk chunked partition queue ch chan", items.SimpleName()) == ""
}

func (s *scan) judgeLoop(loop, body ir.Node) {
	body.Walk(func(call ir.Node) bool {
		if call.Kind() != ir.Call || s.lastLooped.Contains(call) {
			return call.Kind() != ir.Func // a function that is only made here runs some other time
		}
		query := s.queryBehind(call)
		if !query.OK() || leavesLoop(call, body) || !s.variesWith(loop, call) {
			return true
		}
		s.lastLooped = call
		s.report(queryInLoop, call, fmt.Sprintf("%s queries the database once for each item of the loop on line %d.", calleeText(call), loop.Line()))
		if query != call {
			s.found[len(s.found)-1].Related = []finding.Step{{Place: finding.At(query), Note: "the query"}}
		}
		return false
	})
}

// queryBehind returns the call if it is a query, or else the query that it always
// makes through a function of the same file.
func (s *scan) queryBehind(call ir.Node) ir.Node {
	if s.isQuery(call) {
		return call
	}
	helper := s.functionNamed(call.SimpleName())
	if !helper.OK() || helper.Child(ir.Decorator).OK() { // a decorator may be a cache
		return ir.Node{}
	}
	for statement := range helper.Child(ir.Body).Each(ir.Item) {
		if statement.Kind() == ir.If { // so may a condition
			break
		}
		for inner := range statement.Find(ir.Call) {
			if s.isQuery(inner) && s.effectOf(inner) == readsRows && inner.Enclosing(ir.Func) == helper && s.runs(call, helper) {
				return inner
			}
		}
	}
	return ir.Node{}
}

func (s *scan) runs(call, function ir.Node) bool {
	targets := s.Targets(call)
	return len(targets) == 1 && targets[0].Node == function
}

// isQuery holds for a read, and for any statement in SQL. An ORM's writes are often batched by the ORM.
func (s *scan) isQuery(call ir.Node) bool {
	return slices.ContainsFunc(s.candidates(call), func(candidate *api) bool { return candidate.queries() && s.isCallOf(call, candidate) })
}

func (s *scan) functionNamed(name string) ir.Node {
	if s.functions == nil {
		s.functions = map[string]ir.Node{}
		for function := range s.file.Root().Find(ir.Func) {
			s.functions[resolve.CalledAs(function)] = function
		}
		delete(s.functions, "")
	}
	return s.functions[name]
}

// leavesLoop reports whether the block that holds a call ends the loop, so that it runs once.
func leavesLoop(call, body ir.Node) bool {
	block := call.Enclosing(ir.Block)
	if body.Kind() != ir.Block || body.Parent().Kind() == ir.Func {
		return false
	}
	last := block.Last(ir.Item)
	return last.Kind() == ir.Return || last.Kind() == ir.Throw || (last.Kind() == ir.Jump && last.Text() == "break")
}

// variesWith reports whether a call uses something that the loop sets. A prepared
// statement takes its values beforehand, so one without arguments is taken to.
func (s *scan) variesWith(loop, call ir.Node) bool {
	for name := range call.Find(ir.Name) {
		if variable := s.Bindings(s.file).Of(name); variable != nil {
			for _, def := range variable.Defs {
				if loop.Contains(def) {
					return true
				}
			}
		}
	}
	return call.SimpleName() == "executeQuery" && !call.Child(ir.Arg).OK()
}
