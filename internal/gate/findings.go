package gate

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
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
	annotator := newAnnotator(s, rulesOf(append(slices.Clip(checks), suppressionCheck)), all)
	reported := once(append(lists.Filter(fresh, s.concerns), s.faultySuppressions(suppressions, checks)...))
	for _, f := range reported {
		annotator.annotate(&f)
		if by := index.find(f); by != nil {
			verdict.Suppressed = append(verdict.Suppressed, Suppressed{f, redact.Text(by.reason)})
		} else {
			verdict.Findings = append(verdict.Findings, f)
		}
	}
	if s.Before != nil {
		counts := func(f finding.Finding) bool { return s.concerns(f) && index.find(f) == nil && !Informs(f.Check) }
		verdict.Old = len(once(lists.Filter(all, counts))) - len(once(lists.Filter(fresh, counts)))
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
	for at := len(findings) - 1; at > 0; at-- {
		if kept, dropped := &findings[at-1], findings[at]; len(dropped.Flow) > 0 && samePlace(*kept, dropped) == 0 {
			kept.Related = allSteps(kept.Related, dropped.Related)
		}
	}
	findings = slices.CompactFunc(findings, func(a, b finding.Finding) bool { return samePlace(a, b) == 0 })
	slices.SortStableFunc(findings, finding.WorstFirst)

	// One literal may be both a credential by its name and a key by its use.
	checkAt := map[finding.Place]string{}
	return lists.Filter(findings, func(f finding.Finding) bool {
		if !IsCredential(f) {
			return true
		}
		line := finding.Place{Path: f.Path, Line: f.Line}
		checkAt[line] = cmp.Or(checkAt[line], f.Check)
		return checkAt[line] == f.Check
	})
}

// allSteps lets the one finding at a sink list the lines to fix on every way into it.
func allSteps(some, more []finding.Step) []finding.Step {
	steps := slices.Concat(some, more)
	slices.SortStableFunc(steps, func(a, b finding.Step) int { return a.Compare(b.Place) })
	return slices.CompactFunc(steps, func(a, b finding.Step) bool { return a.Place == b.Place })
}

// IsCredential reports whether a finding's place is a credential itself.
func IsCredential(f finding.Finding) bool {
	return slices.ContainsFunc(f.CWE, policy.CWE(798).Includes)
}
