package gate

import (
	"context"
	"errors"
)

// TestOptions say whether and how the project's tests run.
type TestOptions struct {
	Run    bool
	Mutate bool
	// AllowNetwork and NoSandbox loosen the sandbox. Only a flag sets them.
	AllowNetwork, NoSandbox bool
}

// Tests is what running the project's tests showed.
type Tests struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

// judgeTests runs the tests if asked to, and adds their gates to the verdict.
// A gate's content binds its review id: use [Subject.contentOf].
func (s *Subject) judgeTests(_ context.Context, verdict *Verdict) error {
	if !s.Options.Tests.Run && !s.Options.Tests.Mutate {
		verdict.NotChecked = append(verdict.NotChecked, "the tests were not run (add --tests)")
		return nil
	}
	return errors.New("no test runner")
}
