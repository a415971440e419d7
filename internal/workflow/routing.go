package workflow

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// settle takes in the results of a wave: first all that was written, and then
// all that was found, since one step's finding can reopen the step beside it.
func (i *interpreter) settle(ctx context.Context, wave []graph.Node, attempts []attempt) error {
	var written []string
	for slot, node := range wave {
		if attempts[slot].Error == "" {
			if err := i.absorb(ctx, node, &attempts[slot], &written); err != nil {
				return err
			}
		}
	}
	for slot, node := range wave {
		i.conclude(node, attempts[slot])
	}
	return nil
}

// absorb commits what a step wrote. written are the paths that its wave has changed so far.
func (i *interpreter) absorb(ctx context.Context, node graph.Node, done *attempt, written *[]string) error {
	state := i.node(node.Name)
	state.Done, state.Attempts, state.Settled = true, state.Attempts+1, ""
	if clashes := lists.Filter(repo.PathsOf(done.Edits), func(file string) bool { return slices.Contains(*written, file) }); len(clashes) > 0 {
		done.Edits, done.Problems = nil, []Problem{{Owner: OwnerStep, Hard: true,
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

// conclude records an attempt, and sends what it found to whoever can act on it.
func (i *interpreter) conclude(node graph.Node, done attempt) {
	state := i.node(node.Name)
	record := Record{
		Name: node.Name, Attempt: state.Attempts, Outcome: Passed, Summary: done.Summary, Notes: done.Notes,
		Tree: done.Tree, Artifacts: done.Artifacts, Usage: done.Usage, Started: done.Started, Finished: done.Finished,
	}
	if done.Error != "" {
		record.Attempt, record.Outcome, record.Reason = state.Attempts+1, Errored, done.Error
		i.record(record)
		i.interrupt(node, done)
		return
	}
	problems, stop := i.judgeAgainst(node, done)
	advice, faults := lists.Filter(problems, isAdvice), lists.Filter(problems, isFault)
	record.Problems, record.Reason = problems, reasonOf(faults)
	switch {
	case len(faults) > 0 && !node.Optional && i.types[node.Type].Writes != "":
		record.Outcome = Returned
	case len(faults) > 0 && !node.Optional:
		record.Outcome = Faulted
	case stop != nil:
		record.Outcome = Asked
	case len(problems) > 0:
		record.Outcome = Warned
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
func (i *interpreter) interrupt(node graph.Node, done attempt) {
	if i.State != Running {
		return
	}
	switch {
	case done.Unpriced:
		i.wait(Stop{For: ForBudget, Unpriced: true, Reason: "As it is, " + done.Error + "\nThen approve. Or approve with a --token-budget, or as it is to go on without a limit."})
	case done.OverBudget:
		i.wait(Stop{For: ForBudget, Reason: "The budget ran out during " + node.Name + ", which will start again."})
	default:
		i.State, i.Error = Failed, node.Name+": "+done.Error
	}
}

// judgeAgainst adds what the workflow file asks of a step to what the step found,
// and leaves out what was waived.
func (i *interpreter) judgeAgainst(node graph.Node, done attempt) ([]Problem, *Stop) {
	problems := slices.Concat(done.Problems, i.validate(node))
	problems = lists.Filter(problems, func(problem Problem) bool { return problem.Hard || !slices.Contains(i.Waived, problem.keyAt(i.Tree)) })
	if slices.ContainsFunc(problems, isOwnFault) {
		return problems, nil // there is nothing to decide on yet
	}
	for _, point := range node.Decisions {
		if holds, err := i.holds(point.Trigger); holds || err != nil {
			reason := fmt.Sprintf("The workflow asks a person after %s if %s (%s).", node.Name, point.Trigger, i.explain(point.Trigger))
			return problems, &Stop{For: ForGate, Reason: reason, Options: point.Options}
		}
	}
	if done.Ask != "" && !slices.ContainsFunc(problems, isFault) {
		return problems, &Stop{For: done.Ask, Reason: done.Question}
	}
	return problems, nil
}

// close marks a step's work as standing. One that only judges need not see that tree again.
func (i *interpreter) close(node graph.Node, judged string) {
	state := i.node(node.Name)
	state.Feedback = nil
	if i.types[node.Type].Writes == "" && node.Type != graph.Approval && node.Type != graph.Acceptance {
		state.Settled = judged
	}
}

// route returns problems to their owners. A person gets them if no agent owns
// any, if their owner has declined them, or if an owner has had its last try.
func (i *interpreter) route(from graph.Node, problems []Problem) {
	ask := func(why WaitingFor, reason string) {
		i.Questions = append(i.Questions, Stop{For: why, Step: from.Name, Problems: problems, Reason: reason})
	}
	owned := i.byOwner(from, problems)
	if len(owned) == 0 {
		ask(ForGate, "The "+from.Name+" step found what only a person can judge.")
		return
	}
	if i.wasDeclined(from, problems) {
		ask(ForGate, "The tester was shown this, and changed nothing. Approve to accept the work as it is, or ask for a revision.")
		return
	}
	for _, owner := range i.Graph.Nodes {
		if state := i.node(owner.Name); owned[owner.Name] != nil && state.Done && state.Returns >= owner.MaxRetries {
			ask(ForRetries, fmt.Sprintf("The %s step still fails after %s.", owner.Name, terminal.Count(state.Returns, "return")))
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
func (i *interpreter) wasDeclined(from graph.Node, problems []Problem) bool {
	return slices.ContainsFunc(i.Records, func(earlier Record) bool {
		isNew := func(problem Problem) bool { return !problem.Arguable || !slices.Contains(earlier.Problems, problem) }
		return earlier.Name == from.Name && earlier.Tree == i.Tree && len(earlier.ReturnedTo) > 0 && !slices.ContainsFunc(problems, isNew)
	})
}

func (i *interpreter) advise(from graph.Node, advice []Problem) {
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
func (i *interpreter) byOwner(from graph.Node, problems []Problem) map[string][]Problem {
	candidates := append(i.Graph.Before(from.Name), from)
	owned := map[string][]Problem{}
	for _, problem := range problems {
		owners := lists.Filter(candidates, func(node graph.Node) bool { return i.types[node.Type].Writes == problem.Owner })
		if authors := lists.Filter(owners, func(node graph.Node) bool { return i.wrote(node.Name, problem.Path) }); len(authors) > 0 {
			owners = authors
		}
		if problem.Owner == OwnerStep {
			owners = []graph.Node{from}
		}
		for _, owner := range owners {
			owned[owner.Name] = append(owned[owner.Name], problem)
		}
	}
	return owned
}

// sendBack reopens steps with feedback, and all that must judge their work again.
func (i *interpreter) sendBack(from string, owned map[string][]Problem) {
	for _, owner := range i.Graph.Nodes {
		problems := owned[owner.Name]
		if problems == nil {
			continue
		}
		state := i.node(owner.Name)
		// What an earlier attempt was asked for still stands, but not what it did wrong itself.
		state.Feedback = append(lists.Filter(state.Feedback, func(old Problem) bool {
			return old.Owner != OwnerStep && !slices.Contains(problems, old)
		}), problems...)
		if last := i.Latest(owner.Name); from != owner.Name && last != nil && last.Outcome != Skipped && !problems[0].Advice {
			last.Outcome, last.Reason = Returned, reasonOf(problems)
		}
		if sender := i.Latest(from); sender != nil && from != owner.Name {
			sender.ReturnedTo = append(sender.ReturnedTo, owner.Name)
		}
		i.note("return", "lingflow", fmt.Sprintf("%s returns to %s: %s", from, owner.Name, reasonOf(problems)), map[string]string{"from": from, "to": owner.Name})
		state.Done, state.Settled = false, ""
		i.reopenAfter(owner.Name)
	}
}

// reopenAfter reopens the steps that judge a step's work. Later writers are not
// paid again unless one of those finds fault with them.
func (i *interpreter) reopenAfter(name string) {
	for _, node := range i.Graph.After(name) {
		if i.types[node.Type].Writes == "" {
			i.node(node.Name).Done = false
		}
	}
}
