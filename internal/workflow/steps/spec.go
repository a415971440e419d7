package steps

import (
	"context"
	"fmt"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func principlesStep() Type {
	return Type{Name: "principles", Aliases: []string{"ConstitutionalAgent"}, Run: func(_ context.Context, s *Step) (Result, error) {
		names := lists.Map(s.Principles(), func(principle policy.Principle) string { return principle.ID + " " + principle.Name })
		if len(names) == 0 {
			return Result{Summary: "none bears on the task"}, nil
		}
		return Result{Summary: terminal.List(names)}, nil
	}}
}

func specStep() Type {
	return Type{Name: graph.Spec, Aliases: []string{"analyst"}, Role: "analyst", Writes: workflow.OwnerSpec, Verb: "Specify", Run: writeSpec}
}

func writeSpec(ctx context.Context, s *Step) (Result, error) {
	if s.Run.GivenSpec != nil && s.Run.Spec == nil {
		return adoptGivenSpec(ctx, s)
	}
	prompt := s.NewPrompt()
	if err := prompt.Files(ctx); err != nil {
		return Result{}, err
	}
	draft, err := s.Write(ctx, agent.Request{System: instructions("analyst"), Prompt: prompt.String()})
	switch {
	case err != nil || len(draft.Problems) > 0:
		return draft.Result, err
	case len(draft.Edits) == 0 && s.Run.Spec != nil:
		return s.withGaps(draft.Result, s.Run.Spec), nil
	case len(draft.Edits) == 0:
		return s.didNothing(draft, "it must write one Markdown file under "+spec.Dir+"/"), nil
	case len(draft.Edits) > 1 || draft.Edits[0].Deleted():
		return s.fault("the analyst must write exactly one spec, but changed " + terminal.List(repo.PathsOf(draft.Edits))), nil
	}
	written, err := ReadSpec(ctx, s.Git, draft.Tree, draft.Edits[0].Path)
	if err != nil {
		result := s.fault("the spec cannot be used, and was thrown away: " + err.Error())
		if written != nil {
			result.Problems[0].Detail = written.Text
		}
		return result, nil
	}
	return s.withGaps(Result{Edits: draft.Edits, Spec: written, Summary: describeSpec(written)}, written), nil
}

func adoptGivenSpec(ctx context.Context, s *Step) (Result, error) {
	given := s.Run.GivenSpec
	result := s.withGaps(Result{Spec: given, Summary: describeSpec(given) + ", as given"}, given)
	if committed, _ := ReadSpec(ctx, s.Git, s.Run.Tree, given.Path); committed != nil && committed.Text == given.Text { // or else it is written
		return result, nil
	}
	edit, err := s.Git.WriteFile(ctx, given.Path, given.Text)
	result.Edits = []repo.Edit{edit}
	return result, err
}

func describeSpec(written *spec.Spec) string {
	criteria := fmt.Sprintf("%d criteria", len(written.Criteria))
	if len(written.Criteria) == 1 {
		criteria = "1 criterion"
	}
	return fmt.Sprintf("%s: %s, %s", written.Path, written.Kind, criteria)
}

// ReadSpec is [ParseSpec] for a file in a tree.
func ReadSpec(ctx context.Context, git *repo.Git, tree, file string) (*spec.Spec, error) {
	files, err := git.Commit(ctx, tree)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	raw, err := files.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return ParseSpec(file, raw)
}

// ParseSpec reads a spec that a run can work from. With an error it may still return the text.
func ParseSpec(file string, raw []byte) (*spec.Spec, error) {
	if len(raw) > workflow.MaxInput {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", file, workflow.MaxInput>>20)
	}
	parsed, err := spec.Parse(file, []byte(redact.File(file, repo.Decode(raw))))
	if err == nil && parsed.Kind.NeedsTests() && len(parsed.Criteria) == 0 {
		err = fmt.Errorf("%s has no criterion; each is a list item that opens with an id, as in \"- AC-1 A refund is never more than was paid\"", file)
	}
	return parsed, err
}
