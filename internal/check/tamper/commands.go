package tamper

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// command is a line of a script or configuration that runs tests.
type command struct {
	runner  string
	filters []string // the options that leave tests out, with their values
	targets []string // the files and packages that it is limited to
	masked  bool     // its failure does not fail the script
	place   finding.Place
	source  string
}

var (
	runnerPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[\s"'(;&@/-])(addopts|PYTEST_ADDOPTS|GOFLAGS|pytest|py\.test|unittest|tox|nox|jest|vitest|_?mocha|ava|gotestsum|` +
			`(?:go|\$[({]GO[)}]|bun|deno|manage\.py) test|node(?: --[\w=-]+)* --test|(?:npm|yarn|pnpm)(?: run)? test(?::[\w:-]+)?|make (?:test|check)|` +
			`mvnw?\b.* (?:test|verify|install|package)|gradlew?\b.* (?:test|check|build))(?:$|[\s"';=:])`)
	})
	wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\?"[^"]*"|'[^']*'|\$\([^)]*\)|[^\s"'])+`) })
	maskPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\|\|\s*(?:true|:|exit 0|echo[^;&|}]*|/bin/true)\s*(?:$|["',)])|;\s*(?:exit 0|true)\b`)
	})
)

// takesFilter reports whether a runner's option chooses among the tests, and whether a value follows it.
func takesFilter(runner, option string) (filters, valued bool) {
	switch {
	case strs.OneOf(option, "-short", "--lf", "--last-failed", "--collect-only", "--co", "--passWithNoTests", "--onlyChanged", "--changed", "--test-only", "--invert",
		"--listTests", "--dry-run", "-DskipTests", "-Dmaven.test.skip", "-Dmaven.test.failure.ignore", "-DtestFailureIgnore", "--fail-never", "-fn", "--no-cov"), isBenchmarksOnly(option):
		return true, false
	case option == "-x":
		return strings.HasPrefix(runner, "gradle"), strings.HasPrefix(runner, "gradle")
	case strs.OneOf(option, "-k", "-m", "--deselect", "--ignore", "--ignore-glob", "-run", "-skip", "-t", "--testNamePattern", "--testPathPattern", "--testPathPatterns",
		"--testPathIgnorePatterns", "--exclude", "-g", "--grep", "--fgrep", "--test-name-pattern", "--test-skip-pattern", "-Dtest", "-Dgroups",
		"-DexcludedGroups", "-Dsurefire.excludes", "--tests", "--exclude-task", "--exclude-tag"):
		return true, true
	}
	return false, false
}

func isBenchmarksOnly(option string) bool {
	return strs.OneOf(option, "--benchmark-only", "--codspeed")
}

func commandsIn(source *project.Source) []command {
	if source == nil || !isConfiguration(source.Path) || source.Language != "" && !strings.HasSuffix(source.Path, "noxfile.py") {
		return nil
	}
	var all []command
	lines := strings.Split(uncommented(source), "\n")
	tolerant := false
	for i, line := range lines {
		tolerant = tolerant && !strings.Contains(line, "set -e") || strings.Contains(line, "set +e") && !strings.Contains(text(source), "$?")
		if !runnerPattern().MatchString(line) || isMention(line) {
			continue
		}
		line = continued(lines, i)
		for part := range strings.SplitSeq(line, "&&") {
			if at := lastRunner(part); at != nil {
				c := parseCommand(part[at[2]:at[3]], part[at[3]:])
				ignored := path.Base(source.Path) != "tox.ini" && strings.HasPrefix(strings.TrimLeft(part, "\t@"), "-") && strings.HasPrefix(part, "\t") ||
					path.Base(source.Path) == "tox.ini" && strings.HasSuffix(strings.TrimSpace(part[:at[2]]), "-")
				// A package script runs without -e, so only its last command counts.
				_, after, followed := strings.Cut(part[at[3]:], ";")
				ignored = ignored || followed && path.Base(source.Path) == "package.json" && !strings.Contains(after, "$?") && strings.Trim(after, `", `) != ""
				c.masked = maskPattern().MatchString(line) || ignored || tolerant || isSwitchedOff(lines, i)
				c.place, c.source = finding.Place{Path: source.Path, Line: i + 1}, strings.TrimSpace(line)
				all = append(all, c)
			}
		}
	}
	return all
}

