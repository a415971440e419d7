package tamper

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// A comparison of a variable with a percentage or another variable, in test, (( )), bc or awk.
var comparisonPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$+[{(]?([\w.]+)[^\s<>]*\s*(?:-[lg][te]|[<>]=?)\s*["']?(?:(\d\d(?:\.\d+)?|100)\b|\$+[{(]?(\w+))`)
})

// comparedFloors returns the floors that a script holds coverage to by comparing it itself.
func comparedFloors(source *project.Source, content string, known []setting) (floors []setting) {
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
		place := finding.Place{Path: source.Path, Line: source.Text().LineOf(uint32(number[0]))}
		if !slices.ContainsFunc(slices.Concat(known, floors), func(s setting) bool { return s.place == place }) {
			floors = append(floors, setting{
				meaning: meaning{effect: floor, measures: true}, key: "comparison", items: []string{content[number[0]:number[1]]},
				place: place, source: strings.TrimSpace(source.Text().Line(place.Line)),
			})
		}
	}
	return floors
}
