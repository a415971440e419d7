package proof

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
)

// probe is one way to bring a value to a target.
type probe struct {
	*application
	target  *target
	visitor *visitor
	request Request
	// anywhere counts an effect whichever statement had it, as a replay must.
	anywhere bool
	// defersWait puts off the wait for late effects, and leaves in late the requests that may yet have one.
	defersWait bool
	late       []lateEffect
	replies    []reply
}

type lateEffect struct {
	request Request
	seen    func(reply) bool
}

// try sends a value, and notes which witnesses ran.
func (p *probe) try(value string) reply {
	var s *seed
	if p.target.Rule == sqlRule {
		s = p.seed
	}
	p.target.witnessed() // what ran before is not this request's doing
	r := p.send(p.visitor, p.request.with(value, p.visitor), s)
	r.entered, r.reached, r.peers = p.target.witnessed()
	r.reached = r.reached || p.anywhere
	p.replies = append(p.replies, r)
	return r
}

// tryOrdinary sends an ordinary request, and again with the form's token if it may have lacked one.
func (p *probe) tryOrdinary() reply {
	r := p.try(ordinary)
	if !r.entered && hasBody(p.request.Method) && (r.status == http.StatusBadRequest || r.status == http.StatusForbidden) {
		p.visit(p.visitor, p.request.Path)
		r = p.try(ordinary)
	}
	return r
}

const sharedCause = "the marker had its effect, but it also reaches another finding of this kind, which may be the cause"

// judge lets the oracle try all its inputs.
func (p *probe) judge(ctx context.Context, oracle oracle) Outcome {
	p.replies = nil
	input, effect := oracle.observe(ctx, p)
	switch {
	case effect != "" && !p.owns(ctx, oracle):
		return Outcome{State: Withstood, Detail: sharedCause}
	case effect != "":
		detail := fmt.Sprintf("%s = %s: %s. A control input had no such effect.", p.describe(), input, effect)
		return Outcome{State: Proven, Detail: detail, Proof: newProof(p.target, p.request)}
	case slices.ContainsFunc(p.replies, func(r reply) bool { return r.reached }):
		return Outcome{State: Withstood, Detail: "this line ran, and no marker had an effect"}
	}
	return untried("no input reached this line")
}

func (p *probe) describe() string {
	if p.request.Input == "" {
		return "A call of " + finding.ScopeOf(p.target.function) + " with input"
	}
	who := ""
	if p.visitor != p.visitors[0] {
		who = ", signed in,"
	}
	return fmt.Sprintf("%s %s%s with %s", p.request.Method, p.request.Path, who, p.request.Input)
}
