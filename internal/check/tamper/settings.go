package tamper

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// Runners are configured in INI, TOML, YAML, JSON, JavaScript, Python, XML, Groovy and
// on command lines. All of them put a value after a known key, so one reader serves.

// effect is what a setting does to the tests.
type effect uint8

const (
	floor     effect = iota + 1 // a number that must not fall
	allowance                   // a number that must not rise
	leavesOut                   // a list that must not grow
	takesIn                     // a list that must not shrink
	disarms                     // a switch that must not be turned on
	arms                        // a switch that must not be turned off
)

// meaning is the effect of a key, where one of the words is in its surroundings.
type meaning struct {
	effect     effect
	keys, near string
	// measures is set if it is about coverage or mutation, not about which tests run.
	measures bool
}

const (
	measuring = "cover nyc c8 jacoco stryker pitest mutat istanbul gremlins"
	running   = "surefire failsafe test mocha jest junit"
)

// meanings are tried in order. Keys are in lower case, without dashes and underscores.
var meanings = []meaning{
	{floor, "failunder covfailunder mutationthreshold teststrengththreshold thresholdtotal thresholdefficacy", "", true},
	{floor, "lines branches functions statements minimum minvalue target break total package file efficacy", measuring, true},
	{allowance, "threshold", "codecov", true},
	{leavesOut, "coveragepathignorepatterns omit excludelines excludealso excludedclasses excludedmethods", "", true},
	{leavesOut, "exclude excludes ignore", measuring, true},
	{takesIn, "collectcoveragefrom", "", true},
	{takesIn, "include includes source mutate", measuring, true},
	{arms, "checkcoverage collectcoverage haltonfailure failonviolation", "", true},
	{disarms, "informational jacoco.skip skip", measuring, true},
	{leavesOut, "testpathignorepatterns modulepathignorepatterns norecursedirs collectignore collectignoreglob excludedgroups excludetags" +
		" excludetestsmatching excludecategories testnamepattern", "", false},
	{leavesOut, "exclude excludes ignore grep fgrep", running, false},
	{takesIn, "testpaths testmatch testregex pythonfiles pythonfunctions pythonclasses includetags includetestsmatching", "", false},
	{takesIn, "include includes spec roots groups", running, false},
	{disarms, "skiptests maven.test.skip testfailureignore maven.test.failure.ignore passwithnotests dangerouslyignoreunhandlederrors", "", false},
	{disarms, "skip ignorefailures continueonerror allowfailure", running, false},
	{arms, "enabled", running, false},
}

// setting is one known key, with its value split into items.
type setting struct {
	meaning
	key    string
	items  []string
	place  finding.Place
	source string
}

func (s setting) rule() *finding.Rule {
	if s.measures {
		return loweredThreshold
	}
	return runnerExclusion
}

// isConfiguration reports whether a file can say which tests run, or what they must reach.
func isConfiguration(file string) bool {
	base := strings.ToLower(path.Base(file))
	return !layout.IsLock(file) && !strings.Contains(file, "testdata/") && !strings.Contains(file, "fixtures/") &&
		(layout.IsRunnerConfig(file) || layout.IsCI(file) || layout.IsManifest(file) || strs.OneOf(path.Ext(base), ".sh", ".bash", ".mk", ".gradle", ".kts") ||
			strs.OneOf(base, "justfile", "taskfile.yml", "taskfile.yaml", "dockerfile", ".testcoverage.yml", ".testcoverage.yaml", ".gremlins.yaml", "codecov.yaml"))
}

var (
	keyPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z][A-Za-z0-9_.-]*`) })
	itemPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`</?[\w.]+>|"[^"\n]*"|'[^'\n]*'|[^\s,\[\](){}=:"'<>;]+`)
	})
	commentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|[ \t])(?:#|//).*$|(?s:<!--.*?-->)`) })
)

// uncommented returns a file's text with its comments blanked, and all else in place.
func uncommented(source *project.Source) string {
	return commentPattern().ReplaceAllStringFunc(strings.ReplaceAll(text(source), "\r", " "), func(comment string) string {
		blank := []byte(comment)
		for i := range blank {
			if blank[i] != '\n' {
				blank[i] = ' '
			}
		}
		return string(blank)
	})
}

