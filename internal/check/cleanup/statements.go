package cleanup

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// linesOf returns the lines of a statement, if it shares them with no other code.
func linesOf(statement ir.Node) (lines ir.Span, alone bool) {
	file, span := statement.File(), statement.Span()
	lines = ir.Span{Start: file.LineSpan(statement.Line()).Start, End: lineEnd(file, span.End-1)}
	if lines.End < span.End { // it takes in its line ending
		span.End = lines.End
	}
	for _, word := range strings.Fields(file.Source[lines.Start:span.Start]) {
		if !strs.OneOf(word, "const", "let", "var", "type") {
			return lines, false
		}
	}
	rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(file.Source[span.End:lines.End]), ";"))
	if rest != "" && !strs.HasPrefix(rest, "#", "//") && (!strings.HasPrefix(rest, "/*") || strings.Index(rest, "*/") != len(rest)-2) {
		return lines, false
	}
	return lines, standsAlone(statement, lines)
}

// standsAlone reports whether the code around a statement means the same without it.
func standsAlone(statement ir.Node, lines ir.Span) bool {
	file, block := statement.File(), statement.Parent()
	previous, next := previousSibling(statement), statement.Next()
	overlaps := func(sibling ir.Node) bool {
		return sibling.Span().End > lines.Start && sibling.Span().Start < lines.End
	}
	if overlaps(previous) || overlaps(next) { // int a,\n b
		return false
	}
	if previous.OK() && strings.HasPrefix(strings.TrimSpace(file.Source[min(previous.Span().End, lines.Start):lines.Start]), ",") {
		return false
	}
	if file.Language != ir.JavaScript {
		return true
	}
	// Without semicolons, a line that opens with a bracket would go on from the one before.
	return (block.Kind() == ir.Module || strings.HasPrefix(block.Source(), "{")) && !strs.HasPrefix(next.Source(), "(", "[", "`", "+", "-", "/", "*", "<")
}

// withComments adds the comments above a definition, unless they head the file or speak to a tool.
func withComments(definition ir.Node, lines ir.Span) ir.Span {
	file := definition.File()
	above := commentAbove(file, definition)
	text := file.Slice(above)
	if strings.TrimSpace(file.Source[:above.Start]) == "" && text != "" || strs.Contains(text, "go:generate", "go:build", "Copyright", "TODO", "FIXME", "region", "---", "===") {
		return lines
	}
	lines.Start = file.LineSpan(file.LineOf(above.Start)).Start
	return lines
}

func lineEnd(file *ir.File, offset uint32) uint32 {
	return max(offset, file.LineSpan(file.LineOf(offset)).End)
}
