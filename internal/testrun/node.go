package testrun

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/layout"
)

var nodePatterns = sync.OnceValue(func() (patterns struct{ replaced, word, absent, undefined, declaresTests *regexp.Regexp }) {
	// Options of a project's script that lingflow sets itself.
	patterns.replaced = regexp.MustCompile(`\s(?:--(?:coverage[\w.]*|watch\w*|bail|json|run|ci|experimental-test-coverage|test-coverage[\w-]*)(?:=\S+)?|-b|` +
		`(?:--reporters?|-R|--outputFile[\w.]*|--test-reporter[\w-]*)[= ]\S+)(\s|$)`)
	patterns.word = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	patterns.absent = regexp.MustCompile(`(?:Cannot find (?:module|package)|Failed to resolve import|Failed to load url|Could not locate module) ['"]?([^'"\s]+)`)
	patterns.undefined = regexp.MustCompile(`does not provide an export named|Named export '.*' not found|is not a (function|constructor)|Class extends value undefined|` +
		`Cannot (?:read properties of undefined|destructure property|convert undefined)|is not iterable`)
	patterns.declaresTests = regexp.MustCompile(`\b(describe|it|suite|test)(\.\w+)?\s*\(`)
	return patterns
})

// nodeCommand returns the shell command that starts the package's runner.
func (u *unit) nodeCommand() (string, error) {
	command := u.config.Command
	if command == "" {
		runner, scripted := readNodeManifest(u.session.tree, u.Dir).runner()
		if command = scripted; runner != u.Runner {
			command = strings.Replace(string(u.Runner), "node", "node --test", 1)
		}
	}
	for replaced := nodePatterns().replaced; replaced.MatchString(command); {
		command = replaced.ReplaceAllString(command, "$1")
	}
	switch {
	case onPath("node") == "":
		return "", &EnvironmentError{u.Dir, "node is not on PATH", "install Node.js"}
	case u.Runner != NodeTest && u.nodeModule(string(u.Runner)) == "" && !strings.Contains(command, "react-scripts"):
		return "", &EnvironmentError{u.Dir, string(u.Runner) + " is not installed", "run: " + u.nodeInstall(string(u.Runner))}
	}
	return command, nil
}

// nodeModule returns the folder of an installed module, or "".
func (u *unit) nodeModule(name string) string {
	for _, folder := range upwards(u.Dir) {
		if dir := filepath.Join(u.session.Dir, folder, "node_modules", name); isDir(dir) {
			return dir
		}
	}
	return ""
}

// nodeInstall returns the command that installs a module with the project's package manager.
func (u *unit) nodeInstall(name string) string {
	manager, add := "npm", "install --save-dev"
	for _, folder := range upwards(u.Dir) {
		if exists(u.session.tree, path.Join(folder, "pnpm-lock.yaml")) {
			manager, add = "pnpm", "add --save-dev"
		} else if exists(u.session.tree, path.Join(folder, "yarn.lock")) {
			manager, add = "yarn", "add --dev"
		}
	}
	if u.dependsOn(name) {
		return manager + " install"
	}
	return manager + " " + add + " " + name
}

func (u *unit) dependsOn(name string) bool {
	return slices.ContainsFunc(upwards(u.Dir), func(folder string) bool { return readNodeManifest(u.session.tree, folder).version(name) != "" })
}

// diagnoseNode tells why a test file did not load.
func (j *job) diagnoseNode(e event) (FaultKind, error) {
	patterns, message := nodePatterns(), withoutColour(e.Message)
	if match := patterns.absent.FindStringSubmatch(message); match != nil {
		parts := strings.SplitN(match[1], "/", 3)
		name := parts[0]
		if strings.HasPrefix(name, "@") && len(parts) > 1 {
			name += "/" + parts[1]
		}
		if j.dependsOn(name) && j.nodeModule(name) == "" {
			return "", &EnvironmentError{j.Dir, name + " is in package.json but is not installed", "run: " + j.nodeInstall(name)}
		}
		return MissingSymbol, nil
	}
	if patterns.undefined.MatchString(message) {
		return MissingSymbol, nil
	}
	return diagnoseBuild(message), nil
}

