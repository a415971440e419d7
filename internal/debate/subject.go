package debate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/redact"
)

// Kind is a sort of subject: its built-in briefs, and the values that a veto can name.
type Kind struct {
	advocate, critic string
	example          func() expression.Values
}

// Subject is what is debated.
type Subject struct {
	Values expression.Values
	// Vetoes are those that the subject brings with it.
	Vetoes []Veto

	exhibits []exhibit
}

// exhibit is a text that the sides are shown, and may cite.
type exhibit struct {
	path          string
	before, after *ir.Text // before is nil unless it is a changed file
}

// maxEvidence is about 100,000 tokens. More would be judged on a part, unawares.
const maxEvidence = 400 << 10

// Show adds a text to the evidence, with its secrets masked.
func (s *Subject) Show(path, text string) {
	s.exhibits = append(s.exhibits, exhibit{path: path, after: ir.NewText(redact.File(path, text))})
}

func (s *Subject) evidence() (string, error) {
	const linesAround = 12
	var out strings.Builder
	for _, e := range s.exhibits {
		if e.before == nil {
			out.WriteString(citation.Fence(e.path, citation.Numbered(e.after, 1, e.after.LineCount())))
		} else {
			out.WriteString(citation.Fence(e.path, citation.Changed(e.before, e.after, linesAround)))
		}
		if out.Len() > maxEvidence {
			return "", fmt.Errorf("the evidence is over %d KiB at %s; debate it in parts", maxEvidence>>10, e.path)
		}
	}
	return out.String(), nil
}

// verify moves a citation onto the line of its quote, or says why it cannot.
func (s *Subject) verify(cited *citation.Citation) error {
	index := slices.IndexFunc(s.exhibits, func(e exhibit) bool { return e.path == cited.Path })
	if index < 0 {
		return fmt.Errorf("%q is not the path of any evidence", cited.Path)
	}
	for _, text := range []*ir.Text{s.exhibits[index].after, s.exhibits[index].before} {
		if text == nil {
			continue
		}
		if line, found := cited.Locate(text); found {
			cited.Line = line
			return nil
		}
	}
	return fmt.Errorf("%q does not stand at %s:%d", cited.Quote, cited.Path, cited.Line)
}
