package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// legStart and legEnd are the input and the result of one durable execution.
type legStart struct {
	Progress workflow.Progress  `json:"progress"`
	Decision *workflow.Decision `json:"decision,omitempty"`
}

type legEnd struct {
	Progress workflow.Progress `json:"progress"`
	Entries  []journal.Entry   `json:"entries"`
}

// interpreter takes a run from one stop to the next. What it does depends only on
// the plan, the leg's start and its steps' results, so that it can be replayed.
type interpreter struct {
	*session
	*workflow.Run
	flow *durable.Flow
	// entries are for the journal, and not yet published.
	entries []journal.Entry
}

// interpret is the one durable function behind every graph.
func (s *session) interpret(ctx context.Context, flow *durable.Flow, input json.RawMessage) (json.RawMessage, error) {
	var start legStart
	if err := json.Unmarshal(input, &start); err != nil {
		return nil, err
	}
	run := *s.stored
	run.Progress = start.Progress
	i := &interpreter{session: s, Run: &run, flow: flow}
	if start.Decision != nil {
		if err := i.applyDecision(ctx, *start.Decision); err != nil {
			return nil, err
		}
	}
	for i.State == workflow.Running {
		if err := i.advance(ctx); err != nil {
			return nil, err
		}
	}
	i.Active = nil
	i.Revision++
	return json.Marshal(legEnd{i.Progress, i.entries})
}

// advance runs all steps that are ready, or else ends the leg.
func (i *interpreter) advance(ctx context.Context) error {
	wave := i.ready()
	if len(i.Questions) == 0 && i.skipNeedless(wave) {
		return nil
	}
	if stop, needed := i.nextStop(wave); needed {
		i.wait(stop)
		return nil
	}
	if len(wave) == 0 {
		return i.finish(ctx)
	}
	return i.runWave(ctx, wave)
}

// runWave runs steps at the same time, each with a share of the budget.
func (i *interpreter) runWave(ctx context.Context, wave []graph.Node) error {
	budget := agent.Budget(i.Budget).Less(i.Spent()).Split(len(lists.Filter(wave, i.env.Types.AsksAgent)))
	work := make([]durable.Step[steps.Attempt], len(wave))
	i.Active = nil
	for slot, node := range wave {
		work[slot] = durable.Step[steps.Attempt]{Name: node.Name, Run: func() (steps.Attempt, error) {
			i.worked.Store(true)
			done := i.env.Perform(ctx, i.Run, node, slot, budget)
			return done, i.shareEdits(ctx, done.Edits)
		}}
		i.Active = append(i.Active, node.Name)
	}
	if err := i.publish(ctx); err != nil {
		return err
	}
	attempts, err := durable.Do(i.flow, work...)
	if err != nil {
		return err
	}
	return i.applyAttempts(ctx, wave, attempts)
}

func (i *interpreter) node(name string) *workflow.NodeState { return i.Nodes[name] }

// writes returns the part of the work that a node owns, or "" for one that only judges.
func (i *interpreter) writes(node graph.Node) workflow.Owner { return i.env.Types[node.Type].Writes }

func (i *interpreter) ready() []graph.Node {
	open := func(node graph.Node) bool { return !i.node(node.Name).Done }
	return lists.Filter(i.Graph.Nodes, func(node graph.Node) bool { return open(node) && !slices.ContainsFunc(i.Graph.Before(node.Name), open) })
}

// skipNeedless marks as done the steps of a wave that need not run, and reports whether there were any.
func (i *interpreter) skipNeedless(wave []graph.Node) bool {
	passed := false
	for _, node := range wave {
		state := i.node(node.Name)
		if len(state.Feedback) > 0 {
			continue
		}
		reason := i.skipReason(node)
		if last := i.Latest(node.Name); reason != "" && (last == nil || last.Outcome != workflow.Skipped) {
			i.record(workflow.Record{Name: node.Name, Attempt: state.Attempts, Outcome: workflow.Skipped, Reason: reason})
		}
		if reason != "" || state.Settled == i.Tree {
			state.Done, passed = true, true
		}
	}
	return passed
}

func (i *interpreter) skipReason(node graph.Node) string {
	if node.When != "" {
		// What was not measured skips nothing.
		if holds, err := i.env.Types.Holds(node.When, i.Facts); err == nil && !holds {
			return node.When + " does not hold"
		}
	}
	if skip := i.env.Types[node.Type].Skip; skip != nil {
		return skip(i.Run)
	}
	return ""
}

func (i *interpreter) finish(ctx context.Context) error {
	if i.Spec != nil && !i.env.Settings.KeepSpecs {
		if err := i.rewrite(ctx, "drop the spec", i.withoutSpec); err != nil {
			return err
		}
	}
	i.State = workflow.Approved
	i.note("end", "lingflow", fmt.Sprintf("approved: %s is at %.12s", i.Branch(), i.Head()), map[string]string{"commit": i.Head(), "tree": i.Tree})
	return nil
}

func (i *interpreter) record(record workflow.Record) {
	i.Records = append(i.Records, record)
	summary := fmt.Sprintf("%s, attempt %d: %s", record.Name, record.Attempt, record.Outcome)
	for _, words := range []string{record.Summary, record.Reason} {
		if words != "" {
			summary += ": " + words
		}
	}
	i.note("step", "lingflow", summary, record)
}

// note queues an entry for the journal, under a key that a replay gives it again.
func (i *interpreter) note(kind, actor, summary string, data any) {
	i.entries = append(i.entries, newEntry(fmt.Sprintf("%d.%d", i.Revision, len(i.entries)), kind, actor, summary, data))
}

func newEntry(key, kind, actor, summary string, data any) journal.Entry {
	encoded, _ := json.Marshal(data) // all of it is also stored as a checkpoint
	return journal.Entry{Key: key, Time: time.Now(), Kind: kind, Actor: actor, Summary: summary, Data: encoded}
}

// publish shows the progress to readers, unless this is a replay of what they have seen.
func (i *interpreter) publish(ctx context.Context) error {
	entries := i.entries
	i.entries = nil
	if i.Revision++; i.Revision <= i.stored.Revision {
		return nil
	}
	return i.save(ctx, i.Progress, entries...)
}
