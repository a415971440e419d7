package proof

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// contenders returns the target's peers that ran in the probe's requests, and may have been given its marker.
func (p *probe) contenders() []*target {
	t, name := p.target, leafOf(p.request.Input)
	reads := func(t *target) bool { return slices.Contains(wordPattern().FindAllString(p.flowText(t), -1), name) }
	return lists.Filter(t.peers, func(peer *target) bool {
		ran := slices.ContainsFunc(p.replies, func(r reply) bool { return r.reached && slices.Contains(r.peers, peer) })
		readsAnother := peer.function == t.function && peer.sink.Enclosing(ir.Func) == t.function && reads(t) && !reads(peer)
		return ran && !readsAnother && !sameValue(t.sink, peer.sink)
	})
}

// sameValue reports whether two sinks stand or fall together: one is given what the other
// returns, or both are given one variable that is not set between them.
func sameValue(a, b ir.Node) bool {
	if a.File() != b.File() || a.Enclosing(ir.Func) != b.Enclosing(ir.Func) {
		return false
	}
	if a.Contains(b) || b.Contains(a) {
		return true
	}
	x, y := givenTo(a), givenTo(b)
	if x.Kind() != ir.Name || y.Kind() != ir.Name || x.Text() != y.Text() {
		return false
	}
	for name := range a.Enclosing(ir.Func).Find(ir.Name) {
		if name.Text() == x.Text() && (name.Role() == ir.Target || name.Parent().Role() == ir.Target) && min(x.ID(), y.ID()) < name.ID() && name.ID() < max(x.ID(), y.ID()) {
			return false
		}
	}
	return true
}

func givenTo(sink ir.Node) ir.Node {
	if sink.Kind() != ir.Call {
		return sink
	}
	if sink.Count(ir.Arg) > 1 && sink.File().Language == ir.Go { // a context or a writer may come first
		return ir.Node{}
	}
	return sink.Child(ir.Arg)
}

// owns reports whether the effect just seen is the target's own, and not that of another
// finding which the same input reaches.
func (p *probe) owns(ctx context.Context, o oracle) bool {
	others := p.contenders()
	if len(others) == 0 {
		return true
	}
	if slices.ContainsFunc(others, func(other *target) bool { return other.reached == p.target.reached }) {
		return false
	}
	patient := *p
	patient.defersWait = false
	if _, isSQL := o.(rowsOracle); isSQL && patient.stopsOthers(others) {
		return true
	}
	var before, after []witness
	for _, other := range others {
		if patient.without([]witness{other.reached}, func() bool { return o.arrives(&patient) }) {
			after = append(after, other.reached)
		} else {
			before = append(before, other.reached)
		}
	}
	if len(after) > 0 && !patient.without(after, func() bool { return patient.hasEffect(ctx, o) }) {
		return false
	}
	// Those that run earlier are cleared if the effect goes with the target. That says nothing
	// of an effect in the answer, which any cut takes away.
	patient.anywhere = true
	return len(before) == 0 || (!showsInAnswer(p.target.Rule) && patient.without([]witness{p.target.reached}, func() bool { return !patient.hasEffect(ctx, o) && ctx.Err() == nil }))
}

func showsInAnswer(rule string) bool {
	return !strs.OneOf(rule, "command-injection", "code-injection", "ssrf")
}

func (p *probe) hasEffect(ctx context.Context, o oracle) bool {
	_, effect := o.observe(ctx, p)
	return effect != ""
}

// stopsOthers reports whether a condition decides if the others run at all, which only the target can have read.
func (p *probe) stopsOthers(others []*target) bool {
	alone := func(r reply) map[string]int {
		return map[string]int{"alone": oneIf(!slices.ContainsFunc(others, func(other *target) bool { return slices.Contains(r.peers, other) }))}
	}
	return differs(p, overflowInText, alone) || differs(p, overflowInNumber, alone)
}

// without runs a test while statements are cut off. It is false if they could not be.
func (p *probe) without(cuts []witness, test func() bool) bool {
	cuts = lists.Union(cuts)
	var err error
	for _, w := range cuts {
		err = errors.Join(err, w.cut())
	}
	passed := err == nil && test()
	for _, w := range cuts {
		err = errors.Join(err, os.Remove(string(w)))
	}
	return passed && err == nil && !p.down
}
