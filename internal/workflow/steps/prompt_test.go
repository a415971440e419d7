package steps

import (
	"testing"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func TestOnlyStepsAfterTheCleanupArePastIt(t *testing.T) {
	steps := &graph.Graph{Nodes: []graph.Node{
		{Name: "code", Type: "code"}, {Name: "tidy", Type: "cleanup", Needs: []string{"code"}}, {Name: "review", Type: "review", Needs: []string{"tidy"}},
	}}
	if stageAt(steps, "code") != compress.Working || stageAt(steps, "review") != compress.CleanedUp {
		t.Errorf("got %v and %v", stageAt(steps, "code"), stageAt(steps, "review"))
	}
}