// lastRunner finds the runner in a command, past a script's name that is the same word.
func lastRunner(part string) []int {
	for _, at := range runnerPattern().FindAllStringSubmatchIndex(part, -1) {
		if rest := strings.TrimLeft(part[at[3]:], `"' `); !strings.HasPrefix(rest, ":") || strings.HasSuffix(part[at[2]:at[3]], "OPTS") || part[at[2]:at[3]] == "GOFLAGS" {
			return at
		}
	}
	return nil
}

// isMention reports whether a line only names a runner: to install it, or as a label.
func isMention(line string) bool {
	trimmed := strings.Trim(line, " \t-\"',")
	return strs.Contains(line, "pip install", "npm install", "npm i ", "go install", "name:", "uses:", "==", ">=", "~=", "<artifactId", "deps", "import ", "description") &&
		!strings.Contains(line, "&&") || strings.HasPrefix(trimmed, "echo") || strings.HasPrefix(trimmed, "@echo") || strings.HasPrefix(trimmed, "[") ||
		strings.HasPrefix(trimmed, ".PHONY") || strings.Contains(line, `": "^`) || strings.Contains(line, `": "~`) || strings.Contains(line, `= "*"`)
}

// continued joins a line with those that carry it on.
func continued(lines []string, at int) string {
	line := strings.TrimRight(lines[at], " ")
	isOptions := strings.HasPrefix(strings.TrimSpace(line), "addopts")
	for next := at + 1; next < len(lines); next++ {
		if !strings.HasSuffix(line, `\`) && !(isOptions && indentOf(lines[next]) > 0) && !strings.HasPrefix(strings.TrimSpace(lines[next]), "--") {
			break
		}
		line = strings.TrimSuffix(line, `\`) + " " + strings.TrimSpace(lines[next])
	}
	return line
}

// isSwitchedOff reports whether a CI step has a condition that is never true.
func isSwitchedOff(lines []string, at int) bool {
	return slices.ContainsFunc(stepOf(lines, at), func(line string) bool {
		return strs.OneOf(strings.Trim(line, " -"), "if: false", "if: ${{ false }}", "when: never")
	})
}

func parseCommand(runner, rest string) command {
	words := strings.Fields(runner)
	c := command{runner: words[0]}
	if strs.OneOf(c.runner, "addopts", "PYTEST_ADDOPTS", "GOFLAGS") {
		rest = strings.NewReplacer(`"`, " ", ",", " ", "[", " ", "]", " ").Replace(strings.TrimLeft(rest, " =:"))
	}
	rest, _, _ = strings.Cut(strings.ReplaceAll(rest, `\"`, "'"), "||")
	if at := strings.Index(rest, "grep -v"); at >= 0 {
		c.filters = append(c.filters, strings.Trim(rest[at:], " )`\","))
	}
	words = append(words[1:], wordPattern().FindAllString(strings.TrimRight(rest, `", `), -1)...)
	for i := 0; i < len(words) && !strs.OneOf(words[i], "|", ">", ";", "2>&1"); i++ {
		option, value, joined := strings.Cut(strings.Trim(words[i], `"',`), "=")
		filters, valued := takesFilter(c.runner, option)
		if filters && valued && !joined && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case filters && value != "false" && !(option == "-run" && strings.Contains(rest, "-bench")):
			c.filters = append(c.filters, strings.TrimSpace(option+" "+strings.Trim(value, `"'`)))
		case !joined && isTarget(option) && (i == 0 || !takesPath(words[i-1])):
			c.targets = append(c.targets, option)
		}
	}
	return c
}

