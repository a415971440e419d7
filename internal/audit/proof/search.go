package proof

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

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
	// hasty puts off the wait for late effects, and leaves in late the requests that may yet have one.
	hasty   bool
	late    []lateEffect
	replies []reply
}

type lateEffect struct {
	request Request
	seen    func(reply) bool
}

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

// search is the hunt for a request that brings the marker to a target.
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
		request: Request{Method: e.method, Path: e.path, Input: restOfPath, Fields: s.plan.fields[1]}}
	first := p.knock()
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
	if found.State != Untried || s.outcome.State == "" || (s.outcome.State == Untried && (admitted || first.objected())) {
		s.outcome = found
	}
	return true
}

// knock sends an ordinary request, and again with the form's token if it may have lacked one.
func (p *probe) knock() reply {
	r := p.try(ordinary)
	if !r.entered && hasBody(p.request.Method) && (r.status == http.StatusBadRequest || r.status == http.StatusForbidden) {
		p.visit(p.visitor, p.request.Path)
		r = p.try(ordinary)
	}
	return r
}

// failed reports whether the application broke down over the request.
func (r reply) failed() bool { return r.status == 0 || r.status >= http.StatusInternalServerError }

// objected reports whether the application read the request and did not like its form.
func (r reply) objected() bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity}, r.status)
}

// denied reports whether the application asks the visitor to sign in.
func (r reply) denied() bool {
	return r.status == http.StatusUnauthorized || mentions(r.header.Get("Location"), loginWords...)
}

func (p *probe) explore(ctx context.Context, first reply, plan plan) Outcome {
	shown := p.request.Method + " " + p.request.Path
	if !first.reached && (first.denied() || (!first.entered && first.status == http.StatusForbidden)) {
		return untried("its route needs a sign-in, and none that lingflow could get was accepted")
	}
	outcome := untried("%s answered %d, and no request reached this line", shown, first.status)
	if !first.entered && !first.objected() && first.status < http.StatusInternalServerError {
		return outcome
	}
	oracle := oracleOf(p.target.Rule)
	p.hasty = true
	for p.request = range plan.variations(p.request) {
		if ctx.Err() != nil || p.down {
			break
		}
		if !oracle.arrives(p) {
			continue
		}
		if outcome = p.judge(ctx, oracle); outcome.State == Proven || outcome.Detail == shared {
			return outcome
		}
	}
	return p.revisit(ctx, oracle, outcome)
}

// revisit waits once for late effects, and patiently tries again each request that has had one.
func (p *probe) revisit(ctx context.Context, oracle oracle, outcome Outcome) Outcome {
	if p.hasty = false; len(p.late) > 0 {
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

func (plan plan) variations(base Request) iter.Seq[Request] {
	encodings := plan.encodings
	if !hasBody(base.Method) {
		encodings = encodings[:1]
	}
	return func(yield func(Request) bool) {
		base.Headers = plan.headers
		for _, base.Fields = range plan.fields {
			for _, base.Input = range plan.inputs {
				for _, base.Encoding = range encodings {
					if (base.Encoding == asJSON || !strings.Contains(base.Input, ".")) && !yield(base) {
						return
					}
				}
			}
		}
	}
}

const shared = "the marker had its effect, but it also reaches another finding of this kind, which may be the cause"

// judge lets the oracle try all its inputs.
func (p *probe) judge(ctx context.Context, oracle oracle) Outcome {
	p.replies = nil
	input, effect := oracle.observe(ctx, p)
	switch {
	case effect != "" && !p.owns(ctx, oracle):
		return Outcome{State: Withstood, Detail: shared}
	case effect != "":
		request, file := p.request, p.target.function.File()
		return Outcome{State: Proven, Detail: fmt.Sprintf("%s = %s: %s. A control input had no such effect.", p.describe(), input, effect), Proof: &Proof{
			Format: Format, Rule: p.target.Rule, Path: p.target.Path, Line: p.target.Line, File: file.Path, Function: finding.ScopeOf(p.target.function),
			Nth: slices.Index(functionsNamed(file, finding.ScopeOf(p.target.function)), p.target.function), Request: &request,
		}}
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
