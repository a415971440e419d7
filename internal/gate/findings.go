package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
)

// settleFindings puts the fresh findings into the verdict as users see them: in
// scope, once each, less the suppressed, and free of secrets.
func (s *Subject) settleFindings(verdict *Verdict, all, fresh []finding.Finding, suppressions []suppression, checks []check.Check) {
	index := indexSuppressions(suppressions)
	for _, f := range all {
		if by := index.find(f); by != nil {
			by.used = true
		}
	}
	dresser := newDresser(s, rulesOf(append(slices.Clip(checks), suppressionCheck)), all)
	reported := once(append(filter(fresh, s.concerns), s.faultySuppressions(suppressions, checks)...))
	for _, f := range reported {
		dresser.dress(&f)
		if by := index.find(f); by != nil {
			verdict.Suppressed = append(verdict.Suppressed, Suppressed{f, redact.Text(by.reason)})
		} else {
			verdict.Findings = append(verdict.Findings, f)
		}
	}
	if s.Before != nil {
		counts := func(f finding.Finding) bool { return s.concerns(f) && index.find(f) == nil && !Informs(f.Check) }
		verdict.Old = len(once(filter(all, counts))) - len(once(filter(fresh, counts)))
	}
}

// concerns reports whether a finding lies in what was asked for, or starts there.
func (s *Subject) concerns(f finding.Finding) bool {
	if s.Policy.Security.Paths.Exclude.Match(f.Path) && len(f.Flow) == 0 {
		return false
	}
	return s.InScope(f.Path) || slices.ContainsFunc(f.Flow, func(step finding.Step) bool { return s.InScope(step.Path) })
}

// once keeps one finding for each rule and place, worst first: the most severe,
// and of those the one that is quickest to follow.
func once(findings []finding.Finding) []finding.Finding {
	samePlace := func(a, b finding.Finding) int {
		return cmp.Or(a.Compare(b.Place), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Principle, b.Principle), cmp.Compare(a.Before, b.Before))
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(samePlace(a, b), cmp.Compare(b.Severity, a.Severity), cmp.Compare(len(a.Flow), len(b.Flow)))
	})
	findings = slices.CompactFunc(findings, func(a, b finding.Finding) bool { return samePlace(a, b) == 0 })
	slices.SortStableFunc(findings, finding.WorstFirst)

	// One literal may be both a credential by its name and a key by its use.
	checkAt := map[finding.Place]string{}
	return filter(findings, func(f finding.Finding) bool {
		if !isCredential(f) {
			return true
		}
		line := finding.Place{Path: f.Path, Line: f.Line}
		checkAt[line] = cmp.Or(checkAt[line], f.Check)
		return checkAt[line] == f.Check
	})
}

// isCredential reports whether a finding's place is a credential itself.
func isCredential(f finding.Finding) bool {
	return slices.ContainsFunc(f.CWE, policy.CWE(798).Includes)
}

// dresser fills in what the gate adds to a finding.
type dresser struct {
	subject  *Subject
	fixes    map[string]string
	redacted map[*project.Source]*ir.Text
	seen     map[string]int
	// keys are literals that only data flow shows to be secret, by path.
	keys map[string][]finding.Place
}

func newDresser(s *Subject, rules []Rule, all []finding.Finding) *dresser {
	d := &dresser{s, map[string]string{}, map[*project.Source]*ir.Text{}, map[string]int{}, map[string][]finding.Place{}}
	for _, f := range all {
		if f.Check == security.Check.Name && isCredential(f) {
			d.keys[f.Path] = append(d.keys[f.Path], f.Place)
		}
	}
	for _, rule := range rules {
		d.fixes[rule.ID] = rule.Fix
	}
	return d
}

func (d *dresser) dress(f *finding.Finding) {
	f.Fix = cmp.Or(f.Fix, d.fixes[f.Rule])
	f.Message, f.Before, f.After = redact.Text(f.Message), redact.File(f.Path, f.Before), redact.File(f.Path, f.After)
	if f.CWE == nil {
		f.CWE = []int{}
	}
	d.quote(&f.Place)
	f.Flow, f.Related = d.quoteAll(f.Flow), d.quoteAll(f.Related)

	// Made from redacted text, or it would let a weak password be guessed.
	identity := digest(f.Rule, f.Scope, codeAt(d.text(f.Path), f.Place))
	f.Fingerprint = digest(identity, strconv.Itoa(d.seen[identity]))[:32]
	d.seen[identity]++
}

func (d *dresser) quoteAll(steps []finding.Step) []finding.Step {
	steps = slices.Clone(steps)
	for index := range steps {
		d.quote(&steps[index].Place)
		steps[index].Note = redact.Text(steps[index].Note)
	}
	return steps
}

// maxQuoted is how many code points of a line are kept.
const maxQuoted = 400

func (d *dresser) quote(place *finding.Place) {
	if place.Line == 0 {
		return
	}
	place.Source = d.text(place.Path).Line(place.Line)
	count := 0
	for offset := range place.Source {
		if count++; count > maxQuoted {
			place.Source = place.Source[:offset] + "…"
			return
		}
	}
}

// text returns a file with its secrets masked; a deleted one as it was.
func (d *dresser) text(path string) *ir.Text {
	source := d.subject.Project.Source(path)
	if source.Err() != nil && d.subject.Before != nil {
		source = d.subject.Before.Source(path)
	}
	if d.redacted[source] == nil {
		text := ir.NewText(redact.File(path, source.Text().Source))
		for _, key := range d.keys[path] {
			span := key.Span(text)
			text = ir.NewText(text.Source[:span.Start] + strings.Map(masked, text.Slice(span)) + text.Source[span.End:])
		}
		d.redacted[source] = text
	}
	return d.redacted[source]
}

func masked(r rune) rune {
	if strings.ContainsRune("\r\n\"'`", r) {
		return r
	}
	return '*'
}
