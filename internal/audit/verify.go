package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/audit/proof"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow"
)

// adoptFindings takes over the gate's findings, each with what its static record supports.
func (a *auditor) adoptFindings() {
	type site struct {
		rule, path   string
		line, column int
	}
	sinks := map[site]*Sink{}
	for index, sink := range a.Sinks {
		sinks[site{sink.Rule, sink.Path, sink.Line, sink.Column}] = &a.Sinks[index]
	}
	for _, found := range a.verdict.Findings {
		f := Finding{Finding: found, FoundBy: byEngine, Fidelity: StaticOnly, Verdict: Likely, Evidence: []string{"The construct is unsafe as it is written."}}
		switch sink := sinks[site{f.Rule, f.Path, f.Line, f.Column}]; {
		case sink != nil && sink.Reachability == SinkReachable, sink == nil && len(f.Flow) > 0 && f.Severity > finding.Medium:
			f.Fidelity, f.Evidence[0] = Reachable, "The engine followed untrusted data to this line, and met nothing that makes it safe."
		case sink != nil:
			f.Verdict, f.Evidence[0] = Uncertain, "Data arrives unsanitised, but no request is known to supply it."
		case f.Severity == finding.Low:
			f.Verdict = Uncertain
		}
		a.Findings = append(a.Findings, f)
	}
}

func provable(f Finding) bool { return proof.Supports(f.Rule) }

// verify runs the oracles first, since what they confirm needs no judge.
func (a *auditor) verify(ctx context.Context) error {
	slices.SortStableFunc(a.Findings, func(x, y Finding) int { return finding.WorstFirst(x.Finding, y.Finding) })
	levels, err := a.decideLevels(ctx)
	if err != nil {
		return err
	}
	suspects := a.suspects()
	var toProve []*Finding
	for index := range a.Findings {
		if levels[index].prove {
			toProve = append(toProve, &a.Findings[index])
		}
	}
	if err := a.prove(ctx, append(toProve, suspects...)); err != nil {
		return err
	}
	a.adoptProven(suspects)
	for index := range levels {
		if f := &a.Findings[index]; levels[index].judge && f.Verdict != Confirmed {
			a.progress("judging", index, len(levels))
			if err := a.judge(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// suspects returns a would-be finding for each sink that the engine could not trace, and nobody has reported.
func (a *auditor) suspects() (suspects []*Finding) {
	for _, sink := range a.Sinks {
		if a.Prove && sink.ExaminedBy != byEngine && proof.Supports(sink.Rule) && !a.reports(sink.Rule, sink.Place) {
			found := a.findingAt(ruleOf(sink), sink.Place, "Request data reaches "+sink.Name+" by a way that the engine could not follow.")
			suspects = append(suspects, &Finding{Finding: found, FoundBy: byOracle})
		}
	}
	return suspects
}

func (a *auditor) adoptProven(suspects []*Finding) {
	for _, f := range suspects {
		if f.Verdict != Confirmed {
			continue
		}
		a.Findings = append(a.Findings, *f)
		sink := &a.Sinks[slices.IndexFunc(a.Sinks, func(sink Sink) bool { return sink.Rule == f.Rule && sink.Compare(f.Place) == 0 })]
		sink.State, sink.Reachability, sink.ExaminedBy = flow.Tainted.String(), SinkReachable, byOracle
	}
}

// provenAtOnce is how many findings share one start of the application, and one checkpoint.
const provenAtOnce = 32

func (a *auditor) prove(ctx context.Context, findings []*Finding) error {
	var sinks []finding.Finding
	for _, sink := range a.Sinks {
		if sink.State != flow.Constant.String() {
			sinks = append(sinks, finding.Finding{Rule: sink.Rule, Place: sink.Place, Flow: sink.Flow})
		}
	}
	done := 0
	for batch := range slices.Chunk(findings, provenAtOnce) {
		bare := make([]finding.Finding, len(batch))
		for index, f := range batch {
			bare[index] = f.Finding
		}
		outcomes, err := checkpoint(a, "proof", func() ([]proof.Outcome, error) {
			return proof.Prove(ctx, a.subject, bare, sinks, func(more int) { a.progress("proving", done+more, len(findings)) })
		})
		if err != nil {
			return err
		}
		for index, outcome := range outcomes {
			if outcome.State == proof.Untried && a.Backend != nil && batch[index].FoundBy != byOracle {
				if outcome, err = a.proveByModel(ctx, batch[index], sinks, outcome); err != nil {
					return err
				}
			}
			if err := a.takeOutcome(batch[index], outcome); err != nil {
				return err
			}
		}
		done += len(batch)
	}
	return nil
}

const harnessAttempts = 2

// proveByModel has a model write a harness, and tells it once why that did not do.
func (a *auditor) proveByModel(ctx context.Context, f *Finding, sinks []finding.Finding, outcome proof.Outcome) (proof.Outcome, error) {
	file := proof.HarnessFor(a.subject, f.Finding)
	for attempt := 1; file != "" && attempt <= harnessAttempts && (outcome.State == proof.Untried || outcome.State == proof.Refused); attempt++ {
		a.progress("writing a harness", 0, 0)
		code := a.excerptOf(f)
		for path := range code.lines {
			code.addLines(path, 1, around) // its imports, fields and constructors
		}
		answers, err := a.ask(ctx, a.left(), agent.Request{
			Role: "prover", Step: "proof", Attempt: attempt, System: brief("prover") + proof.HarnessRules,
			Prompt: fmt.Sprintf("%s\nThe harness will be %q.\n%s\n%s", describe(f), file, citation.Fence("what stood in the way so far", outcome.Detail), code),
			Schema: object(`"harness":{"type":"string"}`, "harness"),
		})
		var said struct{ Harness string }
		if err != nil || !answers[0].into(&said) || strings.TrimSpace(said.Harness) == "" {
			a.OutOfBudget = a.OutOfBudget || (err == nil && answers[0].OutOfBudget)
			return outcome, err
		}
		if outcome, err = checkpoint(a, "harness", func() (proof.Outcome, error) { return proof.ByHarness(ctx, a.subject, f.Finding, sinks, said.Harness) }); err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

// takeOutcome is the only place where a finding is confirmed.
func (a *auditor) takeOutcome(f *Finding, outcome proof.Outcome) (err error) {
	switch outcome.State {
	case proof.Proven:
		f.Fidelity, f.Verdict, f.Evidence = Proven, Confirmed, append(f.Evidence, outcome.Detail)
		f.Proof, err = a.save(f, outcome.Proof)
	case proof.Withstood:
		// Our inputs are few, so their failure clears nothing.
		f.Evidence = append(f.Evidence, "It is not proven: "+outcome.Detail+".")
	default:
		f.Fidelity, f.Reason = Unverifiable, outcome.Detail
	}
	return err
}

func (o Options) proofDir(root string) (string, error) {
	if o.ProofDir != "" {
		return o.ProofDir, nil
	}
	dir, err := stateDir(root)
	return filepath.Join(dir, "proofs"), err
}

func (a *auditor) save(f *Finding, p *proof.Proof) (string, error) {
	dir, err := a.proofDir(a.subject.Checkout.Root)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	encoded, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return "", err
	}
	a.Proofs = dir
	file := filepath.Join(dir, fmt.Sprintf("%s-%.12s.json", f.Rule, f.Fingerprint))
	return file, os.WriteFile(file, append(encoded, '\n'), 0o644)
}
