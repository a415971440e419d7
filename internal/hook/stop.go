package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

// maxReturns is how often in a row an agent is sent back to work.
const maxReturns = 3

func sessionStart(ctx context.Context, e *event) (answer, error) {
	s, err := e.openSession()
	if err != nil {
		return answer{}, err
	}
	if e.text("source") == "compact" {
		return restore(ctx, e, s)
	}
	s.sweepOthers()
	known, err := load[baseline](s, baselineRecord)
	if err != nil {
		return answer{}, err
	}
	checkout, err := repo.Open(e.cwd)
	if err != nil || checkout.Git == nil { // Stop says so
		return answer{}, err
	}
	defer e.startWarming(checkout)
	if known.Root != "" && e.text("source") == "resume" {
		return answer{}, nil
	}
	start, err := takeBaseline(ctx, checkout)
	if err != nil {
		return answer{}, err
	}
	return answer{}, s.save(baselineRecord, start)
}

func stop(ctx context.Context, e *event) (answer, error) {
	s, err := e.openSession()
	if err != nil || e.awaitsSubagents() {
		return answer{}, err
	}
	returns, err := countReturn(s, e.fields["stop_hook_active"].Bool())
	if err != nil {
		return answer{}, err
	}
	if returns > maxReturns+1 { // only a crash, or another hook, gets this far
		return answer{Warning: "lingflow has stopped checking this turn. Run: lingflow check --base HEAD"}, nil
	}
	verdict, err := judgeConversation(ctx, e, s)
	if errors.Is(err, errNoRepository) && !s.first("no repository") {
		return answer{}, nil
	}
	if err != nil || verdict.Decision == gate.Approve {
		return answer{}, err
	}
	var a answer
	switch {
	case verdict.Decision == gate.Review && !newToReview(s, verdict):
		return a, nil
	case returns >= maxReturns:
	case verdict.Decision == gate.Review:
		a = block("lingflow: this conversation's changes need a person's review.\n\n" + explain(verdict) +
			"\nFix what is a mistake. Tell the user about the rest, and do not undo work that they asked for. This is said only once.")
	case s.first("rejected " + verdict.Content):
		a = block("lingflow rejects this conversation's changes.\n\n" + explain(verdict) +
			"\nFix this before you finish. If you cannot, or a finding is wrong, tell the user.")
	}
	a.Warning = summary(verdict)
	return a, nil
}

// awaitsSubagents reports whether files may be half written. Another Stop will follow.
func (e *event) awaitsSubagents() bool {
	for _, task := range e.fields["background_tasks"].Array() {
		if task.Get("type").Str == "subagent" && task.Get("status").Str == "running" {
			return true
		}
	}
	return false
}

// countReturn returns how often this turn has been sent back. It counts before
// anything is judged, so that not even a crash can loop.
func countReturn(s session, again bool) (int, error) {
	const name = "returns"
	returns, err := load[int](s, name)
	if err != nil {
		return 0, err
	}
	if returns++; !again {
		returns = 0
	}
	return returns, s.save(name, returns)
}

// newToReview reports whether a verdict asks about anything that no earlier one did.
func newToReview(s session, verdict *gate.Verdict) (fresh bool) {
	prominent, _ := report.Prominent(verdict)
	for _, f := range prominent {
		fresh = (f.Severity > finding.Low && s.first("finding "+f.Path+f.Fingerprint)) || fresh
	}
	for _, failing := range verdict.Failing() {
		fresh = s.first("gate "+failing.Name) || fresh
		for _, item := range failing.Items {
			fresh = s.first("item "+failing.Name+item.Path) || fresh
		}
	}
	return fresh
}

// judgeConversation gates all that has changed since the conversation began.
func judgeConversation(ctx context.Context, e *event, s session) (*gate.Verdict, error) {
	start, err := e.baseline(ctx, s)
	if err != nil {
		return nil, err
	}
	checkout, err := repo.Open(start.Root)
	if err != nil {
		return nil, err
	}
	if checkout.Git == nil {
		return nil, errNoRepository
	}
	base, err := start.base(ctx, checkout.Git)
	if err != nil {
		return nil, err
	}
	return gate.CheckSince(ctx, gate.Options{Dir: start.Root, Base: base, ExactBase: true, Extra: gate.Registered()}, start.notOwn)
}

// baseline follows an agent into another worktree of its repository, but not into
// another project. Where the start was not seen, HEAD stands for it.
func (e *event) baseline(ctx context.Context, s session) (baseline, error) {
	start, err := load[baseline](s, baselineRecord)
	if err != nil {
		return start, err
	}
	here, err := repo.Open(e.cwd)
	if start.Root != "" {
		if err == nil && here.Root != start.Root && here.Git != nil && sharesRepository(ctx, here, start.Root) {
			start = baseline{Root: here.Root, Head: start.Head, Tree: start.Head, Time: start.Time}
		}
		return start, nil
	}
	if err != nil {
		return start, err
	}
	if start, err = baselineAtHead(ctx, here); err != nil {
		return start, err
	}
	return start, s.save(baselineRecord, start)
}

func sharesRepository(ctx context.Context, here *repo.Checkout, root string) bool {
	there, err := repo.Open(root)
	if err != nil || there.Git == nil {
		return false
	}
	mine, _ := here.Git.CommonDir(ctx) // "" matches nothing
	theirs, err := there.Git.CommonDir(ctx)
	return err == nil && mine == theirs
}

// explain tells an agent what stands against its work.
func explain(verdict *gate.Verdict) string {
	const itemsShown = 8
	prominent, _ := report.Prominent(verdict)
	lines := []string{describe(prominent) + "Gates:"}
	for _, failing := range verdict.Failing() {
		lines = append(lines, fmt.Sprintf("- %s (%s): %s", failing.Name, failing.Decision, terminal.Safe(failing.Reason)))
		for _, item := range lists.Head(failing.Items, itemsShown) {
			lines = append(lines, "    "+terminal.Safe(item.Path+": "+item.Reason))
		}
	}
	return clip(strings.Join(lines, "\n"), largestText) + "\n"
}

// summary tells the person, who cannot rely on the agent to pass it on.
func summary(verdict *gate.Verdict) string {
	reasons := lists.Map(verdict.Failing(), func(failing gate.Gate) string { return failing.Reason })
	text := fmt.Sprintf("lingflow: %s: %s.", verdict.Decision, strings.Join(reasons, "; "))
	if prominent, _ := report.Prominent(verdict); len(prominent) > 0 {
		text += fmt.Sprintf(" The worst is %s at %s.", report.RuleName(prominent[0]), report.Location(prominent[0].Place))
	}
	if verdict.ReviewID != "" {
		text += " To accept it: lingflow approve " + verdict.ReviewID
	}
	return text
}
