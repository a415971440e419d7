package proof

import (
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

// target is a finding, with the code that a proof of it must reach.
type target struct {
	finding.Finding
	// function is where the data enters, and sink the last place on its way that is code.
	function, sink ir.Node
	// entered and reached are the witnesses of the two.
	entered, reached witness
	// rivals are the other sinks that could have the effect. A request that runs one says nothing of this target.
	rivals []*target
	// peers are the other findings of its kind, from which an effect must be told apart.
	peers   []*target
	outcome Outcome
}

func newTarget(subject *gate.Subject, found finding.Finding) *target {
	t := &target{Finding: found, outcome: untried("its data enters outside any function that can be called")}
	places := lists.Map(found.Flow, func(step finding.Step) finding.Place { return step.Place })
	for _, place := range append(places, found.Place) {
		if node := nodeAt(subject.Project.Source(place.Path).IR(), place); node.OK() {
			if t.sink = node; !t.function.OK() || calls(subject, node.Enclosing(ir.Func), t.function) {
				t.function = node.Enclosing(ir.Func)
			}
		}
	}
	return t
}

// calls tells a handler from the helper that reads the request for it, and for other handlers too.
func calls(subject *gate.Subject, caller, callee ir.Node) bool {
	return caller.OK() && slices.ContainsFunc(resolve.Of(subject.Project).Callers(callee), func(call ir.Node) bool { return call.Enclosing(ir.Func) == caller })
}

// nodeAt returns the innermost node around a place, or for a whole line the first on it.
func nodeAt(file *ir.File, place finding.Place) (found ir.Node) {
	if file == nil {
		return found
	}
	span := place.Span(file.Text)
	for id := 1; id < file.Len(); id++ {
		node := file.Node(id)
		if place.Column == 0 && node.Line() == place.Line && node.Kind() != ir.Block {
			return node
		}
		if place.Column > 0 && node.Span().Start <= span.Start && span.End <= node.Span().End {
			found = node
		}
	}
	return found
}

// targetsOf returns a target for each finding, with the other sinks of its kind.
func targetsOf(subject *gate.Subject, findings, sinks []finding.Finding) []*target {
	targets := make([]*target, len(findings))
	others := map[int]*target{}
	for index, found := range findings {
		targets[index] = newTarget(subject, found)
		for at, sink := range sinks {
			if sink.Rule != found.Rule || sink.Compare(found.Place) == 0 {
				continue
			}
			if others[at] == nil {
				others[at] = newTarget(subject, sink)
			}
			if t := targets[index]; len(found.Flow) == 0 {
				t.rivals = append(t.rivals, others[at])
			} else if len(sink.Flow) > 0 {
				t.peers = append(t.peers, others[at])
			}
		}
	}
	return targets
}

// witnessed says which of the target's statements have run since the last call.
func (t *target) witnessed() (entered, reached bool, peers []*target) {
	ran := map[witness]bool{}
	take := func(w witness) bool {
		ran[w] = ran[w] || w.take()
		return ran[w]
	}
	entered, reached = take(t.entered), take(t.reached)
	for _, rival := range t.rivals {
		reached = !take(rival.reached) && reached
	}
	return entered, reached, lists.Filter(t.peers, func(peer *target) bool { return take(peer.reached) })
}

// keepBetter keeps the outcome that says more.
func (t *target) keepBetter(outcome Outcome) {
	order := []State{Untried, Refused, Withstood, Proven}
	if slices.Index(order, outcome.State) >= slices.Index(order, t.outcome.State) {
		t.outcome = outcome
	}
}
