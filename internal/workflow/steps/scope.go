package steps

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"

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

func joinGlobs(globs policy.Globs) string {
	return strings.Join(lists.Map(globs, func(glob policy.Glob) string { return string(glob) }), ", ")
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

// violations describes all that a draft does beyond the step's scope.
func (s *Step) violations(ctx context.Context, workspace *repo.Workspace, draft Draft) ([]string, error) {
	var violations []string
	role := s.stepType().Role
	for _, edit := range draft.Edits {
		if err := s.CanWrite(edit.Path); err != nil {
			violations = append(violations, fmt.Sprintf("the %s changed %s, but %v", role, edit.Path, err))
		} else if edit.Link() && leadsOutside(workspace, edit.Path) {
			violations = append(violations, fmt.Sprintf("the %s made %s a link that leads out of the project", role, edit.Path))
		}
	}
	for _, file := range draft.Ignored {
		if lock := ProtectedAs(file); lock != "" && (layout.IsPolicy(file) || layout.IsCode(file)) && !layout.IsVendored(file) && !s.Run.Unlocked(file) {
			violations = append(violations, fmt.Sprintf("the %s added the ignored file %s, but it is %s, which no role may write", role, file, lock))
		}
	}
	inSubmodules, err := workspace.EditedInSubmodules(ctx)
	for _, file := range inSubmodules {
		violations = append(violations, fmt.Sprintf("the %s changed %s, but it is in a submodule, which no role may write", role, file))
	}
	if err != nil || len(violations) > 0 {
		return violations, err
	}
	return s.loosenedManifests(ctx, draft.Tree, draft.Edits)
}

// loosenedManifests finds a test runner's settings that were loosened inside a manifest,
// which a person would otherwise be shown as a new dependency.
func (s *Step) loosenedManifests(ctx context.Context, tree string, edits []repo.Edit) ([]string, error) {
	manifests := lists.Filter(repo.PathsOf(edits), func(file string) bool { return layout.IsManifest(file) && !s.Run.Unlocked(file) })
	if len(manifests) == 0 {
		return nil, nil
	}
	judged, err := s.Judge(ctx, tree, gate.Options{Base: s.Run.Tree, Only: []string{tamper.Check.Name}})
	var violations []string
	for _, problem := range judged.Problems {
		if problem.Rule != "" && slices.Contains(manifests, problem.Path) {
			violations = append(violations, fmt.Sprintf("the %s changed test-runner configuration, which no role may write unless the approved spec unlocks it: %s",
				s.stepType().Role, problem))
		}
	}
	return violations, err
}

func leadsOutside(workspace *repo.Workspace, link string) bool {
	full := filepath.Join(workspace.Root, link)
	target, err := os.Readlink(full)
	if err != nil || filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(link), target)) {
		return true
	}
	_, inside := workspace.Checkout().Rel(full) // through further links
	return !inside
}
