package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// The trailers of a run's commits.
const (
	TrailerRun      = "Lingflow-Run"
	TrailerStep     = "Lingflow-Step"
	TrailerSpec     = "Lingflow-Spec"
	TrailerCriteria = "Lingflow-Criteria"
	TrailerTeam     = "Lingflow-Team"
)

// Layer is the one commit of a step. A further attempt rewrites it, so that work
// which was sent back, and any secret in it, is not in the branch's history.
type Layer struct {
	Step    string        `json:"step"`
	Commit  string        `json:"commit"`
	Tree    string        `json:"tree"`
	Paths   []string      `json:"paths"`
	Message string        `json:"message"`
	Author  repo.Identity `json:"author"`
	Time    time.Time     `json:"time"`
}

func (r *Run) layerOf(step string) int {
	return slices.IndexFunc(r.Layers, func(layer Layer) bool { return layer.Step == step })
}

func (r *Run) wrote(step, file string) bool {
	index := r.layerOf(step)
	return index >= 0 && slices.Contains(r.Layers[index].Paths, file)
}

func (i *interpreter) newLayer(node graph.Node, done attempt) Layer {
	verb := cmp.Or(i.types[node.Type].Verb, node.Name)
	return Layer{Step: node.Name, Message: i.message(verb, node.Name, cmp.Or(done.Spec, i.Spec)), Author: i.Author, Time: done.Finished}
}

func (r *Run) message(verb, step string, about *spec.Spec) string {
	trailers := []string{TrailerRun + ": " + r.ID, TrailerStep + ": " + step}
	if about != nil {
		trailers = append(trailers, TrailerSpec+": "+about.Path)
		var claims []string
		for _, criterion := range about.Criteria {
			claims = append(claims, about.Name+"/"+criterion.ID)
		}
		if len(claims) > 0 {
			trailers = append(trailers, TrailerCriteria+": "+strings.Join(claims, ", "))
		}
	}
	return verb + ": " + r.Title() + "\n\n" + strings.Join(append(trailers, r.Trailers...), "\n") + "\n"
}

// Title returns the task as one short line.
func (r *Run) Title() string {
	const most = 60
	line, _, _ := strings.Cut(strings.TrimSpace(redact.Text(r.Task)), "\n")
	title := []rune(strings.Join(strings.Fields(line), " "))
	if len(title) > most {
		return string(title[:most-1]) + "…"
	}
	return string(title)
}

// history is the run's commits after a change to them.
type history struct {
	Layers    []Layer     `json:"layers"`
	Tree      string      `json:"tree"`
	Manifests []repo.Edit `json:"manifests"`
	Changed   int         `json:"changed"`
}

// commit makes edits part of a step's layer, and of all layers above it.
func (i *interpreter) commit(ctx context.Context, layer Layer, edits []repo.Edit) error {
	return i.rewrite(ctx, "commit "+layer.Step, func(ctx context.Context) ([]Layer, error) {
		layers, index := slices.Clone(i.Layers), i.layerOf(layer.Step)
		if index < 0 {
			layer.Tree = i.Tree
			layers, index = append(layers, layer), len(layers)
		} else {
			layer.Tree, layer.Paths = layers[index].Tree, layers[index].Paths
			layers[index] = layer
		}
		layers[index].Paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(layer.Paths, repo.PathsOf(edits)))))
		return i.restack(ctx, layers, index, edits)
	})
}

// withoutSpec returns the layers with the spec's file as it is in the base.
func (i *interpreter) withoutSpec(ctx context.Context) ([]Layer, error) {
	edits, err := i.git.Edits(ctx, i.Head(), i.Base)
	if err != nil {
		return nil, err
	}
	return i.restack(ctx, i.Layers, 0, lists.Filter(edits, func(edit repo.Edit) bool { return edit.Path == i.Spec.Path }))
}

// restack makes edits in each layer from start on, and drops those left with no change.
func (i *interpreter) restack(ctx context.Context, layers []Layer, start int, edits []repo.Edit) ([]Layer, error) {
	stack := slices.Clone(layers[:start])
	for _, layer := range layers[start:] {
		below := Layer{Commit: i.Base, Tree: i.BaseTree}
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
func (i *interpreter) rewrite(ctx context.Context, name string, build func(context.Context) ([]Layer, error)) error {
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
		result.Manifests, result.Changed = lists.Filter(edits, func(edit repo.Edit) bool { return layout.IsDependencyFile(edit.Path) }), len(edits)
		return result, err
	}})
	if err != nil {
		return err
	}
	i.Layers, i.Tree, i.Manifests = results[0].Layers, results[0].Tree, results[0].Manifests
	i.Facts[factChangedFiles] = float64(results[0].Changed)
	return nil
}

// adoptSpec makes a spec the run's. If it differs, all that was written to the old one is reopened.
func (i *interpreter) adoptSpec(adopted *spec.Spec) {
	changed := i.Spec != nil && i.Spec.Text != adopted.Text
	i.Spec, i.Facts[factKind] = adopted, string(adopted.Kind)
	for _, node := range i.Graph.Nodes {
		owner := i.types[node.Type].Writes
		if !changed || (owner != OwnerPlan && owner != OwnerTests && owner != OwnerCode) {
			continue
		}
		state := i.node(node.Name)
		if state.Done = false; i.layerOf(node.Name) >= 0 {
			state.Feedback = append(state.Feedback, Problem{Owner: owner, Rewrite: true, Message: "the spec has changed; bring the " + string(owner) + " in line with it"})
		}
		i.reopenAfter(node.Name)
	}
}
