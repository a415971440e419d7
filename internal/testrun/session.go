// Package testrun runs a project's tests with its own runners, in the sandbox,
// and reads their results and line coverage.
package testrun

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// Workspace is a folder whose tests may be run.
type Workspace struct {
	// Dir holds the code. Tests and setup commands may write to it, so it is never
	// the user's checkout.
	Dir string
	// Installed is where .venv and node_modules are looked for: the user's
	// checkout. It is only read, and its code is never what is tested.
	Installed string
	// Commit is the one in Installed whose history the tests may see. The default is HEAD.
	Commit  string
	Config  Config
	Sandbox sandbox.Options
}

// Options say what to run.
type Options struct {
	// Only limits the run to some tests. Runners that cannot pick a test by name
	// run its whole file. Nil is all tests.
	Only     []Selector
	Coverage bool
	// Retry tries each failure twice more, unless it failed in Base as well. One
	// that then passes is [Flaky].
	Retry bool
	Base  *Result
	// Limit stops each runner sooner than the package's own timeout does. See [Patience].
	Limit time.Duration
}

// Patience is the limit for tests that lack their code, and so may hang, in a suite that usually takes so long.
func Patience(usual time.Duration) time.Duration { return time.Minute + 5*usual }

// Run opens a session for one [Session.Run].
func (w Workspace) Run(ctx context.Context, options Options) (*Result, error) {
	session, err := w.Open()
	if err != nil {
		return nil, err
	}
	result, err := session.Run(ctx, options)
	return result, errors.Join(err, session.Close())
}

// Session is a workspace that is ready for several runs, one at a time.
type Session struct {
	Workspace

	tree    fs.FS
	files   []string
	units   []*unit
	scratch string   // for lingflow's scripts and the runners' reports
	added   []string // what the session put in the workspace
	// dependencies are the folders outside the workspace that runners read.
	dependencies []string
	// lent are the checkout's node_modules, and linked the workspace's folders that they lead to.
	lent         []string
	linked       []string
	nodePackages func() map[string]string
	// built holds, by folder, how each build for JavaScript tests failed, or nil.
	built map[string]*Fault
}

// unit is a package within a session. One with no runner only has commands to verify with.
type unit struct {
	Package
	session *Session
	config  PackageConfig
	setUp   bool
	// goCache is the user's build cache if it is lent; see [unit.borrowGoCache].
	goCache       string
	goCacheChosen bool
}

