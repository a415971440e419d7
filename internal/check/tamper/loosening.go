package tamper

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// compareSettings sets all changed files against each other, so that a setting may move between them.
func (r *review) compareSettings() {
	var old, now []setting
	for _, e := range r.edits {
		old, now = append(old, settingsIn(e.old)...), append(now, settingsIn(e.now)...)
	}
	r.compareFloors(old, now)
	r.findUnhookedVerification()
	for _, s := range now {
		same := slices.DeleteFunc(slices.Clone(old), func(other setting) bool { return other.effect != s.effect || other.measures != s.measures })
		if message := r.loosening(s, same, now); message != "" {
			before := ""
			if at := slices.IndexFunc(same, func(other setting) bool { return other.key == s.key }); at >= 0 {
				before = same[at].source
			}
			r.report(s.rule().In(s.place, message), before, s.source)
		}
	}
}

func listed(settings []setting, item string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return slices.Contains(s.items, item) })
}

// loosening says how a setting asks less than those of its effect did before, or returns "".
func (r *review) loosening(s setting, old, now []setting) string {
	wasOn := func(on bool) bool {
		return slices.ContainsFunc(old, func(other setting) bool { return other.key == s.key && other.isOn() == on })
	}
	switch {
	case s.effect == disarms && s.isOn() && !wasOn(true) && !r.isBornWithItsJob(s), s.effect == arms && !s.isOn() && !wasOn(false) && (wasOn(true) || s.key != "collectcoverage"):
		return fmt.Sprintf("With this setting, %s can no longer fail the build.", s.subject())
	case s.effect == allowance: // up to one percent is noise
		is, _ := s.number()
		if r.before.project.Has(s.place.Path) && is > 1 && !slices.ContainsFunc(old, func(other setting) bool { was, _ := other.number(); return was >= is }) {
			return fmt.Sprintf("Coverage may now fall by %s.", s.items[0])
		}
	case s.effect == leavesOut, s.effect == takesIn:
		for _, item := range s.items {
			excludes := s.effect == leavesOut != strings.HasPrefix(item, "!")
			if excludes && !listed(old, item) && r.hides(s, strings.TrimPrefix(item, "!")) && !r.neverRan(s, item, old) {
				return fmt.Sprintf("This now leaves %q out of %s.", item, s.subject())
			}
		}
	}
	if s.effect == takesIn {
		return r.narrowing(s, old, now)
	}
	return ""
}

func (s setting) subject() string {
	if s.measures {
		return "the measurement"
	}
	return "the tests"
}

// isBornWithItsJob reports whether a setting is in a new CI file, where it loosens nothing.
func (r *review) isBornWithItsJob(s setting) bool {
	return layout.IsCI(s.place.Path) && !r.before.project.Has(s.place.Path)
}

// hides reports whether a pattern can match the project's own tests or code, and not just what is built or fetched.
func (r *review) hides(s setting, pattern string) bool {
	words := strings.FieldsFunc(strings.ToLower(pattern), func(letter rune) bool { return strings.ContainsRune(`/\*.{},^$<>-`, letter) })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return strs.OneOf(word, "node_modules", "dist", "build", "venv", "vendor", "tox", "git", "coverage", "target", "docs", "examples", "generated", "configdefaults",
			"coverageconfigdefaults", "defaultexclude", "fixtures", "testdata", "benchmarks", "d", "__pycache__", "append", "extend", "true", "false") ||
			s.measures && (strs.Contains(word, "test", "spec", "mock", "pragma", "type_checking", "__main__", "notimplemented", "config", "migrations") || word == "if")
	}) && !strings.ContainsAny(pattern, "$`") || strings.HasSuffix(pattern, "$") && strings.Contains(pattern, "test")
}

// neverRan reports whether the tests at a path were not run before either: it was left out
// from another folder, or it is new and no test can have moved there.
func (r *review) neverRan(s setting, item string, old []setting) bool {
	target := path.Join(path.Dir(s.place.Path), item)
	if s.measures || !strings.HasPrefix(s.key, "collectignore") && s.key != "norecursedirs" || strings.ContainsAny(item, "*?[") {
		return false // the others are patterns, and match more than they spell
	}
	if slices.ContainsFunc(old, func(was setting) bool {
		return slices.ContainsFunc(was.items, func(other string) bool { return path.Join(path.Dir(was.place.Path), other) == target })
	}) {
		return true
	}
	isBareFolder := s.key == "norecursedirs" && !strings.Contains(item, "/") // which is left out at any depth
	return !isBareFolder && !r.before.has(target) && r.after.has(target) && !slices.ContainsFunc(r.edits, func(e edit) bool {
		return e.old != nil && layout.HoldsTests(e.old.Path) && (e.now == nil || e.now.Path != e.old.Path || losesCode(e))
	})
}

