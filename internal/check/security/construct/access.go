package construct

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/routes"
)

const (
	// publicWords name the routes that are open by their nature.
	publicWords = "login logout signin signup signout register registration auth oauth authorize authenticate callback token refresh forgot " +
		"reset verify confirm activate health healthz healthcheck ready readyz live livez ping status version metrics index home about contact " +
		"static assets public docs swagger openapi robots favicon sitemap webhook webhooks hook captcha subscribe unsubscribe terms privacy error known"
	privilegeWords = "admin staff superuser role roles permission permissions perm authority policy acl rbac owner ownership scope scopes can access secured"
	loadMethods    = "get get_or_404 get_object_or_404 filter filter_by find findById findByPk findOne findUnique findFirst findByIdAndUpdate " +
		"findByIdAndDelete findByIdAndRemove find_one deleteOne delete_one destroy deleteById getById getOne getReferenceById First Take Delete"
)

func (s *scan) checkRoutes() {
	all := routes.In(s.Index, s.file)
	for _, route := range all {
		s.examine(missingAuthentication, route.Node)
		if guard := authentication(route.Guards); guard.OK() || authentication(route.Inherited).OK() {
			s.checkOwnership(route)
		} else {
			s.checkSiblings(route, all)
		}
	}
}

// authentication returns the first guard whose name says that it demands a user.
func authentication(guards []ir.Node) ir.Node {
	for _, guard := range guards {
		w := wordsOf(guardName(guard))
		if w.any("optional public anonymous exempt skip allow permit no limit limiter") {
			continue
		}
		if w.any("auth authn authenticate authenticated authentication authorize authorized authorization jwt protect protected secured guards passport") ||
			w.pair("login token admin staff member permission role roles", "required allowed only") || w.pair("logged signed", "in") || w.pair("current", "user active") ||
			w.pair("require requires ensure verify check is has", "login user admin token session role permission") || w.pair("user", "passes") {
			return guard
		}
	}
	return ir.Node{}
}

// guardName returns the names that a guard is written with, without its strings.
func guardName(guard ir.Node) (name string) {
	guard.Walk(func(node ir.Node) bool {
		if kind := node.Kind(); kind == ir.Name || kind == ir.Member || kind == ir.TypeName {
			name = node.Text() + " " + name
		}
		return node.Kind() != ir.Func
	})
	return name
}

// checkSiblings reports an open route where most of those like it, on the same router, have a guard of their own.
func (s *scan) checkSiblings(route routes.Route, all []routes.Route) {
	var guarded []routes.Route
	open := 0
	for _, sibling := range all {
		switch {
		case sibling.Router != route.Router || (route.Reads() && !sibling.Reads()): // reading may be public where writing is not
		case authentication(sibling.Guards).OK():
			guarded = append(guarded, sibling)
		case !isPublic(sibling):
			open++
		}
	}
	if len(guarded) < 2 || len(guarded) < 2*open || isPublic(route) || !route.Handler.OK() || mentionsUser(route.Handler) {
		return
	}
	s.report(missingAuthentication, route.Node,
		fmt.Sprintf("%s %s has no authentication, while %d routes beside it do.", route.Method, route.Path, len(guarded)),
		step(authentication(guarded[0].Guards), "a sibling is guarded here"))
}

func isPublic(route routes.Route) bool {
	w := wordsOf(route.Path + " " + route.Handler.Text())
	signsUp := route.Method == http.MethodPost && wordsOf(route.Path).ends("users user sessions session")
	return route.Path == "/" || signsUp || w.any(publicWords) || w.pair("sign log", "in up out") || mentions(route.Path, "login forgot reset") ||
		slices.ContainsFunc(route.Guards, func(guard ir.Node) bool { return wordsOf(guardName(guard)).any("public anonymous permit any optional") })
}

// mentionsUser reports whether a handler's body looks at who is asking.
func mentionsUser(handler ir.Node) (found bool) {
	handler.Child(ir.Body).Walk(func(node ir.Node) bool {
		if kind := node.Kind(); kind == ir.Name || kind == ir.Member || kind == ir.String {
			w, object := wordsOf(node.Text()), wordsOf(node.Child(ir.Object).Text())
			found = found || w.any("auth authorize authorization authorized authenticated authentication principal owner permission permissions forbidden unauthorized identity claims tenant jwt locals") ||
				w.pair("current", "user") || (w.any("user session") && object.any("request req g ctx c state")) ||
				(kind == ir.Name && node.Text() == "session" && node.Parent().Kind() == ir.Index) ||
				(kind == ir.String && w.any("user") && node.Parent().Kind() == ir.Call && among(node.Parent().Child(ir.Callee).Text(), "Get MustGet Value GetString GetUint GetInt"))
		}
		return !found
	})
	return found
}

// checkOwnership reports a handler, open to every signed-in user, that loads a record by the request's id and never asks whose it is.
func (s *scan) checkOwnership(route routes.Route) {
	load := s.loadByID(route.Handler)
	if !load.OK() {
		return
	}
	s.examine(missingOwnershipCheck, load)
	privileged := slices.ContainsFunc(slices.Concat(route.Guards, route.Inherited), func(guard ir.Node) bool { return wordsOf(guard.Source()).any(privilegeWords) })
	if !privileged && !wordsOf(route.Path+" "+route.Handler.File().Path).any("admin") && !mentionsUser(route.Handler) && !s.usesGuardResult(route) {
		s.report(missingOwnershipCheck, load, fmt.Sprintf("%s %s loads a record by the request's id, and never asks whose it is.", route.Method, route.Path))
	}
}

// usesGuardResult reports whether a handler reads a parameter that holds the signed-in user.
func (s *scan) usesGuardResult(route routes.Route) bool {
	for param := range route.Handler.Each(ir.Parameter) {
		w := wordsOf(param.Source())
		if variable := s.Variable(param); variable != nil && w.any("user principal authentication me") && !wordsOf(param.Text()).ends("id") && len(s.Uses(variable)) > 0 {
			return true
		}
	}
	return false
}

func (s *scan) loadByID(handler ir.Node) ir.Node {
	for call := range handler.Child(ir.Body).Find(ir.Call) {
		if !s.loads(call) {
			continue
		}
		for arg := range call.Each(ir.Arg) {
			if s.holdsRequestID(arg, handler) {
				return call
			}
		}
	}
	return ir.Node{}
}

// loads reports whether a call reaches a record, through an ORM or by SQL.
func (s *scan) loads(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	if runsSQL(call) && s.sqlOf(call).pair("where", "id") {
		return true
	}
	return among(callee.Text(), loadMethods) &&
		(!among(callee.Text(), "get filter find Delete") || wordsOf(callee.Child(ir.Object).Source()).any("objects query db session"))
}

func (s *scan) holdsRequestID(arg, handler ir.Node) (found bool) {
	arg.Walk(func(part ir.Node) bool {
		s.ingredients(part, func(node ir.Node) {
			fromRequest := (node.Kind() == ir.Param && node.Parent() == handler) || (node.Kind() != ir.Name && wordsOf(node.Source()).any("request req params param vars"))
			name := nameOf(node)
			abbreviated := len(name) == len("uid") && strings.HasSuffix(name, "id")
			found = found || (fromRequest && (abbreviated || wordsOf(name).ends("id pk uuid")))
		})
		return !found
	})
	return found
}
