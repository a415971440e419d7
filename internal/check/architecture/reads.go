package architecture

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func (s *scan) judgeRead(call ir.Node, candidates []*api) {
	for _, candidate := range candidates {
		switch {
		case candidate.effect == runsSQL && selectsEverything(s.statementOf(call)) && !isCutShort(call),
			candidate.everything.Has(call.SimpleName()) && isUnfiltered(call) && !isCutShort(call) && s.isCallOf(call, candidate):
			if !s.readsSmallTable(call) {
				s.report(unboundedRead, call, calleeText(call)+" reads every row of a table, with no filter and no limit.")
			}
			return
		case candidate.effect == readsStream && s.isCallOf(call, candidate) && s.readsWholeBody(call):
			s.report(unboundedRead, call, calleeText(call)+" reads a request's body, of whatever size the client sends.")
			return
		}
	}
}

func (s *scan) readsSmallTable(call ir.Node) bool {
	_, table, _ := strings.Cut(s.statementOf(call), "from")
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
	return call.Enclosing(ir.Func, ir.Module).Any(func(node ir.Node) bool { return node.Kind() == ir.Member && partialReads.Has(node.Text()) })
}

func (s *scan) readsWholeBody(call ir.Node) bool {
	stream := call.Child(ir.Arg)
	if !stream.OK() {
		stream = receiverOf(call)
	}
	if strs.ContainsFold(call.Enclosing(ir.Func).Source(), "maxbytes", "limitreader", "contentlength") {
		return false
	}
	return slices.ContainsFunc(s.Resolve(stream).Names(), requestBodies.HasPrefixOf)
}
