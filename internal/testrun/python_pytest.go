package testrun

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

func (j *job) runPytest(ctx context.Context) error {
	p, err := j.pytestProcess(pythonRequest{Reports: j.reports, Only: j.only, Coverage: j.coverage})
	if err != nil {
		return err
	}
	end, err := j.start(ctx, p)
	if err != nil {
		return err
	}
	events := j.events()
	if len(events) == 0 && !end.timedOut {
		if err := j.pytestStartError(end); err != nil {
			return err
		}
	}
	return j.finishPython(events, end)
}

func (j *job) pytestProcess(request pythonRequest) (process, error) {
	variable, err := j.writeRequest(request)
	if err != nil {
		return process{}, err
	}
	// Options go through the environment, so that they reach pytest behind any command.
	options := "-p lingflow_pytest --continue-on-collection-errors --maxfail=0 --color=no -o cache_dir=" + strs.ShellWord(filepath.Join(j.reports, "cache"))
	if j.bail {
		options += " --exitfirst"
	}
	if held := lists.Filter(j.testFiles(), layout.HoldsTests); len(held) > 0 &&
		lists.Every(held, func(file string) bool { return path.Base(file) == "tests.py" }) {
		options += " -o python_files=tests.py" // unittest finds it, and pytest does not
	}
	for _, other := range j.session.units {
		if j.yieldsTo(other) {
			options += " --ignore=" + strs.ShellWord(other.dir())
		}
	}
	p := process{env: []string{variable}, pytestOptions: options, args: shell(j.config.Command)}
	if j.config.Command == "" {
		python := j.python()
		if python == "" {
			return p, &EnvironmentError{j.Dir, "Python is not installed", "install it, and then run: python3 -m pip install pytest"}
		}
		p.args = []string{python, "-m", "pytest", "-q", "--tb=short"}
	}
	return p, nil
}

// yieldsTo reports whether a package below this one takes over the tests there.
func (u *unit) yieldsTo(other *unit) bool {
	language := other.Runner.Language()
	return other.Runner != "" && other.Dir != u.Dir && layout.Within(u.Dir, other.Dir) && (language == "" || language == u.Runner.Language())
}

// pytestStartError explains a pytest that never came as far as the tests.
func (j *job) pytestStartError(end exit) error {
	switch {
	case strings.Contains(end.output, "No module named pytest"), strings.Contains(end.output, "pytest: not found"):
		return &EnvironmentError{j.Dir, "pytest is not installed for " + j.python(),
			"activate the project's virtual environment, or run: " + j.pipInstall("pytest")}
	case strings.Contains(end.output, "unrecognized arguments"), strings.Contains(end.output, "Missing required plugins"):
		return &EnvironmentError{j.Dir, "pytest lacks a plugin that the project's configuration needs:\n" + j.clean(end.tail()),
			"install the project's test dependencies"}
	}
	return nil
}
