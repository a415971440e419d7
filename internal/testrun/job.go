package testrun

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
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
	ids     map[string]int
	failed  bool
	parsed  map[string]*ir.File
	byName  map[string][]string // the files, by their last names
}

func (j *job) run(ctx context.Context) error {
	if fault, err := j.setup(ctx); fault != nil || err != nil {
		if fault != nil {
			j.fault(*fault)
		}
		return err
	}
	var err error
	if j.reports, err = os.MkdirTemp(j.session.scratch, "reports-"); err != nil {
		return err
	}
	defer repo.RemoveAll(j.reports) //nolint:errcheck // Close removes it too, and reports that
	if j.Runner.Language() == ir.JavaScript {
		if err := j.buildForNode(ctx); err != nil {
			return err
		}
	}
	switch j.Runner {
	case Django:
		return j.runDjango(ctx)
	case Pytest:
		return j.runPytest(ctx)
	case GoTest:
		return j.runGo(ctx)
	case Jest:
		return j.runJest(ctx)
	case Vitest:
		return j.runVitest(ctx)
	case Mocha:
		return j.runMocha(ctx)
	case NodeTest:
		return j.runNodeTest(ctx)
	case Maven:
		return j.runMaven(ctx)
	case Gradle:
		return j.runGradle(ctx)
	}
	return j.runCommand(ctx)
}

// start runs the runner in the package's folder.
func (j *job) start(ctx context.Context, p process) (ending, error) {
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
	test.Package, test.Message, test.ID = j.Name(), j.tidy(test.Message), test.Declaration()
	if test.Case != "" {
		test.Case = redact.Text(j.portable(test.Case))
		test.ID += "[" + test.Case + "]"
	}
	if j.ids == nil {
		j.ids = map[string]int{}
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
	fault.Scope, fault.Package, fault.Message = cmp.Or(fault.Scope, j.Dir), j.Name(), j.tidy(fault.Message)
	if (layout.Language(fault.Scope) == "" || j.runs(fault.Scope)) && !slices.Contains(j.result.Faults, fault) {
		j.result.Faults = append(j.result.Faults, fault)
	}
}

// conclude records a fault unless the runner's ending agrees with its report.
func (j *job) conclude(end ending, complete bool) {
	switch {
	case end.timedOut:
		j.fault(Fault{Kind: TimedOut, Message: fmt.Sprintf("stopped after %s\n%s", end.took.Round(time.Second), end.tail())})
	case !complete:
		j.fault(Fault{Kind: Crash, Message: fmt.Sprintf("the runner ended with status %d before its tests did\n%s", end.status, end.tail())})
	case end.status != 0 && !j.failed:
		j.fault(Fault{Kind: Crash, Message: fmt.Sprintf("the runner ended with status %d although no test failed\n%s", end.status, end.tail())})
	}
}

// cover records a line of a file that the package owns.
func (j *job) cover(file string, lines map[int]bool) {
	file, inside := j.relative(file)
	if !inside || !j.owns(file) || layout.IsVendored(file) {
		return
	}
	if _, measured := j.result.Coverage[file]; !measured { // a file with nothing to execute is measured too
		var none Lines
		j.result.Coverage[file] = none
	}
	for line, hit := range lines {
		j.result.cover(file, line, hit)
	}
}

func (j *job) unmeasured(reason string) {
	if j.coverage {
		j.result.Unmeasured[j.Name()] = reason
	}
}

// selectedFiles returns the files of the selected tests, within the package.
func (j *job) selectedFiles() []string {
	var files []string
	for _, selector := range j.only {
		files = append(files, j.local(selector.File))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// maxFilter is the longest list of names that goes on a command line.
const maxFilter = 50_000

// selectedTitles returns a pattern for the ends of the selected tests' titles, or "" for whole files.
func (j *job) selectedTitles() string {
	var titles []string
	for _, selector := range j.only {
		if !selector.reported {
			return ""
		}
		titles = append(titles, regexp.QuoteMeta(selector.Name))
	}
	if pattern := "(^| )(" + strings.Join(titles, "|") + ")$"; titles != nil && len(pattern) < maxFilter {
		return pattern
	}
	return ""
}

// portable takes out the paths that differ from run to run.
func (u *unit) portable(text string) string {
	s := u.session
	return strings.NewReplacer("file://"+s.Dir+"/", "", s.Dir+"/", "", s.Dir, ".", s.scratch+"/", "").Replace(text)
}

// foreignFrame is a line of a stack that lies in a runner or a library, and would crowd out the project's.
var foreignFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\n\s+at (.*(node_modules/|\bnode:|\(<anonymous>\))|org\.junit\.|java\.base/|org\.apache\.maven\.).*`)
})

const maxMessage = 4000

// tidy makes a runner's words fit to store and show.
func (u *unit) tidy(message string) string {
	message = redact.Text(strings.TrimSpace(u.portable(foreignFrame().ReplaceAllString(withoutColour(message), ""))))
	if len(message) > maxMessage {
		message = message[:maxMessage/2] + "\n...\n" + message[len(message)-maxMessage/2:]
	}
	return strings.ToValidUTF8(message, "")
}
