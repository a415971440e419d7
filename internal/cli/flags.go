package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	valid []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.valid, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.valid, value) {
		return fmt.Errorf("choose from %s", strings.Join(c.valid, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag whose default is the first valid word.
func choiceFlag(command *cobra.Command, value *string, name, usage string, valid ...string) {
	*value = valid[0]
	command.Flags().Var(choice{value, valid}, name, usage)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(valid, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// listFlag adds a flag that takes several of a few words, between commas. usage has a %s for the words.
func listFlag(command *cobra.Command, values *[]string, name, usage string, valid []string) {
	command.Flags().StringSliceVar(values, name, nil, fmt.Sprintf(usage, strings.Join(valid, ", ")))
	complete := func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		return lists.Map(valid, func(word string) string { return earlier + word }), cobra.ShellCompDirectiveNoFileComp
	}
	_ = command.RegisterFlagCompletionFunc(name, complete) // the flag exists
}

// formatFlag adds --format with text, json and any further formats.
func formatFlag(command *cobra.Command, format *string, more ...string) {
	choiceFlag(command, format, "format", "how to print the result", append([]string{"text", "json"}, more...)...)
}

// configFlag adds --config.
func configFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "config", "", "read the policy from `DIR` in place of .lingflow")
}

// sandboxFlags adds the flags that loosen the sandbox of a command which runs tests. confined names all that runs in it.
func sandboxFlags(command *cobra.Command, allowNetwork, disabled *bool, confined string) {
	command.Flags().BoolVar(allowNetwork, "allow-network", false, "let the tests use the network")
	command.Flags().BoolVar(disabled, "no-sandbox", false, "run "+confined+" without the sandbox")
}

// baseFlag adds --base, and refuses the empty one that an unset variable in a script gives.
func baseFlag(command *cobra.Command, base *string, byDefault, usage string) {
	command.Flags().StringVar(base, "base", byDefault, usage)
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if command.Flags().Changed("base") && *base == "" {
			return errors.New("--base is empty; name a branch or commit")
		}
		return nil
	}
}

// dollars is a flag that takes an amount to spend.
type dollars float64

func (d *dollars) String() string { return strconv.FormatFloat(float64(*d), 'g', -1, 64) }
func (d *dollars) Type() string   { return "USD" }

func (d *dollars) Set(value string) error {
	amount, err := strconv.ParseFloat(value, 64)
	if err != nil || !(amount > 0) || math.IsInf(amount, 0) {
		return errNoBudget
	}
	*d = dollars(amount)
	return nil
}

// tokenCount is a flag that takes a number of tokens to spend.
type tokenCount int64

func (t *tokenCount) String() string { return strconv.FormatInt(int64(*t), 10) }
func (t *tokenCount) Type() string   { return "TOKENS" }

func (t *tokenCount) Set(value string) error {
	count, err := strconv.ParseInt(value, 0, 64)
	if err != nil || count <= 0 {
		return errNoBudget
	}
	*t = tokenCount(count)
	return nil
}

// errNoBudget refuses 0 too, which an [agent.Budget] takes for no limit.
var errNoBudget = errors.New("a budget must be a number, more than 0")

// budgetFlags adds --budget and --token-budget, whose defaults are in budget. effect is followed by the unit.
func budgetFlags(command *cobra.Command, budget *agent.Budget, effect string) {
	command.Flags().Var((*dollars)(&budget.USD), "budget", effect+" `USD`")
	command.Flags().Var((*tokenCount)(&budget.Tokens), "token-budget", effect+" `TOKENS`")
}

const spendAtMost = "spend at most this many"

// agentOptions are the flags of a command that puts one piece of work to a model.
type agentOptions struct {
	agent   string
	request agent.Request
}

func (o *agentOptions) addFlags(command *cobra.Command, usage string) {
	command.Flags().StringVar(&o.agent, "agent", "", usage)
	command.Flags().BoolVar(&o.request.Sandbox.Disabled, "no-sandbox", false, "run the agent's program without the sandbox")
	budgetFlags(command, &o.request.Budget, spendAtMost)
}

// consult calls ask with the chosen backend, and meanwhile shows what is being done.
func (o *agentOptions) consult(command *cobra.Command, step, doing string, ask func(context.Context, agent.Backend, agent.Request) error) error {
	backend, err := backends.Choose(o.agent)
	if err != nil {
		return err
	}
	if err := backend.Holds(o.request.Budget); err != nil {
		return fmt.Errorf("--budget cannot be kept, so nothing was asked. Add --token-budget, or give a price.\n%w", err)
	}
	progress := terminal.NewProgress(command.ErrOrStderr())
	defer progress.Done()
	progress.Update(doing, 0, 0)
	o.request.Step, o.request.Attempt = step, 1
	return ask(command.Context(), backend, o.request)
}
