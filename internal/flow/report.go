package flow

import (
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// report gathers a file's result, with each sink once and each way to it once.
type report struct {
	result Result
	sinkAt map[sinkKey]int
	flowAt map[flowKey]int
}

// flowKey tells the flows into one sink apart, so that a change which adds one is seen to.
type flowKey struct {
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

// reachSink records that a value reaches a sink.
func (m *machine) reachSink(node ir.Node, classes model.Class, v *value) {
	m.reachSite(siteOf(node), classes, v)
}

func siteOf(node ir.Node) site {
	return site{path: node.File().Path, text: node.File().Text, span: node.Span(), node: node}
}

func (m *machine) reachSite(at site, classes model.Class, v *value) {
	for class := range classes.Each() {
		m.recordSink(at, class, v)
	}
}

// recordSink notes the state of one class of sink, and the worst flow into it.
func (m *machine) recordSink(at site, class model.Class, v *value) {
	if m.dead || m.detached > 0 || m.findingRoutes {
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
			if state = Tainted; worst == nil || rank(l.datum.origin, isLimited(l, class)) < rank(worst.datum.origin, isLimited(*worst, class)) {
				worst = &v.labels[i]
			}
		case l.safe&class != 0 && state != Tainted:
			state = Sanitized
		}
	}
	key := sinkKey{at.path, at.span, class}
	if at.path == m.file.Path || len(v.labels) > 0 {
		m.addSink(key, at, state)
	}
	if worst != nil {
		m.addFlow(m.flowKeyOf(key, *worst), at, *worst)
	}
}

// rank orders flaws from the worst.
func rank(origin model.Origin, limited bool) int {
	if limited {
		return 2*int(origin) + 1
	}
	return 2 * int(origin)
}

func (m *machine) flowKeyOf(sink sinkKey, l label) flowKey {
	w, f := flowKey{sink: sink}, m.frame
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

// truncate drops the flows that were found after the first few.
func (r *report) truncate(keep int) {
	r.result.Flows = r.result.Flows[:keep]
	maps.DeleteFunc(r.flowAt, func(_ flowKey, index int) bool { return index >= keep })
}

func (r *report) addSink(key sinkKey, at site, state State) {
	index, seen := r.sinkAt[key]
	if !seen {
		index, r.sinkAt[key] = len(r.result.Sinks), len(r.result.Sinks)
		r.result.Sinks = append(r.result.Sinks, Sink{Place: finding.In(at.path, at.text, at.span), Name: at.shownName(), Class: key.class})
	}
	r.result.Sinks[index].State = max(r.result.Sinks[index].State, state)
}

func (r *report) addFlow(key flowKey, at site, l label) {
	index, seen := r.flowAt[key]
	limited := isLimited(l, key.sink.class)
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

func (s site) shownName() string {
	if s.name != "" {
		return s.name
	}
	return nameOf(s.node)
}
