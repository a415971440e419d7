package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/docs"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

type explanation struct {
	Rule     string           `json:"rule"`
	Check    string           `json:"check"`
	Title    string           `json:"title"`
	Severity finding.Severity `json:"severity"`
	CWE      []int            `json:"cwe"`
	Why      string           `json:"why"`
	Fix      string           `json:"fix"`
	Page     string           `json:"page,omitempty"`
}

func explainCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "explain [RULE|CHECK|CWE]",
		Short:   "Show what a rule finds, with wrong and right code; or list the rules",
		Example: "  lingflow explain sql-injection\n  lingflow explain CWE-916",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, rule := range gate.Rules() {
				ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Title))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			return explain(command.OutOrStdout(), strings.ToLower(strings.Join(args, "")), format)
		},
	}
	formatFlag(command, &format)
	return command
}

func explain(out io.Writer, asked, format string) (err error) {
	var cwe policy.CWE
	isCWE := cwe.UnmarshalText([]byte(asked)) == nil
	found := explanations(func(rule gate.Rule) bool {
		return asked == "" || rule.ID == asked || rule.Check == asked || (isCWE && slices.ContainsFunc(rule.CWE, cwe.Includes))
	})
	switch len(found) {
	case 0:
		return unknownRule(asked)
	case 1:
		if found[0].Page, err = docs.RulePage(found[0].Rule); err != nil {
			return err
		}
		if format == "json" {
			return writeJSON(out, found[0])
		}
		return printExplanation(out, found[0])
	}
	if format == "json" {
		return writeJSON(out, found)
	}
	p := terminal.NewPrinter(out)
	for index, rule := range found {
		if index == 0 || found[index-1].Check != rule.Check {
			p.Line("%s", p.Paint(terminal.Bold, rule.Check))
		}
		p.Cut(fmt.Sprintf("  %-30s %-9s %s", rule.Rule, rule.Severity, rule.Title))
	}
	return p.Err()
}

func explanations(wanted func(gate.Rule) bool) []explanation {
	var found []explanation
	for _, rule := range gate.Rules() {
		if wanted(rule) {
			found = append(found, explanation{rule.ID, rule.Check, rule.Title, rule.Severity, append([]int{}, rule.CWE...), rule.Why, rule.Fix, ""})
		}
	}
	return found
}

func unknownRule(asked string) error {
	var near []string
	for _, rule := range gate.Rules() {
		if word, _, _ := strings.Cut(strings.ReplaceAll(asked, "_", "-"), "-"); len(word) > 2 && strings.Contains(rule.ID, word) {
			near = append(near, rule.ID)
		}
	}
	if len(near) == 0 {
		return fmt.Errorf("there is no rule for %q; `lingflow explain` lists them", asked)
	}
	return fmt.Errorf("there is no rule for %q; did you mean %s?", asked, strings.Join(near, ", "))
}

func printExplanation(out io.Writer, rule explanation) error {
	p := terminal.NewPrinter(out)
	p.Wrap("", p.Paint(terminal.Bold, rule.Rule+": "+rule.Title))
	p.Wrap("", strings.TrimSuffix(fmt.Sprintf("Check %s, %s by default, %s", rule.Check, rule.Severity, report.CWEs(rule.CWE)), ", "))
	p.Line("")
	p.Wrap("Why: ", rule.Why)
	p.Wrap("Fix: ", rule.Fix)
	_, body, _ := strings.Cut(rule.Page, "\n")
	inCode := false
	for line := range strings.SplitSeq(strings.TrimRight(body, "\n"), "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode:
			p.Line("    %s", p.Paint(terminal.Cyan, line))
		case strings.HasPrefix(line, "#"):
			p.Line("%s", p.Paint(terminal.Bold, strings.TrimLeft(line, "# ")))
		default:
			p.Wrap("", line)
		}
	}
	return p.Err()
}
