package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/report"
)

// accessRule is what a model reports of an entry point. No check has it.
var accessRule = &finding.Rule{
	ID: "broken-access-control", Severity: finding.High, CWE: []int{284},
	Fix: "Check who is signed in, and that they may use this very object, before acting on the request.",
}

// item is a sink that the engine could not settle, or an entry point.
type item struct {
	id    string
	sink  *Sink
	entry *EntryPoint
}

func (i item) rule() *finding.Rule {
	if i.sink == nil {
		return accessRule
	}
	return ruleOf(*i.sink)
}

func ruleOf(sink Sink) *finding.Rule {
	rule, _ := gate.RuleByID(sink.Rule) // it is built in
	return rule.Rule
}

// openItems returns what a model has yet to examine, the gravest first.
func (a *auditor) openItems() (items []item) {
	for index := range a.Sinks {
		if a.Sinks[index].ExaminedBy == "" {
			items = append(items, item{id: fmt.Sprint("S", index+1), sink: &a.Sinks[index]})
		}
	}
	if a.Backend == nil {
		return items
	}
	for index := range a.EntryPoints {
		if !a.EntryPoints[index].Reviewed {
			items = append(items, item{id: fmt.Sprint("E", index+1), entry: &a.EntryPoints[index]})
		}
	}
	severities := map[string]finding.Severity{}
	for _, i := range items {
		severities[i.id] = i.rule().Severity
	}
	slices.SortStableFunc(items, func(x, y item) int { return cmp.Compare(severities[y.id], severities[x.id]) })
	return items
}

const (
	batchSize = 8
	// atOnce is how many batches are asked for at the same time.
	atOnce = 3
)

// analyse has the open items examined, round after round, for as long as the orchestrator sends it back.
func (a *auditor) analyse(ctx context.Context) error {
	for round, idle := 1, 0; ; round++ {
		before := len(a.openItems())
		exhausted, err := a.analyseOnce(ctx, round)
		if err != nil {
			return err
		}
		if len(a.openItems()) < before {
			idle = 0
		} else if !exhausted && a.Backend != nil {
			idle++
		}
		if choice, err := a.decideCoverage(ctx, round, idle, exhausted); err != nil || choice == moveOn {
			a.OutOfBudget = exhausted
			return err
		}
		if exhausted {
			a.analysisShare = 100
		}
	}
}

func (a *auditor) analyseOnce(ctx context.Context, round int) (exhausted bool, err error) {
	if a.Backend == nil {
		return false, nil
	}
	batches := slices.Collect(slices.Chunk(a.openItems(), batchSize))
	for done, together := 0, atOnce; done < len(batches) && !exhausted; {
		a.progress(fmt.Sprint("analysis, round ", round), done, len(batches))
		group, budget := batches[done:min(done+together, len(batches))], share(a.Budget, a.analysisShare).Less(a.Usage)
		questions, excerpts := make([]agent.Request, len(group)), make([]*excerpt, len(group))
		for index, batch := range group {
			questions[index], excerpts[index] = a.analysisQuestion(batch, round)
		}
		if together > 1 && slices.ContainsFunc(questions, func(q agent.Request) bool { return !affords(share(budget, 100/len(group)), estimate(q)) }) {
			together = 1 // what is left may still cover one
			continue
		}
		answers, err := a.ask(ctx, budget, questions...)
		if err != nil {
			return false, err
		}
		for index, got := range answers {
			exhausted = exhausted || got.OutOfBudget
			a.takeAssessments(group[index], excerpts[index], got)
		}
		done += len(group)
	}
	return exhausted, nil
}

func (a *auditor) analysisQuestion(batch []item, round int) (agent.Request, *excerpt) {
	var list strings.Builder
	code := a.newExcerpt()
	for _, i := range batch {
		if i.sink != nil {
			fmt.Fprintf(&list, "%s: %s sink at %s\n", i.id, i.sink.Class, report.Location(i.sink.Place))
			code.addWithNeighbours(i.sink.Place)
			continue
		}
		fmt.Fprintf(&list, "%s: entry point %s %q at %s:%d, guards %q\n", i.id, i.entry.Method, withoutProse(i.entry.Route), i.entry.Path, i.entry.Line, i.entry.Guards)
		if code.addLines(i.entry.Path, i.entry.Line, i.entry.Line); i.entry.Handler != nil {
			code.addWithNeighbours(*i.entry.Handler)
		}
	}
	assessment := object(`"id":{"type":"string"},"flawed":{"type":"boolean"},"reason":{"type":"string"},"citation":`+citation.Schema, "id", "flawed", "reason", "citation")
	return agent.Request{
		Role: "auditor", Step: "analysis", Attempt: round, System: brief("auditor"),
		Prompt: fmt.Sprintf("Stack: %s\n\n%s\n%s", strings.Join(a.Stack, ", "), citation.Fence("items", list.String()), code),
		Schema: object(`"assessments":{"type":"array","items":`+string(assessment)+`}`, "assessments"),
	}, code
}

// takeAssessments accepts those that quote real code. An item whose assessment does not stays open.
func (a *auditor) takeAssessments(batch []item, code *excerpt, got answer) {
	var said struct {
		Assessments []struct {
			ID, Reason string
			Flawed     bool
			Citation   citation.Citation
		}
	}
	got.into(&said)
	for _, claim := range said.Assessments {
		line, found := code.locate(claim.Citation)
		at := slices.IndexFunc(batch, func(i item) bool { return i.id == claim.ID })
		if !found || at < 0 {
			dropped := finding.Unchecked{Path: plain(fmt.Sprint(claim.Citation.Path, ":", claim.Citation.Line)), Reason: plain(claim.Reason)}
			if claim.Flawed && !slices.Contains(a.Dropped, dropped) {
				a.Dropped = append(a.Dropped, dropped)
			}
			continue
		}
		i, place := batch[at], finding.Place{Path: claim.Citation.Path, Line: line}
		if i.sink == nil {
			i.entry.Reviewed = true
		} else {
			i.sink.ExaminedBy, i.sink.Assessment = byModel, plain(claim.Reason)
		}
		if claim.Flawed {
			a.addClaim(i, place, plain(claim.Reason))
		}
	}
}

// addClaim reports a model's finding, unverified. One about a sink stands at the sink.
func (a *auditor) addClaim(i item, cited finding.Place, reason string) {
	f := a.findingAt(i.rule(), cited, reason)
	if source := f.Place; i.sink != nil {
		f = a.findingAt(i.rule(), i.sink.Place, reason)
		f.Flow = []finding.Step{{Place: source, Note: "is where the model sees the data"}, {Place: f.Place, Note: "reaches " + i.sink.Name}}
	}
	if !a.reports(f.Rule, f.Place) {
		a.Findings = append(a.Findings, Finding{
			Finding: f, FoundBy: byModel, Fidelity: StaticOnly, Verdict: Uncertain,
			Evidence: []string{"A model claims it, and quotes code that is there."},
		})
	}
}

// findingAt returns a finding with all that the gate adds to its own.
func (a *auditor) findingAt(rule *finding.Rule, place finding.Place, message string) finding.Finding {
	place.Source = agent.Shorten(redact.File(place.Path, a.subject.Project.Source(place.Path).Text().Line(place.Line)), 400)
	f := rule.In(place, message)
	f.Check, f.Fix, f.Fingerprint = security.Check.Name, rule.Fix, digest(f.Rule, f.Place)
	return f
}

func (a *auditor) reports(rule string, place finding.Place) bool {
	return slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Rule == rule && f.Path == place.Path && f.Line == place.Line })
}