// Open detects the packages and links their installed dependencies. It runs nothing.
func (w Workspace) Open() (*Session, error) {
	s, err := w.survey()
	if err != nil {
		return nil, err
	}
	if s.scratch, err = os.MkdirTemp("", "lingflow-tests-"); err != nil {
		return nil, err
	}
	s.scratch = resolved(s.scratch)
	if err := errors.Join(os.CopyFS(s.scratch, scripts), s.addRepository(context.Background()), s.borrowDependencies()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (w Workspace) survey() (*Session, error) {
	w.Dir, w.Installed = resolved(w.Dir), resolved(cmp.Or(w.Installed, w.Dir))
	s := &Session{Workspace: w, tree: os.DirFS(w.Dir), built: map[string]*Fault{}}
	s.nodePackages = sync.OnceValue(s.findNodePackages)
	var err error
	if s.files, err = listFiles(s.tree); err != nil {
		return nil, err
	}
	packages, err := detect(s.tree, s.files, w.Config)
	for _, pkg := range slices.SortedFunc(maps.Keys(packages), func(a, b Package) int { return cmp.Compare(a.Name(), b.Name()) }) {
		s.units = append(s.units, &unit{Package: pkg, session: s, config: packages[pkg]})
	}
	return s, err
}

// Close removes what the session added. What tests and builds wrote stays.
func (s *Session) Close() error {
	err := repo.RemoveAll(s.scratch)
	for _, folder := range s.added {
		err = errors.Join(err, repo.RemoveAll(folder))
	}
	return err
}

// Packages returns the packages that were detected or configured.
func (s *Session) Packages() []Package {
	packages := make([]Package, 0, len(s.units))
	for _, u := range s.units {
		if u.Runner != "" {
			packages = append(packages, u.Package)
		}
	}
	return packages
}

// Run runs the tests of every package. Failures of the code are in the result;
// the error is an [*EnvironmentError], or says that nothing could be run.
func (s *Session) Run(ctx context.Context, options Options) (*Result, error) {
	result := s.newResult()
	for _, u := range s.units {
		only := slices.DeleteFunc(slices.Clone(options.Only), func(selector Selector) bool { return !u.runs(selector.File) })
		if !u.hasTests() || (options.Only != nil && len(only) == 0) {
			continue
		}
		limit := min(options.Limit, u.config.Timeout.or(options.Limit))
		if err := (&job{unit: u, only: only, coverage: options.Coverage, limit: limit, result: result}).run(ctx); err != nil {
			return nil, err
		}
	}
	for file, lines := range result.Coverage {
		result.Coverage[file] = lines.sorted()
	}
	slices.SortStableFunc(result.Tests, func(a, b Test) int { return cmp.Compare(a.File, b.File) })
	if options.Retry {
		return result, s.retry(ctx, result, options.Base)
	}
	return result, nil
}

func (s *Session) newResult() *Result {
	return &Result{Format: ResultFormat, Packages: s.Packages(), Tests: []Test{},
		Coverage: map[string]Lines{}, Unmeasured: map[string]string{}}
}

const retries = 2

func (s *Session) retry(ctx context.Context, result, base *Result) error {
	for range retries {
		failed, _ := result.Failures(base)
		if len(failed) == 0 {
			return nil
		}
		suspect := map[string]bool{}
		var only []Selector
		for _, test := range failed {
			suspect[test.ID] = true
			// The whole file, or a test that fails because of its neighbours would look flaky.
			only = append(only, Selector{File: test.File})
		}
		again, err := s.Run(ctx, Options{Only: slices.Compact(only)})
		if err != nil {
			return err
		}
		passed := map[string]bool{}
		for _, test := range again.With(Passed) {
			passed[test.ID] = suspect[test.ID]
		}
		for index, test := range result.Tests {
			if passed[test.ID] {
				result.Tests[index].Outcome = Flaky
			}
		}
	}
	return nil
}

// owns reports whether the package's tests judge a file.
func (u *unit) owns(file string) bool {
	owner, _ := Owner(u.session.Packages(), file)
	return owner == u.Package
}

// runs reports whether the tests in a file are the package's to run. Its runner
// may find tests in files of no subject language, such as doctests or Kotlin.
func (u *unit) runs(file string) bool {
	if layout.Language(file) == "" {
		return within(u.Dir, file)
	}
	owner, owned := Owner(u.session.Packages(), file)
	return owner == u.Package || !owned
}

// testFiles returns the package's test code.
func (u *unit) testFiles() []string {
	return slices.DeleteFunc(slices.Clone(u.session.files), func(file string) bool { return !layout.IsTest(file) || !u.owns(file) })
}

// hasTests is false where starting the runner could only fail. Most projects have
// a pyproject.toml or go.mod somewhere for the sake of a tool.
func (u *unit) hasTests() bool {
	switch {
	case u.Runner == NoRunner, u.Runner == "":
		return false
	case u.config.Command != "", u.config.Runner != "", u.Runner.Language() == ir.JavaScript:
		return true
	}
	return len(u.testFiles()) > 0
}

// dir returns the package's folder on disk.
func (u *unit) dir() string { return filepath.Join(u.session.Dir, u.Dir) }

// relative turns a path that a runner printed into one within the project.
func (u *unit) relative(file string) (string, bool) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(u.dir(), file)
	}
	rel, err := filepath.Rel(u.session.Dir, file)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// local turns a path within the project into one within the package.
func (u *unit) local(file string) string {
	if u.Dir == "." {
		return file
	}
	return cmp.Or(file[min(len(u.Dir)+1, len(file)):], ".")
}
