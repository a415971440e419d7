package executor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/trace"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Merge is an approved run's work on top of a later commit.
type Merge struct {
	Run        string
	Onto, Tree string
	Conflicts  []string
	// Problems are why Tree is not fit to merge.
	Problems []workflow.Problem
	// Tests are the results on Tree and Before those on Onto, where they are known.
	Tests, Before *testrun.Result
}

// Reason returns the problems as a few lines.
func (m *Merge) Reason() string { return workflow.Describe(m.Problems) }

// reopen returns a session on a finished run. It has no lease, and so can store nothing.
func (e *Engine) reopen(ctx context.Context, id string) (*session, error) {
	run, err := e.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	s := &session{engine: e, stored: run}
	return s, s.prepare(ctx)
}

// TryMerge merges an approved run onto a descendant of its base, and has the final gate judge
// the result by the run's policy and waivers. It moves no branch. before holds the results of
// the tests on that commit, or is nil.
func (e *Engine) TryMerge(ctx context.Context, id, onto string, before *testrun.Result) (_ *Merge, err error) {
	s, err := e.reopen(ctx, id)
	if err != nil {
		return nil, err
	}
	run := s.stored
	merge := &Merge{Run: id, Onto: onto, Tree: run.Tree, Before: before}
	if onto == run.Base { // its own final gate judged this very tree
		verdict := gate.Verdict{Tests: &gate.Tests{}}
		err := e.Artifact(ctx, id, run.Artifacts[workflow.ArtifactVerdict], &verdict)
		merge.Tests = verdict.Tests.Result
		return merge, err
	}
	if merge.Tree, merge.Conflicts, err = s.git.MergeTrees(ctx, onto, run.Head()); err != nil {
		return nil, err
	}
	if len(merge.Conflicts) > 0 {
		merge.Problems = s.env.Conflicts(run, merge.Conflicts)
		return merge, nil
	}
	defer func() { err = errors.Join(err, repo.RemoveAll(s.workspaces)) }()
	approved := run.Tree
	run.Base, run.Tree = onto, merge.Tree
	if run.BaseTree, err = s.git.TreeOf(ctx, onto); err != nil {
		return nil, err
	}
	if merge.Problems, merge.Tests, err = s.env.JudgeMerge(ctx, run, before); err != nil {
		return nil, err
	}
	merge.Problems = run.Unwaived(merge.Problems, approved)
	return merge, nil
}

// Redo stores a new run that takes over from one that could not merge: it has the same
// work on top of merge.Onto, with each problem returned to its owner. [Engine.Resume] runs it.
func (e *Engine) Redo(ctx context.Context, merge *Merge, id string) error {
	s, err := e.reopen(ctx, merge.Run)
	if err != nil {
		return err
	}
	lease, err := e.Store.Hold(ctx, id)
	if err != nil {
		return err
	}
	defer lease.Release()
	if err := e.copyArtifacts(ctx, s.stored, lease); err != nil {
		return err
	}
	now, run := time.Now(), new(*s.stored)
	run.ID, run.Leg, run.Journal = id, 1, journal.Head{}
	run.State, run.Started, run.Updated, run.Conflicts = workflow.Running, now, now, merge.Conflicts
	run.Trailers = append(run.Trailers, trace.TrailerReplaces+": "+merge.Run)
	i := &interpreter{session: s, Run: run}
	i.note("start", "lingflow", "takes over from run "+merge.Run+", which could not merge", map[string]string{"run": merge.Run, "base": merge.Onto})
	if err := i.moveOnto(ctx, merge); err != nil {
		return err
	}
	if err := attachBaseTests(ctx, run, lease, merge.Before); err != nil {
		return err
	}
	i.reopenForMerge(merge.Problems)
	i.Revision++ // so that the next entries have other keys
	return lease.Save(ctx, run, i.entries...)
}

func (e *Engine) copyArtifacts(ctx context.Context, from *workflow.Run, to Lease) error {
	for _, record := range from.Records {
		for _, artifact := range record.Artifacts {
			content, err := e.Store.Artifact(ctx, from.ID, artifact)
			if err == nil {
				err = to.Attach(ctx, artifact, content)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// moveOnto rebuilds the layers on the new base, each with the merged form of the files that it wrote.
func (i *interpreter) moveOnto(ctx context.Context, merge *Merge) (err error) {
	if i.BaseTree, err = i.git.TreeOf(ctx, merge.Onto); err != nil {
		return err
	}
	edits, err := i.git.Edits(ctx, i.BaseTree, merge.Tree)
	if err != nil {
		return err
	}
	i.Base, i.Tree = merge.Onto, i.BaseTree
	layers := slices.Clone(i.Layers)
	for index := range layers {
		layer := &layers[index]
		own := lists.Filter(edits, func(edit repo.Edit) bool { return index == len(layers)-1 || slices.Contains(layer.Paths, edit.Path) })
		if i.Tree, err = i.git.Apply(ctx, i.Tree, own...); err != nil {
			return err
		}
		layer.Tree = i.Tree
		layer.Message = strings.Replace(layer.Message, workflow.TrailerRun+": "+merge.Run, workflow.TrailerRun+": "+i.ID, 1) + i.Trailers[len(i.Trailers)-1] + "\n"
	}
	i.Manifests = manifestsIn(edits)
	i.Layers, err = i.restack(ctx, layers, 0, nil)
	return err
}

// reopenForMerge reopens the base's tests, the problems' owners, and all that judges the work.
func (i *interpreter) reopenForMerge(problems []workflow.Problem) {
	var lastWriter string
	for _, node := range i.Graph.Nodes {
		state := i.node(node.Name)
		state.Returns, state.Settled = 0, ""
		if slices.Contains([]string{graph.Base, graph.Gate, graph.Final, graph.Acceptance}, node.Type) {
			state.Done = false
		}
		if i.writes(node) != "" {
			lastWriter = node.Name
		}
	}
	last := i.Graph.Nodes[len(i.Graph.Nodes)-1]
	i.reopenAfter(cmp.Or(lastWriter, last.Name))
	i.sendBack("the merge", i.byOwner(last, problems))
}
