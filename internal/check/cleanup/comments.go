package cleanup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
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
		case !opensLine(file, comment.Start) || !endsLine(file, comment.End) || list("/** /*! /// #!").starts(text):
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
const directives list = "lingflow: go: +build type: pragma fmt: isort: eslint oxlint deno-lint tslint jshint prettier istanbul c8 @ts- nosec #nosec Output: output: coding: coding= region endregion CHECKSTYLE"

func isDirective(line string) bool {
	return directives.starts(strings.TrimSpace(line)) || linterMarks.occursIn(line)
}

// A comment of at least minRepeatedSize bytes is reported when a file has it minRepeats times.
const (
	minRepeatedSize = 24
	minRepeats      = 3
)

func (s *surveyor) findCommentLeftovers() {
	showsOptions := settingsFiles.namesPartOf(path.Base(s.file.Path)) || strings.Contains(s.file.Path, ".config.") || list("examples example docs").namesPartOf(s.file.Path)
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

// findCommentedCode reports a remark that is code, or is code below one line of prose.
func (s *surveyor) findCommentedCode(r remark) bool {
	left := leftover{}
	if !s.isCode(r.lines) {
		lead := strings.ToLower(r.lines[0])
		if len(r.lines) < 3 || s.file.Source[r.Start+1] == '*' || strings.HasSuffix(lead, ":") ||
			list("example e.g. usage like equivalent uncomment").occursIn(lead) || indentOf(r.lines[1]) != indentOf(lead) || !s.isCode(r.lines[1:]) {
			return false
		}
		r.Start, left.keep = commentsWithin(s.file, r.Span)[1].Start, "the comment above it may say why it is kept"
	}
	if s.describesNext(r) {
		return false
	}
	if len(r.lines) == 1 && s.mayExplain(strings.TrimSpace(r.lines[0])) {
		left.keep = "it may be an explanation"
	}
	left.Finding = commentedCode.In(s.place(r.Span), "This comment is code.")
	s.leftovers = append(s.leftovers, left)
	return true
}

// mayExplain reports whether one line of code could be there to be read: a value, an invariant, or a line with a note.
func (s *surveyor) mayExplain(line string) bool {
	return (strings.Contains(line, "=") && !strings.ContainsAny(line, "(;")) || strings.HasPrefix(line, "assert ") || strings.Contains(line, " "+s.commentMark)
}

// describesNext reports whether a short remark labels the case below it with the syntax that it handles.
func (s *surveyor) describesNext(r remark) bool {
	next := s.file.Line(s.file.LineOf(r.End) + 1)
	word, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	return len(r.lines) == 1 && (word == "case" || word == "elif")
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// maxCommentedLines bounds what is handed to a parser.
const maxCommentedLines = 500

func (s *surveyor) isCode(lines []string) bool {
	if slices.ContainsFunc(lines, s.isProse) {
		return false
	}
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) == 0 || len(lines) > maxCommentedLines || !s.looksLikeCode(lines) || slices.ContainsFunc(lines, isDirective) {
		return false
	}
	indent := indentOf(lines[0])
	for index, line := range lines {
		lines[index] = strings.TrimPrefix(line, indent)
	}
	code := strings.Join(lines, "\n")
	wrappers := s.wrappers
	if list(": {").ends(strings.TrimSpace(strings.SplitN(lines[len(lines)-1], " "+s.commentMark, 2)[0])) {
		wrappers = []string{s.openWrapper}
	}
	for _, wrapper := range wrappers {
		parsed := lang.Parse(s.file.Path, s.file.Language, ir.NewText(strings.Replace(wrapper, "%s", code, 1)))
		if start := strings.Index(wrapper, "%s"); len(parsed.Errors) == 0 {
			return acts(parsed, ir.Span{Start: uint32(start), End: uint32(start + len(code))})
		}
	}
	return false
}

const keywords list = "and as assert async await break case catch chan class const continue def default defer del delete do elif else enum except " +
	"export extends final finally for from func function global go goto if implements import in instanceof interface is lambda let new nonlocal " +
	"not of or private protected public raise range return static struct switch synchronized throw throws try type typeof var void while with yield"

// isProse reports whether a line has more words in a row than code has, before any string or comment.
func (s *surveyor) isProse(line string) bool {
	if end := strings.IndexAny(line, "\"'`#/<"); end >= 0 {
		line = line[:end]
	}
	row, end := 0, 0
	for offset, word := range words(line) {
		if offset == 0 || offset != end+1 || line[end] != ' ' {
			row = 0
		}
		if row, end = row+1, offset+len(word); keywords.has(word) {
			row = 0
		} else if row > s.wordsInARow {
			return true
		}
	}
	return false
}

// looksLikeCode spares the parser, which is slow on what it cannot parse.
func (s *surveyor) looksLikeCode(lines []string) bool {
	first, last := strings.TrimSpace(lines[0]), strings.TrimSpace(lines[len(lines)-1])
	word, rest, _ := strings.Cut(first, " ")
	if strings.HasSuffix(last, ".") || strings.Contains(first, "...") || strings.HasSuffix(word, ":") && !list("try: else:").has(word) {
		return false
	}
	if s.file.Language == ir.Java {
		return strings.ContainsAny(last, ";{}")
	}
	keyword := list("import from def class if for while with try try: return raise throw assert del async await const let var function export func type switch go defer").has(word)
	assigns := list("= := += -=").starts(rest) || strings.HasSuffix(word, ",") && strings.Contains(rest, "= ")
	return (keyword && (strings.ContainsAny(first, "(=:;{[.\"'") || word == "import" || word == "from")) || assigns || strings.ContainsAny(word, "(@[")
}

// acts reports whether the statements within a span all do something, as those of a formula or a heading do not.
func acts(file *ir.File, span ir.Span) bool {
	statements, idle := 0, 0
	file.Root().Walk(func(node ir.Node) bool {
		if at := node.Span().Start; at < span.Start || at >= span.End || node.Kind() == ir.Module || node.Kind() == ir.Block {
			return true
		}
		if statements++; !isAction(node, file.LineOf(span.Start) == file.LineOf(span.End)) {
			idle++
		}
		return false
	})
	return statements > 0 && idle == 0
}

func isAction(statement ir.Node, alone bool) bool {
	text := statement.Source()
	terminated := strings.HasPrefix(statement.File().Source[statement.Span().End-1:], ";") || strings.HasPrefix(statement.File().Source[statement.Span().End:], ";")
	switch statement.Kind() {
	case ir.Call: // "Note (see above)" has a space, and a lone "f(x)" is as often a label
		callee := statement.Child(ir.Callee)
		return !strings.HasPrefix(text[min(len(text), len(callee.Source())):], " (") &&
			(!alone || terminated || callee.Kind() == ir.Member || (compound(callee.Text()) && statement.Child(ir.Arg).OK()) || strings.ContainsAny(text, `"'`) || callee.Text() == "print")
	case ir.Assign: // a lone "a = b * c" is as often a formula, and "0 = off" a legend
		value := statement.Child(ir.Value)
		if !value.OK() { // "Counts orders;" declares a variable in Java
			return terminated && (statement.Flags() != ir.Declares || compound(statement.Child(ir.Target).Text()))
		}
		plain := value.Kind() == ir.Name || value.Kind() == ir.Binary || value.Kind() == ir.Unary
		return assignable(statement.Child(ir.Target)) && (terminated || !alone || !plain || strings.ContainsAny(text, "._") || statement.Has(ir.Declares))
	case ir.Imports, ir.Export, ir.Class, ir.Func, ir.Return, ir.If, ir.Loop, ir.ForEach, ir.Switch, ir.Try, ir.Throw, ir.With, ir.Assert,
		ir.Delete, ir.Defer, ir.Await:
		return true
	case ir.Jump, ir.Pass:
		return !alone
	}
	return false
}

// assignable is false of a word that opens a sentence, as in "Width = 200".
func assignable(target ir.Node) bool {
	if name := target.Text(); target.Kind() == ir.Name && capitalised(name) && !compound(name) && name != strings.ToUpper(name) {
		return false
	}
	return slices.Contains([]ir.Kind{ir.Name, ir.Member, ir.Index, ir.List, ir.Map}, target.Kind())
}
