package construct

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/routes"
)

const logMethods = "debug info warn warning error exception critical fatal trace log severe fine " +
	"Print Printf Println Debug Debugf Info Infof Infow Warn Warnf Error Errorf Fatal Fatalf"

// checkLog reports a credential among what a logger is given.
func (s *scan) checkLog(call ir.Node) {
	callee := call.Child(ir.Callee)
	if callee.Kind() != ir.Member || !among(callee.Text(), logMethods) ||
		!wordsOf(callee.Child(ir.Object).Source()).any("log logger logging console slog logrus zap klog glog winston") {
		return
	}
	s.examine(secretInLog, call)
	for arg := range call.Each(ir.Arg) {
		if secret := s.credentialIn(arg); secret.OK() {
			s.report(secretInLog, call, fmt.Sprintf("%s is written to the log.", nameOf(secret)))
			return
		}
	}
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
		if mentions(s.Origin(at.value).Source(), "getwriter getoutputstream") {
			s.report(at.rule, at.node, at.Say)
		}
		return
	}
	if at.rule == secretInResponse && at.node.Role() == ir.Object {
		return // one variable of the environment, or a method of the key
	}
	var sent ir.Node
	f := follower{scan: s, records: true, seen: map[ir.Node]bool{}}
	f.visit = func(to landing) bool {
		if !sent.OK() && to.node.File() == s.file && s.responds(to.node) {
			sent = to.node
		}
		// A key that is given to a library signs something; it is not what comes out.
		return !sent.OK() && (at.rule != secretInResponse || !to.called || to.node.Kind() != ir.Call || reencodes(to.node) || among(to.name, "dict dumps stringify"))
	}
	f.from(at.node, true)
	if sent.Kind() == ir.Call && !sent.Contains(at.node) {
		s.report(at.rule, at.node, at.Say, finding.Step{Place: finding.At(sent), Note: "sent here"})
	} else if sent.OK() {
		s.report(at.rule, at.node, at.Say)
	}
}

// responds reports whether a call writes a response, or a function's result is one.
func (s *scan) responds(node ir.Node) bool {
	if node.Kind() == ir.Func {
		for decorator := range node.Each(ir.Decorator) {
			if mentions(decorator.Source(), "errorhandler exception_handler exceptionhandler") {
				return true
			}
		}
		return slices.ContainsFunc(routes.In(s.Index, s.file), func(route routes.Route) bool { return route.Handler == node })
	}
	callee := node.Child(ir.Callee)
	if node.Kind() != ir.Call {
		return false
	}
	if name := lastPart(callee.Text()); among(name, "jsonify make_response json_response HTTPException render_template ResponseEntity") || wordsOf(name).ends("response") {
		return true
	}
	if s.Resolve(callee).Is("net/http.Error") {
		return true
	}
	target := callee.Child(ir.Object)
	if wordsOf(callee.Text()).any("fprint fprintf fprintln") {
		target = node.Child(ir.Arg)
	} else if !wordsOf(callee.Text()).any("send json end write render body entity print println string") {
		return false
	}
	if isStatic(node) {
		return slices.ContainsFunc(s.Resolve(target).Names(), func(name string) bool { return mentions(name, "response gin.context echo.context fiber.ctx") })
	}
	return wordsOf(target.Source()).any("res response reply wfile")
}
