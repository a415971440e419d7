package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/lingflow/lingflow/internal/markdown"
	"github.com/lingflow/lingflow/internal/strictyaml"
	"github.com/lingflow/lingflow/internal/strs"
)

// criterionPattern takes an item apart into the prefix and number of its id, its tag and its text.
var criterionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^[*_`\\[(（【]*((?i:AC)\\p{Pd}?|[A-Z]{1,5}\\p{Pd})(\\d+)" +
		"[*_`\\]）】]*[*_:：.)\\s\\p{Zs}]*(?:[\\[(【（]((?i:boundary|error))[\\])】）])?[*_:：—–\\s\\p{Zs}]*(.*)")
})

// criteriaOf takes the items that open with AC-n. In a spec without any, it numbers
// spec-kit's requirements, or criteria with other ids, or OpenSpec's scenarios.
func criteriaOf(file string, blocks []markdown.Block) ([]Criterion, error) {
	var own, requirements, others []Criterion
	for _, b := range blocks {
		match := criterionPattern().FindStringSubmatch(b.Text)
		if b.Kind != markdown.Item || match == nil {
			continue
		}
		prefix, number := strings.ToUpper(strings.TrimRightFunc(match[1], unicode.IsPunct)), match[2]
		criterion := Criterion{Tag: strings.ToLower(match[3]), Text: match[4], Line: b.Line}
		if prefix == "AC" {
			criterion.ID = "AC-" + cmp.Or(strings.TrimLeft(number, "0"), "0")
			own = append(own, criterion)
			continue
		}
		criterion.Text = match[1] + number + ": " + criterion.Text
		if prefix == "FR" || prefix == "REQ" {
			requirements = appendNumbered(requirements, criterion)
		} else if strs.Contains(b.Section, "criteria", "验收") {
			others = appendNumbered(others, criterion)
		}
	}
	for _, criteria := range [][]Criterion{own, requirements, others} {
		if len(criteria) > 0 {
			return criteria, checkUnique(file, criteria)
		}
	}
	return scenariosOf(blocks), nil
}

func appendNumbered(criteria []Criterion, next Criterion) []Criterion {
	next.ID = fmt.Sprintf("AC-%d", len(criteria)+1)
	return append(criteria, next)
}

func checkUnique(file string, criteria []Criterion) error {
	lines := map[string]int{}
	for _, criterion := range criteria {
		if first, repeated := lines[criterion.ID]; repeated {
			message := fmt.Sprintf("%s is already the id of the criterion at line %d; give each a whole number of its own", criterion.ID, first)
			return &strictyaml.Error{File: file, Line: criterion.Line, Message: message}
		}
		lines[criterion.ID] = criterion.Line
	}
	return nil
}

// scenariosOf numbers the "Scenario:" headings, each with the items below it.
func scenariosOf(blocks []markdown.Block) []Criterion {
	var criteria []Criterion
	for index, b := range blocks {
		name, found := strings.CutPrefix(b.Text, "Scenario:")
		if !found || b.Kind != markdown.Heading {
			continue
		}
		parts := []string{strings.TrimSpace(name) + ":"}
		for _, below := range blocks[index+1:] {
			if below.Kind == markdown.Heading {
				break
			} else if below.Kind == markdown.Item {
				parts = append(parts, strings.ReplaceAll(below.Text, "**", ""))
			}
		}
		criteria = appendNumbered(criteria, Criterion{Text: strings.Join(parts, " "), Line: b.Line})
	}
	return criteria
}
