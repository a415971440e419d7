package tamper

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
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
	valued = filterOptions.Has(option) || option == "-x" && strings.HasPrefix(runner, "gradle")
	return valued || filterFlags.Has(option) || isBenchmarksOnly(option), valued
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
	tolerant := false // the script goes on after a failure, and never asks for its status
	for i, line := range lines {
		tolerant = tolerant && !strings.Contains(line, "set -e") || strings.Contains(line, "set +e") && !strings.Contains(textOf(source), "$?")
		if !runnerPattern().MatchString(line) || isMention(line) {
			continue
		}
		line = continued(lines, i)
		for part := range strings.SplitSeq(line, "&&") {
			if before, runner, after, found := cutRunner(part); found {
				c := parseCommand(runner, after)
				c.masked = tolerant || maskPattern().MatchString(line) || ignoresStatus(path.Base(source.Path), before, after) || isSwitchedOff(lines, i)
				c.place, c.source = finding.Place{Path: source.Path, Line: i + 1}, strings.TrimSpace(line)
				all = append(all, c)
			}
		}
	}
	return all
}

// cutRunner cuts a command around its runner, past a script's name that is the same word.
func cutRunner(command string) (before, runner, after string, found bool) {
	for _, at := range runnerPattern().FindAllStringSubmatchIndex(command, -1) {
		before, runner, after = command[:at[2]], command[at[2]:at[3]], command[at[3]:]
		if isLabel := strings.HasPrefix(strings.TrimLeft(after, `"' `), ":"); !isLabel || strs.OneOf(runner, "PYTEST_ADDOPTS", "GOFLAGS") {
			return before, runner, after, true
		}
	}
	return "", "", "", false
}

// ignoresStatus reports whether the text around a runner tells its kind of file to go on when it fails.
func ignoresStatus(file, before, after string) bool {
	switch file {
	case "tox.ini":
		return strings.HasSuffix(strings.TrimSpace(before), "-")
	case "package.json": // a script runs without -e, so only its last command counts
		_, rest, _ := strings.Cut(after, ";")
		return !strings.Contains(rest, "$?") && strings.Trim(rest, `", `) != ""
	}
	return strings.HasPrefix(before, "\t") && strings.HasPrefix(strings.TrimLeft(before, "\t@"), "-") // a Makefile's recipe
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
		if !strings.HasSuffix(line, `\`) && !(isOptions && len(strs.Indent(lines[next])) > 0) && !strings.HasPrefix(strings.TrimSpace(lines[next]), "--") {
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

func (c command) isOptions() bool {
	return strs.OneOf(c.runner, "addopts", "PYTEST_ADDOPTS", "GOFLAGS")
}
