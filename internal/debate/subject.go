package debate

import (
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/expression"
)

// Kind is a sort of subject: its built-in briefs, and the values that a veto can name.
type Kind struct {
	advocate, critic string
	example          func() expression.Values
}

// Subject is what is debated.
type Subject struct {
	citation.Dossier

	Values expression.Values
	// Vetoes are those that the subject brings with it.
	Vetoes []Veto
}