// finishNode records what a JavaScript runner's events say.
func (j *job) finishNode(events []event, end ending) error {
	if len(events) == 0 && end.status == notFound {
		return j.missingProgram(end)
	}
	if len(events) == 0 && end.status != 0 && strings.Contains(end.output, "Error") && !end.timedOut {
		events = []event{{Event: "load-error", Test: Test{Message: end.output}}, {Event: "done"}}
	}
	for index, e := range events {
		first, _, _ := strings.Cut(strings.TrimSpace(e.Message), "\n")
		events[index].Broken = strings.Contains(first, "ReferenceError") && strings.Contains(firstFrame(e.Message), path.Base(e.File))
	}
	complete, err := j.record(events, j.diagnoseNode)
	j.conclude(end, complete)
	return err
}

func firstFrame(stack string) string {
	_, frames, _ := strings.Cut(stack, "    at ")
	frame, _, _ := strings.Cut(frames, "\n")
	return frame
}

func (j *job) runJest(ctx context.Context) error {
	command, err := j.nodeCommand()
	if err != nil {
		return err
	}
	args := append(j.jestOptions(), "--json", "--outputFile="+filepath.Join(j.reports, "results.json"), fmt.Sprintf("--coverage=%t", j.coverage))
	if j.coverage {
		args = append(args, "--coverageReporters=lcovonly", "--coverageThreshold={}", "--coverageDirectory="+filepath.Join(j.reports, "coverage"))
	}
	if j.only != nil {
		args = slices.Concat(args, j.titleFilter("--testNamePattern"), []string{"--runTestsByPath"}, j.selectedFiles())
	}
	return j.runWithJSONReport(ctx, shell(command, args...), j.coverage)
}

// titleFilter returns a runner's option for picking tests by title, if any are picked so.
func (j *job) titleFilter(option string) []string {
	if pattern := j.selectedTitles(); pattern != "" {
		return []string{option + "=" + pattern}
	}
	return nil
}

func (u *unit) jestOptions() []string {
	return []string{"--ci", "--watchAll=false", "--watchman=false", "--passWithNoTests", "--cacheDirectory=" + filepath.Join(u.session.scratch, "jest")}
}

func (j *job) runVitest(ctx context.Context) error {
	command, err := j.nodeCommand()
	if err != nil {
		return err
	}
	args := append(j.selectedFiles(), "--run", "--passWithNoTests", "--bail=0", "--reporter=json", "--reporter=dot",
		"--outputFile.json="+filepath.Join(j.reports, "results.json"))
	args = append(args, j.titleFilter("--testNamePattern")...)
	provider := ""
	for _, name := range []string{"istanbul", "v8"} {
		if j.coverage && j.nodeModule("@vitest/coverage-"+name) != "" {
			provider = name
		}
	}
	if provider == "" {
		j.unmeasured("Vitest has no coverage provider; run: " + j.nodeInstall("@vitest/coverage-v8"))
		return j.runWithJSONReport(ctx, shell(command, append(args, "--coverage.enabled=false")...), false)
	}
	args = append(args, "--coverage.enabled", "--coverage.provider="+provider, "--coverage.reporter=lcovonly",
		"--coverage.reportOnFailure", "--coverage.reportsDirectory="+filepath.Join(j.reports, "coverage"))
	for _, threshold := range []string{"lines", "statements", "functions", "branches"} {
		args = append(args, "--coverage.thresholds."+threshold+"=0")
	}
	return j.runWithJSONReport(ctx, shell(command, args...), true)
}

// jestReport is what Jest's --json writes, and Vitest's JSON reporter.
type jestReport struct {
	TestResults []struct {
		Name, Status, Message string
		AssertionResults      []struct {
			AncestorTitles, FailureMessages []string
			Title, Status                   string
		}
	}
}

func (j *job) runWithJSONReport(ctx context.Context, args []string, coverage bool) error {
	end, err := j.start(ctx, process{args: args})
	if err != nil {
		return err
	}
	var report jestReport
	var events []event
	if raw, err := readInside(j.reports, "results.json"); err == nil && json.Unmarshal(raw, &report) == nil {
		events = report.events()
	}
	if coverage {
		j.readNodeLCOV()
	}
	return j.finishNode(events, end)
}

