package steps

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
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
	draft := Draft{Said: answer.Text}
	if draft.Tree, draft.Ignored, err = workspace.Snapshot(ctx); err != nil {
		return Draft{}, err
	}
	if draft.Edits, err = s.Git.Edits(ctx, s.Run.Tree, draft.Tree); err != nil {
		return Draft{}, err
	}
	if violations, err := s.violations(ctx, workspace, draft); err != nil || len(violations) > 0 {
		return Draft{Result: s.fault(terminal.FirstOf(violations, 20)...), Tree: s.Run.Tree, Said: answer.Text}, err
	}
	draft.Summary = describeEdits(draft.Edits)
	if missed := worthMentioning(workspace, draft); len(missed) > 0 {
		draft.Notes = []string{"left out of the commit, and so of every gate, because the project ignores it: " + terminal.List(missed)}
	}
	return draft, nil
}

func describeEdits(edits []repo.Edit) string {
	switch {
	case len(edits) == 0:
		return "changed nothing"
	case len(edits) > 5:
		return "wrote " + terminal.Count(len(edits), "file")
	}
	return "wrote " + terminal.List(repo.PathsOf(edits))
}

// worthMentioning returns the ignored files that are code, or that an edited file names.
func worthMentioning(workspace *repo.Workspace, draft Draft) []string {
	ignored := slices.DeleteFunc(slices.Clone(draft.Ignored), isBuiltOrInstalled)
	if len(ignored) == 0 {
		return nil
	}
	var written []byte
	for _, file := range lists.Filter(repo.PathsOf(draft.Edits), layout.IsCode) {
		text, _ := workspace.Checkout().Read(file) // it may be removed
		written = append(written, text...)
	}
	return lists.Filter(ignored, func(file string) bool { return layout.IsCode(file) || bytes.Contains(written, []byte(path.Base(file))) })
}

// buildFolders are where builds and coverage tools write.
var buildFolders = []string{"/build/", "/dist/", "/target/", "/out/", "/coverage/", "/htmlcov/", "/.next/"}

func isBuiltOrInstalled(file string) bool {
	return strs.Contains("/"+file, buildFolders...) || layout.IsVendored(file)
}

// didNothing is the result of a writer that ended without a change.
func (s *Step) didNothing(draft Draft, duty string) Result {
	message := fmt.Sprintf("the %s changed nothing; %s", s.stepType().Role, duty)
	if len(draft.Ignored) > 0 {
		message += " (git ignores " + terminal.List(draft.Ignored) + ")"
	}
	return s.fault(message)
}
