package workflow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/trace"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Merge is an approved run's work on top of a later commit.
type Merge struct {
	Run        string
	Onto, Tree string
	Conflicts  []string
	// Problems are why Tree is not fit to merge.
	Problems []Problem
	// Tests are the results on Tree and Before those on Onto, where they are known.
	Tests, Before *testrun.Result
}

// Reason returns the problems as a few lines.
func (m *Merge) Reason() string { return reasonOf(m.Problems) }

// stepOutside returns a step that works for a finished run, and so can store nothing.
func (e *Engine) stepOutside(ctx context.Context, id string) (*Step, error) {
	run, err := e.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	s := e.newSession(nil, run)
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	return &Step{Run: run, Node: graph.Node{Name: "merge", Type: graph.Final}, Policy: s.policy, Git: s.git, session: s}, nil
}

// TryMerge merges an approved run onto a descendant of its base, and has the final gate judge
// the result by the run's policy and waivers. It moves no branch. before holds the results of
// the tests on that commit, or is nil.
func (e *Engine) TryMerge(ctx context.Context, id, onto string, before *testrun.Result) (_ *Merge, err error) {
	s, err := e.stepOutside(ctx, id)
	if err != nil {
		return nil, err
	}
	run := s.Run
	merge := &Merge{Run: id, Onto: onto, Tree: run.Tree, Before: before}
	if onto == run.Base { // its own final gate judged this very tree
		verdict := gate.Verdict{Tests: &gate.Tests{}}
		err := s.Artifact(ctx, ArtifactVerdict, &verdict)
		merge.Tests = verdict.Tests.Result
		return merge, err
	}
	if merge.Tree, merge.Conflicts, err = s.Git.MergeTrees(ctx, onto, run.Head()); err != nil {
		return nil, err
	}
	for _, file := range merge.Conflicts {
		merge.Problems = append(merge.Problems, s.conflictIn(file))
	}
	if len(merge.Conflicts) > 0 {
		return merge, nil
	}
	defer func() { err = errors.Join(err, repo.RemoveAll(s.session.workspaces)) }()
	approved := run.Tree
	run.Base, run.Tree = onto, merge.Tree
	if run.BaseTree, err = s.Git.TreeOf(ctx, onto); err != nil {
		return nil, err
	}
	var found Result
	if found.Problems, merge.Tests, err = s.judgeMerged(ctx, before); err != nil {
		return nil, err
	}
	found.redact()
	merge.Problems = lists.Filter(found.Problems, func(problem Problem) bool {
		return problem.Hard || !slices.Contains(run.Waived, problem.keyAt(approved))
	})
	return merge, nil
}

func (s *Step) judgeMerged(ctx context.Context, before *testrun.Result) (_ []Problem, _ *testrun.Result, err error) {
	t := trial{base: before}
	if before == nil {
		if t.base, err = s.RunTests(ctx, s.Run.BaseTree, testrun.Options{Retry: true}); err != nil {
			return nil, nil, err
		}
	}
	if t.Judgement, err = s.judgeWithTests(ctx, t.base, true); err != nil {
		return nil, nil, err
	}
	if !t.green() {
		return append(t.Problems, s.failures(t)...), t.Tests.Result, nil
	}
	if t.versions, err = s.compare(ctx, s.Run.BaseTree, s.Run.Tree); err != nil {
		return nil, nil, err
	}
	defer t.close()
	found := Result{Problems: slices.Concat(t.Problems, s.unreliable(t), t.uncovered())}
	if current := s.Run.Spec; current != nil && current.Kind.NeedsTests() {
		for _, row := range t.evidence(current, t.Tests.Result, t.Of(papertest.Check.Name)) {
			if !row.Met() {
				found.Problems = append(found.Problems, unmet(current, row))
			}
		}
	}
	err = s.verify(ctx, t.Verdict, &found)
	return found.Problems, t.Tests.Result, err
}

