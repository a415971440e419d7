package construct

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// checkClaim reports a role, a user's name or a whole session that is believed because the request says so.
func (s *scan) checkClaim(node ir.Node) {
	if !mayNameClaim(keyOf(node)) {
		return
	}
	part, key := s.requestRead(node)
	if part == "" {
		return
	}
	var claim string
	switch w := strs.PhraseOf(key); {
	case namesRole(w) && s.decidesAccess(node, part):
		claim = "role"
	case namesUser(w) && part != inInput && !w.Has("remote forwarded remember remembered last saved") && s.isTakenAsCaller(node):
		claim = "user"
	case part == inCookie && w.Has("session sessionid auth user token") && s.isOnlyDecoded(node):
		claim = "session"
	default:
		return
	}
	s.examine(unverifiedIdentity, node)
	s.report(unverifiedIdentity, node, fmt.Sprintf("The %s is taken from the %s %q, which the client can set to anything.", claim, part, key))
}

// keyOf returns the key under which a node could read from a request.
func keyOf(node ir.Node) string {
	switch kind := node.Kind(); {
	case kind == ir.Call && node.Child(ir.Arg).Kind() == ir.String:
		return node.Child(ir.Arg).Text()
	case kind == ir.Index, kind == ir.Param, kind == ir.Member && node.Role() != ir.Callee:
		return nameOf(node)
	case kind == ir.Name && node.Parent().Kind() == ir.Pair:
		return node.Parent().Text()
	}
	return ""
}

// mayNameClaim is asked of every key, so it rules out most before their names are split.
func mayNameClaim(text string) bool {
	return len(text) < longestName && strs.ContainsFold(text, "admin", "role", "user", "uid", "session", "auth", "token", "staff", "priv", "level", "logged")
}

// decidesAccess reports whether a value is a condition. A parameter may only choose a filter or be
// validated, so its condition must also turn the caller away, and not ask who the caller is.
func (s *scan) decidesAccess(read ir.Node, part requestPart) bool {
	if part != inInput {
		return s.firstSink(read, "conditions", itselfIf(func(test ir.Node) bool { return test.Role() == ir.Test })).OK()
	}
	return s.firstSink(read, "privileges", itselfIf(func(test ir.Node) bool { return test.Role() == ir.Test && isPrivileged(test) })).OK() &&
		!s.looksAtCaller(bodyAround(read), 0) && s.bodyMentions(read, "401 403 unauthori forbidden denied")
}

// isPrivileged reports whether a condition speaks of administrators, and is not a list of the allowed roles.
func isPrivileged(test ir.Node) bool {
	return strs.ContainsFold(test.Source(), "admin") && !test.Any(func(node ir.Node) bool { return node.Kind() == ir.List })
}

// isTakenAsCaller reports whether a value picks a record or decides something, with nothing to vouch for it.
func (s *scan) isTakenAsCaller(read ir.Node) bool {
	if s.bodyMentions(read, "verify hmac unsign signature decrypt jwt compare") {
		return false
	}
	return s.firstSink(read, "callers", itselfIf(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Binary:
			return node.Text() == "==" && strs.ContainsFold(node.Source(), "admin")
		case ir.Call:
			_, _, loads := s.recordOf(node)
			if w := strs.PhraseOf(node.Child(ir.Callee).Text()); !loads {
				loads = w.Has("user profile account") || (w.Has("get find load fetch") && len(s.helpersOf(node)) > 0)
			}
			part, _ := s.requestRead(node)
			return loads && part == ""
		case ir.Return:
			return strs.PhraseOf(bodyAround(read).Text()).Has("user")
		}
		return false
	})).OK()
}

// isOnlyDecoded reports whether a cookie is read as JSON or Base64, with no signature checked.
func (s *scan) isOnlyDecoded(read ir.Node) bool {
	return !s.bodyMentions(read, "verify hmac unsign sign decrypt jwt compare fernet serializer pickle hash") &&
		s.firstSink(read, "decoders", itselfIf(func(call ir.Node) bool {
			return call.Kind() == ir.Call && strs.ContainsFold(call.Child(ir.Callee).Source(), "b64decode", "base64", "json.loads", "json.parse", "atob")
		})).OK()
}
