package testrun

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
)

// job is one start of one package's runner.
type job struct {
	*unit
	only     []Selector
	coverage bool
	bail     bool // stop at the first failure
	env      []string
	limit    time.Duration // the package's own, if 0
	result   *Result

	reports string // a new, empty folder, so that no report can be stale
	// failed is set once something is recorded that explains a failing exit status.
	failed bool
	ids    map[string]int // how often each was given
	parsed map[string]*ir.File
}

// run runs the tests, and adds what they showed to the job's result.
func (j *job) run(ctx context.Context) error {
	j.ids, j.parsed = map[string]int{}, map[string]*ir.File{}
	fault, err := j.setup(ctx)
	if err != nil {
		return err
	} else if fault != nil {
		j.fault(*fault)
		return nil
	}
	if j.reports, err = os.MkdirTemp(j.session.scratch, "reports-"); err != nil {
		return err
	}
	defer repo.RemoveAll(j.reports) //nolint:errcheck // Close removes it too, and reports that
	switch j.Runner {
	case Pytest:
		return j.runPytest(ctx)
	case Django:
		return j.runDjango(ctx)
	case GoTest:
		return j.runGo(ctx)
	case Jest, Vitest, Mocha, NodeTest:
		return j.runNode(ctx)
	case Maven:
		return j.runMaven(ctx)
	case Gradle:
		return j.runGradle(ctx)
	}
	return j.runCommand(ctx)
}

// start runs the runner in the package's folder.
func (j *job) start(ctx context.Context, p process) (exit, error) {
	p.env, p.limit = append(p.env, j.env...), j.limit
	return j.execute(ctx, p)
}

// add records a test, unless it is another package's.
func (j *job) add(test Test) {
	if test.Outcome == Failed {
		j.failed = true
	}
	if !j.runs(test.File) {
		return
	}
	test.Package, test.Message, test.ID = j.Name(), j.clean(test.Message), test.Declaration()
	if test.Case != "" {
		test.Case = redact.Text(j.withoutPaths(test.Case))
		test.ID += "[" + test.Case + "]"
	}
	j.ids[test.ID]++
	if count := j.ids[test.ID]; count > 1 {
		test.ID += fmt.Sprintf(" #%d", count)
	}
	j.result.Tests = append(j.result.Tests, test)
}

// fault records why tests did not run, unless they are another package's.
func (j *job) fault(fault Fault) {
	j.failed = true
	fault.Scope, fault.Package, fault.Message = cmp.Or(fault.Scope, j.Dir), j.Name(), j.clean(fault.Message)
	if (layout.Language(fault.Scope) == "" || j.runs(fault.Scope)) && !slices.Contains(j.result.Faults, fault) {
		j.result.Faults = append(j.result.Faults, fault)
	}
}

// checkExit records a fault unless the runner's exit status agrees with its report.
func (j *job) checkExit(end exit, complete bool) {
	switch {
	case end.timedOut:
		j.fault(Fault{Kind: TimedOut, Message: fmt.Sprintf("stopped after %s\n%s", end.took.Round(time.Second), end.tail())})
	case !complete:
		j.fault(Fault{Kind: Crash, Message: fmt.Sprintf("the runner ended with status %d before its tests did\n%s", end.status, end.tail())})
	case end.status != 0 && !j.failed:
		j.fault(Fault{Kind: Crash, Message: fmt.Sprintf("the runner ended with status %d for a cause outside its tests\n%s", end.status, end.tail())})
	}
}

// cover records, for a file that the package owns, whether each executable line ran.
// A file with nothing to execute is measured too.
func (j *job) cover(file string, hits map[int]bool) {
	file, inside := j.relative(file)
	if !inside || !j.owns(file) || layout.IsVendored(file) {
		return
	}
	lines := j.result.Coverage[file]
	for line, hit := range hits {
		lines.add(line, hit)
	}
	j.result.Coverage[file] = lines
}

func (j *job) unmeasured(reason string) {
	if j.coverage {
		j.result.Unmeasured[j.Name()] = reason
	}
}

// selectedFiles returns the files of the selected tests, within the package.
func (j *job) selectedFiles() []string {
	return lists.Union(lists.Map(j.only, func(selector Selector) string { return j.local(selector.File) }))
}

// parse lowers one of the workspace's files, once for each job.
func (j *job) parse(file string) *ir.File {
	if j.parsed[file] == nil {
		j.parsed[file] = lang.Parse(file, layout.Language(file), ir.NewText(readText(j.session.tree, file)))
	}
	return j.parsed[file]
}
