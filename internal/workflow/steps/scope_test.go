package steps

import (
	"slices"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func TestWhoMayWriteWhat(t *testing.T) {
	rules, err := policy.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	run := &workflow.Run{
		Plan: workflow.Plan{Graph: graph.Graph{Nodes: []graph.Node{{Name: "approval", Type: graph.Approval}}}},
		Progress: workflow.Progress{
			Nodes: map[string]*workflow.NodeState{"approval": {}},
			Spec:  &spec.Spec{Path: "specs/a.md", FrontMatter: spec.FrontMatter{Unlock: policy.Globs{"conftest.py", "**/run.yaml"}}},
		},
	}
	writers := func(file string) []string {
		return lists.Filter([]string{graph.Spec, graph.Tests, graph.Code}, func(stepType string) bool {
			return (&Environment{Types: Known(), Policy: rules}).newStep(run, graph.Node{Type: stepType}).CanWrite(file) == nil
		})
	}
	if got := writers("conftest.py"); got != nil {
		t.Errorf("before the spec is approved, %v may write what it unlocks", got)
	}
	run.Nodes["approval"].Done = true
	for file, want := range map[string][]string{
		"specs/a.md":               {graph.Spec},
		"specs/other.md":           nil,
		"tests/test_a.py":          {graph.Tests},
		"app.py":                   {graph.Code},
		"pyproject.toml":           {graph.Tests, graph.Code},
		"conftest.py":              {graph.Tests, graph.Code},
		"pytest.ini":               nil,
		".github/workflows/ci.yml": nil,
		"lib/.gitattributes":       nil,
		".lingflow/run.yaml":       nil,
	} {
		if got := writers(file); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}
