package cleanup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// commentsWithin returns the comments that start within a span.
func commentsWithin(file *ir.File, span ir.Span) []ir.Span {
	return file.Comments[commentFrom(file, span.Start):commentFrom(file, span.End)]
}

// commentFrom returns the index of the first comment that starts at or after offset.
func commentFrom(file *ir.File, offset uint32) int {
	index, _ := slices.BinarySearchFunc(file.Comments, offset, func(comment ir.Span, offset uint32) int { return cmp.Compare(comment.Start, offset) })
	return index
}

// commentAbove returns the comments on the lines directly above a node. Without
// any, it is the empty span at the start of the node's line.
func commentAbove(file *ir.File, node ir.Node) ir.Span {
	start := file.LineSpan(node.Line()).Start
	above := ir.Span{Start: start, End: start}
	for index := commentFrom(file, start) - 1; index >= 0; index-- {
		comment := file.Comments[index]
		if comment.End > above.Start || !adjoins(file.Source[comment.End:above.Start]) || !opensLine(file, comment.Start) {
			break
		}
		above.Start = comment.Start
	}
	return above
}

// adjoins reports whether a gap is no more than the end of one line and the indent of the next.
func adjoins(gap string) bool { return strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") <= 1 }

func opensLine(file *ir.File, offset uint32) bool {
	before := strings.TrimRight(file.Source[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

func endsLine(file *ir.File, offset uint32) bool {
	after := strings.TrimLeft(file.Source[offset:], " \t\r")
	return after == "" || after[0] == '\n'
}

// remark is a block comment, or line comments that follow each other, with lines to itself.
type remark struct {
	ir.Span
	// lines are without their markers.
	lines []string
}

func remarksOf(file *ir.File) []remark {
	var remarks []remark
	joinable := false
	for _, comment := range file.Comments {
		text := file.Slice(comment)
		switch block, isBlock := strings.CutPrefix(text, "/*"); {
		case !opensLine(file, comment.Start) || !endsLine(file, comment.End) || strs.HasPrefix(text, "/**", "/*!", "///", "#!"):
			joinable = false
		case isBlock:
			remarks, joinable = append(remarks, remark{comment, strings.Split(strings.TrimSuffix(block, "*/"), "\n")}), false
		default:
			if !joinable || !adjoins(file.Source[remarks[len(remarks)-1].End:comment.Start]) {
				remarks, joinable = append(remarks, remark{Span: comment}), true
			}
			last := &remarks[len(remarks)-1]
			last.End, last.lines = comment.End, append(last.lines, strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(text, "//"), "#"), " \t\r"))
		}
	}
	return remarks
}

// directives are comments that tools read.
const directives strs.List = "lingflow: go: +build type: pragma fmt: isort: eslint oxlint deno-lint tslint jshint prettier istanbul c8 @ts- nosec #nosec Output: output: coding: coding= region endregion CHECKSTYLE"

func isDirective(line string) bool {
	return directives.HasPrefixOf(strings.TrimSpace(line)) || linterMarks.OccursIn(line)
}

// A comment of at least minRepeatedSize bytes is reported when a file has it minRepeats times.
const (
	minRepeatedSize = 24
	minRepeats      = 3
)

func (s *surveyor) findCommentLeftovers() {
	showsOptions := pathHas(path.Base(s.file.Path), settingsFiles) || strings.Contains(s.file.Path, ".config.") || pathHas(s.file.Path, "examples example docs")
	places := map[string][]ir.Span{}
	var repeated []string
	for _, r := range remarksOf(s.file) {
		if !showsOptions && s.findCommentedCode(r) {
			continue
		}
		s.findStutter(r)
		if s.test || int(r.End-r.Start) < minRepeatedSize {
			continue
		}
		text := strings.TrimSpace(strings.Join(r.lines, ""))
		if places[text] = append(places[text], r.Span); len(places[text]) == minRepeats && isSentence(text) {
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
	node := nodeAt(s.file.Root(), uint32(len(s.file.Source)-len(below)))
	return isMember(statementOf(node))
}

func (s *surveyor) place(span ir.Span) finding.Place {
	return finding.In(s.file.Path, s.file.Text, span)
}

// isSentence tells prose from a ruler, a directive or a label. Chinese has no spaces to count.
func isSentence(text string) bool {
	count, letters := 0, 0
	for _, word := range words(text) {
		count, letters = count+1, letters+len(word)
	}
	return (count >= 3 || strings.ContainsFunc(text, func(r rune) bool { return r >= '一' && r <= '鿿' })) && 2*letters > len(text) && !isDirective(text)
}

// findStutter reports a line comment that is written twice in a row, and is all that the remark says.
func (s *surveyor) findStutter(r remark) {
	if len(r.lines) < 2 || s.file.Source[r.Start+1] == '*' || slices.ContainsFunc(r.lines, func(line string) bool { return line != r.lines[0] }) || !isSentence(r.lines[0]) {
		return
	}
	rest := ir.Span{Start: commentsWithin(s.file, r.Span)[1].Start, End: r.End}
	s.leftovers = append(s.leftovers, leftover{Finding: repeatedComment.In(s.place(rest), "This comment repeats the line above it.")})
}