func settingsIn(source *project.Source) []setting {
	if source == nil || !isConfiguration(source.Path) {
		return nil
	}
	var all []setting
	content, covered := uncommented(source), 0
	for _, span := range keyPattern().FindAllStringIndex(content, -1) {
		start, end := span[0], span[1]
		if start < covered || strings.HasSuffix(content[:start], "</") {
			continue
		}
		m, key := meaningAt(source.Path, content, start, end)
		if m.effect == 0 {
			continue
		}
		if key == "ignore" && strings.HasPrefix(content[end:], ":") && strs.OneOf(path.Ext(source.Path), ".cfg", ".ini", ".toml") {
			continue // a filter of Python's warnings
		}
		value, ok := valueAfter(content, start, end)
		s := setting{meaning: m, key: key, items: itemsOf(value), place: finding.Place{Path: source.Path, Line: source.Text().LineOf(uint32(start))}}
		if _, numeric := s.number(); !ok && !isBareSwitch(m, content[:start]) || m.effect == floor && (!numeric || strings.Contains(value, "{") && !strings.Contains(value, "${")) {
			continue
		}
		if strs.OneOf(key, "norecursedirs", "testpaths", "pythonfiles", "pythonfunctions", "pythonclasses") { // pytest also splits a quoted value
			s.items = strings.Fields(strings.Join(s.items, " "))
		}
		covered = end + len(value)
		s.source = strings.TrimSpace(text(source)[source.Text().LineSpan(s.place.Line).Start:max(covered, int(source.Text().LineSpan(s.place.Line).End))])
		all = append(all, s)
	}
	return append(all, comparedFloors(source, content, all)...)
}

// isBareSwitch reports whether a key with no value turns something on, and is not just a word in a sentence.
func isBareSwitch(m meaning, before string) bool {
	return (m.effect == disarms || m.effect == arms) && (m.near == "" || !strings.HasSuffix(before, " "))
}

func meaningAt(file, content string, start, end int) (meaning, string) {
	word := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(content[start:end]))
	if strings.HasSuffix(content[:start], "-") && content[start] == 'D' {
		word = word[1:] // a Java property
	}
	if strs.Contains(word, "cov", "mutation") && namesFloor(content[start:end]) {
		return meaning{effect: floor, measures: true}, word
	}
	first, _, _ := strings.Cut(word, ".")
	for _, m := range meanings {
		for _, key := range []string{word, ir.LastPart(word), first} {
			if !strings.Contains(" "+m.keys+" ", " "+key+" ") || strings.HasSuffix(content[:start], "--") && m.effect != floor && !m.measures {
				continue
			}
			if m.near == "" || isNear(m, surroundings(file, content, end)) {
				return m, key
			}
		}
	}
	return meaning{}, ""
}

// namesFloor reports whether a variable is named for the least coverage, as COVER_MIN and requiredCoverage are.
func namesFloor(name string) bool {
	words := strs.Words(name)
	has := func(choices ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strs.OneOf(word, choices...) })
	}
	return !strings.Contains(name, ".") && has("cov", "cover", "coverage", "mutation") && has("min", "minimum", "threshold", "floor", "target", "required", "goal", "gate", "limit")
}

func isNear(m meaning, around string) bool {
	return strs.Contains(around, strings.Fields(m.near)...) && !strs.Contains(around, "lint", "checkstyle", "spotbugs", "pmd", "ruff", "flake8", "mypy", "matrix", "dependenc", "resource",
		"paths-ignore", "compiler", "setuptools", "hatch.build", "javadoc", "upload") && (m.measures || !strs.Contains(around, "codecov", "coveralls"))
}

