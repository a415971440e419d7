package testrun

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
)

// wordPattern matches one word of a shell command.
const wordPattern = `(?:"[^"]*"|'[^']*'|\S)+`

// The options of a project's script that lingflow sets itself. A value must go with its
// option, or the runner would take it for a filter on the files to run.
const (
	replacedSwitches  = `--(?:coverage[\w.]*|watch\w*|bail|json|run|ci|experimental-test-coverage)|-b`
	replacedWithValue = `-R|--(?:reporters?|outputFile[\w.]*|test-reporter[\w-]*|test-coverage[\w-]*|coverage(?:Directory|Provider|Reporters|Threshold)|` +
		`coverage\.(?:provider|reporter|reportsDirectory|include|exclude))`
)

var (
	replacedOption   = pattern(`\s(?:(?:` + replacedWithValue + `)[= ]` + wordPattern + `|(?:` + replacedSwitches + `)(?:=` + wordPattern + `| true| false| \d+)?)(\s|$)`)
	shellWord        = pattern(wordPattern)
	nodeAbsentModule = pattern(`(?:Cannot find (?:module|package)|Failed to resolve import|Failed to load url|Could not locate module) ['"]?([^'"\s]+)`)
	nodeUndefined    = pattern(`does not provide an export named|Named export '.*' not found|is not a (function|constructor)|Class extends value undefined|` +
		`Cannot (?:read properties of undefined|destructure property|convert undefined)|is not iterable`)
	testDeclaration = pattern(`\b(describe|it|suite|test)(\.\w+)?\s*\(`)
)

func (j *job) runNode(ctx context.Context) error {
	if err := j.buildForNode(ctx); err != nil {
		return err
	}
	command, err := j.nodeCommand()
	if err != nil {
		return err
	}
	switch j.Runner {
	case Jest:
		return j.runJest(ctx, command)
	case Vitest:
		return j.runVitest(ctx, command)
	case Mocha:
		return j.runMocha(ctx, command)
	}
	return j.runNodeTest(ctx, command)
}

// nodeCommand returns the shell command that starts the package's runner.
func (u *unit) nodeCommand() (string, error) {
	command := u.config.Command
	if command == "" {
		runner, scripted := readNodeManifest(u.session.tree, u.Dir).runner()
		if command = scripted; runner != u.Runner {
			command = strings.Replace(string(u.Runner), "node", "node --test", 1)
		}
	}
	switch {
	case onPath("node") == "":
		return "", &EnvironmentError{u.Dir, "node is not on PATH", "install Node.js"}
	case u.Runner != NodeTest && u.nodeModule(string(u.Runner)) == "" && !strings.Contains(command, "react-scripts"):
		return "", &EnvironmentError{u.Dir, string(u.Runner) + " is not installed", "run: " + u.nodeInstall(string(u.Runner))}
	}
	return withoutReplacedOptions(command), nil
}

func withoutReplacedOptions(command string) string {
	for replacedOption().MatchString(command) { // matches share the spaces between them
		command = replacedOption().ReplaceAllString(command, "$1")
	}
	return command
}

// nodeModule returns the folder of an installed module, or "".
func (u *unit) nodeModule(name string) string {
	for _, folder := range layout.Upwards(u.Dir) {
		if dir := filepath.Join(u.session.Dir, folder, "node_modules", name); isDir(dir) {
			return dir
		}
	}
	return ""
}

// nodeInstall returns the command that installs a module with the project's package manager.
func (u *unit) nodeInstall(name string) string {
	manager, add := "npm", "install --save-dev"
	for _, folder := range layout.Upwards(u.Dir) {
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
	return slices.ContainsFunc(layout.Upwards(u.Dir), func(folder string) bool { return readNodeManifest(u.session.tree, folder).version(name) != "" })
}

// maxFilter is the longest list of names that goes on a command line.
const maxFilter = 50_000

// titleFilter returns a runner's option for picking tests by title, if any are picked so.
func (j *job) titleFilter(option string) []string {
	if titles := j.selectedTitles(); titles != "" {
		return []string{option + "=" + titles}
	}
	return nil
}

// selectedTitles returns a pattern for the ends of the selected tests' titles, or "" for whole files.
func (j *job) selectedTitles() string {
	var titles []string
	for _, selector := range j.only {
		if !selector.reported {
			return ""
		}
		titles = append(titles, regexp.QuoteMeta(selector.Name))
	}
	if filter := "(^| )(" + strings.Join(titles, "|") + ")$"; titles != nil && len(filter) < maxFilter {
		return filter
	}
	return ""
}

// finishNode records what a JavaScript runner's events say.
func (j *job) finishNode(events []event, end exit) error {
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
	j.checkExit(end, complete)
	return err
}

func firstFrame(stack string) string {
	_, frames, _ := strings.Cut(stack, "    at ")
	frame, _, _ := strings.Cut(frames, "\n")
	return frame
}

// diagnoseNode tells why a test file did not load.
func (j *job) diagnoseNode(e event) (FaultKind, error) {
	message := withoutColour(e.Message)
	if match := nodeAbsentModule().FindStringSubmatch(message); match != nil {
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
	if nodeUndefined().MatchString(message) {
		return MissingSymbol, nil
	}
	return diagnoseBuild(message), nil
}