func (r jestReport) events() []event {
	events := []event{{Event: "done"}}
	for _, file := range r.TestResults {
		failed := false
		for _, result := range file.AssertionResults {
			test := Test{File: file.Name, Suites: result.AncestorTitles, Name: result.Title, Outcome: Skipped, Message: strings.Join(result.FailureMessages, "\n")}
			if len(test.Suites) > 0 && strings.HasSuffix(file.Name, "/"+test.Suites[0]) && layout.HoldsTests(test.Suites[0]) {
				test.Suites = test.Suites[1:] // Vitest names a type test after its file too
			}
			switch result.Status {
			case "passed":
				test.Outcome = Passed
			case "failed":
				test.Outcome, failed = Failed, true
			}
			events = append(events, event{Event: "test", Test: test})
		}
		if file.Status == "failed" && !failed {
			events = append(events, event{Event: "load-error", Test: Test{File: file.Name, Message: file.Message}})
		}
	}
	return events
}

func (j *job) readNodeLCOV() {
	raw, err := readInside(j.reports, "coverage/lcov.info")
	if err != nil {
		j.unmeasured(string(j.Runner) + " wrote no coverage report")
	}
	for name, hits := range parseLCOV(raw) {
		file, inside := j.relative(name)
		if !inside || layout.Language(file) == "" {
			continue
		}
		// Reports made from V8's ranges have comments, types and braces too.
		kept := map[int]bool{}
		for _, statement := range statements(j.parse(file)) {
			if hit, reported := hits[statement.Line()]; reported {
				kept[statement.Line()] = hit
			}
		}
		j.cover(name, kept)
	}
}

func (j *job) runMocha(ctx context.Context) error {
	command, err := j.nodeCommand()
	if err != nil {
		return err
	}
	// Each option is one word, since a .mocharc.js may take any other for a file.
	args := append(j.titleFilter("--grep"), "--reporter="+j.session.script("mocha_reporter.cjs"), fmt.Sprintf("--bail=%t", j.bail))
	// Files on the command line would only add to those that the project's options name.
	for _, file := range j.testFiles() {
		if j.only != nil && !slices.Contains(j.selectedFiles(), j.local(file)) && nodePatterns().declaresTests.MatchString(readText(j.session.tree, file)) {
			args = append(args, "--ignore=**/"+j.local(file))
		}
	}
	return j.runWithReporter(ctx, shell(command, args...))
}

func (j *job) runNodeTest(ctx context.Context) error {
	command, err := j.nodeCommand()
	if err != nil {
		return err
	}
	var words []string
	paths := false // node takes no option after the first path
	for _, word := range nodePatterns().word.FindAllString(command, -1) {
		isPath := paths && !strings.HasPrefix(word, "-") && !takesValue(words[len(words)-1])
		if !isPath || j.only == nil {
			words = append(words, word)
		}
		if word == "--test" {
			paths = true
			words = append(words, "--require="+quote(j.session.script("node_guard.cjs")), "--test-reporter="+quote(j.session.script("node_reporter.cjs")))
		}
	}
	return j.runWithReporter(ctx, shell(strings.Join(words, " "), append(j.titleFilter("--test-name-pattern"), j.selectedFiles()...)...))
}

func takesValue(option string) bool {
	return slices.Contains([]string{"-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "--conditions", "-C",
		"--test-concurrency", "--test-timeout", "--test-name-pattern", "--test-skip-pattern"}, option)
}

// runWithReporter runs Mocha or node:test, for which V8 itself records coverage.
func (j *job) runWithReporter(ctx context.Context, args []string) error {
	env := []string{"LINGFLOW_REPORTS=" + j.reports}
	if j.coverage {
		env = append(env, "NODE_V8_COVERAGE="+filepath.Join(j.reports, "v8"))
	}
	end, err := j.start(ctx, process{args: args, env: env})
	if err != nil {
		return err
	}
	if strings.Contains(end.output, "No test files found") {
		return nil
	}
	if j.coverage {
		j.readV8Coverage()
	}
	return j.finishNode(j.events(), end)
}
