package proof

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Format is the version of a saved [Proof].
const Format = 1

// Proof says how a flaw was shown. It holds no marker, credential, host or port.
type Proof struct {
	Format int    `json:"format"`
	Rule   string `json:"rule"`
	// Path and Line are where the flaw was.
	Path string `json:"path"`
	Line int    `json:"line"`
	// File and Function are where the data enters.
	File     string `json:"file"`
	Function string `json:"function,omitempty"`
	// Nth counts the nameless functions in Function, if it is one of those.
	Nth int `json:"nth,omitempty"`

	// Route and Request are those of a proof through the application.
	Route   string   `json:"route,omitempty"`
	Request *Request `json:"request,omitempty"`
	// Visitor is 0 if no sign-in was needed, and else says which one worked.
	Visitor int `json:"visitor,omitempty"`

	// Harness is the code of a proof through a call.
	Harness string `json:"harness,omitempty"`
}

func newProof(t *target, request Request) *Proof {
	file, scope := t.function.File(), finding.ScopeOf(t.function)
	return &Proof{
		Format: Format, Rule: t.Rule, Path: t.Path, Line: t.Line, Request: &request,
		File: file.Path, Function: scope, Nth: slices.Index(functionsNamed(file, scope), t.function),
	}
}

// Load reads a saved proof.
func Load(file string) (*Proof, error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var p Proof
	switch err := json.Unmarshal([]byte(repo.Decode(raw)), &p); {
	case p.Format > Format:
		return nil, persist.Newer(file, p.Format)
	case err != nil:
		return nil, fmt.Errorf("%s is not a proof: %w", file, err)
	case p.Format < 1 || min(p.Visitor, p.Nth) < 0 || !Supports(p.Rule) || !filepath.IsLocal(p.File) || (p.Request == nil) == (p.Harness == ""):
		return nil, fmt.Errorf("%s is not a proof: it needs a format, a rule with an oracle, a file in the project, and a request or a harness", file)
	}
	return &p, nil
}

// Replay runs proofs against the project as it is now. A flaw that is still there is
// [Proven], and one that is fixed [Withstood]. Code that did not run is never taken as fixed.
func Replay(ctx context.Context, subject *gate.Subject, proofs []*Proof, progress func(done int)) ([]Outcome, error) {
	targets := lists.Map(proofs, func(p *Proof) *target { return p.locate(subject) })
	outcomes, err := attemptAll(subject, targets, progress, func(w *workspace, index int) error { return w.replay(ctx, proofs[index], targets[index]) })
	if err != nil || !slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.State == Withstood }) {
		return outcomes, err
	}
	verdict, err := subject.Judge(ctx)
	if err != nil {
		return nil, err
	}
	return outcomes, searchAgain(ctx, subject, verdict.Findings, proofs, outcomes)
}

// searchAgain keeps a flaw from passing because its request has changed, as by a renamed field: where
// the engine still reports it, a new request is searched for. A replay in which every request failed passes
// only if the engine agrees: a fix may refuse all inputs so, but so does a handler that breaks before its flaw.
func searchAgain(ctx context.Context, subject *gate.Subject, findings []finding.Finding, proofs []*Proof, outcomes []Outcome) error {
	var remaining []finding.Finding
	for _, found := range findings {
		doubted := false
		for index, p := range proofs {
			if outcomes[index].State == Proven || found.Rule != p.Rule {
				continue
			}
			if outcomes[index].onlyErrors && p.entersAt(newTarget(subject, found).function) {
				outcomes[index].State, outcomes[index].Detail = Untried, "every request failed with a server error, and the engine still reports the flaw"
			}
			inItsFile := slices.ContainsFunc(found.Flow, func(step finding.Step) bool { return step.Path == p.File })
			doubted = doubted || inItsFile && (outcomes[index].State == Withstood || outcomes[index].onlyErrors)
		}
		if doubted {
			remaining = append(remaining, found)
		}
	}
	if len(remaining) == 0 {
		return nil
	}
	fresh, err := Prove(ctx, subject, remaining, nil, func(int) {})
	for _, outcome := range fresh {
		for index, p := range proofs {
			if now := outcome.Proof; now != nil && now.Rule == p.Rule && now.File == p.File && now.Route == p.Route && now.Function == p.Function {
				outcomes[index] = outcome
			}
		}
	}
	return err
}

func (w *workspace) replay(ctx context.Context, p *Proof, t *target) error {
	if p.Harness != "" {
		return w.withHarness(ctx, t, p.Harness, rerun)
	}
	return w.eachApplication(ctx, t, func(ctx context.Context, app *application) Outcome {
		outcome := untried("the sign-in that it needs no longer works")
		for n := p.Visitor; outcome.State == Untried && app.visitor(ctx, n) != nil; n++ {
			outcome = rerun(ctx, &probe{application: app, target: t, visitor: app.visitors[n], request: *p.Request})
		}
		return outcome
	})
}

func (p *Proof) entersAt(function ir.Node) bool {
	return function.OK() && function == p.functionIn(function.File())
}

// functionIn returns the function where the proof's data enters, if a file is its own and still has it.
func (p *Proof) functionIn(file *ir.File) ir.Node {
	if named := functionsNamed(file, p.Function); file.Path == p.File && p.Nth < len(named) {
		return named[p.Nth]
	}
	return ir.Node{}
}

// locate finds the function that a proof must reach: its route's handler, or the one that it calls.
func (p *Proof) locate(subject *gate.Subject) *target {
	t := &target{Finding: finding.Finding{Rule: p.Rule, Place: finding.Place{Path: p.Path, Line: p.Line}}}
	t.outcome = untried("the project no longer has %s", cmp.Or(p.Route, p.Function))
	parse := func(file string) *ir.File { return subject.Project.Source(file).IR() }
	file := parse(p.File)
	if file == nil || !subject.Project.Has(p.File) {
		return t
	}
	if p.Harness == "" {
		files, _ := subject.Project.List() // opening the workspace reports a failure
		files = lists.Filter(files, func(file string) bool { return strings.HasSuffix(p.Route, " in "+file) })
		for _, r := range routesOf(resolve.Of(subject.Project), files, parse) {
			if r.name() == p.Route && r.Handler.OK() {
				t.function = r.Handler
				return t
			}
		}
	}
	t.function = p.functionIn(file)
	return t
}

// functionsNamed returns a function, and the nameless ones in it.
func functionsNamed(file *ir.File, scope string) []ir.Node {
	return lists.Filter(slices.Collect(file.Root().Find(ir.Func)), func(function ir.Node) bool { return finding.ScopeOf(function) == scope })
}

// rerun tries all of the oracle's inputs in a saved request, and counts an effect of any statement.
func rerun(ctx context.Context, p *probe) Outcome {
	p.anywhere = true
	first := p.tryOrdinary()
	outcome := p.judge(ctx, oracleOf(p.target.Rule))
	replies := append(slices.Clip(p.replies), first)
	ran := slices.ContainsFunc(replies, func(r reply) bool { return (r.entered && !r.denied()) || r.status == http.StatusUnprocessableEntity })
	switch {
	case outcome.State == Proven:
		return Outcome{State: Proven, Detail: outcome.Detail}
	case !ran || p.down || errors.Is(ctx.Err(), context.DeadlineExceeded):
		return untried("its code did not run to the end of the test; the first answer had status %d", first.status)
	}
	return Outcome{
		State: Withstood, Detail: fmt.Sprintf("its code ran, and no marker had an effect; an ordinary input got status %d", first.status),
		onlyErrors: lists.Every(replies, reply.failed),
	}
}
