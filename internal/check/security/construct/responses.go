package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeSent reports a stack trace, or the server's own secrets, that reach a response.
func (s *scan) judgeSent(at site) {
	if isOptIn(at.node) {
		return
	}
	if at.Arg != nil { // it writes to its argument
		if strs.ContainsFold(s.Origin(at.value).Source(), "getwriter", "getoutputstream") {
			s.report(at.rule, at.node, at.Say)
		}
		return
	}
	if at.rule == secretInResponse && at.node.Role() == ir.Object {
		part := at.node.Parent()
		if part.Role() == ir.Callee {
			part = part.Parent()
		}
		if part.Role() == ir.Target || !namesCredential(nameOf(part)) && !strs.OneOf(part.Child(ir.Callee).Text(), "items", "copy") {
			return // one harmless setting, or a method of the key
		}
		at.node = part
	}
	// A key that is given to a library signs something; it is not what comes out.
	sent := s.sentAt(at.node, func(call ir.Node) bool { return at.rule != secretInResponse || s.keepsText(call) })
	if sent.Kind() == ir.Call && !sent.Contains(at.node) {
		s.report(at.rule, at.node, at.Say, finding.Step{Place: finding.At(sent), Note: "sent here"})
	} else if sent.OK() {
		s.report(at.rule, at.node, at.Say)
	}
}

// sentAt returns the place in the file where a value, or a record with it, is sent to the client.
// It is followed only through the calls that pass.
func (s *scan) sentAt(value ir.Node, passes func(call ir.Node) bool) (sent ir.Node) {
	f := follower{scan: s, records: true, seen: map[ir.Node]bool{}}
	f.visit = func(to destination) bool {
		if !sent.OK() && to.node.File() == s.file && s.responds(to.node) {
			sent = to.node
		}
		return !sent.OK() && (!to.called || to.node.Kind() != ir.Call || passes(to.node))
	}
	f.from(value, true)
	return sent
}

// respondingCalls send what they are given to the client.
const respondingCalls strs.List = "jsonify make_response json_response HTTPException render_template render_template_string flash abort ResponseEntity"

// responds reports whether a call writes a response, or a function's result is one.
func (s *scan) responds(node ir.Node) bool {
	if node.Kind() == ir.Func {
		for decorator := range node.Each(ir.Decorator) {
			if strs.ContainsFold(decorator.Source(), "errorhandler", "exception_handler", "exceptionhandler") {
				return true
			}
		}
		return s.routesOf(node) != nil
	}
	callee := node.Child(ir.Callee)
	if node.Kind() != ir.Call {
		return false
	}
	if name := ir.LastPart(callee.Text()); respondingCalls.Has(name) || strs.PhraseOf(name).EndsWith("response") {
		return true
	}
	if s.Resolve(callee).Is("net/http.Error") {
		return true
	}
	target := callee.Child(ir.Object)
	if strs.PhraseOf(callee.Text()).Has("fprint fprintf fprintln") {
		target = node.Child(ir.Arg)
	} else if !strs.PhraseOf(callee.Text()).Has("send json end write render body entity print println string") {
		return false
	}
	if isStaticallyTyped(node) {
		return slices.ContainsFunc(s.Resolve(target).Names(), func(name string) bool {
			return strs.ContainsFold(name, "response", "gin.context", "echo.context", "fiber.ctx")
		})
	}
	return strs.PhraseOf(target.Source()).Has("res response reply wfile")
}
