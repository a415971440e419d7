package architecture

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// maxHops is how many variables are followed in search of a limit.
const maxHops = 4

func (s *scan) judgeTimeout(call ir.Node, candidates []*api) {
	for _, candidate := range candidates {
		if candidate.effect != callsOutside || (candidate.timeout.builtIn && call.Argument(-1, "timeout").Kind() != ir.Null) || !s.isCallOf(call, candidate) {
			continue
		}
		if s.waitsForever(call, candidate.timeout) && !s.fetchesInBrowser(call) {
			s.report(missingTimeout, call, calleeText(call)+" has no time-out, so it waits for as long as the other side likes.")
		}
		return
	}
}

// waitsForever holds only if every place that could set a limit is in view, and none does.
func (s *scan) waitsForever(call ir.Node, where timeout) bool {
	if limit := call.Argument(-1, "timeout"); limit.OK() {
		return limit.Kind() == ir.Null
	}
	if (where.global != "" && s.mentions(where.global)) || isRaced(call) || (where.later && setsLimitLater(call)) {
		return false
	}
	position := 0
	for argument := range call.Each(ir.Arg) {
		position++
		// Options that are written out count wherever they stand, since JavaScript's libraries let them move.
		moved := argument.Kind() == ir.Map && s.file.Language == ir.JavaScript && position > where.argument
		holder := moved || argument.Kind() == ir.Spread || (position == where.argument && argument.Kind() != ir.Pair)
		if holder && !s.lacksLimit(argument, maxHops) {
			return false
		}
	}
	return where.notOnClient || s.lacksLimit(receiverOf(call), maxHops)
}

// lacksLimit reports whether a client, a request or a set of options is known to set no limit.
func (s *scan) lacksLimit(expr ir.Node, hops int) bool {
	switch expr.Kind() {
	case ir.None, ir.Null, ir.String, ir.Template, ir.Binary:
		return true
	case ir.Unary, ir.Cast:
		return s.lacksLimit(expr.Child(ir.Value), hops)
	case ir.Map:
		return !slices.ContainsFunc(slices.Collect(expr.Each(ir.Item)), s.maySetLimit)
	case ir.Call:
		return s.builtWithoutLimit(expr, hops)
	case ir.Name, ir.Member:
		return s.holdsNoLimit(expr, hops)
	}
	return false
}

func (s *scan) maySetLimit(entry ir.Node) bool {
	if entry.Kind() == ir.Spread {
		return true
	}
	value := entry.Child(ir.Value)
	return entry.Kind() == ir.Pair && limitWords.OccursInFold(entry.Text()) && value.Kind() != ir.Null && value.Source() != "0"
}

func (s *scan) builtWithoutLimit(call ir.Node, hops int) bool {
	name := call.SimpleName()
	if targets := s.Targets(call); !targets.Known() || len(targets.Names()) == 0 {
		return false
	}
	if limitWords.OccursInFold(name) && !strings.HasPrefix(call.Child(ir.Arg).Source(), "context.Background(") {
		return false
	}
	for argument := range call.Each(ir.Arg) {
		// A client's settings come as its arguments: axios.create(options), new RestTemplate(factory).
		isSettings := argument.Kind() == ir.Map || (s.file.Language == ir.JavaScript && strs.OneOf(name, "create", "extend")) || name == "RestTemplate"
		if s.maySetLimit(argument) || (isSettings && (argument.Kind() == ir.Call || !s.lacksLimit(argument, hops))) {
			return false
		}
	}
	return s.lacksLimit(receiverOf(call), hops)
}

func (s *scan) holdsNoLimit(expr ir.Node, hops int) bool {
	variables := s.Definitions(expr)
	if len(variables) == 0 { // a library's module, class or default client
		return len(s.Resolve(expr).Names()) > 0 && s.lacksLimit(expr.Child(ir.Object), hops)
	}
	if hops == 0 || len(variables) > 1 || slices.ContainsFunc(s.Uses(variables[0]), isGivenLimit) {
		return false
	}
	seen := false
	for _, def := range variables[0].Defs {
		value := resolve.Assigned(def)
		if tuple := def.Parent(); !value.OK() && tuple.Kind() == ir.List { // request, err := http.NewRequest(…)
			value = resolve.Assigned(tuple)
		}
		switch {
		case value.OK() && s.lacksLimit(value, hops-1):
			seen = true
		case value.OK() || def.Parent().Kind() != ir.Assign:
			return isAddress(def)
		}
	}
	return seen
}

// isAddress reports whether a definition is a parameter that can only say where to call.
func isAddress(def ir.Node) bool {
	return def.Kind() == ir.Param && wordAmong("url uri endpoint address", def.Text()) != ""
}

// isGivenLimit reports whether a use is as in client.Timeout = d, or client.mount(…, adapter).
func isGivenLimit(use ir.Node) bool {
	for member := use.Parent(); member.Kind() == ir.Member; member = member.Parent() {
		if (limitWords + " mount").OccursInFold(member.Text()) {
			return true
		}
	}
	return false
}

func setsLimitLater(call ir.Node) bool {
	return call.Enclosing(ir.Func, ir.Module).Any(func(node ir.Node) bool { return node.Kind() == ir.Member && strs.ContainsFold(node.Text(), "timeout") })
}

// isRaced reports whether a call is wrapped in something that stops waiting for it.
func isRaced(call ir.Node) bool {
	for outer := call.Enclosing(ir.Call); outer.OK(); outer = outer.Enclosing(ir.Call) {
		if name := outer.SimpleName(); strs.OneOf(name, "race", "wait_for") || (strs.ContainsFold(name, "timeout") && name != "setTimeout") {
			return true
		}
	}
	return false
}

// fetchesInBrowser spares a page's own requests: a browser gives up by itself, and only one user waits.
func (s *scan) fetchesInBrowser(call ir.Node) bool {
	return call.SimpleName() == "fetch" && (strings.HasPrefix(s.textOf(call.Child(ir.Arg), 0), "/") || strings.HasSuffix(s.file.Path, "sx") ||
		browserSigns.OccursIn(s.file.Source) || inFolder(servedFolders, s.file.Path))
}
