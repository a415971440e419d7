package construct

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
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
	isPassword := func(node ir.Node) bool { return mayNamePassword(node.Text()) && s.isRawPassword(node, 1) }
	if call.Any(isWholeBody) && s.bodyHas(call, "a raw password", isPassword) {
		s.report(secretInLog, call, "A request that holds a password is written to the log.")
	}
}

func isWholeBody(node ir.Node) bool {
	return node.Kind() == ir.Member && strs.OneOf(node.Source(), "req.body", "request.body", "request.form", "request.POST", "request.json", "request.data") &&
		(node.Role() == ir.Arg && isLogCall(node.Parent()) || node.Parent().Kind() == ir.Template || isPrint(node.Parent()))
}

func isPrint(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	return callee.Source() == "print" ||
		(strs.OneOf(callee.Text(), "println", "printf", "Println", "Printf") && strs.OneOf(callee.Child(ir.Object).Source(), "System.out", "System.err", "fmt"))
}

func (s *scan) inHandler(node ir.Node) bool {
	function := node.Enclosing(ir.Func)
	if strs.OneOf(function.Child(ir.Parameter).Text(), "request", "req") {
		return true
	}
	for function.OK() && s.routesOf(function) == nil {
		function = function.Enclosing(ir.Func)
	}
	return function.OK()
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
