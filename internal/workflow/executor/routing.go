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
		i.wait(workflow.Stop{For: workflow.ForBudget, Unpriced: true, Reason: "As it is, " + done.Error + "\nThen approve. Or approve with a --token-budget, or as it is to go on without a limit."})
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

// route returns problems to their owners. A person gets them if no agent owns
// any, if their owner has declined them, or if an owner has had its last try.
func (i *interpreter) route(from graph.Node, problems []workflow.Problem) {
	ask := func(why workflow.WaitingFor, reason string) {
		i.Questions = append(i.Questions, workflow.Stop{For: why, Step: from.Name, Problems: problems, Reason: reason})
	}
	owned := i.byOwner(from, problems)
	if len(owned) == 0 {
		ask(workflow.ForGate, "The "+from.Name+" step found what only a person can judge.")
		return
	}
	if i.wasDeclined(from, problems) {
		ask(workflow.ForGate, "The tester was shown this, and changed nothing. Approve to accept the work as it is, or ask for a revision.")
		return
	}
	for _, owner := range i.Graph.Nodes {
		if state := i.node(owner.Name); owned[owner.Name] != nil && state.Done && state.Returns >= owner.MaxRetries {
			ask(workflow.ForRetries, fmt.Sprintf("The %s step still fails after %s.", owner.Name, terminal.Count(state.Returns, "return")))
			return
		}
	}
	for _, owner := range i.Graph.Nodes {
		if state := i.node(owner.Name); owned[owner.Name] != nil && state.Done {
			state.Returns++
		}
	}
	i.sendBack(from.Name, owned)
	i.node(from.Name).Done = false
}

// wasDeclined reports whether all problems are arguable, and came back from their owner with the tree as it was.
func (i *interpreter) wasDeclined(from graph.Node, problems []workflow.Problem) bool {
	return slices.ContainsFunc(i.Records, func(earlier workflow.Record) bool {
		isNew := func(problem workflow.Problem) bool {
			return !problem.Arguable || !slices.Contains(earlier.Problems, problem)
		}
		return earlier.Name == from.Name && earlier.Tree == i.Tree && len(earlier.ReturnedTo) > 0 && !slices.ContainsFunc(problems, isNew)
	})
}

func (i *interpreter) advise(from graph.Node, advice []workflow.Problem) {
	if state := i.node(from.Name); len(advice) > 0 && !state.Advised {
		state.Advised = true
		for _, node := range i.Graph.Before(from.Name) {
			if judge := i.node(node.Name); judge.Settled != "" {
				judge.Settled = i.Tree // so that advice which is not taken pays no judge again
			}
		}
		i.sendBack(from.Name, i.byOwner(from, advice))
	}
}

// byOwner groups problems by the names of the steps that must put them right.
func (i *interpreter) byOwner(from graph.Node, problems []workflow.Problem) map[string][]workflow.Problem {
	candidates := append(i.Graph.Before(from.Name), from)
	owned := map[string][]workflow.Problem{}
	for _, problem := range problems {
		owners := lists.Filter(candidates, func(node graph.Node) bool { return i.writes(node) == problem.Owner })
		if authors := lists.Filter(owners, func(node graph.Node) bool { return i.Wrote(node.Name, problem.Path) }); len(authors) > 0 {
			owners = authors
		}
		if problem.Owner == workflow.OwnerStep {
			owners = []graph.Node{from}
		}
		for _, owner := range owners {
			owned[owner.Name] = append(owned[owner.Name], problem)
		}
	}
	return owned
}

// sendBack reopens steps with feedback, and all that must judge their work again.
func (i *interpreter) sendBack(from string, owned map[string][]workflow.Problem) {
	for _, owner := range i.Graph.Nodes {
		problems := owned[owner.Name]
		if problems == nil {
			continue
		}
		state := i.node(owner.Name)
		// What an earlier attempt was asked for still stands, but not what it did wrong itself.
		state.Feedback = append(lists.Filter(state.Feedback, func(old workflow.Problem) bool {
			return old.Owner != workflow.OwnerStep && !slices.Contains(problems, old)
		}), problems...)
		if last := i.Latest(owner.Name); from != owner.Name && last != nil && last.Outcome != workflow.Skipped && !problems[0].Advice {
			last.Outcome, last.Reason = workflow.Returned, workflow.Describe(problems)
		}
		if sender := i.Latest(from); sender != nil && from != owner.Name {
			sender.ReturnedTo = append(sender.ReturnedTo, owner.Name)
		}
		i.note("return", "lingflow", fmt.Sprintf("%s returns to %s: %s", from, owner.Name, workflow.Describe(problems)), map[string]string{"from": from, "to": owner.Name})
		state.Done, state.Settled = false, ""
		i.reopenAfter(owner.Name)
	}
}

// reopenAfter reopens the steps that judge a step's work. Later writers are not
// paid again unless one of those finds fault with them.
func (i *interpreter) reopenAfter(name string) {
	for _, node := range i.Graph.After(name) {
		if i.writes(node) == "" {
			i.node(node.Name).Done = false
		}
	}
}
