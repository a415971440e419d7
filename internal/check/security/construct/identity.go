package construct

import (
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	// requestScopes name the objects on which middleware leaves what it knows of a request.
	requestScopes strs.List = "request req g ctx c state locals context"
	// contextGetters read such a value in Go.
	contextGetters strs.List = "MustGet Value Locals GetString GetUint GetInt GetInt64"
)

// isIdentity reports whether a node stands for who is asking, or for their credential.
func (s *scan) isIdentity(node ir.Node) bool {
	switch node.Kind() {
	case ir.Param:
		return isIdentityParameter(node)
	case ir.Name:
		return (namesCaller(node.Text()) && !s.isQueried(node)) || (node.Text() == "session" && isUsedAsWebSession(node))
	case ir.Member:
		return namesCaller(node.Text()) || (requestScopes.Has(nameOf(node.Child(ir.Object))) && !strs.ContainsFold(node.Text(), "agent") &&
			strs.PhraseOf(node.Text()).Has("user userid uid session auth claims jwt token decoded account profile member tenant org organization team project actor"))
	case ir.Call, ir.Index:
		return s.asksForCaller(node)
	}
	return false
}

// isQueried reports whether a variable holds a row that was fetched, and so is the caller only if the query says so.
func (s *scan) isQueried(name ir.Node) bool {
	defs := s.localDefs(name)
	return len(defs) > 0 && strs.ContainsFold(resolve.Assigned(defs[0]).Child(ir.Callee).Text(), "fetch", "first", "find")
}

func namesCaller(name string) bool {
	if !strs.ContainsFold(name, "current", "auth", "logged", "login", "session", "principal", "identity") {
		return false
	}
	w := strs.PhraseOf(name)
	return w.HasPair("current authenticated auth authed logged login session", "user member account admin org active in") ||
		w.Has("principal identity authenticated authentication")
}

func isIdentityParameter(param ir.Node) bool {
	w := strs.PhraseOf(param.Source())
	return namesCaller(param.Source()) || (w.Has("depends security dep") && w.Has("user auth token jwt credentials admin key")) ||
		w.HasPair("http", "session") || (param.Child(ir.Decorator).OK() && strs.PhraseOf(param.Child(ir.Decorator).Source()).EndsWith("user session auth"))
}

// isUsedAsWebSession tells session["user"] from a database's session.query(...).
func isUsedAsWebSession(session ir.Node) bool {
	switch use := session.Parent(); use.Kind() {
	case ir.Index, ir.Binary, ir.Unary, ir.If:
		return true
	case ir.Member:
		return use.Role() != ir.Callee || (strs.OneOf(use.Text(), "get", "Get", "getAttribute") && use.Parent().Child(ir.Arg).Kind() == ir.String)
	}
	return false
}

// callerFragments rule out most calls before their names are split into words.
const callerFragments strs.List = "auth jwt sign hmac session token login claims cookie key verify decode parse user uid sid secret"

// asksForCaller reports whether a call or an index reads a session, a credential or what middleware made of one.
func (s *scan) asksForCaller(node ir.Node) bool {
	callee := node.Child(ir.Callee)
	key := node.Child(ir.Arg)
	if node.Kind() == ir.Index {
		key = node.Child(ir.Key)
	}
	if !callerFragments.OccursInFold(callee.Text()) && (key.Kind() != ir.String || !callerFragments.OccursInFold(key.Text())) {
		return false
	}
	method := strs.PhraseOf(callee.Text())
	if method.Has("auth authenticate authorize authorized authorization jwt unsign signature hmac") ||
		method.HasPair("get require verify validate check decode", "session token login claims") ||
		method.HasPair("secure signed", "cookie") || method.HasPair("api", "key") || (method.Has("verify decode parse") && strs.ContainsFold(callee.Source(), "jwt")) ||
		(method.Has("user") && strs.OneOf(key.Text(), "r", "c", "ctx", "req", "request") && node.Count(ir.Arg) == 1) {
		return true
	}
	w := strs.PhraseOf(key.Text())
	if key.Kind() != ir.String || !w.Has("user userid uid username authorization auth token key session sessionid sid jwt claims signature secret") || w.Has("agent csrf") {
		return false
	}
	switch part, _ := s.requestRead(node); part {
	case inHeader:
		return true
	case inCookie:
		return !namesUser(w)
	case inInput:
		return w.Has("token key signature secret")
	}
	return contextGetters.Has(callee.Text()) || strs.OneOf(nameOf(callee.Child(ir.Object)), "c", "ctx", "store", "context") ||
		strs.OneOf(nameOf(node.Child(ir.Object)), "request", "context")
}

// looksAtCaller reports whether a function, or a helper of it to some depth, looks at who is asking.
func (s *scan) looksAtCaller(function ir.Node, depth int) bool {
	return remember(s, function, "the caller, at depth "+strconv.Itoa(depth), func() bool {
		if depth == 0 {
			return function.Any(s.isIdentity)
		}
		return s.looksAtCaller(function, 0) || function.Any(func(node ir.Node) bool { return s.callsCallerCheck(node, depth-1) })
	})
}

func (s *scan) callsCallerCheck(call ir.Node, depth int) bool {
	return call.Kind() == ir.Call && call.Role() != ir.Decorator && slices.ContainsFunc(s.helpersOf(call), func(helper ir.Node) bool {
		return s.looksAtCaller(helper, depth) || slices.ContainsFunc(slices.Collect(helper.Each(ir.Decorator)), namedAsAuthentication)
	})
}

// callerIn follows who is asking through a handler.
func (s *scan) callerIn(handler ir.Node) derivation {
	return s.derive(handler, func(node ir.Node) bool {
		injected := node.Kind() == ir.Param && node.Parent() == handler && strs.OneOf(node.Text(), "user", "me", "claims") && !node.Child(ir.Decorator).OK() &&
			handler.File().Language == ir.Python && !node.Child(ir.Type).OK()
		return injected || isSetByMiddleware(node) || s.isIdentity(node) || s.callsCallerCheck(node, 1)
	})
}

// isSetByMiddleware reports whether a node is a field that was added to a request's context, such as the project that the caller was let into.
func isSetByMiddleware(node ir.Node) bool {
	return node.Kind() == ir.Member && node.Role() != ir.Callee && strs.OneOf(nameOf(node.Child(ir.Object)), "c", "ctx", "g", "locals", "state") &&
		!strs.PhraseOf(node.Text()).Has("request req response resp writer params query body input args db conn prisma data flash")
}

// testOfCaller returns a condition by which a handler itself decides on who is asking.
func (s *scan) testOfCaller(handler ir.Node) ir.Node {
	if !s.looksAtCaller(handler, 1) {
		return ir.Node{}
	}
	caller := s.callerIn(handler)
	return handler.Search(func(node ir.Node) bool { return node.Role() == ir.Test && caller.reaches(node) })
}
