package cleanup

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/strs"
)

// findCommentedCode reports a comment block that is code, or is code below one line of prose.
func (s *surveyor) findCommentedCode(block commentBlock) bool {
	left := leftover{}
	if !s.isCode(block.lines) {
		lead := strings.ToLower(block.lines[0])
		if len(block.lines) < 3 || s.file.Source[block.Start+1] == '*' || strings.HasSuffix(lead, ":") ||
			strs.Contains(lead, "example", "e.g.", "usage", "like", "equivalent", "uncomment") || strs.Indent(block.lines[1]) != strs.Indent(lead) || !s.isCode(block.lines[1:]) {
			return false
		}
		block.Start, left.keep = commentsWithin(s.file, block.Span)[1].Start, "the comment above it may say why it is kept"
	}
	if s.describesNext(block) {
		return false
	}
	if len(block.lines) == 1 && s.mayExplain(strings.TrimSpace(block.lines[0])) {
		left.keep = "it may be an explanation"
	}
	left.Finding = commentedCode.In(s.place(block.Span), "This comment is code.")
	s.leftovers = append(s.leftovers, left)
	return true
}

// mayExplain reports whether one line of code could be there to be read: a value, an invariant, or a line with a note.
func (s *surveyor) mayExplain(line string) bool {
	return (strings.Contains(line, "=") && !strings.ContainsAny(line, "(;")) || strings.HasPrefix(line, "assert ") || strings.Contains(line, " "+s.commentMark)
}

// describesNext reports whether a short comment block labels the case below it with the syntax that it handles.
func (s *surveyor) describesNext(block commentBlock) bool {
	next := s.file.Line(s.file.LineOf(block.End) + 1)
	word, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	return len(block.lines) == 1 && (word == "case" || word == "elif")
}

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
	indent := strs.Indent(lines[0])
	for index, line := range lines {
		lines[index] = strings.TrimPrefix(line, indent)
	}
	code := strings.Join(lines, "\n")
	wrappers := s.wrappers
	if strs.HasSuffix(strings.TrimSpace(strings.SplitN(lines[len(lines)-1], " "+s.commentMark, 2)[0]), ":", "{") {
		wrappers = []string{s.openWrapper}
	}
	for _, wrapper := range wrappers {
		parsed := lang.Parse(s.file.Path, s.file.Language, ir.NewText(strings.Replace(wrapper, "%s", code, 1)))
		if start := strings.Index(wrapper, "%s"); len(parsed.Errors) == 0 {
			return allAreActions(parsed, ir.Span{Start: uint32(start), End: uint32(start + len(code))})
		}
	}
	return false
}

const keywords strs.List = "and as assert async await break case catch chan class const continue def default defer del delete do elif else enum except " +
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
		if row, end = row+1, offset+len(word); keywords.Has(word) {
			row = 0
		} else if row > s.wordsInARow {
			return true
		}
	}
	return false
}

const statementKeywords strs.List = "import from def class if for while with try try: return raise throw assert del async await const let var function export func type switch go defer"

// looksLikeCode spares the parser, which is slow on what it cannot parse.
func (s *surveyor) looksLikeCode(lines []string) bool {
	first, last := strings.TrimSpace(lines[0]), strings.TrimSpace(lines[len(lines)-1])
	word, rest, _ := strings.Cut(first, " ")
	if strings.HasSuffix(last, ".") || strings.Contains(first, "...") || strings.HasSuffix(word, ":") && !strs.OneOf(word, "try:", "else:") {
		return false
	}
	if s.file.Language == ir.Java {
		return strings.ContainsAny(last, ";{}")
	}
	keyword := statementKeywords.Has(word)
	assigns := strs.HasPrefix(rest, "=", ":=", "+=", "-=") || strings.HasSuffix(word, ",") && strings.Contains(rest, "= ")
	return (keyword && (strings.ContainsAny(first, "(=:;{[.\"'") || word == "import" || word == "from")) || assigns || strings.ContainsAny(word, "(@[")
}

// allAreActions reports whether the statements within a span all do something, as those of a formula or a heading do not.
func allAreActions(file *ir.File, span ir.Span) bool {
	statements, idle, formulas := 0, 0, 0
	file.Root().Walk(func(node ir.Node) bool {
		if at := node.Span().Start; at < span.Start || at >= span.End || node.Kind() == ir.Module || node.Kind() == ir.Block {
			return true
		}
		if statements++; !isAction(node, file.LineOf(span.Start) == file.LineOf(span.End)) {
			idle++
		} else if isFormula(node) {
			formulas++
		}
		return false
	})
	return statements > formulas && idle == 0
}

// isFormula reports whether a statement only sets a name to a sum of others, as one that explains code does.
func isFormula(statement ir.Node) bool {
	return statement.Kind() == ir.Assign && statement.Text() == "=" && !statement.Has(ir.Declares) && !endsInSemicolon(statement) &&
		statement.Child(ir.Target).Kind() == ir.Name && statement.Child(ir.Value).Kind() == ir.Binary && !holdsKind(statement, ir.Call)
}

func endsInSemicolon(statement ir.Node) bool {
	source, end := statement.File().Source, statement.Span().End
	return source[end-1] == ';' || strings.HasPrefix(source[end:], ";")
}

func isAction(statement ir.Node, alone bool) bool {
	text := statement.Source()
	ended := endsInSemicolon(statement)
	switch statement.Kind() {
	case ir.Call: // "Note (see above)" has a space, and a lone "f(x)" is as often a label
		callee := statement.Child(ir.Callee)
		if alone && !ended && callee.Kind() == ir.Name && strs.IsCapitalised(callee.Text()) { // the shape of a value
			return false
		}
		return !strings.HasPrefix(text[min(len(text), len(callee.Source())):], " (") &&
			(!alone || ended || callee.Kind() == ir.Member || (compound(callee.Text()) && statement.Child(ir.Arg).OK()) || strings.ContainsAny(text, `"'`) || callee.Text() == "print")
	case ir.Assign: // a lone "a = b * c" is as often a formula, and "0 = off" a legend
		value := statement.Child(ir.Value)
		if !value.OK() { // "Counts orders;" declares a variable in Java
			return ended && (statement.Flags() != ir.Declares || compound(statement.Child(ir.Target).Text()))
		}
		plain := value.Kind() == ir.Name || value.Kind() == ir.Binary || value.Kind() == ir.Unary
		return assignable(statement.Child(ir.Target)) && (ended || !alone || !plain || strings.ContainsAny(text, "._") || statement.Has(ir.Declares))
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
	if name := target.Text(); target.Kind() == ir.Name && strs.IsCapitalised(name) && !compound(name) && name != strings.ToUpper(name) {
		return false
	}
	return slices.Contains([]ir.Kind{ir.Name, ir.Member, ir.Index, ir.List, ir.Map}, target.Kind())
}
