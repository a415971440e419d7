package proof

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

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
	replies  []reply
}

func (p *probe) try(value string) reply {
	var s *seed
	if p.target.Rule == sqlRule {
		s = p.seed
	}
	p.target.entered.take()
	p.target.reached.take()
	r := p.send(p.visitor, p.request.with(value, p.visitor), s)
	r.entered = p.target.entered.take()
	r.reached = p.target.reached.take() || (r.entered && p.target.reached == p.target.entered) || p.anywhere
	p.replies = append(p.replies, r)
	return r
}

// search tries a plan's requests, as each visitor in turn, until one has brought the marker to the target.
func (a *application) search(ctx context.Context, t *target, plan plan) Outcome {
	outcome := untried("no route that leads to it was found")
	live := slices.Clone(plan.endpoints)
	mounted := map[string]string{} // where each route has turned out to be
	for n := 0; len(live) > 0 && outcome.State == Untried && a.visitor(ctx, n) != nil; n++ {
		live = slices.DeleteFunc(live, func(e endpoint) bool {
			if at := mounted[e.route.name()]; outcome.State == Proven || ctx.Err() != nil || a.down || (at != "" && !strings.HasPrefix(e.path, at)) {
				return true
			}
			p := &probe{application: a, target: t, visitor: a.visitors[n], request: Request{Method: e.method, Path: e.path, Input: restOfPath, Fields: plan.fields[1]}}
			first := p.knock()
			if !first.entered && (first.status == http.StatusNotFound || first.status == http.StatusMethodNotAllowed) {
				return true
			}
			if first.entered && e.route.Handler == t.function && !first.denied() {
				mounted[e.route.name()] = strings.TrimSuffix(e.path, "/")
			}
			if found := p.explore(ctx, first, plan); found.State != Untried || outcome.State == Untried {
				if outcome = found; found.State == Proven {
					found.Proof.Route, found.Proof.Visitor = e.route.name(), n
				}
			}
			return first.entered && outcome.State == Withstood
		})
	}
	return outcome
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
		return untried("%s needs a sign-in, and none that lingflow could get was accepted", shown)
	}
	outcome := untried("%s answered %d, and no request reached this line", shown, first.status)
	if !first.entered && !first.objected() && first.status < http.StatusInternalServerError {
		return outcome
	}
	oracle := oracleOf(p.target.Rule)
	for p.request = range plan.variations(p.request) {
		if ctx.Err() != nil || p.down {
			break
		}
		if !oracle.arrives(p) {
			continue
		}
		if outcome = p.judge(ctx, oracle); outcome.State == Proven {
			break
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
					if !yield(base) {
						return
					}
				}
			}
		}
	}
}

// judge lets the oracle try all its inputs.
func (p *probe) judge(ctx context.Context, oracle oracle) Outcome {
	p.replies = nil
	input, effect := oracle.observe(ctx, p)
	switch {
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
