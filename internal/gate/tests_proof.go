package gate

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/lingflow/lingflow/internal/impact"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Proof is how a change's new and edited tests fare against the base's source.
type Proof struct {
	// Red fail there and pass now, and so prove the change.
	Red []Witness `json:"red"`
	// Green pass without the change.
	Green []Witness `json:"green"`
	// NotRun do not pass now, or gave no result on the base.
	NotRun []Witness `json:"not_run,omitempty"`
}

// Witness is a new or edited test.
type Witness struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Unbuilt is set when its file does not compile or load on the base.
	Unbuilt bool `json:"unbuilt,omitempty"`
}

// prove runs the change's new and edited tests against the base's source.
func (j *testJudge) prove(ctx context.Context) error {
	if j.Before == nil || j.Options.Tests.NoProof {
		return nil
	}
	written, added := j.writtenTests()
	if len(written) == 0 || !slices.ContainsFunc(j.Change, j.changesSource) {
		return nil
	}
	j.progress("proof of red", 0, 0)
	before, err := j.runOnBase(ctx, written)
	if missing, ok := errors.AsType[*testrun.EnvironmentError](err); ok {
		j.note("the new tests could not run on the base: %s", missing.Missing)
		before, err = &testrun.Result{}, nil
	}
	if err != nil {
		return err
	}
	proof := &Proof{Red: []Witness{}, Green: []Witness{}}
	for _, test := range written {
		proof.add(test, before, j.tests.Result)
	}
	j.tests.Proof = proof
	gate := Gate{Name: GateProof, Decision: Approve, Reason: terminal.Count(len(proof.Red), "test") + " failed without the change"}
	if len(proof.Red) == 0 && added {
		gate.Decision, gate.Reason = Review, "no new test fails without the change, so none proves it"
		gate.content = j.contentOf(lists.Filter(j.Change.Paths(), func(path string) bool { return layout.Language(path) != "" })...)
	}
	j.verdict.Gates = append(j.verdict.Gates, gate)
	return nil
}

func (p *Proof) add(test testmodel.Test, before, after *testrun.Result) {
	witness := Witness{Path: test.Path, Line: test.Line, Name: test.FullName()}
	fault, faulted := before.FaultOf(test.Path)
	switch outcome := before.OutcomeOf(test); {
	case after.OutcomeOf(test) != testrun.Passed:
		p.NotRun = append(p.NotRun, witness)
	case outcome == testrun.Passed && faulted && len(before.Of(test)) < len(after.Of(test)): // a later case ended the run
		p.Red = append(p.Red, witness)
	case outcome == testrun.Passed:
		p.Green = append(p.Green, witness)
	case outcome == testrun.Failed, outcome == "" && faulted:
		witness.Unbuilt = outcome == "" && (fault.Kind == testrun.MissingSymbol || fault.Kind == testrun.BrokenFile)
		p.Red = append(p.Red, witness)
	default:
		p.NotRun = append(p.NotRun, witness)
	}
}

// writtenTests returns the tests whose bodies the base does not have, and whether
// any is new rather than edited. A test that was only moved or renamed is neither.
func (j *testJudge) writtenTests() (written []testmodel.Test, added bool) {
	bodies, names := map[string]bool{}, map[string]bool{}
	for _, file := range j.Change {
		for _, test := range testmodel.TestsIn(j.Before, file.Old) {
			bodies[test.Digest()], names[file.New+"::"+test.FullName()] = true, true
		}
	}
	for _, file := range j.Change {
		for _, test := range testmodel.TestsIn(j.Project, file.New) {
			if !bodies[test.Digest()] && j.InScope(file.New) && !j.foreign(file.New) && !testrun.IsSample(file.New) {
				written, added = append(written, test), added || !names[file.New+"::"+test.FullName()]
			}
		}
	}
	return written, added
}

// changesSource is false for an edit to tests, comments or layout alone.
func (j *testJudge) changesSource(file repo.FileChange) bool {
	path := file.Path()
	return !j.goesWithTests(path) && j.InScope(path) && !testrun.IsSample(path) && impact.ChangesCode(j.Before, j.Project, file)
}

// goesWithTests reports whether the new tests need a file as it is now.
func (j *testJudge) goesWithTests(path string) bool {
	return j.Policy.IsTest(path) || layout.IsRunnerConfig(path) || layout.IsDependencyFile(path)
}

func (j *testJudge) runOnBase(ctx context.Context, tests []testmodel.Test) (*testrun.Result, error) {
	workspace, err := j.copyOf(j.Before.Tree)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(workspace.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var current []string
	for _, file := range j.Change {
		if file.Old != "" && j.goesWithTests(file.Old) {
			err = errors.Join(err, root.RemoveAll(file.Old))
		}
		if file.New != "" && j.goesWithTests(file.New) {
			current = append(current, file.New)
		}
	}
	if err := errors.Join(err, repo.Export(j.Project.Tree, current, workspace.Dir, workspace.Installed)); err != nil {
		return nil, err
	}
	return workspace.Run(ctx, testrun.Options{Only: testrun.Select(tests...), Limit: testrun.Patience(j.took)})
}
