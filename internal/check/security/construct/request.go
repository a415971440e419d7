package construct

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// requestPart is where in a request a value comes from.
type requestPart string

const (
	inCookie requestPart = "cookie"
	inHeader requestPart = "header"
	inInput  requestPart = "parameter" // the path, the query or the body
)

// requestRead returns the part and the key of a named value that a node reads from the request, if it does.
func (s *scan) requestRead(node ir.Node) (part requestPart, key string) {
	switch node.Kind() {
	case ir.Param:
		return declaredRead(node)
	case ir.Name: // const { role } = req.body
		if node.Parent().Kind() == ir.Pair && resolve.Binder(node).Kind() == ir.Assign {
			return s.partOf(resolve.Binder(node).Child(ir.Value)), node.Parent().Text()
		}
	case ir.Index:
		if key = nameOf(node); key != "" && node.Role() != ir.Target {
			return s.partOf(node.Child(ir.Object)), key
		}
	case ir.Member:
		if node.Role() != ir.Callee && node.Role() != ir.Target {
			return s.partOf(node.Child(ir.Object)), node.Text()
		}
	case ir.Call:
		callee, first := node.Child(ir.Callee), node.Child(ir.Arg)
		if first.Kind() == ir.String && !strs.PhraseOf(callee.Text()).Has("set add delete del remove clear pop append") {
			return s.partOf(callee), first.Text()
		}
	}
	return "", ""
}

// declaredRead reads FastAPI's role: str = Cookie() and Spring's @RequestHeader("Role").
func declaredRead(param ir.Node) (requestPart, string) {
	for call := range param.Find(ir.Call) {
		key := param.Text()
		if written := call.Argument(0, "alias"); written.Kind() == ir.String && written.Text() != "" {
			key = written.Text()
		}
		switch call.Child(ir.Callee).Text() {
		case "Cookie", "CookieValue", "CookieParam", "Cookies":
			return inCookie, key
		case "Header", "Headers", "RequestHeader", "HeaderParam":
			return inHeader, key
		case "Form", "Query", "Body", "Param", "RequestParam", "PathVariable", "QueryParam", "FormParam":
			return inInput, key
		}
	}
	return "", ""
}

// partOf returns the part of a request that an expression such as request.cookies is.
func (s *scan) partOf(expr ir.Node) requestPart {
	w := s.chainOf(expr)
	switch {
	case len(w) < 2 || !w.Has("request req r c ctx self") || w.Has("session user locals state secure signed app config response res writer client"):
	case w.Has("cookie cookies"):
		return inCookie
	case w.Has("header headers meta"):
		return inHeader
	case w.Has("self") && !w.Has("request argument kwargs params"):
	case w.Has("form args json body query params param parameter argument values data post match payload vars kwargs") ||
		w.HasPair("get", "get") || w.HasPair("get", "request") || w.HasPair("value", "path"):
		return inInput
	}
	return ""
}

// chainOf returns the words of the names in a.b().c, from the last to the first, and on through a local a.
func (s *scan) chainOf(expr ir.Node) (w strs.Phrase) {
	for range maxChain {
		switch expr.Kind() {
		case ir.Member:
			w, expr = append(w, strs.PhraseOf(expr.Text())...), expr.Child(ir.Object)
		case ir.Call:
			if strs.OneOf(expr.Child(ir.Callee).Text(), "loads", "Vars") {
				w, expr = append(w, "vars"), expr.Child(ir.Arg)
			} else {
				expr = expr.Child(ir.Callee)
			}
		case ir.Await, ir.Cast:
			expr = expr.Child(ir.Value)
		case ir.Binary: // request.get_json() or {}
			expr = expr.Child(ir.Left)
		case ir.Name:
			defs := s.localDefs(expr)
			if len(defs) != 1 || !s.Variable(expr).Local() || !resolve.Assigned(defs[0]).OK() {
				return append(w, strs.PhraseOf(expr.Text())...)
			}
			expr = resolve.Assigned(defs[0])
		default:
			return w
		}
	}
	return w
}

const maxChain = 12
