package report

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/gate"
)

// Section is a titled block of plain lines, which every format shows verbatim.
type Section struct {
	Title string
	Lines []string
}

// TestSections says what the tests showed.
func TestSections(tests *gate.Tests) []Section {
	if tests == nil {
		return nil
	}
	return []Section{{Title: fmt.Sprintf("Tests: %d passed, %d failed", tests.Passed, tests.Failed)}}
}
