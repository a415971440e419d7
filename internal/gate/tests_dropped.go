package gate

import (
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Dropped is a test that ran on the base, and does not now.
type Dropped struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// Reason is "skipped", "not collected" or "removed".
	Reason string `json:"reason"`
}

// removed is the one reason that asks for no review here: the tampering check judges a removal.
const removed = "removed"

// Stopped returns the tests that ran on the base, are still there, and do not run now.
func (t *Tests) Stopped() []Dropped {
	return lists.Filter(t.NoLongerRun, func(test Dropped) bool { return test.Reason != removed })
}

// Removed returns the tests that ran on the base, and are gone.
func (t *Tests) Removed() []Dropped {
	return lists.Filter(t.NoLongerRun, func(test Dropped) bool { return test.Reason == removed })
}

// dropped returns the tests that ran on the base and do not now, apart from those
// that were renamed or moved, and those that a fault accounts for.
func (j *testJudge) dropped() []Dropped {
	if j.base == nil || j.Before == nil {
		return nil
	}
	result, now, seen := j.tests.Result, map[string]testrun.Outcome{}, map[string]bool{}
	for _, test := range result.Tests {
		if key := test.Declaration(); now[key] == "" || now[key] == testrun.Skipped {
			now[key] = test.Outcome
		}
	}
	running := j.runningBodies()
	var dropped []Dropped
	for _, test := range j.base.Tests {
		key := test.Declaration()
		_, explained := result.FaultOf(test.File)
		if test.Outcome == testrun.Skipped || seen[key] || explained || (now[key] != "" && now[key] != testrun.Skipped) {
			continue
		}
		seen[key] = true
		before, known := declarationOf(j.Before, j.oldPath(test.File), test)
		current, declared := declarationOf(j.Project, test.File, test)
		switch {
		case now[key] == testrun.Skipped:
			dropped = append(dropped, Dropped{key, test.File, "skipped"})
		case declared && result.OutcomeOf(current) != "", known && running[before.Digest()]:
		case declared:
			dropped = append(dropped, Dropped{key, current.Path, "not collected"})
		default:
			dropped = append(dropped, Dropped{key, test.File, removed})
		}
	}
	return dropped
}

// runningBodies returns the digests of the tests in changed files that ran.
func (j *testJudge) runningBodies() map[string]bool {
	bodies := map[string]bool{}
	for _, file := range j.Change {
		for _, test := range testmodel.TestsIn(j.Project, file.New) {
			if outcome := j.tests.Result.OutcomeOf(test); outcome != "" && outcome != testrun.Skipped {
				bodies[test.Digest()] = true
			}
		}
	}
	return bodies
}

// renames returns the new paths of the files that the change moves.
func (j *testJudge) renames() map[string]string {
	newPaths := map[string]string{}
	for _, file := range j.Change {
		if file.Old != "" && file.New != "" {
			newPaths[file.Old] = file.New
		}
	}
	return newPaths
}

// declarationOf finds in a file the test that gave a result.
func declarationOf(p *project.Project, file string, test testrun.Test) (testmodel.Test, bool) {
	test.File = file
	alone := testrun.Result{Tests: []testrun.Test{test}}
	for _, declared := range testmodel.TestsIn(p, file) {
		if alone.Of(declared) != nil {
			return declared, true
		}
	}
	return testmodel.Test{}, false
}
