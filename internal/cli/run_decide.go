package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// decisionOptions are the flags of approve, reject and revise.
type decisionOptions struct {
	driveOptions
	workflow.Answer
}

func (o *decisionOptions) command(use, short string) *cobra.Command {
	command := runSubcommand(use, short, func(command *cobra.Command, id string) error {
		if err := o.Action.RefuseAgents(); err != nil {
			return err
		}
		if o.Action == workflow.Approve && gate.IsReviewID(id) {
			return o.acceptReview(command, id)
		}
		engine, err := o.open()
		if err != nil {
			return err
		}
		return o.decide(command, engine, id, o.Answer)
	})
	command.Long = short + ".\nThe decision is recorded, and then the run goes on to its next stop.\n\n" + runStatuses
	command.Flags().StringVarP(&o.Comment, "comment", "m", "", "the reason, as `TEXT` for the journal")
	command.Flags().StringVar(&o.Tree, "tree", "", "refuse unless the run still waits on the tree with this `ID`")
	o.addFlags(command)
	return command
}

func (o *driveOptions) decide(command *cobra.Command, engine *executor.Engine, id string, answer workflow.Answer) error {
	if team.IsID(id) {
		return fmt.Errorf("each of a team's runs is decided by itself; see which wait with: lingflow status %s", id)
	}
	answer.Budget = o.budget
	if err := engine.Decide(command.Context(), id, answer); err != nil {
		return err
	}
	return o.follow(command, engine, id)
}

func approveCommand() *cobra.Command {
	o := &decisionOptions{Answer: workflow.Answer{Action: workflow.Approve}}
	command := o.command("approve RUN|ID", "Say yes at a run's stop, or accept a review that check asked for")
	o.addBudgetFlags(command)
	return command
}

func (o *decisionOptions) acceptReview(command *cobra.Command, id string) error {
	by := executor.IdentityAt(command.Context(), ".").String()
	reasons, err := gate.Accept(id, by, o.Comment)
	if err != nil {
		return err
	}
	if o.format == "json" {
		return writeJSON(command.OutOrStdout(), map[string]any{"accepted": id, "by": by, "reasons": reasons})
	}
	out := terminal.NewPrinter(command.OutOrStdout())
	out.Line("%s on this machine, for as long as the code in question and the policy stay as they are:", out.Paint(terminal.Green, "Accepted"))
	for _, reason := range reasons {
		out.Wrap("  - ", terminal.Safe(reason))
	}
	return out.Err()
}

func rejectCommand() *cobra.Command {
	o := &decisionOptions{Answer: workflow.Answer{Action: workflow.Reject}}
	return o.command("reject RUN", "End a run at its stop; the branch stays")
}

func reviseCommand() *cobra.Command {
	o := &decisionOptions{Answer: workflow.Answer{Action: workflow.Revise}}
	command := o.command("revise RUN --to TARGET", "Send a run's work back with a comment, or to a security reviewer")
	targets := []string{string(workflow.OwnerSpec), string(workflow.OwnerTests), string(workflow.OwnerCode), workflow.SecurityReview}
	command.Flags().Var(choice{&o.To, targets}, "to", "whose work it is")
	command.PreRunE = func(*cobra.Command, []string) error {
		if o.To == "" {
			return fmt.Errorf("say where to with --to; choose from %s", strings.Join(targets, ", "))
		}
		return nil
	}
	return command
}

func cancelCommand() *cobra.Command {
	var format, comment string
	command := runSubcommand("cancel RUN", "End a run wherever it is; the branch stays", func(command *cobra.Command, id string) error {
		if err := workflow.Cancel.RefuseAgents(); err != nil {
			return err
		}
		ctx := command.Context()
		engine, err := openEngine()
		if err != nil {
			return err
		}
		if team.IsID(id) {
			return cancelTeam(command, engine, id, format)
		}
		if err := engine.Decide(ctx, id, workflow.Answer{Action: workflow.Cancel, Comment: comment}); err != nil && !errors.Is(err, executor.ErrDecided) {
			return err
		}
		run, err := engine.ResumePatiently(ctx, id)
		if err != nil {
			return err
		}
		if run.State != workflow.Cancelled {
			return fmt.Errorf("run %s was %s before it could be cancelled", id, run.State)
		}
		status := engine.StatusOf(ctx, run)
		if format == "json" {
			return writeJSON(command.OutOrStdout(), status)
		}
		out := terminal.NewPrinter(command.OutOrStdout())
		printOutcome(out, &workflow.View{Status: status})
		return out.Err()
	})
	command.Flags().StringVarP(&comment, "comment", "m", "", "the reason, as `TEXT` for the journal")
	formatFlag(command, &format)
	return command
}
