package construct

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

const privilegeWords strs.List = "admin admins administrator staff superuser role roles permission permissions perm perms authority authorities " +
	"policy acl rbac owner owns ownership scope scopes can privilege privileges moderator manager"

// checkRole reports a route that any user may call, though it is for operators or its siblings ask for a role.
func (s *scan) checkRole(e guardedRoute, table *routeTable) bool {
	if s.privilege(e.Route).OK() || e.public || s.checksPrivilege(e.Handler, maxHelpers-1) {
		return false
	}
	name := strs.PhraseOf(e.Path + " " + e.Handler.Text())
	grants := name.Has("role roles promote") && s.changes(e.Route)
	if !grants && !strs.PhraseOf(e.Path).Has("admin administrator superuser") {
		return false
	}
	// Where only operators have accounts, a user is enough.
	hasRoles := remember(s, s.file.Root(), "roles", func() bool {
		return strs.Contains(s.file.Source, "is_admin", "isAdmin", "role", "/register", "/signup")
	})
	if !table.demandsRole(e.Router) && (!hasRoles || !s.showsAllGuards(e)) {
		return false
	}
	s.examine(missingRoleCheck, e.Node)
	s.report(missingRoleCheck, placeOf(e.Route), fmt.Sprintf("%s is for the site's operators, and any signed-in user may call it.", routeName(e.Route)),
		step(e.guard, "this asks only for a user"))
	return true
}

func (s *scan) checksPrivilege(function ir.Node, depth int) bool {
	return s.testsPrivilege(function) || (depth > 0 && s.has(function.Child(ir.Body), "privilege at depth "+strconv.Itoa(depth), func(call ir.Node) bool {
		return call.Kind() == ir.Call && slices.ContainsFunc(s.helpersOf(call), func(helper ir.Node) bool { return s.checksPrivilege(helper, depth-1) })
	}))
}

// privilege returns the first guard of a route that asks for more than a user.
func (s *scan) privilege(route routes.Route) ir.Node {
	for _, guards := range [][]ir.Node{route.Guards, route.Inherited} {
		for _, guard := range guards {
			if remember(s, guard, "privilege", func() bool { return s.asksForPrivilege(guard) }) {
				return guard
			}
		}
	}
	return ir.Node{}
}

func (s *scan) asksForPrivilege(guard ir.Node) bool {
	written := strings.NewReplacer("permission_classes", "", "permissions.Is", "", "permissions.Allow", "").Replace(guard.Source())
	return (guard.Kind() != ir.Func && strs.PhraseOf(written).Has(privilegeWords+" access secured passes") && !isDescriptive(guard)) || namesRight(guard) ||
		slices.ContainsFunc(s.codeOf(guard), func(code ir.Node) bool { return s.rejectsStrangers(code) && s.testsPrivilege(code) })
}

// namesRight reports whether a guard is told which right to demand, as in auth("manageUsers").
func namesRight(guard ir.Node) bool {
	right := guard.Child(ir.Arg)
	return right.Kind() == ir.String && namedAsAuthentication(guard) && !strs.ContainsFold(right.Text(), "jwt", "bearer", "local", "basic", "session", "token", "authenticated", "/")
}

// testsPrivilege reports whether code has a condition on a role or an owner, or calls something named as such a check.
func (s *scan) testsPrivilege(code ir.Node) bool {
	return s.has(code, "a test of privilege", func(node ir.Node) bool {
		if node.Role() == ir.Test {
			return strs.PhraseOf(node.Source()).Has(privilegeWords + " group groups")
		}
		w := strs.PhraseOf(node.Child(ir.Callee).Text())
		return w.Has("authorize can cannot enforce") || (w.Has("check require ensure assert verify validate has is must") && w.Has(privilegeWords+" access"))
	})
}

// checkClaimedRole reports a handler for signing up, or for one's own profile, that stores the role which the request names.
func (s *scan) checkClaimedRole(route routes.Route) {
	if route.Reads() || !route.Handler.OK() {
		return
	}
	name := strs.PhraseOf(route.Path + " " + route.Handler.Text())
	if !name.Has("register signup registration profile me") && !name.HasPair("sign", "up") || name.Has("admin") || s.privilege(route).OK() {
		return
	}
	read := route.Handler.Search(func(node ir.Node) bool {
		part, key := s.requestRead(node)
		if node.Kind() == ir.Member && s.isBodyOf(route.Handler, node.Child(ir.Object)) {
			part, key = inInput, node.Text()
		}
		return part == inInput && strs.PhraseOf(key).EndsWith("admin isadmin role roles superuser staff")
	})
	if !read.OK() {
		return
	}
	s.examine(selfAssignedRole, read)
	role := s.derive(route.Handler, func(node ir.Node) bool { return node == read })
	caller := s.callerIn(route.Handler)
	vetted := route.Handler.Any(func(test ir.Node) bool {
		if test.Role() != ir.Test {
			return false
		}
		compares := test.Any(func(node ir.Node) bool {
			return (node.Kind() == ir.Binary && !strs.OneOf(node.Text(), "&&", "||") || node.Kind() == ir.Call && node != read) && role.reaches(node)
		})
		return compares || (caller.reaches(test) && strs.PhraseOf(test.Source()).Has(privilegeWords))
	})
	if s.has(route.Handler, "a write", s.isWrite) && !vetted {
		s.report(selfAssignedRole, read, fmt.Sprintf("%s stores the role that the request names, so a user can choose to be an administrator.", routeName(route)))
	}
}
