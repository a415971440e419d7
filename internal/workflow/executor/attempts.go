package executor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// applyAttempts takes in the results of a wave: first all that was written, and then
// all that was found, since one step's finding can reopen the step beside it.
func (i *interpreter) applyAttempts(ctx context.Context, wave []graph.Node, attempts []steps.Attempt) error {
	var written []string
	for slot, node := range wave {
		if attempts[slot].Error == "" {
			if err := i.commitAttempt(ctx, node, &attempts[slot], &written); err != nil {
				return err
			}
		}
	}
	for slot, node := range wave {
		i.recordAttempt(node, attempts[slot])
	}
	return nil
}

// commitAttempt commits what a step wrote. written are the paths that its wave has changed so far.
func (i *interpreter) commitAttempt(ctx context.Context, node graph.Node, done *steps.Attempt, written *[]string) error {
	state := i.node(node.Name)
	state.Done, state.Attempts, state.Settled = true, state.Attempts+1, ""
	if clashes := lists.Filter(repo.PathsOf(done.Edits), func(file string) bool { return slices.Contains(*written, file) }); len(clashes) > 0 {
		done.Edits, done.Problems = nil, []workflow.Problem{{Owner: workflow.OwnerStep, Hard: true,
			Message: "a step beside this one changed " + terminal.List(clashes) + " first; make the change again on top of it"}}
	}
	done.Tree = done.Judged // not i.Tree, which a step beside this one may have changed
	if len(done.Edits) > 0 {
		*written = append(*written, repo.PathsOf(done.Edits)...)
		if err := i.commit(ctx, i.newLayer(node, *done), done.Edits); err != nil {
			return err
		}
		done.Tree = i.Tree
	}
	if done.Spec != nil {
		i.adoptSpec(done.Spec)
	}
	maps.Copy(i.Artifacts, done.Artifacts)
	maps.Copy(i.Facts, done.Facts)
	return nil
}

// recordAttempt records an attempt, and sends what it found to whoever can act on it.
func (i *interpreter) recordAttempt(node graph.Node, done steps.Attempt) {
	state := i.node(node.Name)
	record := workflow.Record{
		Name: node.Name, Attempt: state.Attempts, Outcome: workflow.Passed, Summary: done.Summary, Notes: done.Notes,
		Tree: done.Tree, Artifacts: done.Artifacts, Usage: done.Usage, Started: done.Started, Finished: done.Finished,
	}
	if done.Error != "" {
		record.Attempt, record.Outcome, record.Reason = state.Attempts+1, workflow.Errored, done.Error
		i.record(record)
		i.interrupt(node, done)
		return
	}
	problems, stop := i.problemsAndStop(node, done)
	advice, faults := lists.Filter(problems, workflow.IsAdvice), lists.Filter(problems, workflow.IsFault)
	record.Problems, record.Reason = problems, workflow.Describe(faults)
	switch {
	case len(faults) > 0 && !node.Optional && i.writes(node) != "":
		record.Outcome = workflow.Returned
	case len(faults) > 0 && !node.Optional:
		record.Outcome = workflow.Faulted
	case stop != nil:
		record.Outcome = workflow.Asked
	case len(problems) > 0:
		record.Outcome = workflow.Warned
	}
	i.record(record)
	switch {
	case stop != nil:
		stop.Step, stop.Problems = node.Name, faults
		i.Questions = append(i.Questions, *stop)
	case len(faults) > 0 && !node.Optional:
		i.route(node, faults)
	default:
		i.close(node, done.Judged)
		i.advise(node, advice)
	}
}

// interrupt ends the leg at a step that could not do its job.
func (i *interpreter) interrupt(node graph.Node, done steps.Attempt) {
	if i.State != workflow.Running {
		return
	}
	switch {
	case done.Unpriced:
		const remedy = "Then approve. Or approve with a --token-budget, or as it is to go on without a limit."
		i.wait(workflow.Stop{For: workflow.ForBudget, Unpriced: true, Reason: "As it is, " + done.Error + "\n" + remedy})
	case done.OverBudget:
		i.wait(workflow.Stop{For: workflow.ForBudget, Reason: "The budget ran out during " + node.Name + ", which will start again."})
	default:
		i.State, i.Error = workflow.Failed, node.Name+": "+done.Error
	}
}

// problemsAndStop adds what the workflow file asks of a step to what the step found,
// and leaves out what was waived.
func (i *interpreter) problemsAndStop(node graph.Node, done steps.Attempt) ([]workflow.Problem, *workflow.Stop) {
	problems := i.Unwaived(slices.Concat(done.Problems, i.env.Types.Validate(node, i.Facts)), i.Tree)
	if slices.ContainsFunc(problems, workflow.IsOwnFault) {
		return problems, nil // there is nothing to decide on yet
	}
	for _, point := range node.Decisions {
		if holds, err := i.env.Types.Holds(point.Trigger, i.Facts); holds || err != nil {
			reason := fmt.Sprintf("The workflow asks a person after %s if %s (%s).", node.Name, point.Trigger, i.env.Types.Explain(point.Trigger, i.Facts))
			return problems, &workflow.Stop{For: workflow.ForGate, Reason: reason, Options: point.Options}
		}
	}
	if done.Ask != "" && !slices.ContainsFunc(problems, workflow.IsFault) {
		return problems, &workflow.Stop{For: done.Ask, Reason: done.Question}
	}
	return problems, nil
}

// close marks a step's work as standing. One that only judges need not see that tree again.
func (i *interpreter) close(node graph.Node, judged string) {
	state := i.node(node.Name)
	state.Feedback = nil
	if i.writes(node) == "" && node.Type != graph.Approval && node.Type != graph.Acceptance {
		state.Settled = judged
	}
}
