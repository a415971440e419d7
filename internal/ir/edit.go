package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Edit replaces a span of source.
type Edit struct {
	Span
	Text string
}

// Apply returns the source with the edits made. Insertions at one offset keep
// their order; edits that overlap are an error.
func (t *Text) Apply(edits []Edit) (string, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var out strings.Builder
	done := uint32(0)
	for _, edit := range edits {
		if edit.Start < done {
			return "", fmt.Errorf("edits overlap at line %d", t.LineOf(edit.Start))
		}
		out.WriteString(t.Source[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(t.Source[done:])
	return out.String(), nil
}
