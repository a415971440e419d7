package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/strictyaml"
)

type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
)

// block is a heading, a list item or a paragraph, with its lines joined.
type block struct {
	kind blockKind
	text string
	line int
	// section is the heading above it, in lower case.
	section string
}

var patterns = sync.OnceValue(func() (p struct{ heading, item, criterion, comment *regexp.Regexp }) {
	p.heading = regexp.MustCompile(`^#{1,6}\s+(.*)`)
	p.item = regexp.MustCompile(`^(?:[-*+•]|\d+[.)、])[\s\p{Zs}]+(?:\[[ xX]\]\s+)?(.*)`)
	p.criterion = regexp.MustCompile("^[*_`\\[]*((?i:AC)-?|[A-Z]{1,5}-)(\\d+)" +
		"[*_`\\]]*[*_:：.)\\s\\p{Zs}]*(?:[\\[(【（]((?i:boundary|error))[\\])】）])?[*_:：—–\\s\\p{Zs}]*(.*)")
	p.comment = regexp.MustCompile(`(?s)<!--.*?-->`)
	return p
})

// readBlocks leaves out comments and fenced code, where a criterion is only an example.
func readBlocks(lines []string, start int) []block {
	body := patterns().comment.ReplaceAllStringFunc(strings.Join(lines[start:], "\n"), func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	var blocks []block
	fence, section, open := "", "", false
	for index, line := range strings.Split(body, "\n") {
		line = strings.TrimSpace(line)
		next := block{kind: paragraph, text: line, line: start + index + 1, section: section}
		if wasFenced := fence != ""; updateFence(&fence, line) || wasFenced || line == "" {
			open = false
			continue
		}
		if match := patterns().heading.FindStringSubmatch(line); match != nil {
			next.kind, next.text, section = heading, match[1], strings.ToLower(match[1])
		} else if match := patterns().item.FindStringSubmatch(line); match != nil {
			next.kind, next.text = item, match[1]
		} else if open && len(blocks[len(blocks)-1].text) < maxBlock {
			blocks[len(blocks)-1].text += " " + line
			continue
		}
		blocks, open = append(blocks, next), next.kind != heading
	}
	return blocks
}

// maxBlock keeps the joining of lines from taking quadratic time.
const maxBlock = 4096

// updateFence opens or closes fenced code, and reports whether the line is in it.
func updateFence(fence *string, line string) bool {
	switch {
	case *fence != "" && strings.HasPrefix(line, *fence):
		*fence = ""
	case *fence == "" && (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")):
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			*fence = line[:len(line)-len(info)]
		}
	}
	return *fence != ""
}

func titleOf(blocks []block) string {
	if index := slices.IndexFunc(blocks, func(b block) bool { return b.kind == heading }); index >= 0 {
		return blocks[index].text
	}
	return ""
}

func questionsOf(blocks []block) []string {
	var questions []string
	for _, b := range blocks {
		listed := b.kind == item && containsAny(b.section, "open question", "待定", "未决", "开放问题")
		if none := strings.ToLower(strings.Trim(b.text, ".。()*_")); none == "none" || none == "无" {
			continue
		}
		if listed || strings.Contains(b.text, "[NEEDS CLARIFICATION") {
			questions = append(questions, b.text)
		}
	}
	return questions
}

// criteriaOf takes the items that open with AC-n. In a spec without any, it numbers
// spec-kit's requirements, or criteria with other ids, or OpenSpec's scenarios.
func criteriaOf(file string, blocks []block) ([]Criterion, error) {
	var own, requirements, others []Criterion
	for _, b := range blocks {
		match := patterns().criterion.FindStringSubmatch(b.text)
		if b.kind != item || match == nil {
			continue
		}
		prefix, number := strings.ToUpper(strings.TrimSuffix(match[1], "-")), match[2]
		criterion := Criterion{Tag: strings.ToLower(match[3]), Text: match[4], Line: b.line}
		if prefix == "AC" {
			criterion.ID = "AC-" + cmp.Or(strings.TrimLeft(number, "0"), "0")
			own = append(own, criterion)
			continue
		}
		criterion.Text = match[1] + number + ": " + criterion.Text
		if prefix == "FR" || prefix == "REQ" {
			requirements = appendNumbered(requirements, criterion)
		} else if containsAny(b.section, "criteria", "验收") {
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
func scenariosOf(blocks []block) []Criterion {
	var criteria []Criterion
	for _, b := range blocks {
		if name, found := strings.CutPrefix(b.text, "Scenario:"); found && b.kind == heading {
			criteria = appendNumbered(criteria, Criterion{Text: strings.TrimSpace(name) + ":", Line: b.line})
		} else if b.kind == item && strings.HasPrefix(b.section, "scenario:") && len(criteria) > 0 {
			criteria[len(criteria)-1].Text += " " + strings.ReplaceAll(b.text, "**", "")
		}
	}
	return criteria
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
