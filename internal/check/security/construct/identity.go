package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	privilegeWords strs.List = "admin admins administrator staff superuser role roles permission permissions perm perms authority authorities " +
		"policy acl rbac owner owns ownership scope scopes can privilege privileges moderator manager"
	// refusals are found in code that turns a caller away.
	refusals strs.List = "401 403 unauthori unauthenticated forbidden denied login signin sign_in sign-in"
)

// isIdentity reports whether a node stands for who is asking, or for their credential.
func (s *scan) isIdentity(node ir.Node) bool {
	switch node.Kind() {
	case ir.Param:
		return isIdentityParameter(node)
	case ir.Name:
		return (namesCaller(node.Text()) && !s.isQueried(node)) || (node.Text() == "session" && isUsedAsWebSession(node))
	case ir.Member:
		return namesCaller(node.Text()) || (strs.OneOf(nameOf(node.Child(ir.Object)), "request", "req", "g", "ctx", "c", "state", "locals", "context") && !strs.ContainsFold(node.Text(), "agent") &&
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
	if method.Has("auth authenticate authorize authorized authorization jwt unsign signature hmac") || method.HasPair("get require verify validate check decode", "session token login claims") ||
		method.HasPair("secure signed", "cookie") || method.HasPair("api", "key") || (method.Has("verify decode parse") && strs.ContainsFold(callee.Source(), "jwt")) ||
		(method.Has("user") && strs.OneOf(key.Text(), "r", "c", "ctx", "req", "request") && node.Count(ir.Arg) == 1) {
		return true
	}
	w := strs.PhraseOf(key.Text())
	if key.Kind() != ir.String || !w.Has("user userid uid username authorization auth token key session sessionid sid jwt claims signature secret") || w.Has("agent csrf") {
		return false
	}
	part, _ := s.requestRead(node)
	return part == inHeader || (part == inCookie && !namesUser(w)) || (part == inInput && w.Has("token key signature secret")) ||
		(part == "" && (strs.OneOf(callee.Text(), "MustGet", "Value", "Locals", "GetString", "GetUint", "GetInt", "GetInt64") || strs.OneOf(nameOf(callee.Child(ir.Object)), "c", "ctx", "store", "context") ||
			strs.OneOf(nameOf(node.Child(ir.Object)), "request", "context")))
}

// namesUser reports whether a key is that of a user's name or number.
func namesUser(w strs.Phrase) bool {
	return w.EndsWith("user username userid uid") || w.HasPair("user account customer member", "id name") && w.EndsWith("id name")
}

// looksAtCaller reports whether a function, or a helper of it, looks at who is asking.
func (s *scan) looksAtCaller(function ir.Node, depth int) bool {
	asked := inquiry{function, depth}
	if answer, known := s.lookers[asked]; known {
		return answer
	}
	if depth == 0 {
		s.lookers[asked] = function.Any(s.isIdentity)
	} else {
		s.lookers[asked] = s.looksAtCaller(function, 0) || function.Any(func(node ir.Node) bool { return s.callsLooker(node, depth-1) })
	}
	return s.lookers[asked]
}

// inquiry is a function, and how many helpers deep it is read.
type inquiry struct {
	function ir.Node
	depth    int
}

func (s *scan) callsLooker(call ir.Node, depth int) bool {
	return call.Kind() == ir.Call && call.Role() != ir.Decorator && slices.ContainsFunc(s.helpersOf(call), func(helper ir.Node) bool {
		return s.looksAtCaller(helper, depth) || slices.ContainsFunc(slices.Collect(helper.Each(ir.Decorator)), namedAsAuthentication)
	})
}

// callerIn follows who is asking through a handler.
func (s *scan) callerIn(handler ir.Node) derivation {
	return s.derive(handler, func(node ir.Node) bool {
		injected := node.Kind() == ir.Param && node.Parent() == handler && strs.OneOf(node.Text(), "user", "me", "claims") && !node.Child(ir.Decorator).OK() &&
			handler.File().Language == ir.Python && !node.Child(ir.Type).OK()
		return injected || isSetByMiddleware(node) || s.isIdentity(node) || s.callsLooker(node, 1)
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

// authentication returns the first guard that demands a user, by its name or by what it does.
func (s *scan) authentication(guards []ir.Node) ir.Node {
	for _, guard := range guards {
		if namedAsAuthentication(guard) || (!namedAsLenient(guard) && slices.ContainsFunc(s.codeOf(guard), s.turnsAway)) {
			return guard
		}
	}
	return ir.Node{}
}

func (s *scan) turnsAway(guard ir.Node) bool {
	return refusals.OccursInFold(guard.Source()) && s.looksAtCaller(guard, 1)
}

func namedAsLenient(guard ir.Node) bool {
	return strs.PhraseOf(guardName(guard)).Has("optional public anonymous exempt skip allow permit no limit limiter initialize")
}

func namedAsAuthentication(guard ir.Node) bool {
	w := strs.PhraseOf(guardName(guard))
	if namedAsLenient(guard) || isDescriptive(guard) || slices.Equal(w, strs.Phrase{"session", "passport"}) || w.HasPair("api", "bearer") {
		return false
	}
	return w.Has("auth authn authenticate authenticated authentication authorize authorized authorization jwt protect protected secured guards passport") && !w.Has("csrf") ||
		w.HasPair("login token key admin admins staff member permission permissions role roles user", "required allowed only") || w.HasPair("logged signed", "in") ||
		w.HasPair("current", "user active") || w.HasPair("user", "passes dep") || w.HasPair("sign", "in") && w.Has("req require") ||
		w.HasPair("require requires ensure verify check is has validate", "login user admin super token session role roles permission api access owner")
}

// guardName returns the names that a guard is written with, without its strings.
func guardName(guard ir.Node) (name string) {
	guard.Walk(func(node ir.Node) bool {
		if kind := node.Kind(); kind == ir.Name || kind == ir.Member || kind == ir.TypeName {
			name += " " + node.Text()
		}
		return node.Kind() != ir.Func
	})
	return name
}

// codeOf returns the project's functions and classes that a guard names.
func (s *scan) codeOf(guard ir.Node) (code []ir.Node) {
	guard.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Func:
			code = append(code, node)
		case ir.Name, ir.Member:
			for _, ref := range s.Resolve(node) {
				if ref.Kind == resolve.Function || (ref.Kind == resolve.Class && node.Role() != ir.Object && !isModel(ref.Node)) {
					code = append(code, ref.Node)
				}
			}
		}
		return node.Kind() != ir.Func && node.Kind() != ir.Member
	})
	return code
}

func isModel(class ir.Node) bool {
	return strs.ContainsFold(class.Child(ir.Base).Source(), "model", "schema", "serializer")
}

// privilege returns the first guard of a route that asks for more than a user.
func (s *scan) privilege(route routes.Route) ir.Node {
	for _, guard := range slices.Concat(route.Guards, route.Inherited) {
		written := strings.NewReplacer("permission_classes", "", "permissions.Is", "", "permissions.Allow", "").Replace(guard.Source())
		if (guard.Kind() != ir.Func && strs.PhraseOf(written).Has(privilegeWords+" access secured passes") && !isDescriptive(guard)) || namesRight(guard) ||
			slices.ContainsFunc(s.codeOf(guard), func(code ir.Node) bool { return s.turnsAway(code) && testsPrivilege(code) }) {
			return guard
		}
	}
	return ir.Node{}
}

// namesRight reports whether a guard is told which right to demand, as in auth("manageUsers").
func namesRight(guard ir.Node) bool {
	right := guard.Child(ir.Arg)
	return right.Kind() == ir.String && namedAsAuthentication(guard) && !strs.ContainsFold(right.Text(), "jwt", "bearer", "local", "basic", "session", "token", "authenticated", "/")
}

// isDescriptive tells a guard from the annotations that give a class its path, or document it.
func isDescriptive(guard ir.Node) bool {
	return strs.PhraseOf(guard.Child(ir.Callee).Text()).Has("controller mapping path route tag tags operation doc response expect schema")
}

// testsPrivilege reports whether code has a condition on a role or an owner, or calls something named as such a check.
func testsPrivilege(code ir.Node) bool {
	return code.Any(func(node ir.Node) bool {
		if node.Role() == ir.Test {
			return strs.PhraseOf(node.Source()).Has(privilegeWords + " group groups")
		}
		w := strs.PhraseOf(node.Child(ir.Callee).Text())
		return w.Has("authorize can cannot enforce") || (w.Has("check require ensure assert verify validate has is must") && w.Has(privilegeWords+" access"))
	})
}