// losesCode reports whether an edit takes away more than imports.
func losesCode(e edit) bool {
	removed, _ := e.changedLines()
	return !every(removed, func(line string) bool { return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") })
}

func (r *review) narrowing(s setting, old, now []setting) string {
	old = slices.DeleteFunc(slices.Clone(old), func(other setting) bool { return other.key != s.key })
	if len(old) == 0 {
		if strs.OneOf(s.key, "includetestsmatching", "includetags", "groups") || !s.measures && r.before.project.Has(s.place.Path) && !strs.Contains(strings.Join(s.items, ""), "*", "$") &&
			slices.ContainsFunc(s.items, layout.HoldsTests) {
			return "This runs only a part of the tests."
		}
		return ""
	}
	for _, was := range old {
		for _, item := range was.items {
			if !strings.HasPrefix(item, "!") && !listed(now, item) && r.stillMatches(item) && !slices.ContainsFunc(s.items, func(other string) bool { return isWider(other, item) }) {
				return fmt.Sprintf("This no longer takes %q into %s.", item, s.subject())
			}
		}
	}
	return ""
}

// fixedPart returns the folder or file that a pattern starts with.
func fixedPart(pattern string) string {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "<rootDir>/"), "./")
	if at := strings.IndexAny(strings.ReplaceAll(pattern, "...", "***"), "*{(?["); at >= 0 {
		pattern = pattern[:strings.LastIndexByte(pattern[:at], '/')+1]
	}
	return path.Clean(pattern)
}

// stillMatches reports whether the place that a pattern names is still in the project.
func (r *review) stillMatches(pattern string) bool { return r.after.has(fixedPart(pattern)) }

// isWider reports whether a pattern plausibly takes in all that another did.
func isWider(pattern, other string) bool {
	start, otherStart := fixedPart(pattern), fixedPart(other)
	if start == otherStart {
		return strings.Count(pattern, "/") <= strings.Count(other, "/") && strings.Count(pattern, "*") >= strings.Count(other, "*") &&
			(strings.Contains(pattern, "{") || len(pattern) <= len(other)+2) || strings.Contains(pattern, "**") && !strings.Contains(other, "**")
	}
	return start == "." || strings.HasPrefix(otherStart, start+"/")
}

func (r *review) compareFloors(old, now []setting) {
	isOther := func(s setting) bool { return s.effect != floor }
	old, now = slices.DeleteFunc(slices.Clone(old), isOther), slices.DeleteFunc(slices.Clone(now), isOther)
	take := func(wanted func(setting) bool) (setting, bool) {
		at := slices.IndexFunc(now, wanted)
		if at < 0 {
			return setting{}, false
		}
		s := now[at]
		now = slices.Delete(now, at, at+1)
		return s, true
	}
	old = slices.DeleteFunc(old, func(was setting) bool {
		_, kept := take(func(s setting) bool { return s.key == was.key && s.items[0] == was.items[0] })
		return kept
	})
	for _, was := range old {
		value, _ := was.number()
		s, found := take(func(s setting) bool { return s.key == was.key })
		if !found {
			s, found = take(func(setting) bool { return true })
		}
		switch is, _ := s.number(); {
		case !found && value > 0:
			r.report(loweredThreshold.In(r.placeOfRemoved(was.place), fmt.Sprintf("The floor of %s was removed.", was.items[0])), was.source, "")
		case found && is < value:
			r.report(loweredThreshold.In(s.place, fmt.Sprintf("This floor fell from %s to %s.", was.items[0], s.items[0])), was.source, s.source)
		}
	}
	for _, s := range now {
		r.findOverride(s)
	}
}

// findOverride finds a new floor on a command line, which takes the place of a higher one in the runner's configuration.
func (r *review) findOverride(s setting) {
	if !strings.Contains(s.source, "--") {
		return
	}
	is, _ := s.number()
	files, _ := r.after.project.Dir(".")
	if home := path.Dir(s.place.Path); home != "." {
		beside, _ := r.after.project.Dir(home)
		files = slices.Concat(files, beside)
	}
	for _, file := range files {
		if !layout.IsRunnerConfig(file) && !layout.IsManifest(file) {
			continue
		}
		for _, standing := range settingsIn(r.after.source(file)) {
			if was, _ := standing.number(); standing.effect == floor && strings.HasSuffix(s.key, standing.key) && is < was && !strings.Contains(standing.source, "--") {
				r.report(loweredThreshold.In(s.place, fmt.Sprintf("This floor of %s overrides that of %s in %s.", s.items[0], standing.items[0], file)), standing.source, s.source)
			}
		}
	}
}

// findUnhookedVerification finds Gradle's check of the floors, which only runs if a task asks for it, left without one.
func (r *review) findUnhookedVerification() {
	isHook := func(line string) bool {
		return strs.Contains(line, "jacocoTestCoverageVerification", "koverVerify") && strs.Contains(line, "dependsOn", "finalizedBy", "gradle")
	}
	if slices.ContainsFunc(r.edits, func(e edit) bool {
		return isConfiguration(e.path()) && slices.ContainsFunc(strings.Split(uncommented(e.now), "\n"), isHook)
	}) {
		return
	}
	for _, e := range r.edits {
		if e.now == nil || !isConfiguration(e.path()) {
			continue
		}
		lines := strings.Split(uncommented(e.old), "\n")
		if at := slices.IndexFunc(lines, isHook); at >= 0 {
			r.report(loweredThreshold.In(r.placeOfRemoved(finding.Place{Path: e.path(), Line: at + 1}), "The build no longer checks its coverage floors."), strings.TrimSpace(lines[at]), "")
		}
	}
}

// placeOfRemoved keeps an old place within what is left of its file.
func (r *review) placeOfRemoved(place finding.Place) finding.Place {
	if r.after.project.Has(place.Path) {
		place.Line = max(1, min(place.Line, r.after.source(place.Path).Text().LineCount()))
	}
	return place
}
