package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// asker takes a person's decision on a terminal. It holds no lock, so the same
// stop can be decided from anywhere else meanwhile.
type asker struct {
	command *cobra.Command
	engine  *executor.Engine
	out     *terminal.Printer
	lines   func() <-chan string
}

func newAsker(command *cobra.Command, engine *executor.Engine) *asker {
	return &asker{command, engine, terminal.NewPrinter(command.ErrOrStderr()), sync.OnceValue(func() <-chan string {
		lines := make(chan string)
		go func() {
			defer close(lines)
			for scanner := bufio.NewScanner(command.InOrStdin()); scanner.Scan(); {
				lines <- strings.TrimSpace(scanner.Text())
			}
		}()
		return lines
	})}
}

func (a *asker) interactive() bool {
	return terminal.IsTerminal(a.command.InOrStdin()) && terminal.IsTerminal(a.command.OutOrStdout()) && terminal.IsTerminal(a.command.ErrOrStderr())
}

// ask reports whether a decision was stored.
func (a *asker) ask(ctx context.Context, run *workflow.Run) bool {
	a.dropTypeahead()
	for {
		a.out.Line("")
		word, ok := a.read(ctx, a.menu(run.Stop))
		answer := workflow.Answer{Stop: run.Stop.Number}
		switch word = strings.ToLower(word); {
		case !ok, word == "q", word == "quit", word == "l", word == "later":
			return false
		case word == "v", word == "view":
			a.view(ctx, run)
			continue
		case word == "a", word == "approve":
			answer.Action = workflow.Approve
		case word == "r", word == "revise":
			answer.Action = workflow.Revise
		case word == "reject":
			answer.Action = workflow.Reject
		default:
			continue
		}
		if !a.complete(ctx, run.Stop, &answer) {
			return false
		}
		err := a.engine.Decide(ctx, run.ID, answer)
		if decided, _ := a.engine.Store.Decision(ctx, run.ID, run.Stop.Number); decided != nil { // by this person or another
			if err != nil {
				a.out.Line("%s had already decided: %s.", terminal.Safe(decided.By.Name), decided.Action)
			}
			a.out.Line("")
			return true
		}
		a.out.Wrap("", a.out.Paint(terminal.Red, fmt.Sprint(err)))
	}
}

// dropTypeahead keeps what was typed while the run worked from deciding its stop.
func (a *asker) dropTypeahead() {
	for {
		select {
		case _, open := <-a.lines():
			if !open {
				return
			}
		case <-time.After(30 * time.Millisecond):
			return
		}
	}
}

func (a *asker) menu(stop *workflow.Stop) string {
	key := func(word string) string { return "[" + a.out.Paint(terminal.Bold, word[:1]) + "]" + word[1:] }
	var choices []string
	if stop.Refusal == "" {
		choices = append(choices, key("approve"))
	}
	choices = append(choices, key("view"))
	if len(stop.Targets) > 0 {
		choices = append(choices, key("revise"))
	}
	return strings.Join(append(choices, a.out.Paint(terminal.Bold, "reject"), key("later")), ", ") + "?"
}

// complete asks for an answer's target and comment. It reports false if the person left.
func (a *asker) complete(ctx context.Context, stop *workflow.Stop, answer *workflow.Answer) (ok bool) {
	if answer.Action == workflow.Revise && len(stop.Targets) == 1 {
		answer.To = stop.Targets[0]
	} else if answer.Action == workflow.Revise && len(stop.Targets) > 1 {
		if answer.To, ok = a.read(ctx, "Send it to "+strings.Join(stop.Targets, ", ")+"?"); !ok {
			return false
		}
		if index := slices.IndexFunc(stop.Targets, func(target string) bool { return strings.HasPrefix(target, answer.To) }); index >= 0 && answer.To != "" {
			answer.To = stop.Targets[index]
		}
	}
	switch {
	case answer.Action == workflow.Revise:
		answer.Comment, ok = a.read(ctx, "What should change?")
	case answer.Action == workflow.Reject, stop.NeedsComment:
		answer.Comment, ok = a.read(ctx, "Why?")
	default:
		ok = true
	}
	return ok
}

func (a *asker) read(ctx context.Context, question string) (line string, ok bool) {
	fmt.Fprint(a.command.ErrOrStderr(), question+" ")
	select {
	case line, ok = <-a.lines():
	case <-ctx.Done():
	}
	if !ok {
		a.out.Line("")
	}
	return line, ok
}

// view prints the spec at its stop, and the change at any other.
func (a *asker) view(ctx context.Context, run *workflow.Run) {
	if run.Stop.For == workflow.ForSpec {
		a.out.Line("\n%s", terminal.SafeLines(strings.TrimSpace(run.Spec.Text)))
		return
	}
	patch, err := a.engine.Diff(ctx, run)
	if err != nil {
		a.out.Line("%s", a.out.Paint(terminal.Red, err.Error()))
	}
	for line := range strings.SplitSeq(patch, "\n") {
		a.out.Line("%s", a.out.Paint(diffStyle(line), strings.TrimSuffix(line, "\r")))
	}
}
