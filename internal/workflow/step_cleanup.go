package workflow

import "github.com/lingflow/lingflow/internal/spec"

func cleanupStep() StepType {
	return StepType{
		Name: "cleanup", Aliases: []string{"ContextCleanupAgent"}, Verb: "Clean up", Run: cleanUp,
		Skip: func(run *Run) string { return unlessKind(run, run.Kind() != spec.Chore) },
	}
}
