package cleanup

import (
	"cmp"
	"path"
	"slices"
	"strings"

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

// commentBlock is a block comment, or line comments that follow each other, with lines to itself.
type commentBlock struct {
	ir.Span
	// lines are without their markers.
	lines []string
}

func commentBlocksOf(file *ir.File) []commentBlock {
	var blocks []commentBlock
	joinable := false
	for _, comment := range file.Comments {
		text := file.Slice(comment)
		switch inner, isBlock := strings.CutPrefix(text, "/*"); {
		case !opensLine(file, comment.Start) || !endsLine(file, comment.End) || strs.HasPrefix(text, "/**", "/*!", "///", "#!"):
			joinable = false
		case isBlock:
			blocks, joinable = append(blocks, commentBlock{comment, strings.Split(strings.TrimSuffix(inner, "*/"), "\n")}), false
		default:
			if !joinable || !adjoins(file.Source[blocks[len(blocks)-1].End:comment.Start]) {
				blocks, joinable = append(blocks, commentBlock{Span: comment}), true
			}
			last := &blocks[len(blocks)-1]
			last.End, last.lines = comment.End, append(last.lines, strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(text, "//"), "#"), " \t\r"))
		}
	}
	return blocks
}

// directives are comments that tools read.
const directives strs.List = "lingflow: go: +build type: pragma fmt: isort: eslint oxlint deno-lint tslint jshint prettier " +
	"istanbul c8 @ts- nosec #nosec Output: output: coding: coding= region endregion CHECKSTYLE"

func isDirective(line string) bool {
	return directives.HasPrefixOf(strings.TrimSpace(line)) || linterMarks.OccursIn(line)
}

func (s *surveyor) findCommentLeftovers() {
	showsOptions := pathHas(path.Base(s.file.Path), settingsFiles) || strings.Contains(s.file.Path, ".config.") || pathHas(s.file.Path, "examples example docs")
	var prose []commentBlock
	for _, block := range commentBlocksOf(s.file) {
		if showsOptions || !s.findCommentedCode(block) {
			s.findDoubledComment(block)
			prose = append(prose, block)
		}
	}
	if !s.test {
		s.findRepeatedComments(prose)
	}
}

// hasLinterMark reports whether a comment on or above a statement tells a linter to let it be.
func (s *surveyor) hasLinterMark(statement ir.Node) bool {
	return slices.ContainsFunc(s.commentsOn(statement), func(comment ir.Span) bool {
		text := s.file.Slice(comment)
		return linterMarks.OccursIn(text) || strs.HasPrefix(text, "//go:linkname", "//export", "//go:wasm")
	})
}

// commentsOn returns the comments above a statement and on its first line, or on any line of an import.
func (s *surveyor) commentsOn(statement ir.Node) []ir.Span {
	last := statement.Span().Start
	if statement.Kind() == ir.Imports && s.file.Language != ir.Go {
		last = statement.Span().End - 1
	}
	return commentsWithin(s.file, ir.Span{Start: commentAbove(s.file, statement).Start, End: lineEnd(s.file, last)})
}
