package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// report gathers a file's result, with each sink once and each way to it once.
type report struct {
	result Result
	sinkAt map[sinkKey]int
	flowAt map[way]int
}

// way tells the flows into one sink apart, so that a change which adds one is seen to.
type way struct {
	sink        sinkKey
	entry, call ir.Node // the entry point, and its call that leads to the sink
	query       ir.Node // where the data was built into SQL
}

type sinkKey struct {
	path  string
	span  ir.Span
	class model.Class
}

// site is where a sink is written.
type site struct {
	path  string
	text  *ir.Text
	span  ir.Span
	name  string
	probe bool
	node  ir.Node // absent in a template
}

// arrive records that a value reaches a sink.
func (m *machine) arrive(node ir.Node, classes model.Class, v *value) {
	m.arriveAt(siteOf(node), classes, v)
}

func siteOf(node ir.Node) site {
	return site{path: node.File().Path, text: node.File().Text, span: node.Span(), node: node}
}

func (m *machine) arriveAt(at site, classes model.Class, v *value) {
	for class := range classes.Each() {
		m.record(at, class, v)
	}
}

func (m *machine) record(at site, class model.Class, v *value) {
	if m.dead || m.detached > 0 || m.scouting {
		return
	}
	state := Unknown
	if v.fixed && len(v.labels) == 0 {
		state = Constant
	}
	var worst *label
	for i, l := range v.labels {
		switch {
		case dangerous(l, class):
			if state = Tainted; worst == nil || rank(l.datum.origin, hardToUse(l, class)) < rank(worst.datum.origin, hardToUse(*worst, class)) {
				worst = &v.labels[i]
			}
		case l.safe&class != 0 && state != Tainted:
			state = Sanitized
		}
	}
	key := sinkKey{at.path, at.span, class}
	if at.path == m.file.Path || len(v.labels) > 0 {
		m.list(key, at, state)
	}
	if worst != nil {
		m.addFlow(m.wayTo(key, *worst), at, *worst)
	}
}

// rank orders flaws from the worst.
func rank(origin model.Origin, limited bool) int {
	if limited {
		return 2*int(origin) + 1
	}
	return 2 * int(origin)
}

func (m *machine) wayTo(sink sinkKey, l label) way {
	w, f := way{sink: sink}, m.frame
	for ; !f.entry && f.caller != nil; f = f.caller {
		if f.call != nil {
			w.call = f.call.node
		}
	}
	w.entry = f.function
	if query := l.trace.firstQuery(); query != nil {
		w.query = query.node
	}
	return w
}

// forget drops the flows that were found after the first few.
func (r *report) forget(keep int) {
	r.result.Flows = r.result.Flows[:keep]
	maps.DeleteFunc(r.flowAt, func(_ way, index int) bool { return index >= keep })
}

func (r *report) list(key sinkKey, at site, state State) {
	index, seen := r.sinkAt[key]
	if !seen {
		index, r.sinkAt[key] = len(r.result.Sinks), len(r.result.Sinks)
		r.result.Sinks = append(r.result.Sinks, Sink{Place: finding.In(at.path, at.text, at.span), Name: at.shownName(), Class: key.class})
	}
	r.result.Sinks[index].State = max(r.result.Sinks[index].State, state)
}

func (r *report) addFlow(key way, at site, l label) {
	index, seen := r.flowAt[key]
	limited := hardToUse(l, key.sink.class)
	if seen && rank(r.result.Flows[index].Origin, r.result.Flows[index].Limited) <= rank(l.datum.origin, limited) {
		return
	}
	if !seen {
		index, r.flowAt[key] = len(r.result.Flows), len(r.result.Flows)
		r.result.Flows = append(r.result.Flows, Flow{})
	}
	sink := r.result.Sinks[r.sinkAt[key.sink]]
	steps, source := stepsOf(l.trace)
	r.result.Flows[index] = Flow{
		Sink: sink, Origin: l.datum.origin, Source: source, Probe: at.probe, Limited: limited, Scope: finding.ScopeOf(at.node),
		Steps: append(steps, finding.Step{Place: sink.Place, Note: "reaches " + sink.Name}),
	}
	if key.query.OK() && key.sink.class == model.SQL {
		r.result.Flows[index].Query = finding.At(key.query)
	}
}

// withoutProbes drops each flow into a probe whose function also has a real use, which says more.
func withoutProbes(flows []Flow) []Flow {
	type function struct{ path, scope string }
	used := map[function]bool{}
	for _, f := range flows {
		if f.Class == model.Path && !f.Probe {
			used[function{f.Path, f.Scope}] = true
		}
	}
	return slices.DeleteFunc(flows, func(f Flow) bool { return f.Probe && used[function{f.Path, f.Scope}] })
}

// maxSteps bounds a shown path, which keeps its two ends.
const maxSteps = 16

func stepsOf(trace *step) (steps []finding.Step, source string) {
	var moves []*step
	query := trace.firstQuery()
	for ; trace != nil; trace = trace.previous {
		moves = append(moves, trace)
	}
	slices.Reverse(moves)
	moves = slices.CompactFunc(moves, func(a, b *step) bool { return a.node.File() == b.node.File() && a.node.Line() == b.node.Line() })
	if len(moves) > maxSteps {
		middle := moves[maxSteps/2 : len(moves)-maxSteps/2]
		kept := lists.Filter(middle, func(move *step) bool { return move == query })
		moves = slices.Replace(moves, maxSteps/2, len(moves)-maxSteps/2, kept...)
	}
	for _, move := range moves {
		name := nameOf(move.node)
		note := [...]string{"enters as " + name, "is held in " + name, "is passed to " + name, "is returned"}[move.kind]
		steps = append(steps, finding.Step{Place: finding.At(move.node), Note: note})
	}
	return steps, nameOf(moves[0].node)
}

func (s site) shownName() string {
	if s.name != "" {
		return s.name
	}
	return nameOf(s.node)
}

// nameOf spells a node by its names alone, so that no literal, which may be a secret, is shown.
func nameOf(node ir.Node) string {
	const maxParts = 3
	var parts []string
	for node.OK() && len(parts) < maxParts {
		switch node.Kind() {
		case ir.Return:
			return "the response"
		case ir.Call, ir.Element:
			node = node.Child(ir.Callee)
		case ir.Assign:
			node = node.Child(ir.Target)
		case ir.Index:
			node = node.Child(ir.Object)
		case ir.Member:
			parts, node = append(parts, node.Text()), node.Child(ir.Object)
		case ir.Name, ir.Param, ir.This, ir.Pair, ir.TypeName, ir.Func:
			parts, node = append(parts, node.Text()), ir.Node{}
		default:
			node = ir.Node{}
		}
	}
	slices.Reverse(parts)
	if name := strings.Join(parts, "."); name == "_html" { // as package lang writes it
		return "a binding of raw HTML"
	} else if name != "" {
		return name
	}
	return "a value"
}
