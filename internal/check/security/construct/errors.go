package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// checkErrorTexts reports the sending of an unforeseen exception's own words. That is a habit of
// a whole file, so it is reported once: where a database's error is sent, if anywhere.
func (s *scan) checkErrorTexts() {
	var places []ir.Node
	var worst ir.Node
	note := func(sent, cause ir.Node) {
		if sent.OK() {
			if places = append(places, sent); !worst.OK() && cause.Any(s.isQuery) {
				worst = sent
			}
		}
	}
	for catch := range s.file.Root().Find(ir.Catch) {
		if s.catchesAll(catch) {
			note(s.errorTextIn(catch, catch.Child(ir.Target)), catch.Parent().Child(ir.Body))
		}
	}
	for param := range s.file.Root().Find(ir.Param) {
		if callback := param.Parent(); strs.OneOf(param.Text(), "err", "error") && callback.Role() == ir.Arg && (s.isQuery(callback.Parent()) || isErrorMiddleware(callback)) {
			note(s.errorTextIn(callback, param), callback.Parent())
		}
	}
	if len(places) == 0 {
		return
	}
	severity, whose := errorInResponse.Severity, "A database error's"
	if !worst.OK() {
		severity, whose, worst = finding.Low, "An unforeseen error's", places[0]
	}
	var others []finding.Step
	for _, place := range slices.DeleteFunc(places, func(place ir.Node) bool { return place == worst }) {
		others = append(others, step(place, "and here"))
	}
	s.reportAs(severity, errorInResponse, worst, whose+" own text is sent to the client.", others...)
}

// isErrorMiddleware reports whether a function is the one that Express gives every error to.
func isErrorMiddleware(function ir.Node) bool {
	const parameters = 4
	return function.Count(ir.Parameter) == parameters && function.Parent().Child(ir.Callee).Text() == "use"
}

func (s *scan) isQuery(call ir.Node) bool {
	return call.Kind() == ir.Call && runsSQL(call) && (s.sqlOf(call).Has("select insert update delete") || strs.OneOf(call.Child(ir.Callee).Text(), "execute", "executeQuery"))
}

// catchesAll reports whether a clause takes every exception, or a database's.
func (s *scan) catchesAll(catch ir.Node) bool {
	kind := catch.Child(ir.Type)
	return !kind.OK() || s.file.Language == ir.JavaScript || strs.OneOf(ir.LastPart(kind.Text()), "Exception", "BaseException", "Throwable") ||
		strs.ContainsFold(kind.Source(), "sql", "psycopg", "operationalerror", "databaseerror")
}

// errorTextIn returns the place where a clause or a callback sends its error to the client.
func (s *scan) errorTextIn(catch, bound ir.Node) ir.Node {
	caught := s.Variable(bound)
	if caught == nil {
		return ir.Node{}
	}
	for _, use := range s.Uses(caught) {
		if member := use.Parent(); !catch.Contains(use) || isOptIn(use) || (member.Kind() == ir.Member && !strs.OneOf(member.Text(), "message", "getMessage", "toString", "args")) {
			continue
		} else if member.Kind() == ir.Member {
			use = member
		}
		if !isForeseen(use, catch, bound.Text()) && s.sentAt(use, s.keepsText).OK() {
			return use
		}
	}
	return ir.Node{}
}

// isForeseen reports whether a use of an error lies in an inner clause or function, or under a test of the error's kind.
func isForeseen(use, catch ir.Node, name string) bool {
	for around := use.Enclosing(ir.If, ir.Catch, ir.Func); around != catch; around = around.Enclosing(ir.If, ir.Catch, ir.Func) {
		test := around.Child(ir.Test)
		if around.Kind() != ir.If || (test.Kind() != ir.Name && test.Any(func(node ir.Node) bool { return node.Kind() == ir.Name && node.Text() == name })) {
			return true
		}
	}
	return false
}