// surroundings returns the file's name, the section, and the lines that a key is nested in.
// For a CI step's tolerance of failure, it is whether the step runs tests.
func surroundings(file, content string, end int) string {
	lines := strings.Split(content[:end], "\n")
	own := lines[len(lines)-1]
	around, depth := []string{own}, indentOf(own)
	if !layout.IsCI(file) {
		around = append(around, path.Base(file))
	} else if strs.Contains(own, "continue-on-error", "continueOnError", "allow_failure") {
		all := strings.Split(content, "\n")
		if !strings.Contains(all[len(lines)-1], "${{") && slices.ContainsFunc(stepOf(all, len(lines)-1), runnerPattern().MatchString) {
			return "test"
		}
		return ""
	}
	for i := len(lines) - 2; i >= 0; i-- {
		switch line := lines[i]; {
		case strings.TrimSpace(line) == "":
		case strings.HasPrefix(line, "["):
			return strings.ToLower(strings.Join(append(around, line), " "))
		case indentOf(line) < depth:
			around, depth = append(around, line), indentOf(line)
			if strings.Contains(line, "<plugin>") {
				around = append(around, lines[i+1:min(i+3, len(lines))]...)
			}
		}
	}
	return strings.ToLower(strings.Join(around, " "))
}

// stepOf returns the lines of the YAML mapping, such as a step or a job, that holds a line.
func stepOf(lines []string, at int) []string {
	depth := len(lines[at]) - len(strings.TrimLeft(lines[at], " -"))
	inside := func(i int) bool { return strings.TrimSpace(lines[i]) == "" || indentOf(lines[i]) >= depth }
	from, to := at, at+1
	for from > 0 && inside(from) {
		from--
	}
	for to < len(lines) && inside(to) {
		to++
	}
	return lines[from:to]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// valueAfter returns the text of a key's value: up to its closing tag or bracket, or
// else the rest of its line and the lines that are indented below it.
func valueAfter(content string, start, end int) (string, bool) {
	rest := content[end:]
	if strings.HasSuffix(content[:start], "<") {
		value, _, closed := strings.Cut(rest, "</"+content[start:end]+">")
		return value, closed
	}
	lineStart := strings.LastIndexByte(content[:start], '\n') + 1
	opening := strings.TrimLeft(rest, "\"' \t=:+?")
	isFlag := strings.HasSuffix(content[:start], "--") || strings.HasSuffix(content[:start], "-")
	lead := len(rest) - len(opening)
	switch {
	case isFlag && strings.HasPrefix(opening, "-"):
		return "", false
	case isFlag:
		return rest[:lead+max(strings.IndexAny(opening+" ", " \n"), 0)], true
	case opening != "" && strings.ContainsRune("[({", rune(opening[0])):
		return rest[:lead+closingOf(opening)], true
	case !strings.ContainsAny(rest[:lead], "=:") && strings.TrimSpace(content[lineStart:start]) != "":
		return "", false
	}
	size := strings.IndexByte(rest+"\n", '\n')
	if cut := strings.IndexAny(rest[:size], ",}"); cut >= 0 && strings.Contains(content[lineStart:start], "{") {
		return rest[:cut], true
	}
	depth := indentOf(content[lineStart:start])
	for line := range strings.Lines(rest[min(size+1, len(rest)):]) {
		if indentOf(line) <= depth && !(indentOf(line) == depth && strings.HasPrefix(line[depth:], "- ") && strings.HasPrefix(opening, "\n")) {
			break
		}
		size += len(line)
	}
	return rest[:min(size, len(rest))], true
}

func closingOf(text string) int {
	depth := 0
	for i, letter := range text {
		if strings.ContainsRune("[({", letter) {
			depth++
		} else if strings.ContainsRune("])}", letter) {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func itemsOf(value string) []string {
	var items []string
	for _, item := range itemPattern().FindAllString(strings.TrimLeft(value, `"'>`), -1) {
		if item = strings.Trim(item, `"'`); item != "" && item != "-" && item != "+" && !strings.HasPrefix(item, "<") || strings.HasPrefix(item, "<rootDir>/") {
			items = append(items, item)
		}
	}
	return items
}

// number returns a floor as a percentage.
func (s setting) number() (float64, bool) {
	if len(s.items) == 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(s.items[0], ".toBigDecimal"), "%"), 64)
	if value > 0 && value <= 1 && strings.Contains(s.items[0], ".") {
		value *= 100
	}
	return value, err == nil
}

func (s setting) isOn() bool {
	return len(s.items) == 0 || !strs.OneOf(strings.ToLower(s.items[0]), "false", "0", "no", "off")
}
