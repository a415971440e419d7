package construct

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

const logMethods strs.List = "debug info warn warning error exception critical fatal trace log severe fine " +
	"Print Printf Println Debug Debugf Info Infof Infow Warn Warnf Error Errorf Fatal Fatalf"

// checkLog reports a credential among what a logger is given.
func (s *scan) checkLog(call ir.Node) {
	// What a server prints goes to its log; what a command prints is often meant for its user.
	if !isLogCall(call) && (!isPrint(call) || !s.inHandler(call)) {
		return
	}
	s.examine(secretInLog, call)
	for arg := range call.Each(ir.Arg) {
		if secret := s.credentialIn(arg); secret.OK() {
			s.report(secretInLog, call, fmt.Sprintf("%s is written to the log.", nameOf(secret)))
			return
		}
	}
	if body := bodyAround(call); call.Any(isWholeBody) && body.Any(func(node ir.Node) bool { return mayNamePassword(node.Text()) && s.isTyped(node, 1) }) {
		s.report(secretInLog, call, "A request that holds a password is written to the log.")
	}
}

func isWholeBody(node ir.Node) bool {
	return node.Kind() == ir.Member && strs.OneOf(node.Source(), "req.body", "request.body", "request.form", "request.POST", "request.json", "request.data") &&
		(node.Role() == ir.Arg && isLogCall(node.Parent()) || node.Parent().Kind() == ir.Template || isPrint(node.Parent()))
}

func isPrint(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	return callee.Source() == "print" || (strs.OneOf(callee.Text(), "println", "printf", "Println", "Printf") && strs.OneOf(callee.Child(ir.Object).Source(), "System.out", "System.err", "fmt"))
}

func (s *scan) inHandler(node ir.Node) bool {
	function := node.Enclosing(ir.Func)
	return strs.OneOf(function.Child(ir.Parameter).Text(), "request", "req") ||
		slices.ContainsFunc(s.routes(), func(route routes.Route) bool { return route.Handler.Contains(node) })
}

func isLogCall(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	return callee.Kind() == ir.Member && logMethods.Has(callee.Text()) &&
		strs.PhraseOf(callee.Child(ir.Object).Source()).Has("log logger logging console slog logrus zap klog glog winston")
}

// credentialIn returns a credential that an expression spells out whole.
func (s *scan) credentialIn(expr ir.Node) (found ir.Node) {
	expr.Walk(func(node ir.Node) bool {
		if found.OK() || node.Role() == ir.Test {
			return false
		}
		if namesCredential(nameOf(node)) && node.Role() != ir.Callee {
			if _, fixed := s.Constant(node); !fixed {
				found = node
			}
		}
		switch node.Kind() {
		case ir.Call:
			return reencodes(node)
		case ir.Binary:
			return node.Text() == "+" || node.Text() == "%"
		}
		return slices.Contains([]ir.Kind{ir.Template, ir.Pair, ir.Map, ir.List, ir.Choice}, node.Kind())
	})
	return found
}

// judgeSent reports a stack trace, or the server's own secrets, that reach a response.
func (s *scan) judgeSent(at site) {
	if optional(at.node) {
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
	f.visit = func(to landing) bool {
		if !sent.OK() && to.node.File() == s.file && s.responds(to.node) {
			sent = to.node
		}
		return !sent.OK() && (!to.called || to.node.Kind() != ir.Call || passes(to.node))
	}
	f.from(value, true)
	return sent
}

// responds reports whether a call writes a response, or a function's result is one.
func (s *scan) responds(node ir.Node) bool {
	if node.Kind() == ir.Func {
		for decorator := range node.Each(ir.Decorator) {
			if strs.ContainsFold(decorator.Source(), "errorhandler", "exception_handler", "exceptionhandler") {
				return true
			}
		}
		return slices.ContainsFunc(s.routes(), func(route routes.Route) bool { return route.Handler == node })
	}
	callee := node.Child(ir.Callee)
	if node.Kind() != ir.Call {
		return false
	}
	if name := ir.LastPart(callee.Text()); strs.OneOf(name, "jsonify", "make_response", "json_response", "HTTPException", "render_template", "render_template_string", "flash", "abort", "ResponseEntity") || strs.PhraseOf(name).EndsWith("response") {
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
	if isStatic(node) {
		return slices.ContainsFunc(s.Resolve(target).Names(), func(name string) bool {
			return strs.ContainsFold(name, "response", "gin.context", "echo.context", "fiber.ctx")
		})
	}
	return strs.PhraseOf(target.Source()).Has("res response reply wfile")
}
