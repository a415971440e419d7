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

func (r *reader) judgeTimeout(call ir.Node, candidates []*api) {
	for _, candidate := range candidates {
		if candidate.effect != callsOutside || (candidate.timeout.builtIn && call.Argument(-1, "timeout").Kind() != ir.Null) || !r.is(call, candidate) {
			continue
		}
		if r.waitsForever(call, candidate.timeout) && !r.fetchesInBrowser(call) {
			r.report(missingTimeout, call, calleeText(call)+" has no time-out, so it waits for as long as the other side likes.")
		}
		return
	}
}

// waitsForever holds only if every place that could set a limit is in view, and none does.
func (r *reader) waitsForever(call ir.Node, where timeout) bool {
	if limit := call.Argument(-1, "timeout"); limit.OK() {
		return limit.Kind() == ir.Null
	}
	if (where.global != "" && r.mentions(where.global)) || isRaced(call) || (where.later && setsLimitLater(call)) {
		return false
	}
	position := 0
	for argument := range call.Each(ir.Arg) {
		position++
		// Options that are written out count wherever they stand, since JavaScript's libraries let them move.
		holder := (position == where.argument && argument.Kind() != ir.Pair) || argument.Kind() == ir.Spread || (argument.Kind() == ir.Map && r.file.Language == ir.JavaScript && position > where.argument)
		if holder && !r.lacksLimit(argument, maxHops) {
			return false
		}
	}
	return where.notOnClient || r.lacksLimit(receiverOf(call), maxHops)
}

// lacksLimit reports whether a client, a request or a set of options is known to set no limit.
func (r *reader) lacksLimit(expr ir.Node, hops int) bool {
	switch expr.Kind() {
	case ir.None, ir.Null, ir.String, ir.Template, ir.Binary:
		return true
	case ir.Unary, ir.Cast:
		return r.lacksLimit(expr.Child(ir.Value), hops)
	case ir.Map:
		return !slices.ContainsFunc(slices.Collect(expr.Each(ir.Item)), r.maySetLimit)
	case ir.Call:
		return r.builtWithoutLimit(expr, hops)
	case ir.Name, ir.Member:
		return r.holdsNoLimit(expr, hops)
	}
	return false
}

func (r *reader) maySetLimit(entry ir.Node) bool {
	if entry.Kind() == ir.Spread {
		return true
	}
	value := entry.Child(ir.Value)
	return entry.Kind() == ir.Pair && limitWords.OccursInFold(entry.Text()) && value.Kind() != ir.Null && value.Source() != "0"
}

func (r *reader) builtWithoutLimit(call ir.Node, hops int) bool {
	name := call.SimpleName()
	if targets := r.Targets(call); !targets.Known() || len(targets.Names()) == 0 {
		return false
	}
	if limitWords.OccursInFold(name) && !strings.HasPrefix(call.Child(ir.Arg).Source(), "context.Background(") {
		return false
	}
	for argument := range call.Each(ir.Arg) {
		// A client's settings come as its arguments: axios.create(options), new RestTemplate(factory).
		isSettings := argument.Kind() == ir.Map || (r.file.Language == ir.JavaScript && strs.OneOf(name, "create", "extend")) || name == "RestTemplate"
		if r.maySetLimit(argument) || (isSettings && (argument.Kind() == ir.Call || !r.lacksLimit(argument, hops))) {
			return false
		}
	}
	return r.lacksLimit(receiverOf(call), hops)
}

func (r *reader) holdsNoLimit(expr ir.Node, hops int) bool {
	variables := r.Definitions(expr)
	if len(variables) == 0 { // a library's module, class or default client
		return len(r.Resolve(expr).Names()) > 0 && r.lacksLimit(expr.Child(ir.Object), hops)
	}
	if hops == 0 || len(variables) > 1 || slices.ContainsFunc(r.Uses(variables[0]), isGivenLimit) {
		return false
	}
	seen := false
	for _, def := range variables[0].Defs {
		value := resolve.Assigned(def)
		if tuple := def.Parent(); !value.OK() && tuple.Kind() == ir.List { // request, err := http.NewRequest(…)
			value = resolve.Assigned(tuple)
		}
		switch {
		case value.OK() && r.lacksLimit(value, hops-1):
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
	scope := call.Enclosing(ir.Func, ir.Module)
	for member := range scope.Find(ir.Member) {
		if strs.ContainsFold(member.Text(), "timeout") {
			return true
		}
	}
	return false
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
func (r *reader) fetchesInBrowser(call ir.Node) bool {
	return call.SimpleName() == "fetch" && (strings.HasPrefix(r.textOf(call.Child(ir.Arg), 0), "/") || strings.HasSuffix(r.file.Path, "sx") ||
		browserSigns.OccursIn(r.file.Source) || inFolder(servedFolders, r.file.Path))
}
