package tamper

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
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
		same := slices.DeleteFunc(slices.Clone(old), func(other setting) bool { return other.effect != s.effect || other.isCoverage != s.isCoverage })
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
	switch s.effect {
	case offSwitch, onSwitch:
		if r.switchesOff(s, old) {
			return fmt.Sprintf("With this setting, %s can no longer fail the build.", s.subject())
		}
	case allowance: // up to one percent is noise
		is, _ := s.number()
		if r.before.project.Has(s.place.Path) && is > 1 && lists.Every(old, func(other setting) bool { was, _ := other.number(); return was < is }) {
			return fmt.Sprintf("Coverage may now fall by %s.", s.items[0])
		}
	case excludeList, includeList:
		for _, item := range s.items {
			pattern, negated := strings.CutPrefix(item, "!")
			if (s.effect == excludeList) != negated && !listed(old, item) && s.matchesOwnCode(pattern) && !r.neverRan(s, item, old) {
				return fmt.Sprintf("This now leaves %q out of %s.", item, s.subject())
			}
		}
		if s.effect == includeList {
			return r.narrowing(s, old, now)
		}
	}
	return ""
}

// switchesOff reports whether a switch newly keeps the tests, or their measurement, from counting.
func (r *review) switchesOff(s setting, old []setting) bool {
	was := func(on bool) bool {
		return slices.ContainsFunc(old, func(other setting) bool { return other.key == s.key && other.isOn() == on })
	}
	if s.effect == offSwitch {
		return s.isOn() && !was(true) && !r.isInNewCIFile(s)
	}
	isOnByDefault := s.key != "collectcoverage"
	return !s.isOn() && !was(false) && (was(true) || isOnByDefault)
}

func (s setting) subject() string {
	if s.isCoverage {
		return "the measurement"
	}
	return "the tests"
}

// isInNewCIFile reports whether a setting is in a new CI file, where it loosens nothing.
func (r *review) isInNewCIFile(s setting) bool {
	return layout.IsCI(s.place.Path) && !r.before.project.Has(s.place.Path)
}

// neverRan reports whether the tests at a path were not run before either: it was left out
// from another folder, or it is new and no test can have moved there.
func (r *review) neverRan(s setting, item string, old []setting) bool {
	target := path.Join(path.Dir(s.place.Path), item)
	if s.isCoverage || !strings.HasPrefix(s.key, "collectignore") && s.key != "norecursedirs" || strings.ContainsAny(item, "*?[") {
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
	return !lists.Every(removed, func(line string) bool { return strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") })
}

// narrowing says how a list takes in less than it did, or returns "".
func (r *review) narrowing(s setting, old, now []setting) string {
	old = lists.Filter(old, func(other setting) bool { return other.key == s.key })
	if len(old) == 0 && r.picksTests(s) {
		return "This runs only a part of the tests."
	}
	for _, was := range old {
		for _, item := range was.items {
			isCovered := listed(now, item) || slices.ContainsFunc(s.items, func(other string) bool { return isWider(other, item) })
			if !strings.HasPrefix(item, "!") && !isCovered && r.stillMatches(item) {
				return fmt.Sprintf("This no longer takes %q into %s.", item, s.subject())
			}
		}
	}
	return ""
}

// picksTests reports whether a new list limits a run to some tags, names or single files.
func (r *review) picksTests(s setting) bool {
	namesFiles := !strs.Contains(strings.Join(s.items, ""), "*", "$") && slices.ContainsFunc(s.items, layout.HoldsTests)
	return strs.OneOf(s.key, "includetestsmatching", "includetags", "groups") || namesFiles && !s.isCoverage && r.before.project.Has(s.place.Path)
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

// Words that tell, in an excluded pattern, that it is not about the project's own tests or code.
const (
	builtOrFetched strs.List = "node_modules dist build venv vendor tox git coverage target docs examples generated configdefaults" +
		" coverageconfigdefaults defaultexclude fixtures testdata benchmarks d __pycache__ append extend true false"
	neverMeasured strs.List = "test spec mock pragma type_checking __main__ notimplemented config migrations"
)

// matchesOwnCode reports whether a setting's pattern can match the project's own tests or code.
func (s setting) matchesOwnCode(pattern string) bool {
	if strings.ContainsAny(pattern, "$`") { // a variable, unless it is a regular expression's end
		return strings.HasSuffix(pattern, "$") && strings.Contains(pattern, "test")
	}
	words := strings.FieldsFunc(strings.ToLower(pattern), func(letter rune) bool { return strings.ContainsRune(`/\*.{},^<>-`, letter) })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return builtOrFetched.Has(word) || s.isCoverage && (neverMeasured.OccursIn(word) || word == "if")
	})
}
