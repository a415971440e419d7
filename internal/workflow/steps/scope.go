package steps

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/trace"
	"github.com/lingflow/lingflow/internal/workflow"
)

// ProtectedAs returns what a file is if no role may write it, and "" otherwise.
func ProtectedAs(file string) string {
	switch base := strings.ToLower(path.Base(file)); {
	case layout.IsPolicy(file):
		return "lingflow's policy"
	case strings.HasPrefix(strings.ToLower(file), trace.Dir+"/") && !spec.IsSpec(file):
		return "what people have entered in the trace"
	case layout.IsCI(file):
		return "CI configuration"
	case layout.IsRunnerConfig(file):
		return "test-runner configuration"
	case layout.IsAgentConfig(file):
		return "a coding agent's configuration"
	case base == ".gitattributes", base == ".gitmodules", base == ".git":
		return "git configuration"
	}
	return ""
}

// CanWrite says why the step may not write a path, or returns nil.
func (s *Step) CanWrite(file string) error {
	owner := s.stepType().Writes
	switch lock := ProtectedAs(file); {
	case layout.IsPolicy(file):
		return fmt.Errorf("it is %s, which no role may write", lock)
	case owner == workflow.OwnerSpec && lock == "":
		return s.canWriteSpec(file)
	case owner != workflow.OwnerSpec && (lock != "" || layout.IsDependencyFile(file)) && s.Run.Unlocked(file):
		return nil
	case lock != "":
		return fmt.Errorf("it is %s, which no role may write unless the approved spec unlocks it", lock)
	case s.Run.IsSpec(file):
		return errors.New("it is a spec, which only the analyst may write")
	case owner == workflow.OwnerTests && !s.Policy.IsTest(file) && !layout.IsDependencyFile(file) && !s.Run.Unlocked(file):
		return errors.New("it is not a test file, and the tester writes only tests")
	case owner != workflow.OwnerTests && s.Policy.IsTest(file):
		return errors.New("it is a test file, and the tests are frozen; a test that is wrong can be disputed")
	}
	return s.withinScope(file)
}

func (s *Step) canWriteSpec(file string) error {
	switch current := s.Run.Spec; {
	case current != nil && file != current.Path:
		return fmt.Errorf("the run's spec is %s, and the analyst writes only that", current.Path)
	case current != nil:
		return nil
	case !strings.EqualFold(path.Ext(file), ".md") || (len(s.Node.Scope) == 0 && !spec.IsSpec(file)):
		return fmt.Errorf("the analyst writes only one Markdown file under %s/", spec.Dir)
	}
	return s.withinScope(file)
}

func (s *Step) withinScope(file string) error {
	if len(s.Node.Scope) == 0 || s.Node.Scope.Match(file) {
		return nil
	}
	return fmt.Errorf("the workflow lets this step write only %s", joinGlobs(s.Node.Scope))
}

func joinGlobs[T ~string](globs []T) string {
	patterns := make([]string, len(globs))
	for index, glob := range globs {
		patterns[index] = string(glob)
	}
	return strings.Join(patterns, ", ")
}

// ownerOf returns whose work a file is.
func (s *Step) ownerOf(file string) workflow.Owner {
	switch {
	case s.Run.IsSpec(file):
		return workflow.OwnerSpec
	case s.Policy.IsTest(file):
		return workflow.OwnerTests
	}
	return s.mainOwner()
}

// mainOwner answers for the change as a whole: the coder, unless the run only adds tests.
func (s *Step) mainOwner() workflow.Owner {
	if s.Run.Kind() == spec.Tests {
		return workflow.OwnerTests
	}
	return workflow.OwnerCode
}
