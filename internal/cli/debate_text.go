package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/debate"
	"github.com/lingflow/lingflow/internal/factor"
	"github.com/lingflow/lingflow/internal/terminal"
)

func printDebate(out io.Writer, result debate.Result) error {
	p := terminal.NewPrinter(out)
	if figures := result.Figures; figures != nil {
		printFigures(p, figures)
	}
	for _, veto := range result.Vetoes {
		style := map[string]terminal.Style{factor.Pass: terminal.Green, factor.Vetoed: terminal.Red, factor.NotEvaluated: terminal.Yellow}[veto.Result]
		if veto.Waived {
			veto.Result = "waived"
		}
		p.Wrap(p.Paint(style, fmt.Sprintf("%-14s", veto.Result))+fmt.Sprintf("%-13s ", terminal.Safe(veto.Name)), terminal.Safe(veto.Detail))
	}
	if result.Advocate != nil {
		p.Line("\n%s", p.Paint(terminal.Bold, fmt.Sprintf("Advocate, confidence %d of 10", result.Advocate.Confidence)))
		for _, reason := range result.Advocate.Reasons {
			printPoint(p, "- ", reason.Claim, &reason.Evidence)
		}
		p.Line("\n%s", p.Paint(terminal.Bold, "Critic"))
		for _, attack := range result.Critic.Attacks {
			printPoint(p, "- "+attack.Severity+": ", attack.Attack, attack.Evidence)
		}
	}
	style := map[debate.Verdict]terminal.Style{debate.Adopt: terminal.Green, debate.Reject: terminal.Red, debate.Experiment: terminal.Yellow}[result.Verdict]
	p.Line("")
	p.Wrap(p.Paint(style, strings.ToUpper(string(result.Verdict)))+": ", terminal.Safe(result.Reason))
	for index, experiment := range result.Experiments {
		p.Wrap(fmt.Sprintf("  %d. ", index+1), terminal.Safe(experiment))
	}
	return p.Err()
}

func printFigures(p *terminal.Printer, figures *factor.Evaluation) {
	p.Wrap("", fmt.Sprintf("%s, %s: mean IC %.4f, IR %.2f", terminal.Count(figures.Days, "day"), terminal.Count(figures.Assets, "asset"), figures.MeanIC, figures.IR))
	returns := make([]string, len(figures.Quintiles))
	for index, value := range figures.Quintiles {
		returns[index] = fmt.Sprintf("%.1f", 10_000*value)
	}
	p.Wrap("", "Quintile returns, in basis points a period: "+strings.Join(returns, ", "))
	if figures.Unpriced > 0 {
		p.Wrap("", "Left out for want of a return: "+terminal.Count(figures.Unpriced, "value"))
	}
	p.Line("")
}

func printPoint(p *terminal.Printer, lead, text string, cited *citation.Citation) {
	p.Wrap(lead, terminal.Safe(text))
	if cited != nil {
		p.Cut("    " + p.Paint(terminal.Faint, fmt.Sprintf("%s:%d  %s", cited.Path, cited.Line, cited.Quote)))
	}
}
