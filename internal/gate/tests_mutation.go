package gate

import (
	"context"

	"github.com/lingflow/lingflow/internal/mutate"
)

// Mutants is how the tests fared against small faults put in the code.
type Mutants = mutate.Report

func (j *testJudge) mutate(context.Context, []fileLines) error {
	if j.Options.Tests.Mutate {
		j.note("mutation is not available yet")
	}
	return nil
}
