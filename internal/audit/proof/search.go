package proof

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
)

// search looks for a request that brings the marker to a target.
type search struct {
	*application
	target  *target
	plan    plan
	outcome Outcome
	// mounted says where each route has turned out to be.
	mounted map[string]string
}

const noRoute = "the running application has no route that leads to it"

// search tries a plan's requests, as each visitor in turn, until one has run the target's statement.
func (a *application) search(ctx context.Context, t *target, plan plan) Outcome {
	s := &search{application: a, target: t, plan: plan, mounted: map[string]string{}}
	live := slices.Clone(plan.endpoints)
	for n := 0; len(live) > 0 && s.outcome.State != Withstood && s.outcome.State != Proven && a.visitor(ctx, n) != nil; n++ {
		live = slices.DeleteFunc(live, func(e endpoint) bool { return !s.attempt(ctx, e, n) })
	}
	if s.outcome.State == "" {
		return untried(noRoute)
	}
	return s.outcome
}

// attempt tries an endpoint as one visitor, and reports whether it is worth trying as another.
func (s *search) attempt(ctx context.Context, e endpoint, visitor int) bool {
	if s.outcome.State == Proven || ctx.Err() != nil || s.down || !strings.HasPrefix(e.path, s.mounted[e.route.name()]) {
		return false
	}
	p := &probe{application: s.application, target: s.target, visitor: s.visitors[visitor],
		request: Request{Method: e.method, Path: e.path, Input: restOfPath, Fields: s.plan.allFields()}}
	first := p.tryOrdinary()
	if !first.entered && (first.status == http.StatusNotFound || first.status == http.StatusMethodNotAllowed) {
		return false
	}
	admitted := first.entered && !first.denied()
	if admitted && e.route.Handler == s.target.function {
		s.mounted[e.route.name()] = strings.TrimSuffix(e.path, "/")
	}
	found := p.explore(ctx, first, s.plan)
	if found.State == Proven {
		found.Proof.Route, found.Proof.Visitor = e.route.name(), visitor
	}
	if found.State != Untried || s.outcome.State == "" || (s.outcome.State == Untried && (admitted || first.rejectedInput())) {
		s.outcome = found
	}
	return true
}

// explore tries each variation of a request that got a first reply, until one proves the flaw.
func (p *probe) explore(ctx context.Context, first reply, plan plan) Outcome {
	shown := p.request.Method + " " + p.request.Path
	if !first.reached && (first.denied() || (!first.entered && first.status == http.StatusForbidden)) {
		return untried("its route needs a sign-in, and none that lingflow could get was accepted")
	}
	outcome := untried("%s answered %d, and no request reached this line", shown, first.status)
	if !first.entered && !first.rejectedInput() && first.status < http.StatusInternalServerError {
		return outcome
	}
	oracle := oracleOf(p.target.Rule)
	p.defersWait = true
	for p.request = range plan.variations(p.request) {
		if ctx.Err() != nil || p.down {
			break
		}
		if !oracle.arrives(p) {
			continue
		}
		if outcome = p.judge(ctx, oracle); outcome.State == Proven || outcome.Detail == sharedCause {
			return outcome
		}
	}
	return p.revisit(ctx, oracle, outcome)
}

// revisit waits once for late effects, and patiently tries again each request that has had one.
func (p *probe) revisit(ctx context.Context, oracle oracle, outcome Outcome) Outcome {
	if p.defersWait = false; len(p.late) > 0 {
		time.Sleep(lateLimit)
	}
	for _, effect := range p.late {
		if outcome.State != Proven && ctx.Err() == nil && effect.seen(reply{}) {
			p.request = effect.request
			outcome = p.judge(ctx, oracle)
		}
	}
	return outcome
}
