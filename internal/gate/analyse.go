package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
)

// analysis is what the checks said of one version of the project.
type analysis struct {
	pass *check.Pass
	// byFile has, for each of the pass's files, one result for each check.
	byFile [][]check.Result
	// whole has one result for each check.
	whole  []check.Result
	ledger ledger
}

// outcome is what the gates need beyond the verdict's own fields.
type outcome struct {
	examined        []finding.Examined
	newSuppressions []suppression
}

// analyse runs the checks and fills in the verdict's findings.
func (s *Subject) analyse(ctx context.Context, checks []check.Check, files []*project.Source, verdict *Verdict) (outcome, error) {
	checks = withParseErrors(checks)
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
	var suppressions []suppression
	for _, file := range files {
		suppressions = append(suppressions, suppressionsIn(file)...)
	}
	s.settleFindings(verdict, found, fresh, suppressions, checks)
	verdict.Content = contentID(files)
	return outcome{s.gather(verdict, checks, now), s.newSuppressions(suppressions)}, nil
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

type judge = func(*project.Source) check.Result

func (s *Subject) judgeProject(ctx context.Context, checks []check.Check, a *analysis) error {
	if err := s.judgeWithCache(ctx, checks, a); err != nil {
		return err
	}
	return s.judgeWhole(ctx, checks, a, func(int) bool { return true })
}

// judgeFiles runs every check on a file while its tree is warm in the processor's cache.
func (s *Subject) judgeFiles(ctx context.Context, checks []check.Check, pass *check.Pass, files []*project.Source) ([][]check.Result, error) {
	judges := make([]judge, len(checks))
	for index, c := range checks {
		if c.File == nil || len(files) == 0 {
			continue
		}
		var err error
		if judges[index], err = c.File(pass); err != nil {
			return nil, err
		}
	}
	var done atomic.Int64
	return parallel.Map(ctx, files, func(file *project.Source) []check.Result {
		results := make([]check.Result, len(checks))
		for index, judge := range judges {
			if c := checks[index]; judge != nil && (c.Follows || c.Tree != nil || s.InScope(file.Path)) {
				results[index] = safely(c.Name, judge, file)
			}
		}
		s.progress("checking", int(done.Add(1)), len(files))
		return results
	})
}

// safely turns a check's crash into an unchecked file, so that the rest is still judged.
func safely(name string, judge judge, file *project.Source) (result check.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = check.Result{Unchecked: []finding.Unchecked{{Path: file.Path, Reason: fmt.Sprintf("a fault in lingflow's %s check: %v", name, cause)}}}
		}
	}()
	return judge(file)
}

func (s *Subject) judgeWhole(ctx context.Context, checks []check.Check, a *analysis, wanted func(check int) bool) (err error) {
	a.whole = make([]check.Result, len(checks))
	for index, c := range checks {
		if c.Tree == nil || s.Project.Partial || !wanted(index) {
			continue
		}
		pass := *a.pass
		for _, results := range a.byFile {
			pass.Facts = append(pass.Facts, results[index].Facts)
		}
		s.progress(c.Name, 0, 0)
		if a.whole[index], err = c.Tree(ctx, &pass); err != nil {
			return err
		}
	}
	return nil
}

// judgeBase finds out which findings the base had. It judges only the files that
// changed, and those that give a finding now and that the change can reach.
func (s *Subject) judgeBase(ctx context.Context, checks []check.Check, now *analysis) (*analysis, error) {
	results := map[string][]check.Result{}
	var again []*project.Source
	reached := sync.OnceValue(func() map[string]bool { return now.ledger.reach(s.changedPathsAndKeys()) })
	for index, file := range now.pass.Files {
		if _, changed := s.changed[file.Path]; changed {
			continue
		}
		results[file.Path] = now.byFile[index]
		if slices.ContainsFunc(now.byFile[index], func(result check.Result) bool { return len(result.Findings) > 0 }) && reached()[file.Path] {
			again = append(again, file)
		}
	}
	for _, file := range s.Change {
		if old := s.Before.Source(file.Old); file.Old != "" && !s.foreign(file.Old) && old.Err() == nil && !old.Binary() && !minified(old) {
			results[file.Old], again = nil, append(again, old)
		}
	}
	before := &analysis{pass: &check.Pass{Project: s.Before, Policy: s.Policy}}
	for path := range results {
		before.pass.Files = append(before.pass.Files, s.Before.Source(path))
	}
	slices.SortFunc(before.pass.Files, func(a, b *project.Source) int { return strings.Compare(a.Path, b.Path) })
	judged, err := s.judgeFiles(ctx, checks, before.pass, again)
	if err != nil {
		return nil, err
	}
	for index, file := range again {
		results[file.Path] = judged[index]
	}
	for _, file := range before.pass.Files {
		before.byFile = append(before.byFile, results[file.Path])
	}
	return before, s.judgeWhole(ctx, checks, before, func(index int) bool { return len(now.whole[index].Findings) > 0 })
}

func (s *Subject) changedPathsAndKeys() []string {
	causes := s.Change.Paths()
	for _, file := range s.Change.Paths() {
		causes = append(causes, differing(declaresNow(s.Before, file), declaresNow(s.Project, file))...)
	}
	return causes
}

func (s *Subject) judgeChange(ctx context.Context, checks []check.Check, before *check.Pass, now *analysis) ([]finding.Finding, error) {
	change := filter(s.Change, func(file repo.FileChange) bool {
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
	for _, results := range append(slices.Clip(a.byFile), a.whole) {
		for index, result := range results {
			found = appendAs(found, checks[index].Name, result.Findings)
		}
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
	for _, results := range append(slices.Clip(a.byFile), a.whole) {
		for index, result := range results {
			examined = append(examined, filter(result.Examined, func(e finding.Examined) bool { return s.touches(e.Path) })...)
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
