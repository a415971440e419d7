package construct

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// checkOwnership reports a handler that reaches someone's record by the request's id, and never asks whose it is.
func (s *scan) checkOwnership(route routes.Route) {
	found := s.loadByKey(route)
	if !found.call.OK() {
		return
	}
	s.examine(missingOwnershipCheck, found.call)
	if !found.isPrivate() || strs.PhraseOf(route.Path+" "+route.Handler.File().Path).Has("admin") || s.isGuardedByObject(route) || s.checksOwner(route) {
		return
	}
	verb := "loads"
	if found.changed {
		verb = "changes"
	}
	s.report(missingOwnershipCheck, found.call, fmt.Sprintf("%s %s a record by the request's id, and never asks whose it is.", routeName(route), verb))
}

// keyReads are found in code that reads a route's parameters.
const keyReads strs.List = "kwargs[ kwargs.get view_args .params path_params .param( urlparam has_object_permission"

// isGuardedByObject reports whether a guard asks for a privilege, or reads the id for itself.
func (s *scan) isGuardedByObject(route routes.Route) bool {
	if guard := s.privilege(route); guard.OK() && !strs.PhraseOf(guard.Source()).EndsWith("customer") {
		return true
	}
	return slices.ContainsFunc(slices.Concat(route.Guards, route.Inherited), func(guard ir.Node) bool {
		return slices.ContainsFunc(s.codeOf(guard), func(code ir.Node) bool {
			return s.sourceMentions(code, keyReads) && s.looksAtCaller(code, 1)
		})
	})
}

// checksOwner reports whether a handler ever brings the caller and the record together, or tests the caller's role.
func (s *scan) checksOwner(route routes.Route) bool {
	return s.testsPrivilege(route.Handler.Child(ir.Body)) ||
		remember(s, route.Handler, "an owner"+keysOf(route), func() bool { return s.joinsCallerAndRecord(route) })
}

func (s *scan) joinsCallerAndRecord(route routes.Route) bool {
	caller, record := s.callerIn(route.Handler), s.derive(route.Handler, s.isKeyOf(route))
	return route.Handler.Child(ir.Body).Any(func(node ir.Node) bool {
		switch {
		case node.Kind() == ir.Binary && strs.OneOf(node.Text(), "==", "!=", "in") || node.Kind() == ir.Binary && strings.Contains(node.Text(), " "):
			return caller.reaches(node) && (record.reaches(node) || !hasLiteral(node))
		case node.Kind() == ir.Call:
			return !s.isOutput(node) && caller.reaches(node) && record.reaches(node)
		}
		return false
	})
}

func hasLiteral(comparison ir.Node) bool {
	literals := []ir.Kind{ir.String, ir.Null, ir.Bool, ir.Number}
	return slices.Contains(literals, comparison.Child(ir.Left).Kind()) || slices.Contains(literals, comparison.Child(ir.Right).Kind())
}

// isOutput reports whether a call only shows or records what it is given.
func (s *scan) isOutput(call ir.Node) bool {
	w := strs.PhraseOf(call.Child(ir.Callee).Text())
	return w.Has("render redirect flash print log audit jsonify json response then catch url") || isLogCall(call)
}

// isKeyOf returns the test for an id that a route's request names.
func (s *scan) isKeyOf(route routes.Route) func(ir.Node) bool {
	return func(node ir.Node) bool {
		if node.Kind() == ir.Param {
			return node.Parent() == route.Handler && !isIdentityParameter(node) && (isInPath(node, route) || namesKey(node.Text())) && !strs.PhraseOf(node.Text()).EndsWith("key token code secret slug")
		}
		if node.Kind() == ir.Call && node.Child(ir.Callee).Text() == "URLParam" {
			return namesKey(node.Nth(ir.Arg, 1).Text())
		}
		if !namesKey(keyOf(node)) {
			return false
		}
		part, _ := s.requestRead(node)
		return part == inInput || (node.Kind() == ir.Member && s.isBodyOf(route.Handler, node.Child(ir.Object)))
	}
}

func isInPath(param ir.Node, route routes.Route) bool {
	return param.Text() != "" && strs.Contains(route.Path, param.Text()+">", "{"+param.Text()+"}")
}

// keysOf spells all that isKeyOf takes from a route's path, so that the routes of one handler can share an answer.
func keysOf(route routes.Route) (keys string) {
	for param := range route.Handler.Each(ir.Parameter) {
		if isInPath(param, route) {
			keys += " " + param.Text()
		}
	}
	return keys
}

// fetches reports whether a call gives a record, or something else that is no longer the key that it was given.
func (s *scan) fetches(call ir.Node) bool {
	_, _, loads := s.recordOf(call)
	return loads || len(s.helpersOf(call)) > 0
}

// isBodyOf reports whether a name is a handler's parameter that the framework fills from the request.
func (s *scan) isBodyOf(handler, name ir.Node) bool {
	defs := s.localDefs(name)
	if name.Kind() != ir.Name || len(defs) != 1 || defs[0].Parent() != handler || isIdentityParameter(defs[0]) {
		return false
	}
	return strs.PhraseOf(defs[0].Source()).Has("body payload data dto input args form in update create register login credentials") &&
		(!strs.ContainsFold(defs[0].Source(), "depends") || strs.ContainsFold(defs[0].Source(), "depends()"))
}

