package testrun

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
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
	if pattern := j.goRunPattern(); pattern != "" {
		args = append(args, "-run="+pattern)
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
	j.conclude(end, len(runs) > 0)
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

func (u *unit) goList(ctx context.Context) ([]goPackage, ending, error) {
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
	quoted := make([]string, len(names))
	for index, name := range names {
		quoted[index] = regexp.QuoteMeta(name)
	}
	return "^(" + strings.Join(quoted, "|") + ")$"
}

func (j *job) goTest(ctx context.Context, args []string) (map[string]*goRun, ending, error) {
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
		if pattern := j.goRunPattern(); pattern != "" {
			args = append(args, "-run="+pattern)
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

func (j *job) recordGo(name string, run *goRun, end ending) error {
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

var goTestFunction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^func ((?:Test|Example|Fuzz)[\pL\pN_]*)\(`)
})

// goTestsIn returns the file of each test function in a folder.
func (u *unit) goTestsIn(dir string) map[string]string {
	files := map[string]string{}
	for _, file := range u.session.files {
		if path.Dir(file) != dir || !strings.HasSuffix(file, "_test.go") {
			continue
		}
		text := readText(u.session.tree, file)
		for _, match := range goTestFunction().FindAllStringSubmatch(text, -1) {
			if files[match[1]] == "" || !ForOtherPlatform(file, text) {
				files[match[1]] = file
			}
		}
	}
	return files
}

var goErrors = sync.OnceValue(func() (patterns struct{ place, missing, standard, absentPackage, environment *regexp.Regexp }) {
	patterns.place = regexp.MustCompile(`(?m)^(?:vet: )?\S+\.go:\d+:\d+: (.*)`)
	patterns.missing = regexp.MustCompile(`undefined|unknown field|(too many|not enough) (arguments|return values)|assignment mismatch|` +
		`does not implement|used as value|cannot use .* as |mismatched types|cannot range over|no non-test Go files|too many errors`)
	patterns.standard = regexp.MustCompile(`^undefined: (bufio|bytes|context|errors|filepath|fmt|http|httptest|io|json|maps|math|os|` +
		`reflect|regexp|slices|sort|strconv|strings|sync|testing|time|assert|require|t)$`)
	patterns.absentPackage = regexp.MustCompile(`(?:no required module provides package|cannot find module providing package|package) ([^\s;:]+)(?:[;:]| is not in)`)
	patterns.environment = regexp.MustCompile(`(?m)^.*(module lookup disabled|missing go\.sum entry|updates to go\.mod needed|inconsistent vendoring|` +
		`requires go >=|toolchain not available|C compiler .* not found).*`)
	return patterns
})

// diagnoseGo tells a compile error that the missing code explains from one that it does not.
func (u *unit) diagnoseGo(output string) FaultKind {
	patterns := goErrors()
	places := patterns.place.FindAllStringSubmatch(output, -1)
	for _, place := range places {
		absent := patterns.absentPackage.FindStringSubmatch(place[1])
		ours := absent != nil && within(u.goModule(), absent[1])
		if !ours && (!patterns.missing.MatchString(place[1]) || patterns.standard.MatchString(place[1])) {
			return BrokenFile
		}
	}
	if len(places) == 0 && !strings.Contains(output, "no non-test Go files") {
		return BrokenFile
	}
	return MissingSymbol
}

// missingGoModule returns an error if the build lacks something that go.mod asks for.
func (u *unit) missingGoModule(output string) error {
	patterns := goErrors()
	for _, match := range patterns.environment.FindAllStringSubmatch(output, -1) {
		remedy := "run: go mod download"
		switch match[1] {
		case "module lookup disabled":
			if patterns.absentPackage.MatchString(match[0]) {
				continue // an import that go.mod does not ask for is the code's fault
			}
		case "missing go.sum entry", "updates to go.mod needed":
			remedy = "run: go mod tidy"
		case "inconsistent vendoring":
			remedy = "run: go mod vendor"
		default:
			remedy = "install it"
		}
		return &EnvironmentError{u.Dir, fmt.Sprintf("go says %q", u.tidy(match[0])), remedy}
	}
	return nil
}
