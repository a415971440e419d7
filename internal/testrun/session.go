package testrun

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// Session is a workspace that is ready for several runs, one at a time.
type Session struct {
	Workspace

	tree     fs.FS
	files    []string
	byName   func() map[string][]string // files, by the last part of their paths
	packages []Package
	units    []*unit

	scratch string   // for lingflow's scripts and the runners' reports
	added   []string // what the session put in the workspace
	// readable are the folders outside the workspace that runners read, and
	// throwaway those that they may write too, to no effect.
	readable, throwaway []string

	// linked are the workspace's own packages that a node_modules leads to, and
	// siblings their folders by their names.
	linked   map[string]bool
	siblings func() map[string]string
	// built holds, by folder, how each build for JavaScript tests failed, or nil.
	built map[string]*Fault
}

// Open detects the packages and links their installed dependencies. It runs nothing.
func (w Workspace) Open() (*Session, error) {
	s, err := w.detectPackages()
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

// detectPackages returns a session that knows the files and packages, and has written nothing.
func (w Workspace) detectPackages() (*Session, error) {
	w.Dir, w.Installed = resolved(w.Dir), resolved(cmp.Or(w.Installed, w.Dir))
	s := &Session{Workspace: w, tree: os.DirFS(w.Dir), packages: []Package{}, linked: map[string]bool{}, built: map[string]*Fault{}}
	s.byName, s.siblings = sync.OnceValue(s.groupByName), sync.OnceValue(s.findSiblings)
	var err error
	if s.files, err = listFiles(s.tree); err != nil {
		return nil, err
	}
	configs, err := detect(s.tree, s.files, w.Config)
	for _, pkg := range slices.SortedFunc(maps.Keys(configs), func(a, b Package) int { return cmp.Compare(a.Name(), b.Name()) }) {
		s.units = append(s.units, &unit{Package: pkg, session: s, config: configs[pkg], goTests: map[string]map[string]string{}})
		if pkg.Runner != "" {
			s.packages = append(s.packages, pkg)
		}
	}
	return s, err
}

func (s *Session) groupByName() map[string][]string {
	groups := map[string][]string{}
	for _, file := range s.files {
		groups[path.Base(file)] = append(groups[path.Base(file)], file)
	}
	return groups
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
func (s *Session) Packages() []Package { return s.packages }

// Run runs the tests of every package. Failures of the code are in the result;
// the error is an [*EnvironmentError], or says that nothing could be run.
func (s *Session) Run(ctx context.Context, options Options) (*Result, error) {
	result := s.newResult()
	var jobs []*job
	for _, u := range s.units {
		only := slices.DeleteFunc(slices.Clone(options.Only), func(selector Selector) bool { return !u.runs(selector.File) })
		if !u.hasTests() || (options.Only != nil && len(only) == 0) {
			continue
		}
		if err := u.lacksRunner(); err != nil {
			return nil, err
		}
		limit := min(options.Limit, u.config.Timeout.or(options.Limit))
		jobs = append(jobs, &job{unit: u, only: only, coverage: options.Coverage, limit: limit, result: result})
	}
	for _, j := range jobs {
		if err := j.run(ctx); err != nil {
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

// lacksRunner says so where that shows without starting it, which spares waiting for the other packages' tests first.
func (u *unit) lacksRunner() error {
	if u.Runner.Language() != ir.JavaScript || len(u.config.Setup) > 0 {
		return nil
	}
	_, err := u.nodeCommand()
	return err
}

func (s *Session) newResult() *Result {
	return &Result{Format: resultFormat, Packages: s.Packages(), Tests: []Test{},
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

// Prepare returns a command, without arguments, that runs code of a language in a
// folder of the workspace as its tests would run: with its virtual environment,
// node_modules or build cache, and the variables of testing.yaml. It runs none of
// the project's setup commands.
func (s *Session) Prepare(ctx context.Context, dir string, language ir.Language) (sandbox.Command, error) {
	u := &unit{Package: Package{Dir: dir}, session: s}
	for _, known := range s.units {
		if known.Dir == dir && (known.Runner.Language() == language || known.Runner.Language() == "") {
			u.config = known.config
		}
	}
	var err error
	if language == ir.Go {
		err = u.borrowGoCache(ctx)
	}
	command := u.command(process{})
	if language == ir.Python {
		if command.Env = append(command.Env, "LINGFLOW_PYTHON="+u.python()); u.python() == "" {
			err = errors.Join(err, &EnvironmentError{dir, "Python is not installed", "install it"})
		}
	}
	return command, err
}
