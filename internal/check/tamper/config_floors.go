package tamper

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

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

// A comparison of a variable with a percentage or another variable, in test, (( )), bc or awk.
var comparisonPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$+[{(]?([\w.]+)[^\s<>]*\s*(?:-[lg][te]|[<>]=?)\s*["']?(?:(\d\d(?:\.\d+)?|100)\b|\$+[{(]?(\w+))`)
})

// comparedFloors returns the floors that a script holds coverage to by comparing it itself.
func comparedFloors(config configText, known []setting) (floors []setting) {
	source, content := config.source, config.content
	if !strings.Contains(strings.ToLower(content), "cov") {
		return nil
	}
	for _, match := range comparisonPattern().FindAllStringSubmatchIndex(content, -1) {
		line := source.Text().Source[strings.LastIndexByte(content[:match[0]], '\n')+1 : match[1]]
		if !strs.Contains(strings.ToLower(line), "cov", "pct", "percent", "total", "score") {
			continue
		}
		number := match[4:6]
		if number[0] < 0 {
			assigned := regexp.MustCompile(`\b` + content[match[6]:match[7]] + `\s*[:?]?[:=]\s*["']?(?:\$\{\w+:-)?(\d+(?:\.\d+)?)`).FindStringSubmatchIndex(content)
			if assigned == nil {
				continue
			}
			number = assigned[2:4]
		}
		place := config.placeOf(number[0])
		if !slices.ContainsFunc(slices.Concat(known, floors), func(s setting) bool { return s.place == place }) {
			floors = append(floors, setting{
				keyMeaning: keyMeaning{effect: floor, isCoverage: true}, key: "comparison", items: []string{content[number[0]:number[1]]},
				place: place, source: strings.TrimSpace(source.Text().Line(place.Line)),
			})
		}
	}
	return floors
}
