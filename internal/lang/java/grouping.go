package java

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
	"github.com/lingflow/lingflow/internal/strs"
)

// falseCasts finds the brackets in (a.b) + c, which the grammar reads as a cast of +c. Only a primitive type can be one.
func falseCasts(root sitter.Node) (spans []ir.Span) {
	for n := range root.Descendants() {
		if n.Is("cast_expression") && strs.OneOf(n.First().Type(), "type_identifier", "scoped_type_identifier") &&
			strs.HasPrefix(n.Last().Source(), "+", "-") {
			spans = append(spans, n.Find("(").Span(), n.Find(")").Span())
		}
	}
	return spans
}
