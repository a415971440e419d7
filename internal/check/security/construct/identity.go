package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
)

const (
	privilegeWords = "admin admins administrator staff superuser role roles permission permissions perm perms authority authorities " +
		"policy acl rbac owner owns ownership scope scopes can privilege privileges moderator manager"
	// refusals are found in code that turns a caller away.
	refusals = "401 403 unauthori unauthenticated forbidden denied login signin sign_in sign-in"
)

// isIdentity reports whether a node stands for who is asking, or for their credential.
func (s *scan) isIdentity(node ir.Node) bool {
	switch node.Kind() {
	case ir.Param:
		return isIdentityParameter(node)
	case ir.Name:
		return (namesCaller(node.Text()) && !s.isQueried(node)) || (node.Text() == "session" && isUsedAsWebSession(node))
	case ir.Member:
		return namesCaller(node.Text()) || (among(nameOf(node.Child(ir.Object)), "request req g ctx c state locals context") && !holdsFolded(node.Text(), "agent") &&
			wordsOf(node.Text()).any("user userid uid session auth claims jwt token decoded account profile member tenant org organization team project actor"))
	case ir.Call, ir.Index:
		return s.asksForCaller(node)
	}
	return false
}

// isQueried reports whether a variable holds a row that was fetched, and so is the caller only if the query says so.
func (s *scan) isQueried(name ir.Node) bool {
	defs := s.localDefs(name)
	return len(defs) > 0 && mentions(resolve.Assigned(defs[0]).Child(ir.Callee).Text(), "fetch first find")
}

func namesCaller(name string) bool {
	if !holdsFolded(name, "current", "auth", "logged", "login", "session", "principal", "identity") {
		return false
	}
	w := wordsOf(name)
	return w.pair("current authenticated auth authed logged login session", "user member account admin org active in") ||
		w.any("principal identity authenticated authentication")
}

func isIdentityParameter(param ir.Node) bool {
	w := wordsOf(param.Source())
	return namesCaller(param.Source()) || (w.any("depends security dep") && w.any("user auth token jwt credentials admin key")) ||
		w.pair("http", "session") || (param.Child(ir.Decorator).OK() && wordsOf(param.Child(ir.Decorator).Source()).ends("user session auth"))
}

// isUsedAsWebSession tells session["user"] from a database's session.query(...).
func isUsedAsWebSession(session ir.Node) bool {
	switch use := session.Parent(); use.Kind() {
	case ir.Index, ir.Binary, ir.Unary, ir.If:
		return true
	case ir.Member:
		return use.Role() != ir.Callee || (among(use.Text(), "get Get getAttribute") && use.Parent().Child(ir.Arg).Kind() == ir.String)
	}
	return false
}

// callerFragments rule out most calls before their names are split into words.
var callerFragments = []string{"auth", "jwt", "sign", "hmac", "session", "token", "login", "claims", "cookie", "key", "verify", "decode", "parse", "user", "uid", "sid", "secret"}

// asksForCaller reports whether a call or an index reads a session, a credential or what middleware made of one.
func (s *scan) asksForCaller(node ir.Node) bool {
	callee := node.Child(ir.Callee)
	key := node.Child(ir.Arg)
	if node.Kind() == ir.Index {
		key = node.Child(ir.Key)
	}
	if !holdsFolded(callee.Text(), callerFragments...) && (key.Kind() != ir.String || !holdsFolded(key.Text(), callerFragments...)) {
		return false
	}
	method := wordsOf(callee.Text())
	if method.any("auth authenticate authorize authorized authorization jwt unsign signature hmac") || method.pair("get require verify validate check decode", "session token login claims") ||
		method.pair("secure signed", "cookie") || method.pair("api", "key") || (method.any("verify decode parse") && mentions(callee.Source(), "jwt")) ||
		(method.any("user") && among(key.Text(), "r c ctx req request") && node.Count(ir.Arg) == 1) {
		return true
	}
	w := wordsOf(key.Text())
	if key.Kind() != ir.String || !w.any("user userid uid username authorization auth token key session sessionid sid jwt claims signature secret") || w.any("agent csrf") {
		return false
	}
	part, _ := s.requestRead(node)
	return part == inHeader || (part == inCookie && !namesUser(w)) || (part == inInput && w.any("token key signature secret")) ||
		(part == "" && (among(callee.Text(), "MustGet Value Locals GetString GetUint GetInt GetInt64") || among(nameOf(callee.Child(ir.Object)), "c ctx store context") ||
			among(nameOf(node.Child(ir.Object)), "request context")))
}

// namesUser reports whether a key is that of a user's name or number.
func namesUser(w words) bool {
	return w.ends("user username userid uid") || w.pair("user account customer member", "id name") && w.ends("id name")
}

