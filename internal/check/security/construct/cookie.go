package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeCookie reports a cookie that carries a session and is never given a flag.
func (s *scan) judgeCookie(at site) {
	name, ok := s.Constant(at.value)
	if !ok {
		name.Text = nameOf(at.value)
	}
	w := strs.PhraseOf(name.Text)
	isSentOn := at.node.Enclosing(ir.Call).Child(ir.Callee).Text() == "AddCookie" // by a client, where flags mean nothing
	if (!w.Has("session sessionid sid token auth jwt remember login jsessionid") && !namesUser(w)) || w.Has("csrf xsrf") || isSentOn || s.isBlank(at.node) {
		return
	}
	s.examine(scriptReadableCookie, at.node)
	const message = "This cookie carries a session or token, and is set without "
	switch secure, hidden := s.maySet(at.node, "secure"), s.maySet(at.node, "httponly"); {
	case !secure && !hidden:
		s.report(unprotectedCookie, at.node, message+"Secure or HttpOnly.")
	case !secure:
		s.report(insecureCookie, at.node, message+"Secure.")
	case !hidden:
		s.report(scriptReadableCookie, at.node, message+"HttpOnly.")
	}
}

// isBlank reports whether a cookie is being deleted.
func (s *scan) isBlank(cookie ir.Node) bool {
	value := s.argument(cookie, []string{"1", "value", "Value"})
	constant, ok := s.Constant(value)
	return !value.OK() || (ok && (constant.Kind == ir.Null || constant.Text == ""))
}

// maySet reports whether a cookie's flag, given in lower case, is named near it, or may be among options that cannot be seen.
func (s *scan) maySet(cookie ir.Node, flag string) bool {
	isFlag := func(node ir.Node) bool {
		return (node.Kind() == ir.Pair || node.Kind() == ir.Member) && strs.ContainsFold(node.Text(), flag)
	}
	options := s.Origin(cookie.Nth(ir.Arg, 2))
	if options.OK() && options.Kind() != ir.Pair && (options.Kind() != ir.Map || options.Any(isFlag) || hasHiddenOptions(options)) {
		return true
	}
	return hasHiddenOptions(cookie) || s.isHandedToHelper(cookie) || s.bodyHas(cookie, "the flag "+flag, isFlag)
}

// isHandedToHelper reports whether a Go or Java cookie goes to one of the project's functions, which may set its flags.
func (s *scan) isHandedToHelper(cookie ir.Node) bool {
	variable := s.Variable(cookie.Parent().Child(ir.Target))
	return variable != nil && isStaticallyTyped(cookie) && slices.ContainsFunc(s.Uses(variable), func(use ir.Node) bool {
		return use.Role() == ir.Arg && s.Targets(use.Parent()).Nodes(resolve.Function) != nil
	})
}