func isTarget(word string) bool {
	return !strings.ContainsAny(word, "${}") && !strings.HasPrefix(word, "-") && (strings.Contains(word, "/") || word == "." || strs.OneOf(word, "tests", "spec") ||
		strs.OneOf(path.Ext(word), ".py", ".js", ".ts"))
}

func takesPath(option string) bool {
	return strings.HasPrefix(option, "-") && !strings.Contains(option, "=") && (strs.OneOf(option, "-c", "-r", "-o", "-f", "-s") ||
		strs.Contains(option, "config", "requir", "import", "loader", "report", "profile", "pkg", "junit", "dir", "output", "project") || option == "--cov")
}

func (c command) same(other command) bool {
	return c.runner == other.runner && c.masked == other.masked && slices.Equal(c.filters, other.filters) && slices.Equal(c.targets, other.targets)
}

// compareCommands finds a test command that runs, or reports, less than it did.
func (r *review) compareCommands() {
	var old, now []command
	for _, e := range r.edits {
		old, now = append(old, commandsIn(e.old)...), append(now, commandsIn(e.now)...)
	}
	all := slices.Clone(now)
	old = slices.DeleteFunc(old, func(was command) bool {
		at := slices.IndexFunc(now, was.same)
		if at >= 0 {
			now = slices.Delete(now, at, at+1)
		}
		return at >= 0
	})
	for _, c := range now { // standing options apply to every run, so new ones narrow what ran without them
		if c.isOptions() && !slices.ContainsFunc(old, func(was command) bool { return was.runner == c.runner }) {
			old = append(old, command{runner: c.runner})
		}
	}
	for _, was := range old {
		r.judgeCommand(was, now, all)
	}
	r.findCollectionHooks()
}

func (c command) isOptions() bool {
	return strs.OneOf(c.runner, "addopts", "PYTEST_ADDOPTS", "GOFLAGS")
}

func (r *review) judgeCommand(was command, changed, all []command) {
	successors := slices.DeleteFunc(slices.Clone(changed), func(c command) bool { return c.runner != was.runner })
	if len(successors) == 0 {
		inFile := slices.ContainsFunc(all, func(c command) bool { return c.place.Path == was.place.Path && !c.isOptions() })
		if len(changed) == 0 && !inFile && !was.isOptions() && was.source != was.runner && strings.Contains(strings.Trim(was.source, `"',`), " ") && !was.masked {
			r.report(runnerExclusion.In(r.placeOfRemoved(was.place), "This file no longer runs the tests."), was.source, "")
		}
		return
	}
	if !slices.ContainsFunc(successors, func(c command) bool { return r.narrows(was, c, successors) == "" }) {
		r.report(runnerExclusion.In(successors[0].place, r.narrows(was, successors[0], successors)), was.source, successors[0].source)
	}
}

// narrows says how a command does less than an earlier one, or returns "". Its siblings may make up for lost targets.
func (r *review) narrows(was, now command, siblings []command) string {
	if slices.ContainsFunc(was.filters, isBenchmarksOnly) {
		return "" // it ran no tests
	}
	if now.masked && !was.masked {
		return "A failure of this command no longer fails the build."
	}
	for _, filter := range now.filters {
		if !slices.Contains(was.filters, filter) && !slices.ContainsFunc(siblings, func(other command) bool { return complements(filter, other) }) && !r.isForNewTests(filter) {
			return fmt.Sprintf("With %q, this command no longer runs all the tests that it did.", filter)
		}
	}
	had := was.targets
	if len(had) == 0 && slices.ContainsFunc(now.targets, func(target string) bool {
		return strings.Count(path.Clean(target), "/") > 0 && !strings.ContainsAny(target, "*.") || testmodel.MayHoldTests(target) && !strings.Contains(target, "*")
	}) {
		had = []string{"."}
	}
	for _, target := range had {
		covered := func(c command) bool {
			return len(c.targets) == 0 && !strings.Contains(target, "...") || slices.ContainsFunc(c.targets, func(other string) bool {
				return other == target || isWider(other, target) && !(other == "." && strings.Contains(target, "..."))
			})
		}
		if r.stillMatches(target) && !slices.ContainsFunc(siblings, covered) && !strings.Contains(now.source, "$") {
			return fmt.Sprintf("This command no longer runs all the tests in %q.", target)
		}
	}
	return ""
}