// looksAtCaller reports whether a function, or a helper of it, looks at who is asking.
func (s *scan) looksAtCaller(function ir.Node, depth int) bool {
	asked := inquiry{function, depth}
	if answer, known := s.lookers[asked]; known {
		return answer
	}
	if depth == 0 {
		s.lookers[asked] = holdsAny(function, s.isIdentity)
	} else {
		s.lookers[asked] = s.looksAtCaller(function, 0) || holdsAny(function, func(node ir.Node) bool { return s.callsLooker(node, depth-1) })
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
		injected := node.Kind() == ir.Param && node.Parent() == handler && among(node.Text(), "user me claims") && !node.Child(ir.Decorator).OK() &&
			handler.File().Language == ir.Python && !node.Child(ir.Type).OK()
		return injected || isSetByMiddleware(node) || s.isIdentity(node) || s.callsLooker(node, 1)
	})
}

// isSetByMiddleware reports whether a node is a field that was added to a request's context, such as the project that the caller was let into.
func isSetByMiddleware(node ir.Node) bool {
	return node.Kind() == ir.Member && node.Role() != ir.Callee && among(nameOf(node.Child(ir.Object)), "c ctx g locals state") &&
		!wordsOf(node.Text()).any("request req response resp writer params query body input args db conn prisma data flash")
}

// testOfCaller returns a condition by which a handler itself decides on who is asking.
func (s *scan) testOfCaller(handler ir.Node) ir.Node {
	if !s.looksAtCaller(handler, 1) {
		return ir.Node{}
	}
	caller := s.callerIn(handler)
	return firstIn(handler, func(node ir.Node) bool { return node.Role() == ir.Test && caller.reaches(node) })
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
	return mentions(guard.Source(), refusals) && s.looksAtCaller(guard, 1)
}

func namedAsLenient(guard ir.Node) bool {
	return wordsOf(guardName(guard)).any("optional public anonymous exempt skip allow permit no limit limiter initialize")
}

func namedAsAuthentication(guard ir.Node) bool {
	w := wordsOf(guardName(guard))
	if namedAsLenient(guard) || isDescriptive(guard) || slices.Equal(w, words{"session", "passport"}) || w.pair("api", "bearer") {
		return false
	}
	return w.any("auth authn authenticate authenticated authentication authorize authorized authorization jwt protect protected secured guards passport") && !w.any("csrf") ||
		w.pair("login token key admin admins staff member permission permissions role roles user", "required allowed only") || w.pair("logged signed", "in") ||
		w.pair("current", "user active") || w.pair("user", "passes dep") || w.pair("sign", "in") && w.any("req require") ||
		w.pair("require requires ensure verify check is has validate", "login user admin super token session role roles permission api access owner")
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
	return mentions(class.Child(ir.Base).Source(), "model schema serializer")
}

// privilege returns the first guard of a route that asks for more than a user.
func (s *scan) privilege(route routes.Route) ir.Node {
	for _, guard := range slices.Concat(route.Guards, route.Inherited) {
		written := strings.NewReplacer("permission_classes", "", "permissions.Is", "", "permissions.Allow", "").Replace(guard.Source())
		if (guard.Kind() != ir.Func && wordsOf(written).any(privilegeWords+" access secured passes") && !isDescriptive(guard)) || namesRight(guard) ||
			slices.ContainsFunc(s.codeOf(guard), func(code ir.Node) bool { return s.turnsAway(code) && testsPrivilege(code) }) {
			return guard
		}
	}
	return ir.Node{}
}

// namesRight reports whether a guard is told which right to demand, as in auth("manageUsers").
func namesRight(guard ir.Node) bool {
	right := guard.Child(ir.Arg)
	return right.Kind() == ir.String && namedAsAuthentication(guard) && !mentions(right.Text(), "jwt bearer local basic session token authenticated /")
}

// isDescriptive tells a guard from the annotations that give a class its path, or document it.
func isDescriptive(guard ir.Node) bool {
	return wordsOf(guard.Child(ir.Callee).Text()).any("controller mapping path route tag tags operation doc response expect schema")
}

// testsPrivilege reports whether code has a condition on a role or an owner, or calls something named as such a check.
func testsPrivilege(code ir.Node) bool {
	return holdsAny(code, func(node ir.Node) bool {
		if node.Role() == ir.Test {
			return wordsOf(node.Source()).any(privilegeWords + " group groups")
		}
		w := wordsOf(node.Child(ir.Callee).Text())
		return w.any("authorize can cannot enforce") || (w.any("check require ensure assert verify validate has is must") && w.any(privilegeWords+" access"))
	})
}
