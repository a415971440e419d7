package testrun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
)

// pythonRequest is what lingflow_pytest.py or lingflow_django.py is asked to do.
type pythonRequest struct {
	Reports  string     `json:"reports"`
	Only     []Selector `json:"only"`
	Coverage bool       `json:"coverage"`
	Bail     bool       `json:"bail"`
	// Serve makes it try mutants on request instead of running the tests.
	Serve bool `json:"serve"`
}

// noTestsCollected is pytest's exit status, which the empty result already tells.
const noTestsCollected = 5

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

func (j *job) finishPython(events []event, end ending) error {
	complete, err := j.record(events, j.diagnosePython)
	if err != nil {
		return err
	}
	if err := j.recordPython(events); err != nil {
		return err
	}
	if end.status == noTestsCollected {
		end.status = 0
	}
	if last := len(events) - 1; last >= 0 && events[last].Event == "started" {
		end.output += "\nit was running " + events[last].Name
	}
	j.conclude(end, complete)
	return nil
}

func (j *job) recordPython(events []event) error {
	for _, e := range events {
		switch e.Event {
		case "coverage":
			j.cover(e.File, e.hits())
		case "unmeasured":
			j.unmeasured(e.Message)
		case "stale":
			return &EnvironmentError{j.Dir, "the tests loaded " + e.File + " instead of lingflow's copy of it",
				"take the checkout's own path out of the tests and their configuration"}
		case "test":
			if err := j.missingDependency(e.Module); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeRequest returns the variable that leads to it.
func (j *job) writeRequest(request pythonRequest) (string, error) {
	encoded, err := json.Marshal(request)
	file := filepath.Join(j.reports, "request.json")
	return "LINGFLOW_PYTEST=" + file, errors.Join(err, os.WriteFile(file, encoded, 0o600))
}

func (j *job) pytestProcess(request pythonRequest) (process, error) {
	variable, err := j.writeRequest(request)
	if err != nil {
		return process{}, err
	}
	// Options go through the environment, so that they reach pytest behind any command.
	options := "-p lingflow_pytest --continue-on-collection-errors --maxfail=0 --color=no -o cache_dir=" + quote(filepath.Join(j.reports, "cache"))
	if j.bail {
		options += " --exitfirst"
	}
	if held := slices.DeleteFunc(j.testFiles(), func(file string) bool { return !layout.HoldsTests(file) }); len(held) > 0 &&
		!slices.ContainsFunc(held, func(file string) bool { return path.Base(file) != "tests.py" }) {
		options += " -o python_files=tests.py" // unittest finds it, and pytest does not
	}
	for _, other := range j.session.units {
		if j.yieldsTo(other) {
			options += " --ignore=" + quote(other.dir())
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
	return other.Runner != "" && other.Dir != u.Dir && within(u.Dir, other.Dir) && (language == "" || language == u.Runner.Language())
}

// pytestStartError explains a pytest that never came as far as the tests.
func (j *job) pytestStartError(end ending) error {
	switch {
	case strings.Contains(end.output, "No module named pytest"), strings.Contains(end.output, "pytest: not found"):
		return &EnvironmentError{j.Dir, "pytest is not installed for " + j.python(),
			"activate the project's virtual environment, or run: " + j.pipInstall("pytest")}
	case strings.Contains(end.output, "unrecognized arguments"), strings.Contains(end.output, "Missing required plugins"):
		return &EnvironmentError{j.Dir, "pytest lacks a plugin that the project's configuration needs:\n" + j.tidy(end.tail()),
			"install the project's test dependencies"}
	}
	return nil
}

func (j *job) diagnosePython(e event) (FaultKind, error) {
	if e.Module != "" || e.Undefined {
		return MissingSymbol, j.missingDependency(e.Module)
	}
	return BrokenFile, nil
}

// missingDependency returns an error if a module that Python did not find is one
// that a manifest asks for. Any other may be the project's, not written yet.
func (u *unit) missingDependency(module string) error {
	top, _, _ := strings.Cut(module, ".")
	if top == "" || slices.ContainsFunc(u.session.files, func(file string) bool {
		return u.owns(file) && !layout.IsTest(file) && (strings.Contains("/"+file, "/"+top+"/") || path.Base(file) == top+".py")
	}) {
		return nil
	}
	name := strings.ReplaceAll(regexp.QuoteMeta(distributionOf(top)), "_", "[-_.]")
	requirement := regexp.MustCompile(fmt.Sprintf(`(?im)(?:^\s*(?:- )?|["'])((?:python-|py)?%s(?:-binary|-python)?)\s*(?:$|["',;\[<>=~!@#])`, name))
	ownName := regexp.MustCompile(`(?m)^\s*(name|packages|py[-_]modules|include|source|testpaths|known[-_]first[-_]party)\s*=.*|\bname\s*=\s*["'][^"']*["']|^.*=\s*["'][\w.]+:[\w.]+["']\s*$`)
	for _, file := range u.session.files {
		folder := strings.TrimSuffix(path.Dir(file), "requirements")
		if !layout.IsManifest(file) || path.Base(file) == "package.json" || !within(path.Clean(folder), u.Dir) {
			continue
		}
		if match := requirement.FindStringSubmatch(ownName.ReplaceAllString(readText(u.session.tree, file), "")); match != nil {
			return &EnvironmentError{u.Dir, fmt.Sprintf("%s is in %s but is not installed", match[1], file), "run: " + u.pipInstall(match[1])}
		}
	}
	return nil
}

// distributionOf knows the common libraries whose module has an unrelated name.
func distributionOf(module string) string {
	switch module {
	case "PIL":
		return "pillow"
	case "sklearn":
		return "scikit_learn"
	case "bs4":
		return "beautifulsoup4"
	case "cv2":
		return "opencv"
	case "attr":
		return "attrs"
	case "rest_framework":
		return "djangorestframework"
	}
	return module
}
