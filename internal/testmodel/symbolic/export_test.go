package symbolic

import "github.com/lingflow/lingflow/internal/testmodel"

// ShareEverySetup makes a checkpoint of even the shortest setup.
func (t *Tracer) ShareEverySetup() { t.minSharedSteps = 0 }

// Diagnosis returns all that [Tracer.Diagnose] learns.
func (t *Tracer) Diagnosis(test testmodel.Test) Trace { return t.trace(test, true) }
