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
func (r *reader) judgeLoops() {
	for id := range r.file.Len() {
		switch loop := r.file.Node(id); loop.Kind() {
		case ir.ForEach:
			if body := loop.Child(ir.Body); isData(loop.Child(ir.Value)) && body.OK() {
				r.judgeLoop(loop, body)
			}
		case ir.Loop:
			if post := loop.Child(ir.Post); post.Child(ir.Value).Text() == "1" && strs.ContainsFold(loop.Child(ir.Test).Source(), "len", "size") || countsItems(loop) {
				r.judgeLoop(loop, loop.Child(ir.Body))
			}
		case ir.Comprehension:
			if isData(loop.Child(ir.Item).Child(ir.Value)) {
				r.judgeLoop(loop, loop.Child(ir.Value))
			}
		case ir.Func:
			if call := loop.Parent(); loop.Role() == ir.Arg && perItemCalls.Has(call.SimpleName()) && isData(receiverOf(call)) && r.iterates(call) {
				r.judgeLoop(loop, loop.Child(ir.Body))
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
func (r *reader) judgeReference(method ir.Node) {
	call := method.Parent()
	if !perItemCalls.Has(call.SimpleName()) || !strings.Contains(method.Source(), "::") || !isData(receiverOf(call)) || !r.iterates(call) {
		return
	}
	if slices.ContainsFunc(r.apis.find(method.Text()), func(a *api) bool { return a.queries() && goesVia(method, a.via) }) {
		r.report(queryInLoop, method, method.Source()+" queries the database once for each item.")
	}
}

// iterates tells a Java stream's map from an Optional's.
func (r *reader) iterates(call ir.Node) bool {
	return r.file.Language != ir.Java || call.SimpleName() == "forEach" || goesVia(call, "stream")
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

func (r *reader) judgeLoop(loop, body ir.Node) {
	body.Walk(func(call ir.Node) bool {
		if call.Kind() != ir.Call || r.lastLooped.Contains(call) {
			return call.Kind() != ir.Func // a function that is only made here runs some other time
		}
		query := r.queryBehind(call)
		if !query.OK() || leavesLoop(call, body) || !r.variesWith(loop, call) {
			return true
		}
		r.lastLooped = call
		r.report(queryInLoop, call, fmt.Sprintf("%s queries the database once for each item of the loop on line %d.", calleeText(call), loop.Line()))
		if query != call {
			r.found[len(r.found)-1].Related = []finding.Step{{Place: finding.At(query), Note: "the query"}}
		}
		return false
	})
}

// queryBehind returns the call if it is a query, or else the query that it always
// makes through a function of the same file.
func (r *reader) queryBehind(call ir.Node) ir.Node {
	if r.isQuery(call) {
		return call
	}
	helper := r.functionNamed(call.SimpleName())
	if !helper.OK() || helper.Child(ir.Decorator).OK() { // a decorator may be a cache
		return ir.Node{}
	}
	for statement := range helper.Child(ir.Body).Each(ir.Item) {
		if statement.Kind() == ir.If { // so may a condition
			break
		}
		for inner := range statement.Find(ir.Call) {
			if r.isQuery(inner) && r.effectOf(inner) == readsRows && inner.Enclosing(ir.Func) == helper && r.runs(call, helper) {
				return inner
			}
		}
	}
	return ir.Node{}
}

func (r *reader) runs(call, function ir.Node) bool {
	targets := r.Targets(call)
	return len(targets) == 1 && targets[0].Node == function
}

// isQuery holds for a read, and for any statement in SQL. An ORM's writes are often batched by the ORM.
func (r *reader) isQuery(call ir.Node) bool {
	for _, candidate := range r.candidates(call) {
		if candidate.queries() && r.is(call, candidate) {
			return true
		}
	}
	return false
}

func (r *reader) functionNamed(name string) ir.Node {
	if r.functions == nil {
		r.functions = map[string]ir.Node{}
		for function := range r.file.Root().Find(ir.Func) {
			r.functions[resolve.CalledAs(function)] = function
		}
		delete(r.functions, "")
	}
	return r.functions[name]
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
func (r *reader) variesWith(loop, call ir.Node) bool {
	for name := range call.Find(ir.Name) {
		if variable := r.Bindings(r.file).Of(name); variable != nil {
			for _, def := range variable.Defs {
				if loop.Contains(def) {
					return true
				}
			}
		}
	}
	return call.SimpleName() == "executeQuery" && !call.Child(ir.Arg).OK()
}

func (r *reader) judgeRead(call ir.Node, candidates []*api) {
	for _, candidate := range candidates {
		switch {
		case candidate.effect == runsSQL && selectsEverything(r.statementOf(call)) && !isCutShort(call),
			candidate.everything.Has(call.SimpleName()) && isUnfiltered(call) && !isCutShort(call) && r.is(call, candidate):
			if !r.readsSmallTable(call) {
				r.report(unboundedRead, call, calleeText(call)+" reads every row of a table, with no filter and no limit.")
			}
			return
		case candidate.effect == readsStream && r.is(call, candidate) && r.readsWholeBody(call):
			r.report(unboundedRead, call, calleeText(call)+" reads a request's body, of whatever size the client sends.")
			return
		}
	}
}

func (r *reader) readsSmallTable(call ir.Node) bool {
	_, table, _ := strings.Cut(r.statementOf(call), "from")
	return wordAmong(smallTables, table+" "+call.Child(ir.Callee).Source()) != ""
}

func selectsEverything(statement string) bool {
	return verbOf(statement) == "select" && !strings.Contains(statement, "…") && !strings.Contains(statement, "(") &&
		wordAmong("where limit top fetch group distinct", statement) == ""
}

// isUnfiltered reports whether nothing in a chain of calls narrows it.
func isUnfiltered(call ir.Node) bool {
	for link := call; link.OK(); link = receiverOf(link) {
		if link.Child(ir.Arg).OK() && !strs.OneOf(link.SimpleName(), "query", "order_by", "getRepository") {
			return false
		}
	}
	return true
}

// isCutShort reports whether a query's function takes a part of the rows, or streams them.
func isCutShort(call ir.Node) bool {
	for member := range call.Enclosing(ir.Func, ir.Module).Find(ir.Member) {
		if strs.OneOf(member.Text(), "fetchone", "fetchmany", "limit", "paginate", "QueryRow", "QueryRowContext", "setMaxResults", "setMaxRows", "setFetchSize", "getSingleResult") {
			return true
		}
	}
	return false
}

func (r *reader) readsWholeBody(call ir.Node) bool {
	stream := call.Child(ir.Arg)
	if !stream.OK() {
		stream = receiverOf(call)
	}
	if strs.ContainsFold(call.Enclosing(ir.Func).Source(), "maxbytes", "limitreader", "contentlength") {
		return false
	}
	return slices.ContainsFunc(r.Resolve(stream).Names(), func(name string) bool { return requestBodies.HasPrefixOf(name) })
}
