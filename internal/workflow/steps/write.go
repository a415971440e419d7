package steps

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
)

// Draft is what an agent wrote.
type Draft struct {
	// Result holds the edits, or else the problems for which they are rolled back.
	Result
	// Tree is the run's tree with the edits.
	Tree string
	Said string
	// Ignored are new files that the project ignores, and that are not in Tree.
	Ignored []string
}

// Write has the step's role work in a clean workspace, and checks what it changed
// against the step's scope. One stray write rolls back all of it.
func (s *Step) Write(ctx context.Context, request agent.Request) (Draft, error) {
	workspace, err := s.Workspace(ctx, s.Run.Tree)
	if err != nil {
		return Draft{}, err
	}
	s.drafting = workspace
	request.CanWrite, request.RunTests = s.CanWrite, s.tryTests
	answer, err := s.askIn(ctx, workspace, request)
	if err != nil {
		return Draft{}, err
	}
	tree, ignored, err := workspace.Snapshot(ctx)
	if err != nil {
		return Draft{}, err
	}
	edits, err := s.Git.Edits(ctx, s.Run.Tree, tree)
	if err != nil {
		return Draft{}, err
	}
	borrowed, err := workspace.EditedInSubmodules(ctx)
	if err != nil {
		return Draft{}, err
	}
	violations := s.violations(workspace, edits, ignored)
	for _, file := range borrowed {
		violations = append(violations, fmt.Sprintf("the %s changed %s, but it is in a submodule, which no role may write", s.stepType().Role, file))
	}
	if len(violations) == 0 {
		violations, err = s.loosenedManifests(ctx, tree, edits)
	}
	if err != nil || len(violations) > 0 {
		return Draft{Result: s.fault(terminal.FirstOf(violations, 20)...), Tree: s.Run.Tree, Said: answer.Text}, err
	}
	draft := Draft{Result: Result{Edits: edits, Summary: "changed nothing"}, Tree: tree, Said: answer.Text, Ignored: ignored}
	if len(edits) > 0 {
		draft.Summary = "wrote " + terminal.List(repo.PathsOf(edits))
	}
	if len(edits) > 5 {
		draft.Summary = "wrote " + terminal.Count(len(edits), "file")
	}
	if code := worthMentioning(ignored, workspace, edits); len(code) > 0 {
		draft.Notes = append(draft.Notes, "left out of the commit, and so of every gate, because the project ignores it: "+terminal.List(code))
	}
	return draft, nil
}

func (s *Step) violations(workspace *repo.Workspace, edits []repo.Edit, ignored []string) []string {
	var violations []string
	role := s.stepType().Role
	for _, edit := range edits {
		if err := s.CanWrite(edit.Path); err != nil {
			violations = append(violations, fmt.Sprintf("the %s changed %s, but %v", role, edit.Path, err))
		} else if edit.Link() && leadsOutside(workspace, edit.Path) {
			violations = append(violations, fmt.Sprintf("the %s made %s a link that leads out of the project", role, edit.Path))
		}
	}
	for _, file := range ignored {
		if lock := ProtectedAs(file); lock != "" && (layout.IsPolicy(file) || layout.IsCode(file)) && !layout.IsVendored(file) && !s.Run.Unlocked(file) {
			violations = append(violations, fmt.Sprintf("the %s added the ignored file %s, but it is %s, which no role may write", role, file, lock))
		}
	}
	return violations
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
			violations = append(violations, fmt.Sprintf("the %s changed test-runner configuration, which no role may write unless the approved spec unlocks it: %s", s.stepType().Role, problem))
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

// worthMentioning returns the ignored files that are code, or that an edited file names.
func worthMentioning(ignored []string, workspace *repo.Workspace, edits []repo.Edit) []string {
	loose := lists.Filter(ignored, isHandwritten)
	if len(loose) == 0 {
		return nil
	}
	var written []byte
	for _, edit := range lists.Filter(edits, func(edit repo.Edit) bool { return layout.IsCode(edit.Path) }) {
		text, _ := os.ReadFile(filepath.Join(workspace.Root, edit.Path)) // it may be removed
		written = append(written, text...)
	}
	return lists.Filter(loose, func(file string) bool { return layout.IsCode(file) || bytes.Contains(written, []byte(path.Base(file))) })
}

// isHandwritten reports whether an ignored file is one that no build or installer would have left.
func isHandwritten(file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		switch path.Base(folder) {
		case "build", "dist", "target", "out", "coverage", "htmlcov", ".next":
			return false
		}
	}
	return !layout.IsVendored(file)
}

// didNothing is the result of a writer that ended without a change.
func (s *Step) didNothing(draft Draft, duty string) Result {
	message := fmt.Sprintf("the %s changed nothing; %s", s.stepType().Role, duty)
	if len(draft.Ignored) > 0 {
		message += " (git ignores " + terminal.List(draft.Ignored) + ")"
	}
	return s.fault(message)
}