// load is the place where a handler reaches a record by a key.
type load struct {
	call    ir.Node     // in the handler; it may be that of a helper
	record  strs.Phrase // what the model or table is called
	model   ir.Node     // its class, if the project has one
	changed bool
}

// loadByKey returns the first place where a handler reaches a private record by the request's key, or else any record.
func (s *scan) loadByKey(route routes.Route) load {
	return remember(s, route.Handler, "a load, "+route.Method+keysOf(route), func() load { return s.findLoad(route) })
}

func (s *scan) findLoad(route routes.Route) (first load) {
	if !route.Handler.Any(s.isKeyOf(route)) {
		return first
	}
	for _, found := range s.loadsIn(route.Handler, s.deriveUntil(route.Handler, s.isKeyOf(route), s.fetches), maxHelpers) {
		if found.changed = s.changes(route); found.isPrivate() {
			return found
		} else if !first.call.OK() {
			first = found
		}
	}
	return first
}

func (s *scan) loadsIn(function ir.Node, keys derivation, depth int) (loads []load) {
	for call := range function.Child(ir.Body).Find(ir.Call) {
		if !slices.ContainsFunc(slices.Collect(call.Each(ir.Arg)), keys.reaches) {
			continue
		}
		if record, model, ok := s.recordOf(call); ok {
			if !onlyTestsExistence(call) {
				loads = append(loads, load{call: call, record: record, model: model})
			}
			continue
		}
		for _, helper := range s.helpersOf(call) {
			if depth <= 1 || s.looksAtCaller(helper, 1) || s.testsPrivilege(helper) {
				continue
			}
			for _, inner := range s.loadsThrough(call, helper, keys, depth-1) {
				inner.call = call
				loads = append(loads, inner)
			}
		}
	}
	return loads
}

// loadsThrough returns a helper's loads by the keys that a call gives it, one for each kind of record.
func (s *scan) loadsThrough(call, helper ir.Node, keys derivation, depth int) []load {
	given := lists.Filter(slices.Collect(helper.Each(ir.Parameter)), func(param ir.Node) bool { return keys.reaches(call.ArgumentFor(param)) })
	return remember(s, helper, fmt.Sprint("loads by ", lists.Map(given, ir.Node.ID), depth), func() []load {
		seen := map[question]bool{}
		return lists.Filter(s.loadsIn(helper, s.deriveUntil(helper, func(node ir.Node) bool { return slices.Contains(given, node) }, s.fetches), depth), func(l load) bool {
			kind := question{l.model, strings.Join(l.record, " ")}
			isFirst := !seen[kind]
			seen[kind] = true
			return isFirst
		})
	})
}

// onlyTestsExistence reports whether a record is fetched for nothing but the 404 that its absence gives.
func onlyTestsExistence(call ir.Node) bool {
	return call.Parent().Kind() == ir.Block && strings.HasSuffix(call.SimpleName(), "_or_404")
}

// checkGenericView reports a class whose framework loads any of a model's records by the path's id.
func (s *scan) checkGenericView(class ir.Node) {
	var bases string
	for base := range class.Each(ir.Base) {
		bases += base.Text() + " "
	}
	kind := strs.PhraseOf(bases)
	if !kind.EndsWith("view set") || !kind.Has("detail update delete retrieve destroy") && !kind.HasPair("model", "view") {
		return
	}
	setting := class.Child(ir.Body).Search(func(node ir.Node) bool {
		return node.Kind() == ir.Assign && node.Enclosing(ir.Class, ir.Func) == class && strs.OneOf(node.Child(ir.Target).Text(), "queryset", "model")
	})
	record, model := s.modelIn(setting.Child(ir.Value))
	if record == nil || s.Supertypes(class).Nodes(resolve.Class) != nil {
		return
	}
	s.examine(missingOwnershipCheck, setting)
	written := strings.NewReplacer("permission_classes", "", "permissions.", "").Replace(class.Source())
	found := load{call: setting, record: record, model: model, changed: !kind.Has("detail only") && !kind.HasPair("retrieve", "api")}
	if found.isPrivate() && strs.ContainsFold(written, "loginrequired", "isauthenticated", "allowany") && !hasOwnPermission(class) &&
		!strs.ContainsFold(written, "get_queryset", "get_object(", "test_func", "dispatch(", "filter_backends", "permission", "admin") {
		s.report(missingOwnershipCheck, setting, fmt.Sprintf("%s serves any user's record by its id, and never asks whose it is.", class.Text()))
	}
}

// hasOwnPermission reports whether a view lists a permission beyond those that ask only for a user.
func hasOwnPermission(class ir.Node) bool {
	return class.Any(func(node ir.Node) bool {
		return node.Enclosing(ir.Assign).Child(ir.Target).Text() == "permission_classes" && node.Role() == ir.Item &&
			!strs.OneOf(node.Text(), "IsAuthenticated", "IsAuthenticatedOrReadOnly", "AllowAny")
	})
}
