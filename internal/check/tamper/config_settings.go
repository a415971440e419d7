package tamper

import (
	"path"
	"slices"
	"strconv"
	"strings"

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
	floor       effect = iota + 1 // a number that must not fall
	allowance                     // a number that must not rise
	excludeList                   // a list that must not grow
	includeList                   // a list that must not shrink
	offSwitch                     // a switch that must not be turned on
	onSwitch                      // a switch that must not be turned off
)

// keyMeaning is the effect of a key, where one of the words is in its surroundings.
type keyMeaning struct {
	effect     effect
	keys, near strs.List
	// isCoverage is set if it is about coverage or mutation, not about which tests run.
	isCoverage bool
}

const (
	coverageWords = "cover nyc c8 jacoco stryker pitest mutat istanbul gremlins"
	runnerWords   = "surefire failsafe test mocha jest junit"
)

// keyMeanings are tried in order. Keys are in lower case, without dashes and underscores.
var keyMeanings = []keyMeaning{
	{floor, "failunder covfailunder mutationthreshold teststrengththreshold thresholdtotal thresholdefficacy", "", true},
	{floor, "lines branches functions statements minimum minvalue target break total package file efficacy", coverageWords, true},
	{allowance, "threshold", "codecov", true},
	{excludeList, "coveragepathignorepatterns omit excludelines excludealso excludedclasses excludedmethods", "", true},
	{excludeList, "exclude excludes ignore", coverageWords, true},
	{includeList, "collectcoveragefrom", "", true},
	{includeList, "include includes source mutate", coverageWords, true},
	{onSwitch, "checkcoverage collectcoverage haltonfailure failonviolation", "", true},
	{offSwitch, "informational jacoco.skip skip", coverageWords, true},
	{excludeList, "testpathignorepatterns modulepathignorepatterns norecursedirs collectignore collectignoreglob excludedgroups excludetags" +
		" excludetestsmatching excludecategories testnamepattern", "", false},
	{excludeList, "exclude excludes ignore grep fgrep", runnerWords, false},
	{includeList, "testpaths testmatch testregex pythonfiles pythonfunctions pythonclasses includetags includetestsmatching", "", false},
	{includeList, "include includes spec roots groups", runnerWords, false},
	{offSwitch, "skiptests maven.test.skip testfailureignore maven.test.failure.ignore passwithnotests dangerouslyignoreunhandlederrors", "", false},
	{offSwitch, "skip ignorefailures continueonerror allowfailure", runnerWords, false},
	{onSwitch, "enabled", runnerWords, false},
}

// setting is one known key, with its value split into items.
type setting struct {
	keyMeaning
	key    string
	items  []string
	place  finding.Place
	source string
}

func (s setting) rule() *finding.Rule {
	if s.isCoverage {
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

func settingsIn(source *project.Source) []setting {
	if source == nil || !isConfiguration(source.Path) {
		return nil
	}
	var all []setting
	config, covered := readConfig(source), 0
	for _, key := range keyPattern().FindAllStringIndex(config.content, -1) {
		if key[0] < covered || strings.HasSuffix(config.content[:key[0]], "</") {
			continue
		}
		if s, end, ok := config.settingAt(key[0], key[1]); ok {
			all, covered = append(all, s), end
		}
	}
	return append(all, comparedFloors(config, all)...)
}

// settingAt reads the setting whose key lies between two offsets, and returns where its value ends.
func (c configText) settingAt(start, end int) (s setting, valueEnd int, ok bool) {
	s.keyMeaning, s.key = c.meaningAt(start, end)
	isWarningFilter := s.key == "ignore" && strings.HasPrefix(c.content[end:], ":") && strs.HasSuffix(c.source.Path, ".cfg", ".ini", ".toml")
	isSkipCall := s.key == "skip" && c.source.Language != "" && strings.HasPrefix(c.content[end:], "(")
	if s.effect == 0 || isWarningFilter || isSkipCall {
		return s, 0, false
	}
	value, hasValue := c.valueAfter(start, end)
	s.items, s.place = itemsOf(value), c.placeOf(start)
	_, isNumber := s.number()
	isObject := strings.Contains(value, "{") && !strings.Contains(value, "${")
	if !hasValue && !isBareSwitch(s.keyMeaning, c.content[:start]) || s.effect == floor && (!isNumber || isObject) {
		return s, 0, false
	}
	if strs.OneOf(s.key, "norecursedirs", "testpaths", "pythonfiles", "pythonfunctions", "pythonclasses") { // pytest also splits a quoted value
		s.items = strings.Fields(strings.Join(s.items, " "))
	}
	line, valueEnd := c.source.Text().LineSpan(s.place.Line), end+len(value)
	s.source = strings.TrimSpace(textOf(c.source)[line.Start:max(valueEnd, int(line.End))])
	return s, valueEnd, true
}

// meaningAt returns what the word between two offsets means as a key, and its normal form.
func (c configText) meaningAt(start, end int) (keyMeaning, string) {
	before, written := c.content[:start], c.content[start:end]
	word := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(written, "-", ""), "_", ""))
	if strings.HasSuffix(before, "-") && written[0] == 'D' {
		word = word[1:] // a Java property
	}
	if strs.Contains(word, "cov", "mutation") && namesFloor(written) {
		return keyMeaning{effect: floor, isCoverage: true}, word
	}
	spellings := []string{word, ir.LastPart(word), upTo(word, ".")}
	for _, m := range keyMeanings {
		if strings.HasSuffix(before, "--") && !m.isCoverage { // a runner's other flags are read with its command
			continue
		}
		at := slices.IndexFunc(spellings, m.keys.Has)
		if at >= 0 && (m.near == "" || isNear(m, c.surroundings(end))) {
			return m, spellings[at]
		}
	}
	return keyMeaning{}, ""
}

// isBareSwitch reports whether a key with no value turns something on, and is not just a word in a sentence.
func isBareSwitch(m keyMeaning, before string) bool {
	return (m.effect == offSwitch || m.effect == onSwitch) && (m.near == "" || !strings.HasSuffix(before, " "))
}

// namesFloor reports whether a variable is named for the least coverage, as COVER_MIN and requiredCoverage are.
func namesFloor(name string) bool {
	words := strs.Words(name)
	has := func(choices ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strs.OneOf(word, choices...) })
	}
	return !strings.Contains(name, ".") && has("cov", "cover", "coverage", "mutation") && has("min", "minimum", "threshold", "floor", "target", "required", "goal", "gate", "limit")
}

func isNear(m keyMeaning, around string) bool {
	return m.near.OccursIn(around) && !strs.Contains(around, "lint", "checkstyle", "spotbugs", "pmd", "ruff", "flake8", "mypy", "matrix", "dependenc", "resource",
		"paths-ignore", "compiler", "setuptools", "hatch.build", "javadoc", "upload") && (m.isCoverage || !strs.Contains(around, "codecov", "coveralls"))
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
