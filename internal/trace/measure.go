package trace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Trial says which criteria to measure, and how.
type Trial struct {
	// Wanted picks them. Nil is all.
	Wanted  func(*Requirement, *Criterion) bool
	Sandbox sandbox.Options
	// Progress, if set, is told before each criterion.
	Progress func(criterion string, done, total int)
}

type job struct {
	requirement *Requirement
	criterion   *Criterion
}

// Measure runs each criterion's tests by themselves, on a copy of the project, and
// stores their results with the code that they ran. [Build] then reads that.
func Measure(ctx context.Context, options Options, trial Trial) (err error) {
	s, err := open(ctx, options)
	if err != nil {
		return err
	}
	defer s.close()
	b, err := s.build(ctx)
	if err != nil {
		return err
	}
	var jobs []job
	for _, r := range b.Requirements {
		for _, c := range r.Criteria {
			if r.Status != Cancelled && c.State != Untested && (trial.Wanted == nil || trial.Wanted(r, c)) {
				jobs = append(jobs, job{r, c})
			}
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	// If time runs out, what is left is what was measured most recently.
	slices.SortStableFunc(jobs, func(a, b job) int { return a.criterion.Measured.Compare(b.criterion.Measured) })
	scratch, err := os.MkdirTemp("", "lingflow-trace-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, repo.RemoveAll(scratch)) }()
	session, err := s.copyForTests(filepath.Join(scratch, filepath.Base(s.root)), trial.Sandbox)
	if err != nil {
		return err
	}
	return errors.Join(s.measure(ctx, session, jobs, trial), session.Close())
}

func (s *source) copyForTests(dir string, options sandbox.Options) (*testrun.Session, error) {
	rules, err := policy.Load(s.tree)
	if err != nil {
		return nil, err
	}
	config, err := testrun.LoadConfig(rules)
	if err := errors.Join(err, os.Mkdir(dir, 0o755)); err != nil {
		return nil, err
	}
	if err := repo.Export(s.tree, slices.DeleteFunc(slices.Clone(s.files), testrun.IsInstalled), dir, s.root); err != nil {
		return nil, err
	}
	if s.Commit == "" { // the user may go on editing, and what counts is what the tests ran on
		s.useTree(repo.NewCheckout(dir, nil))
	}
	return testrun.Workspace{Dir: dir, Installed: s.root, Config: config, Sandbox: options}.Open()
}

func (s *source) measure(ctx context.Context, session *testrun.Session, jobs []job, trial Trial) error {
	results := map[string]*testrun.Result{}
	for done, job := range jobs {
		name, tests := label(job.requirement.ID, job.criterion.ID), job.criterion.claimants
		if trial.Progress != nil {
			trial.Progress(name, done, len(jobs))
		}
		one := s.describe(job.requirement, job.criterion)
		if results[one.Tests] == nil {
			declared := lists.Map(tests, func(test *declaredTest) testmodel.Test { return test.Test })
			result, err := session.Run(ctx, testrun.Options{Only: testrun.Select(declared...), Coverage: true, Retry: true})
			if err != nil {
				return err
			}
			results[one.Tests] = result
		}
		one.setResults(tests, results[one.Tests])
		coverage := results[one.Tests].Coverage
		if one.Fault != "" { // tests that could not start tell nothing of what they run
			coverage = nil
		}
		one.Footprint = s.footprintOf(tests, coverage)
		wasVerified := job.criterion.State == Passing
		job.criterion.adopt(one, nil, "")
		one.Refutes = wasVerified && job.criterion.State != Passing
		if err := s.evidence.add(name, one); err != nil {
			return err
		}
	}
	return nil
}

// describe returns a measurement with what it would be of, and no results.
func (s *source) describe(r *Requirement, c *Criterion) measurement {
	one := measurement{Format: Format, Statement: digestOf(strings.Fields(c.Text)...)}
	for _, test := range c.claimants {
		one.Tests = digestOf(one.Tests, test.key(), sourceOf(test.Node, nil))
	}
	for _, file := range slices.Sorted(slices.Values(r.Files)) {
		one.Linked = digestOf(one.Linked, s.contentOf(file))
	}
	return one
}

func (m *measurement) setResults(tests []*declaredTest, result *testrun.Result) {
	m.Time, m.Results = time.Now(), map[string]string{}
	for _, test := range tests {
		if outcome := result.OutcomeOf(test.Test); outcome != "" {
			m.Results[test.key()] = string(outcome)
		}
		if fault, found := result.FaultOf(test.Path); found {
			m.Fault, _, _ = strings.Cut(redact.Text(fault.String()), "\n")
		}
	}
}