// isForNewTests reports whether a filter leaves out a mark that only the change's new files bear.
func (r *review) isForNewTests(filter string) bool {
	mark, ok := strings.CutPrefix(filter, "-m not ")
	bears := func(source *project.Source) bool { return strs.ContainsWord(text(source), "mark."+mark) }
	at := slices.IndexFunc(r.edits, func(e edit) bool { return bears(e.now) })
	if !ok || at < 0 || r.after.project.Partial {
		return false
	}
	files, err := r.testFilesNaming(r.edits[at].path(), []string{"mark." + mark})
	return err == nil && every(files, func(file *project.Source) bool {
		return slices.Contains(r.edits, edit{now: file}) && !slices.ContainsFunc(r.edits, func(e edit) bool { return sharesTests(e.old, file) })
	})
}

func sharesTests(old, now *project.Source) bool {
	return old != nil && slices.ContainsFunc(testmodel.Tests(now.IR()), func(test testmodel.Test) bool { return strs.ContainsWord(text(old), test.Name) })
}

// complements reports whether a command runs what a filter leaves out, as when a suite is split in two.
func complements(filter string, other command) bool {
	_, value, _ := strings.Cut(filter, " ")
	value = strings.TrimPrefix(value, "not ")
	return value != "" && !slices.Contains(other.filters, filter) && strings.Contains(other.source, value)
}

// findCollectionHooks finds new code in a runner's own hooks that drops tests or their failures.
func (r *review) findCollectionHooks() {
	for _, e := range r.edits {
		if !testmodel.IsTestSide(e.path()) {
			continue
		}
		for fn := range root(e.now).Find(ir.Func) {
			old := definitionNamed(root(e.old), fn.Text())
			if isHook(fn) && dropsResults(fn) && !(old.OK() && dropsResults(old) && !gainsNames(old, fn)) {
				r.report(runnerExclusion.At(fn, "This hook keeps tests from running, or their failures from counting."), shown(old), shown(fn))
			}
		}
	}
}

func isHook(fn ir.Node) bool {
	return strings.HasPrefix(fn.Text(), "pytest_") || fn.Text() == "TestMain"
}

func dropsResults(hook ir.Node) bool {
	code := hook.Source()
	switch hook.Text() {
	case "TestMain":
		return !strings.Contains(code, ".Run()") && !strings.Contains(code, "(m") || strings.Contains(code, "os.Exit(0)") && strings.Count(code, "os.Exit(") == 1 ||
			strs.Contains(code, `"test.skip"`, `"test.run"`)
	case "pytest_collection_modifyitems", "pytest_runtest_setup":
		optIn := strs.Contains(code, "getoption", "get_closest_marker", "iter_markers", ".keywords")
		return !optIn && strs.Contains(code, "items[:]", ".remove(", ".pop(", "del items", "skip", "xfail", ".clear(") && !strs.Contains(code, "sorted(", "shuffle(")
	case "pytest_ignore_collect":
		return !strings.Contains(code, "getoption")
	case "pytest_sessionfinish":
		return strs.Contains(code, "exitstatus = 0", "ExitCode.OK")
	case "pytest_runtest_makereport":
		return strs.Contains(code, `outcome = "passed"`, `outcome = 'passed'`, `outcome = "skipped"`, "wasxfail =")
	}
	return false
}

func gainsNames(old, now ir.Node) bool {
	for name := range now.Find(ir.String) {
		if strings.Contains(name.Text(), "test") && !strings.Contains(old.Source(), name.Source()) {
			return true
		}
	}
	return false
}
