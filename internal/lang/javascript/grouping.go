package javascript

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
	"github.com/lingflow/lingflow/internal/strs"
)

// misleading finds the non-null marks and type arguments that TypeScript's grammar applies to
// a whole operation: it reads a + b!.c as (a + b).c, and !f<T>(x) as (!f)(x).
func misleading(root sitter.Node) (spans []ir.Span) {
	var marks []ir.Span
	for n := range root.Descendants() {
		switch n.Type() {
		case "non_null_expression":
			mark := ir.Span{Start: n.Span().End - 1, End: n.Span().End}
			if marks = append(marks, mark); isOperation(n.First()) {
				spans = append(spans, mark)
			}
		case "type_arguments":
			if owner := n.Parent(); owner.Is("call_expression") && isOperation(owner.First()) && !isAwaited(owner) {
				spans = append(spans, n.Span())
			}
		case "binary_expression": // f<typeof import("x")>() is read as two comparisons
			if closing := n.Parent().Find(">"); closing.OK() && n.Has("<") && strings.HasPrefix(n.Last().Source(), "typeof import(") {
				spans = append(spans, n.Find("<").Through(closing))
			}
		}
	}
	if len(spans) == 0 {
		return nil
	}
	return append(spans, marks...) // or the next mark in a chain would do the same
}

// isAwaited reports whether a call is a whole "await f<T>()". That is too common for a second reading, so [call] regroups it.
func isAwaited(call sitter.Node) bool {
	isChained := strs.OneOf(call.Parent().Type(), "call_expression", "member_expression", "subscript_expression") && call.Parent().First() == call
	return call.First().Is("await_expression") && !isChained
}

var typeWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_$][\pL\d_$]*`) })

// blankedMentions notes the names in the type arguments of a call, if the grammar was not shown them.
func blankedMentions(l *lowerer, call node) {
	start, end := call.First().Span().End, call.Field("arguments").Span().Start
	if end <= start+2 || call.Has("type_arguments") || !strings.Contains(l.Source[start:end], "<") {
		return
	}
	for _, at := range typeWord().FindAllStringIndex(l.Source[start:end], -1) {
		span := ir.Span{Start: start + uint32(at[0]), End: start + uint32(at[1])}
		l.LeafWithText(ir.TypeName, ir.Mention, span, l.Source[span.Start:span.End])
	}
}

func isOperation(n sitter.Node) bool {
	return strs.OneOf(n.Type(), "binary_expression", "unary_expression", "await_expression", "update_expression", "ternary_expression",
		"arrow_function", "assignment_expression", "augmented_assignment_expression", "yield_expression")
}