func (s *Step) conflictIn(file string) Problem {
	return Problem{
		Owner: s.ownerOf(file), Path: file, Hard: true, Rewrite: true, Message: "merge conflict with a task that merged first",
		Detail: "The workspace now holds both. Where they clash in text, that task's lines follow <<<<<<< and yours follow =======; " +
			"a file that is not text, or that one side deleted, holds one side. Keep what both meant, and leave no marker.",
	}
}

// unresolved returns the run's conflicts whose markers are still there.
func (s *Step) unresolved(ctx context.Context) ([]Problem, error) {
	if len(s.Run.Conflicts) == 0 {
		return nil, nil
	}
	both, err := s.compare(ctx, s.Run.BaseTree, s.Run.Tree)
	if err != nil {
		return nil, err
	}
	defer both.close()
	markers := func(text string) int {
		return strings.Count("\n"+text, "\n<<<<<<< ") + strings.Count(text, "\n>>>>>>> ")
	}
	var problems []Problem
	for _, file := range s.Run.Conflicts {
		if markers(both.after.Source(file).Text().Source) > markers(both.before.Source(file).Text().Source) {
			problems = append(problems, s.conflictIn(file))
		}
	}
	return problems, nil
}

// Redo stores a new run that takes over from one that could not merge: it has the same
// work on top of merge.Onto, with each problem returned to its owner. [Engine.Resume] runs it.
func (e *Engine) Redo(ctx context.Context, merge *Merge, id string) error {
	s, err := e.stepOutside(ctx, merge.Run)
	if err != nil {
		return err
	}
	lease, err := e.Store.Hold(ctx, id)
	if err != nil {
		return err
	}
	defer lease.Release()
	if err := e.copyArtifacts(ctx, s.Run, lease); err != nil {
		return err
	}
	now := time.Now()
	run := &Run{Format: Format, ID: id, Repository: s.Run.Repository, Agent: s.Run.Agent, Sandbox: s.Run.Sandbox, Plan: s.Run.Plan, Progress: s.Run.Progress, Leg: 1}
	run.State, run.Started, run.Updated, run.Conflicts = Running, now, now, merge.Conflicts
	run.Trailers = append(run.Trailers, trace.TrailerReplaces+": "+merge.Run)
	i := &interpreter{session: s.session, Run: run}
	i.note("start", "lingflow", "takes over from run "+merge.Run+", which could not merge", map[string]string{"run": merge.Run, "base": merge.Onto})
	if err := i.moveOnto(ctx, merge); err != nil {
		return err
	}
	if err := run.knowBase(ctx, lease, merge.Before); err != nil {
		return err
	}
	i.reopenForMerge(merge.Problems)
	i.Revision++ // so that the next entries have other keys
	return lease.Save(ctx, run, i.entries...)
}

func (e *Engine) copyArtifacts(ctx context.Context, from *Run, to Lease) error {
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
		layer.Message = strings.Replace(layer.Message, TrailerRun+": "+merge.Run, TrailerRun+": "+i.ID, 1) + i.Trailers[len(i.Trailers)-1] + "\n"
	}
	i.Manifests = lists.Filter(edits, func(edit repo.Edit) bool { return layout.IsDependencyFile(edit.Path) })
	i.Layers, err = i.restack(ctx, layers, 0, nil)
	return err
}

// reopenForMerge reopens the base's tests, the problems' owners, and all that judges the work.
func (i *interpreter) reopenForMerge(problems []Problem) {
	var lastWriter string
	for _, node := range i.Graph.Nodes {
		state := i.node(node.Name)
		state.Returns, state.Settled = 0, ""
		if slices.Contains([]string{graph.Base, graph.Gate, graph.Final, graph.Acceptance}, node.Type) {
			state.Done = false
		}
		if i.types[node.Type].Writes != "" {
			lastWriter = node.Name
		}
	}
	last := i.Graph.Nodes[len(i.Graph.Nodes)-1]
	i.reopenAfter(cmp.Or(lastWriter, last.Name))
	i.sendBack("the merge", i.byOwner(last, problems))
}
