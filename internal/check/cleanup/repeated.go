package cleanup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// A comment of at least minRepeatedSize bytes is reported when a file has it minRepeats times.
const (
	minRepeatedSize = 24
	minRepeats      = 3
)

func (s *surveyor) findRepeatedComments(blocks []commentBlock) {
	places := map[string][]ir.Span{}
	var repeated []string
	for _, block := range blocks {
		if int(block.End-block.Start) < minRepeatedSize {
			continue
		}
		text := strings.TrimSpace(strings.Join(block.lines, ""))
		if places[text] = append(places[text], block.Span); len(places[text]) == minRepeats && isSentence(text) {
			repeated = append(repeated, text)
		}
	}
	for _, text := range repeated {
		spans := slices.DeleteFunc(places[text], s.documentsMember)
		if len(spans) < minRepeats {
			continue
		}
		found := repeatedComment.In(s.place(spans[len(spans)-1]), fmt.Sprintf("This file has the same comment %d times.", len(spans)))
		found.Related = []finding.Step{{Place: s.place(spans[0]), Note: "the first"}}
		s.leftovers = append(s.leftovers, leftover{Finding: found, keep: "each copy may explain its own place"})
	}
}

// documentsMember reports whether a comment is on a method or a field, which those of other types may share.
func (s *surveyor) documentsMember(comment ir.Span) bool {
	below := strings.TrimLeft(s.file.Source[comment.End:], " \t\r\n")
	node := s.spellings.nodeAt(uint32(len(s.file.Source) - len(below)))
	return isMember(statementOf(node))
}

// isSentence tells prose from a ruler, a directive or a label. Chinese has no spaces to count.
func isSentence(text string) bool {
	count, letters := 0, 0
	for _, word := range words(text) {
		count, letters = count+1, letters+len(word)
	}
	return (count >= 3 || strings.ContainsFunc(text, func(r rune) bool { return r >= '一' && r <= '鿿' })) && 2*letters > len(text) && !isDirective(text)
}

// findDoubledComment reports a line comment that is written twice in a row, and is all that the comment block says.
func (s *surveyor) findDoubledComment(block commentBlock) {
	allEqual := lists.Every(block.lines, func(line string) bool { return line == block.lines[0] })
	if len(block.lines) < 2 || s.file.Source[block.Start+1] == '*' || !allEqual || !isSentence(block.lines[0]) {
		return
	}
	rest := ir.Span{Start: commentsWithin(s.file, block.Span)[1].Start, End: block.End}
	s.leftovers = append(s.leftovers, leftover{Finding: repeatedComment.In(s.place(rest), "This comment repeats the line above it.")})
}
