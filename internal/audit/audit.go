// Package audit accounts for every dangerous call in a project, and says how sure each finding is.
//
// Recon collects facts, analysis examines the sinks, and verification gives each finding a
// fidelity and a verdict. The order is fixed in code. None of it needs a model.
package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/audit/proof"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
)

// Options say what to audit and how. The zero value audits the project around the current folder, statically.
type Options struct {
	// Dir, Paths, ConfigDir and NoCache are as in [gate.Options].
	Dir       string
	Paths     []string
	ConfigDir string
	NoCache   bool

	// Backend, if set, plays the analyst, the judges and the author of harnesses. BackendName tells one from another.
	Backend     agent.Backend
	BackendName string
	Budget      agent.Budget

	// Prove runs the project's code in the sandbox. Proofs are saved in ProofDir, by default one of lingflow's own.
	Prove    bool
	ProofDir string

	// Progress, if set, is told of each stage, from any goroutine. total is 0 if unknown.
	Progress func(stage string, done, total int)
}

func (o Options) open(ctx context.Context) (*gate.Subject, error) {
	return gate.Open(ctx, gate.Options{
		Dir: o.Dir, Paths: o.Paths, ConfigDir: o.ConfigDir, NoCache: o.NoCache, Progress: o.Progress,
		Only: []string{secrets.Check.Name, security.Check.Name},
	})
}

func (o Options) progress(stage string, done, total int) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

// auditor is one audit at work.
type auditor struct {
	Options
	*Result
	subject *gate.Subject
	// record is nil where nothing is slow or paid for.
	record *record
	// analysisShare is the percentage of the budget that analysis may spend.
	analysisShare int
	shownTexts    map[string]*ir.Text
}

// Run audits a project. One that was cut off, or ran out of budget, goes on where it stopped.
func Run(ctx context.Context, options Options) (*Result, error) {
	if options.Prove {
		if err := proof.Available(); err != nil {
			return nil, err
		}
	}
	subject, err := options.open(ctx)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	verdict, err := subject.Judge(ctx)
	if err != nil {
		return nil, err
	}
	a := &auditor{Options: options, subject: subject, shownTexts: map[string]*ir.Text{}, Result: &Result{
		Findings: []Finding{}, Dismissed: []Finding{}, Dropped: []finding.Unchecked{},
		Suppressed: verdict.Suppressed, Content: verdict.Content, Policy: verdict.Policy, verdict: verdict,
	}}
	if err := a.recon(ctx); err != nil {
		return nil, err
	}
	if options.Backend == nil && !options.Prove {
		err = a.examine(ctx)
	} else {
		err = a.durably(ctx, a.examine)
	}
	if err != nil {
		return nil, err
	}
	return a.Result, nil
}

// examine is the skeleton after recon.
func (a *auditor) examine(ctx context.Context) error {
	a.adoptFindings()
	for _, stage := range []func(context.Context) error{a.splitBudget, a.analyse, a.verify} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	a.conclude()
	return nil
}

func (a *auditor) conclude() {
	slices.SortStableFunc(a.Findings, func(x, y Finding) int {
		return cmp.Or(x.Verdict.doubt()-y.Verdict.doubt(), finding.WorstFirst(x.Finding, y.Finding))
	})
	if first := slices.IndexFunc(a.Findings, func(f Finding) bool { return f.Verdict == FalsePositive }); first >= 0 {
		a.Findings, a.Dismissed = a.Findings[:first:first], a.Findings[first:]
	}
	a.Coverage = Coverage{Sinks: len(a.Sinks), Unexamined: []finding.Place{}}
	for _, sink := range a.Sinks {
		switch sink.ExaminedBy {
		case byEngine:
			a.Coverage.ByEngine++
		case byModel:
			a.Coverage.ByModel++
		case byOracle:
			a.Coverage.ByOracle++
		default:
			a.Coverage.Unexamined = append(a.Coverage.Unexamined, sink.Place)
		}
	}
}
