package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
)

// analysis is what the checks said of one version of the project.
type analysis struct {
	pass *check.Pass
	// byFile has a judgement for each of the pass's files.
	byFile []judgement
	// watched is set if each judgement has its premises.
	watched bool
	// whole has one result for each check.
	whole []check.Result
}

// results yields each result with the index of its check.
func (a *analysis) results(yield func(int, *check.Result) bool) {
	for _, j := range append(slices.Clip(a.byFile), judgement{results: a.whole}) {
		for index := range j.results {
			if !yield(index, &j.results[index]) {
				return
			}
		}
	}
}

// outcome is what the gates need beyond the verdict's own fields.
type outcome struct {
	examined        []finding.Examined
	newSuppressions []suppression
}

// analyse runs the checks and fills in the verdict's findings.
func (s *Subject) analyse(ctx context.Context, checks []check.Check, files []*project.Source, verdict *Verdict) (outcome, error) {
	checks = partsOf(checks)
	now := &analysis{pass: &check.Pass{Project: s.Project, Policy: s.Policy, Files: files}}
	if err := s.judgeProject(ctx, checks, now); err != nil {
		return outcome{}, err
	}
	found := now.findings(checks)
	fresh := found
	if s.Before != nil {
		before, err := s.judgeBase(ctx, checks, now)
		if err != nil {
			return outcome{}, err
		}
		fresh = s.introduced(found, before.findings(checks))
		compared, err := s.judgeChange(ctx, checks, before.pass, now)
		if err != nil {
			return outcome{}, err
		}
		found, fresh = append(found, compared...), append(fresh, compared...)
	}
	suppressions := suppressionsInAll(files)
	explainShipped(fresh, now.pass.Shipped)
	s.settleFindings(verdict, found, fresh, suppressions, checks)
	verdict.Content = contentID(files)
	return outcome{s.gather(verdict, checks, now), s.newSuppressions(suppressions)}, nil
}

// newAnalysis returns one of the files that checks see, for a caller that gives no verdict.
func (s *Subject) newAnalysis(ctx context.Context) (*analysis, error) {
	files, err := s.selectFiles(ctx, newVerdict(s, nil))
	return &analysis{pass: &check.Pass{Project: s.Project, Policy: s.Policy, Files: files}}, err
}

// partsOf returns the judges that the checks come to.
func partsOf(checks []check.Check) (parts []check.Check) {
	for _, c := range withParseErrors(checks) {
		parts = append(parts, c.Parts()...)
	}
	return parts
}

// withParseErrors keeps "this file was not understood" in the verdict when the
// syntax check is left out and another check depends on parsing.
func withParseErrors(checks []check.Check) []check.Check {
	if !parses(checks) || slices.Contains(namesOf(checks), syntax.Check.Name) {
		return checks
	}
	return append(slices.Clip(checks), check.Check{Name: "parse", File: func(pass *check.Pass) (judge, error) {
		full, err := syntax.Check.File(pass)
		return func(file *project.Source) check.Result { return check.Result{Unchecked: full(file).Unchecked} }, err
	}})
}

func (s *Subject) judgeProject(ctx context.Context, checks []check.Check, a *analysis) error {
	if err := s.judgeWithCache(ctx, checks, a); err != nil {
		return err
	}
	return s.judgeWhole(ctx, checks, a, func(int) bool { return true })
}

func (s *Subject) judgeWhole(ctx context.Context, checks []check.Check, a *analysis, wanted func(check int) bool) (err error) {
	a.whole = make([]check.Result, len(checks))
	for index, c := range checks {
		if c.Tree == nil || s.Project.Partial || !wanted(index) {
			continue
		}
		pass := *a.pass
		pass.Facts = make([][]byte, len(a.byFile))
		for at, j := range a.byFile {
			pass.Facts[at] = j.results[index].Facts
		}
		s.progress(c.Name, 0, 0)
		if a.whole[index], err = c.Tree(ctx, &pass); err != nil {
			return err
		}
	}
	return nil
}

func (s *Subject) judgeChange(ctx context.Context, checks []check.Check, before *check.Pass, now *analysis) ([]finding.Finding, error) {
	change := lists.Filter(s.Change, func(file repo.FileChange) bool {
		return !s.foreign(file.Path()) || (file.Old != "" && !s.foreign(file.Old))
	})
	var found []finding.Finding
	for index, c := range checks {
		if c.Change == nil {
			continue
		}
		s.progress(c.Name, 0, 0)
		result, err := c.Change(ctx, before, now.pass, change)
		if err != nil {
			return nil, err
		}
		found = appendAs(found, c.Name, result.Findings)
		now.whole[index].Add(result)
	}
	return found, nil
}

func (a *analysis) findings(checks []check.Check) []finding.Finding {
	var found []finding.Finding
	for index, result := range a.results {
		found = appendAs(found, checks[index].Name, result.Findings)
	}
	return found
}

func appendAs(all []finding.Finding, name string, found []finding.Finding) []finding.Finding {
	for _, f := range found {
		f.Check = name
		all = append(all, f)
	}
	return all
}

// gather moves all but the findings into the verdict, and returns the examined places.
func (s *Subject) gather(verdict *Verdict, checks []check.Check, a *analysis) []finding.Examined {
	var examined []finding.Examined
	oldUnchecked := map[string]bool{}
	for index, result := range a.results {
		examined = append(examined, lists.Filter(result.Examined, func(e finding.Examined) bool { return s.touches(e.Path) })...)
		for _, unchecked := range result.Unchecked {
			if s.touches(unchecked.Path) {
				verdict.Unchecked = append(verdict.Unchecked, unchecked)
			} else if s.InScope(unchecked.Path) {
				oldUnchecked[unchecked.Path] = true
			}
		}
		verdict.NotChecked = append(verdict.NotChecked, result.NotChecked...)
		verdict.addDetails(checks[index].Name, result.Details)
	}
	if len(oldUnchecked) > 0 {
		verdict.NotChecked = append(verdict.NotChecked, terminal.Count(len(oldUnchecked), "file")+" outside the change could not be analysed")
	}
	slices.Sort(verdict.NotChecked)
	verdict.NotChecked = slices.Compact(verdict.NotChecked)
	slices.SortStableFunc(verdict.Unchecked, func(a, b finding.Unchecked) int { return strings.Compare(a.Path, b.Path) })
	verdict.Unchecked = slices.CompactFunc(verdict.Unchecked, func(a, b finding.Unchecked) bool { return a.Path == b.Path })
	return examined
}

func (v *Verdict) addDetails(name string, details check.Details) {
	if details == nil {
		return
	}
	if v.Details == nil {
		v.Details = map[string]Details{}
	}
	v.Details[name] = Details{details.Summary(), details}
}
