package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/testrun"
)

// The names of the gates that running the project's code adds.
const (
	GateTests    = "tests"
	GateCoverage = "coverage"
	GateProof    = "proof"
	GateVerify   = "verify"
)

// TestOptions say whether and how the project's tests run.
type TestOptions struct {
	Run    bool
	Mutate bool
	// AllowNetwork and NoSandbox loosen the sandbox. Only a flag sets them.
	AllowNetwork, NoSandbox bool
	// Installed is where .venv and node_modules are, if not in the checkout that is judged.
	Installed string
	// Base holds the results of the base, which is then not run again.
	Base *testrun.Result
	// NoProof leaves out the proof of red.
	NoProof bool
}

// Tests is what running the project's tests showed.
type Tests struct {
	Passed int `json:"passed"`
	// Failed counts new and old failures alike.
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Coverage is the percentage of executable lines that ran; with a base, of the
	// changed ones. It is absent if there are none, or some were not measured.
	Coverage  *float64    `json:"coverage,omitempty"`
	Uncovered []Uncovered `json:"uncovered,omitempty"`
	Mutants   *Mutants    `json:"mutants,omitempty"`

	NewFailures []testrun.Test  `json:"new_failures,omitempty"`
	OldFailures []testrun.Test  `json:"old_failures,omitempty"`
	Flaky       []testrun.Test  `json:"flaky,omitempty"`
	NewFaults   []testrun.Fault `json:"new_faults,omitempty"`
	OldFaults   []testrun.Fault `json:"old_faults,omitempty"`
	// Doubts are the old failures and faults that concern the change.
	Doubts []Doubt `json:"doubts,omitempty"`
	// NoLongerRun are tests that ran on the base.
	NoLongerRun []Dropped              `json:"no_longer_run,omitempty"`
	Proof       *Proof                 `json:"proof,omitempty"`
	Verified    []testrun.Verification `json:"verified,omitempty"`

	Result *testrun.Result `json:"result,omitempty"`
}

// testJudge is one judgement of the tests. All code runs in copies below scratch.
// Each of its gates, and each list that a gate rests on, has a tests_*.go of its own.
type testJudge struct {
	*Subject
	verdict *Verdict
	tests   *Tests
	config  testrun.Config
	files   []string // the project's
	scratch string
	base    *testrun.Result
	took    time.Duration // the change's tests
}

// judgeTests runs the tests if asked to, and adds their gates to the verdict.
func (s *Subject) judgeTests(ctx context.Context, verdict *Verdict) (err error) {
	if !s.Options.Tests.Run && !s.Options.Tests.Mutate {
		verdict.NotChecked = append(verdict.NotChecked, "the tests were not run (add --tests)")
		return nil
	}
	verdict.Tests = &Tests{}
	j := &testJudge{Subject: s, verdict: verdict, tests: verdict.Tests, base: s.Options.Tests.Base}
	if j.config, err = testrun.LoadConfig(s.Policy); err != nil {
		return err
	}
	if j.files, err = s.Project.List(); err != nil {
		return err
	}
	if j.scratch, err = os.MkdirTemp("", "lingflow-check-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, repo.RemoveAll(j.scratch)) }()
	return j.judge(ctx)
}

func (j *testJudge) judge(ctx context.Context) error {
	if err := j.runBase(ctx); err != nil {
		return err
	}
	if j.base != nil {
		j.base = j.base.Renamed(j.renames())
	}
	j.progress("tests", 0, 0)
	workspace, err := j.copyOf(j.Project.Tree)
	if err != nil {
		return err
	}
	started := time.Now()
	if j.tests.Result, err = workspace.Run(ctx, testrun.Options{Coverage: true, Retry: true, Base: j.base}); err != nil {
		return err
	}
	j.took = time.Since(started)
	if j.tests.Doubts, err = j.doubts(ctx, workspace); err != nil {
		return err
	}
	j.noteMissingPackages()
	lines := j.linesToCover()
	j.verdict.Gates = append(j.verdict.Gates, j.testsGate(), j.coverageGate(lines))
	j.noteUnusableTests()
	if err := j.prove(ctx); err != nil {
		return err
	}
	return j.mutate(ctx, lines)
}

func (j *testJudge) runBase(ctx context.Context) error {
	if j.Before == nil || j.base != nil {
		return nil
	}
	j.progress("tests at the base", 0, 0)
	workspace, err := j.copyOf(j.Before.Tree)
	if err != nil {
		return err
	}
	j.base, err = workspace.Run(ctx, testrun.Options{})
	if missing, ok := errors.AsType[*testrun.EnvironmentError](err); ok { // the change may have dropped that dependency
		j.note("the base's tests did not run, so every failure counts as new: %s", missing.Missing)
		return nil
	}
	return err
}

// copyOf returns a workspace with a tree's files in place of the last one's. The
// folder stays the same, so that what compilers have cached stays of use.
func (j *testJudge) copyOf(tree repo.Tree) (testrun.Workspace, error) {
	options := j.Options.Tests
	workspace := testrun.Workspace{
		Dir: filepath.Join(j.scratch, filepath.Base(j.Checkout.Root)), Installed: cmp.Or(options.Installed, j.Checkout.Root), Config: j.config,
		Sandbox: sandbox.Options{AllowNetwork: options.AllowNetwork, Disabled: options.NoSandbox},
	}
	if j.Before != nil && tree == j.Before.Tree {
		workspace.Commit = j.BaseID
	}
	files, err := tree.List()
	if err := errors.Join(err, repo.RemoveAll(workspace.Dir), os.MkdirAll(workspace.Dir, 0o755)); err != nil {
		return workspace, err
	}
	// Installed dependencies are lent, even where no .gitignore keeps them out of the tree.
	files = slices.DeleteFunc(slices.Clone(files), testrun.IsInstalled)
	return workspace, repo.Export(tree, files, workspace.Dir, workspace.Installed)
}

func (j *testJudge) noteMissingPackages() {
	for _, pkg := range j.config.Packages {
		if files, folders := j.Project.Dir(cmp.Or(pkg.Path, ".")); len(files)+len(folders) == 0 {
			j.note("%s names the folder %s, which has no files", j.Policy.Shown(testrun.ConfigFile), pkg.Path)
		}
	}
}

func (j *testJudge) note(format string, args ...any) {
	j.verdict.NotChecked = append(j.verdict.NotChecked, fmt.Sprintf(format, args...))
}
