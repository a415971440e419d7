package executor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

func (i *interpreter) newLayer(node graph.Node, done steps.Attempt) workflow.Layer {
	verb := cmp.Or(i.env.Types[node.Type].Verb, node.Name)
	return workflow.Layer{Step: node.Name, Message: i.CommitMessage(verb, node.Name, cmp.Or(done.Spec, i.Spec)), Author: i.Author, Time: done.Finished}
}

// history is the run's commits after a change to them.
type history struct {
	Layers    []workflow.Layer `json:"layers"`
	Tree      string           `json:"tree"`
	Manifests []repo.Edit      `json:"manifests"`
	Changed   int              `json:"changed"`
}

// commit makes edits part of a step's layer, and of all layers above it.
func (i *interpreter) commit(ctx context.Context, layer workflow.Layer, edits []repo.Edit) error {
	return i.rewrite(ctx, "commit "+layer.Step, func(ctx context.Context) ([]workflow.Layer, error) {
		layers, index := slices.Clone(i.Layers), i.LayerOf(layer.Step)
		if index < 0 {
			layer.Tree = i.Tree
			layers, index = append(layers, layer), len(layers)
		} else {
			layer.Tree, layer.Paths = layers[index].Tree, layers[index].Paths
			layers[index] = layer
		}
		layers[index].Paths = lists.Union(layer.Paths, repo.PathsOf(edits))
		return i.restack(ctx, layers, index, edits)
	})
}

// withoutSpec returns the layers with the spec's file as it is in the base.
func (i *interpreter) withoutSpec(ctx context.Context) ([]workflow.Layer, error) {
	edits, err := i.git.Edits(ctx, i.Head(), i.Base)
	if err != nil {
		return nil, err
	}
	return i.restack(ctx, i.Layers, 0, lists.Filter(edits, func(edit repo.Edit) bool { return edit.Path == i.Spec.Path }))
}

// restack makes edits in each layer from start on, and drops those left with no change.
func (i *interpreter) restack(ctx context.Context, layers []workflow.Layer, start int, edits []repo.Edit) ([]workflow.Layer, error) {
	stack := slices.Clone(layers[:start])
	for _, layer := range layers[start:] {
		below := workflow.Layer{Commit: i.Base, Tree: i.BaseTree}
		if len(stack) > 0 {
			below = stack[len(stack)-1]
		}
		var err error
		if layer.Tree, err = i.git.Apply(ctx, layer.Tree, edits...); err != nil {
			return nil, err
		}
		if layer.Tree == below.Tree {
			continue
		}
		layer.Commit, err = i.git.WriteCommit(ctx, repo.NewCommit{
			Tree: layer.Tree, Parent: below.Commit, Message: layer.Message, Author: layer.Author, Time: layer.Time,
		})
		if err != nil {
			return nil, err
		}
		stack = append(stack, layer)
	}
	return stack, nil
}

// rewrite replaces the layers in a durable step. The branch moves when that is published.
func (i *interpreter) rewrite(ctx context.Context, name string, build func(context.Context) ([]workflow.Layer, error)) error {
	ctx = context.WithoutCancel(ctx) // work that was paid for is kept, even after Ctrl-C
	results, err := durable.Do(i.flow, durable.Step[history]{Name: name, Run: func() (history, error) {
		layers, err := build(ctx)
		if err == nil {
			err = i.shareLayers(ctx, layers)
		}
		if err != nil {
			return history{}, fmt.Errorf("could not %s: %w", name, err)
		}
		result := history{Layers: layers, Tree: i.BaseTree}
		if len(layers) > 0 {
			result.Tree = layers[len(layers)-1].Tree
		}
		edits, err := i.git.Edits(ctx, i.BaseTree, result.Tree)
		result.Manifests, result.Changed = manifestsIn(edits), len(edits)
		return result, err
	}})
	if err != nil {
		return err
	}
	i.Layers, i.Tree, i.Manifests = results[0].Layers, results[0].Tree, results[0].Manifests
	i.Facts[steps.FactChangedFiles] = float64(results[0].Changed)
	return nil
}

func manifestsIn(edits []repo.Edit) []repo.Edit {
	return lists.Filter(edits, func(edit repo.Edit) bool { return layout.IsDependencyFile(edit.Path) })
}
