package gate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Uncovered are the lines of a file that count, and that no test ran.
type Uncovered struct {
	Path  string `json:"path"`
	Lines []int  `json:"lines"`
}

// fileLines are the executable lines of a file that the verdict answers for.
type fileLines struct {
	source *project.Source
	owner  string // the name of its package
	// changed is nil without a base.
	changed []int
	testrun.Lines
}

const noPackage = "code that no test runner looks after"

// linesToCover returns the source files with executable lines; with a base, the changed lines.
func (j *testJudge) linesToCover() []fileLines {
	var files []fileLines
	for _, path := range lists.Filter(j.files, j.needsTests) {
		file := fileLines{source: j.Project.Source(path), owner: noPackage}
		if owner, owned := testrun.Owner(j.tests.Result.Packages, path); owner.Runner == testrun.NoRunner {
			continue
		} else if owned {
			file.owner = owner.Name()
		}
		file.Lines = j.tests.Result.LinesOf(file.source.IR())
		if j.Before != nil {
			before := ""
			if old := j.oldPath(path); old != "" {
				before = j.Before.Source(old).Text().Source
			}
			file.changed = repo.AddedLines(before, file.source.Text().Source)
			file.Lines = file.Within(file.source.IR(), file.changed)
		}
		if len(file.Covered)+len(file.Missed) > 0 {
			files = append(files, file)
		}
	}
	return files
}

func (j *testJudge) needsTests(path string) bool {
	if layout.Language(path) == "" || !j.touches(path) || j.foreign(path) || j.Policy.IsTest(path) {
		return false
	}
	source := j.Project.Source(path)
	return source.Err() == nil && !j.generated(source) && !source.Minified() && testrun.NeedsTests(path, source.Text().Source)
}

// coverageGate holds each package to the minimum by itself, so that a well-tested
// one cannot carry another.
func (j *testJudge) coverageGate(files []fileLines) Gate {
	least, what := j.Policy.Security.Limits().Coverage, "lines"
	if j.Before != nil {
		what = "changed lines"
	}
	for _, pkg := range j.tests.Result.Packages {
		if pkg.Runner == testrun.NoRunner {
			j.note("the policy runs no tests in %s", pkg.Dir)
		}
	}
	gate := Gate{Name: GateCoverage, Decision: Approve, Reason: "no executable " + what}
	if len(files) == 0 {
		return gate
	}
	packages := byPackage(files)
	var reasons []string
	measured := true
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		own, where := packages[name], ""
		if len(packages) > 1 {
			where = " in " + name
		}
		why := j.tests.Result.Unmeasured[name]
		switch percent := percentCovered(own); {
		case why != "":
			measured, reasons = false, append(reasons, "coverage was not measured"+where+": "+why)
		case percent < least:
			reasons = append(reasons, fmt.Sprintf("tests cover %g%% of the %s%s, under %g%%", percent, what, where, least))
			own = lists.Filter(own, func(file fileLines) bool { return len(file.Missed) > 0 })
		default:
			continue
		}
		for _, file := range own {
			gate.Decision, gate.content = Review, append(gate.content, j.contentOf(file.source.Path)...)
		}
	}
	percent := percentCovered(files)
	if measured {
		j.tests.Coverage = &percent
	}
	for _, file := range files {
		if len(file.Missed) > 0 && j.tests.Result.Unmeasured[file.owner] == "" {
			j.tests.Uncovered = append(j.tests.Uncovered, Uncovered{file.source.Path, file.Missed})
		}
	}
	gate.Reason = cmp.Or(strings.Join(reasons, "; "), fmt.Sprintf("tests cover %g%% of the %s", percent, what))
	return gate
}

// byPackage groups files. Those of no package, such as a script beside a Go
// module, join the largest one: a few such lines must not stop a change alone.
func byPackage(files []fileLines) map[string][]fileLines {
	packages, largest := map[string][]fileLines{}, ""
	for _, file := range files {
		packages[file.owner] = append(packages[file.owner], file)
		if file.owner != noPackage && len(packages[file.owner]) > len(packages[largest]) {
			largest = file.owner
		}
	}
	if largest != "" {
		packages[largest] = append(packages[largest], packages[noPackage]...)
		delete(packages, noPackage)
	}
	return packages
}

// percentCovered rounds down to a tenth, so that 79.99 is not shown as 80.
func percentCovered(files []fileLines) float64 {
	covered, all := 0, 0
	for _, file := range files {
		covered, all = covered+len(file.Covered), all+len(file.Covered)+len(file.Missed)
	}
	return math.Floor(float64(1000*covered)/float64(all)) / 10
}
