package testrun

import (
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

// writeRequest returns the variable that leads to it.
func (j *job) writeRequest(request pythonRequest) (string, error) {
	encoded, err := json.Marshal(request)
	file := filepath.Join(j.reports, "request.json")
	return "LINGFLOW_PYTEST=" + file, errors.Join(err, os.WriteFile(file, encoded, 0o600))
}

// noTestsCollected is pytest's exit status, which the empty result already tells.
const noTestsCollected = 5

func (j *job) finishPython(events []event, end exit) error {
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
	j.checkExit(end, complete)
	return nil
}

// recordPython takes in the events that only Python's runners write.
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

func (j *job) diagnosePython(e event) (FaultKind, error) {
	if e.Module != "" || e.Undefined {
		return MissingSymbol, j.missingDependency(e.Module)
	}
	return BrokenFile, nil
}

// ownNames matches where a manifest names the project's own modules and programs.
var ownNames = pattern(`(?m)^\s*(name|packages|py[-_]modules|include|source|testpaths|known[-_]first[-_]party)\s*=.*|\bname\s*=\s*["'][^"']*["']|^.*=\s*["'][\w.]+:[\w.]+["']\s*$`)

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
	for _, file := range u.session.files {
		folder := strings.TrimSuffix(path.Dir(file), "requirements")
		if !layout.IsManifest(file) || path.Base(file) == "package.json" || !layout.Within(path.Clean(folder), u.Dir) {
			continue
		}
		if match := requirement.FindStringSubmatch(ownNames().ReplaceAllString(readText(u.session.tree, file), "")); match != nil {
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
