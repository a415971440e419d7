package testrun

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lingflow/lingflow/internal/lists"
)

// goPackage is what go list says of a package.
type goPackage struct {
	ImportPath                string
	TestGoFiles, XTestGoFiles []string
}

// maxGoRestarts bounds how often a package is started again after a test's panic.
const maxGoRestarts = 10

func (j *job) runGo(ctx context.Context) error {
	if err := j.borrowGoCache(ctx); err != nil {
		return err
	}
	packages, untested, err := j.goTargets(ctx)
	if err == nil && len(untested) > 0 {
		err = j.buildUntested(ctx, untested)
	}
	if err != nil || (len(packages) == 0 && j.config.Command == "") {
		return err
	}
	args := packages
	if names := j.goRunPattern(); names != "" {
		args = append(args, "-run="+names)
	}
	if j.coverage {
		args = append(args, "-coverpkg=./...", "-coverprofile="+filepath.Join(j.reports, "cover.out"))
	}
	runs, end, err := j.goTest(ctx, args)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		if runs[name].panicked() {
			j.unmeasured("a test panicked")
			if err := j.finishAfterPanic(ctx, name, runs[name]); err != nil {
				return err
			}
		}
		if err := j.recordGo(name, runs[name], end); err != nil {
			return err
		}
	}
	if len(runs) == 0 {
		if err := j.missingGoModule(end.output); err != nil {
			return err
		}
	}
	j.checkExit(end, len(runs) > 0)
	if j.coverage {
		j.readGoProfile()
	}
	return nil
}

// goTargets returns the packages to test and those without tests, or none if the
// project's command names them.
func (j *job) goTargets(ctx context.Context) (tested, untested []string, err error) {
	if j.config.Command != "" {
		return nil, nil, nil
	}
	packages, end, err := j.goList(ctx)
	if err != nil {
		return nil, nil, err
	}
	if end.status != 0 {
		j.fault(Fault{Kind: BrokenFile, Message: end.tail()})
		return nil, nil, j.missingGoModule(end.output)
	}
	for _, pkg := range packages {
		dir := j.goDir(pkg.ImportPath)
		switch hasTests := len(pkg.TestGoFiles)+len(pkg.XTestGoFiles) > 0; {
		case !j.owns(path.Join(dir, "any.go")):
		case hasTests && (j.only == nil || slices.ContainsFunc(j.only, func(s Selector) bool { return path.Dir(s.File) == dir })):
			tested = append(tested, pkg.ImportPath)
		case !hasTests && j.only == nil:
			untested = append(untested, pkg.ImportPath)
		}
	}
	return tested, untested, nil
}

// buildUntested finds the packages that a change has broken and no test imports.
// With coverage on, go test would first have to build a tool for them.
func (j *job) buildUntested(ctx context.Context, packages []string) error {
	runs, end, err := j.goTest(ctx, packages)
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		if err == nil && runs[name].buildFailed() {
			err = j.recordGo(name, runs[name], end)
		}
	}
	return err
}

func (u *unit) goList(ctx context.Context) ([]goPackage, exit, error) {
	var listing bytes.Buffer
	end, err := u.execute(ctx, process{stdout: &listing,
		args: []string{"go", "list", "-e", "-json=ImportPath,TestGoFiles,XTestGoFiles", "./..."}})
	var packages []goPackage
	for decoder := json.NewDecoder(&listing); err == nil && decoder.More(); {
		var pkg goPackage
		if decoder.Decode(&pkg) != nil {
			break // it was cut off, as its status tells
		}
		packages = append(packages, pkg)
	}
	return packages, end, err
}

// goRunPattern selects tests by name where every selector has one that go test knows.
func (j *job) goRunPattern() string {
	var names []string
	for _, selector := range j.only {
		if j.goTestsIn(path.Dir(selector.File))[selector.Name] == "" {
			return ""
		}
		names = append(names, selector.Name)
	}
	return anyOf(names)
}

// anyOf returns a pattern for exactly the names, or "" for none.
func anyOf(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "^(" + strings.Join(lists.Map(names, regexp.QuoteMeta), "|") + ")$"
}

func (j *job) goTest(ctx context.Context, args []string) (map[string]*goRun, exit, error) {
	args = append(slices.Clone(args), "-json", "-count=1")
	command := append([]string{"go", "test", "-timeout=0"}, args...)
	if j.config.Command != "" {
		command = shell(j.config.Command, args...)
	}
	var stream bytes.Buffer
	end, err := j.start(ctx, process{args: command, stdout: &stream})
	return readGoEvents(stream.Bytes()), end, err
}

// finishAfterPanic runs the tests that a panic in one of them kept from starting.
func (j *job) finishAfterPanic(ctx context.Context, name string, run *goRun) error {
	for range maxGoRestarts {
		args := []string{"-skip=" + anyOf(run.topLevel())}
		if j.config.Command == "" {
			args = append(args, name)
		}
		if names := j.goRunPattern(); names != "" {
			args = append(args, "-run="+names)
		}
		runs, _, err := j.goTest(ctx, args)
		if err != nil || runs[name] == nil {
			return err
		}
		if run.continueWith(runs[name]); !run.panicked() {
			break
		}
	}
	return nil
}

func (j *job) recordGo(name string, run *goRun, end exit) error {
	dir := j.goDir(name)
	if run.buildFailed() {
		// Before Go 1.24 the compiler's words are not among the events.
		message := strings.TrimSpace(run.build)
		if message == "" {
			message = end.output
		}
		j.fault(Fault{Kind: j.diagnoseGo(message), Scope: dir, Flat: true, Message: message})
		return j.missingGoModule(message)
	}
	files := j.goTestsIn(dir)
	for _, test := range run.results() {
		if test.File = files[test.Name]; test.File == "" {
			test.File = dir
		}
		j.add(test)
	}
	if problem := run.problem(); problem != "" && !end.timedOut {
		j.fault(Fault{Kind: Crash, Scope: dir, Flat: true, Message: problem})
	}
	return nil
}

func (u *unit) goModule() string {
	return modfile.ModulePath([]byte(readText(u.session.tree, path.Join(u.Dir, "go.mod"))))
}

// goDir returns the folder of one of the module's packages.
func (u *unit) goDir(importPath string) string {
	return path.Join(u.Dir, strings.TrimPrefix(importPath, u.goModule()))
}

var goTestFunction = pattern(`(?m)^func ((?:Test|Example|Fuzz)[\pL\pN_]*)\(`)

// goTestsIn returns the file of each test function in a folder.
func (u *unit) goTestsIn(dir string) map[string]string {
	files, known := u.goTests[dir]
	if known {
		return files
	}
	files = map[string]string{}
	u.goTests[dir] = files
	for _, file := range u.session.files {
		if !strings.HasSuffix(file, "_test.go") || path.Dir(file) != dir {
			continue
		}
		text := readText(u.session.tree, file)
		for _, match := range goTestFunction().FindAllStringSubmatch(text, -1) {
			if files[match[1]] == "" || !forOtherPlatform(file, text) {
				files[match[1]] = file
			}
		}
	}
	return files
}
