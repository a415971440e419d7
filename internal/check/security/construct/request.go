package construct

import (
	"slices"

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

// derivation tells which expressions of a function are made from some of its values.
type derivation struct {
	*scan
	isSeed    func(ir.Node) bool
	isOpaque  func(ir.Node) bool // the calls whose results are not made from their arguments
	variables map[*resolve.Variable]bool
}

// derive follows a function's seeds through its variables, in the order of its text.
func (s *scan) derive(function ir.Node, isSeed func(ir.Node) bool) derivation {
	return s.deriveUntil(function, isSeed, func(ir.Node) bool { return false })
}

func (s *scan) deriveUntil(function ir.Node, isSeed, isOpaque func(ir.Node) bool) derivation {
	d := derivation{s, memoised(isSeed), memoised(isOpaque), map[*resolve.Variable]bool{}}
	function.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Param, ir.Name:
			if (node.Kind() == ir.Param || node.Parent().Kind() == ir.Pair) && d.isSeed(node) {
				d.mark(node)
			}
		case ir.Assign, ir.ForEach:
			if d.reaches(node.Child(ir.Value)) {
				d.mark(node.Child(ir.Target))
			}
		case ir.Call:
			d.markOutputs(node)
		}
		return true
	})
	return d
}

// markOutputs marks what a call hands to its callbacks, leaves in a cursor, or writes through Go's pointers.
func (d derivation) markOutputs(call ir.Node) {
	if callee := call.Child(ir.Callee); callee.Text() == "execute" && strs.ContainsFold(callee.Child(ir.Object).Text(), "cur") && d.reaches(call) {
		d.mark(callee.Child(ir.Object)) // its rows are fetched next
	}
	for arg := range call.Each(ir.Arg) {
		if arg.Kind() == ir.Unary && arg.Text() == "&" && d.reaches(call) {
			d.mark(arg.Child(ir.Value))
		} else if arg.Kind() == ir.Func && d.reaches(call) {
			for param := range arg.Each(ir.Parameter) {
				d.mark(param)
			}
		}
	}
}

func (d derivation) mark(target ir.Node) {
	target.Walk(func(node ir.Node) bool {
		if kind := node.Kind(); (kind == ir.Name || kind == ir.Param) && node.Text() != "err" && d.Variable(node) != nil {
			d.variables[d.Variable(node)] = true
		}
		return slices.Contains([]ir.Kind{ir.List, ir.Map, ir.Pair}, node.Kind())
	})
}

// reaches reports whether an expression holds a seed or what was made from one. The bodies of callbacks do not count.
func (d derivation) reaches(expr ir.Node) (found bool) {
	expr.Walk(func(node ir.Node) bool {
		found = found || (node.Kind() == ir.Name && len(d.variables) > 0 && d.variables[d.Variable(node)]) || d.isSeed(node)
		return !found && node.Kind() != ir.Func && (node.Kind() != ir.Call || !d.isOpaque(node))
	})
	return found
}

func memoised(test func(ir.Node) bool) func(ir.Node) bool {
	known := map[ir.Node]bool{}
	return func(node ir.Node) bool {
		answer, asked := known[node]
		if !asked {
			answer = test(node)
			known[node] = answer
		}
		return answer
	}
}

// helpersOf returns the project's functions, with bodies, that a call may run.
func (s *scan) helpersOf(call ir.Node) []ir.Node {
	helpers := s.Targets(call).Nodes(resolve.Function)
	if len(helpers) > 0 && !helpers[0].Child(ir.Body).OK() {
		helpers = s.Callees(call).Nodes(resolve.Function)
	}
	return slices.DeleteFunc(slices.Clone(helpers), func(helper ir.Node) bool { return !helper.Child(ir.Body).OK() })
}
