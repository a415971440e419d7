package python

import (
	"strings"

	"github.com/lingflow/lingflow/internal/lang/sitter"
)

// mask hides valid Python that the grammar rejects.
func mask(input []byte, root node) {
	var open []string // brackets, with "type[" for a list of type parameters
	var recent [2]string
	previousEnd := uint32(0)
	for token := range root.Descendants() {
		if token.Size() > 1 || token.Source() == "" {
			continue
		}
		span, text := token.Span(), token.Source()
		// The scanner takes a line within brackets for a dedent if it is indented less.
		if gap := input[min(previousEnd, span.Start):span.Start]; len(open) > 0 && !strings.HasPrefix(recent[1], "#") && strings.TrimSpace(string(gap)) == "" {
			sitter.Overwrite(gap, "")
		}
		switch token.Type() {
		case "(", "[", "{":
			if text == "[" && (recent[0] == "def" || recent[0] == "class" || recent[0] == "type") {
				text = "type["
			}
			open = append(open, text)
		case ")", "]", "}":
			open = open[:max(len(open)-1, 0)]
		case "=":
			if len(open) > 0 && open[len(open)-1] == "type[" {
				input[span.Start] = ',' // a type parameter's default
			}
		}
		recent, previousEnd = [2]string{recent[1], text}, span.End
	}
}
