package debate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/factor"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/markdown"
	"github.com/lingflow/lingflow/internal/report"
)

// Kind is a sort of subject: its built-in briefs, and the values that a veto can name.
type Kind struct {
	advocate, critic string
	example          func() expression.Values
}

// Subject is what is debated.
type Subject struct {
	citation.Dossier

	Values expression.Values
	// Vetoes are those that the subject brings with it.
	Vetoes []Veto
}

// The kinds of subject.
var (
	Change = &Kind{
		advocate: "Argue that this change should be merged: it solves its problem, its tests show that, and it costs no more than it must.",
		critic:   "Look for wrong behaviour at boundaries and on errors, security holes, broken callers, lost data, and what the tests leave unproven.",
		example:  func() expression.Values { return changeValues(&gate.Verdict{}, nil, 0, 0) },
	}
	Design = &Kind{
		advocate: "Argue that this design should be built: it meets its stated goal, beats the alternatives, and can be rolled out and undone.",
		critic:   "Look for unstated assumptions, failure modes, limits of scale, migration and security risks, and a simpler way that it ignores.",
		example:  func() expression.Values { return OfDesign("", "").Values },
	}
	Factor = &Kind{
		advocate: "Argue that this trading factor should be adopted. Across your three reasons, cite the computed IC and IR, name the source " +
			"of the return, say why it has not been arbitraged away, and propose a position size.",
		critic: "Examine look-ahead bias, survivorship bias, overfitting, data mining, and whether the returns are concentrated in time. " +
			"Report the three that threaten this factor most.",
		example: func() expression.Values { return factorValues(&factor.Evaluation{}) },
	}
)

// OfChange judges an opened change, whose rejection by the gate is its veto.
func OfChange(ctx context.Context, change *gate.Subject) (*Subject, error) {
	if len(change.Change) == 0 {
		return nil, errors.New("nothing has changed since the base, so there is nothing to debate")
	}
	verdict, err := change.Judge(ctx)
	if err != nil {
		return nil, err
	}
	veto := Veto{Name: "gate", Result: factor.Pass, Value: factor.Number(verdict.Risk), Detail: report.Headline(verdict)}
	if verdict.Decision == gate.Reject {
		veto.Result, veto.Detail = factor.Vetoed, verdict.Failing()[0].Reason+"; `lingflow check --base` shows the findings"
	}
	subject := &Subject{Vetoes: []Veto{veto}}
	added, removed := subject.ShowChange(change.Before, change.Project, change.Change)
	var judged strings.Builder
	if err := report.Text(&judged, verdict, report.DefaultLimit); err != nil {
		return nil, err
	}
	subject.Show("(gate)", judged.String())
	subject.Values = changeValues(verdict, change.Change.Paths(), added, removed)
	return subject, nil
}

func changeValues(verdict *gate.Verdict, paths []string, added, removed int) expression.Values {
	serious, rules := 0, []string{}
	for _, f := range verdict.Findings {
		if rules = append(rules, f.Rule); f.Severity >= finding.High {
			serious++
		}
	}
	return expression.Values{
		"decision": string(verdict.Decision), "risk": verdict.Risk, "serious_findings": serious, "rules": rules,
		"paths": append([]string{}, paths...), "files": len(paths), "lines_added": added, "lines_removed": removed,
	}
}

// OfDesign returns a design document as a subject.
func OfDesign(path, text string) *Subject {
	blocks := lists.Filter(markdown.Blocks(strings.Split(text, "\n")), func(block markdown.Block) bool { return block.Kind == markdown.Heading })
	headings := lists.Map(blocks, func(block markdown.Block) string { return block.Text })
	subject := &Subject{Values: expression.Values{"text": text, "headings": headings, "lines": ir.NewText(text).LineCount()}}
	subject.Show(path, text)
	return subject
}

// OfFactor returns a measured factor as a subject.
func OfFactor(e *factor.Evaluation) *Subject {
	var figures strings.Builder
	fmt.Fprintf(&figures, "%d trading days from %s to %s; %d assets\n", e.Days, e.IC[0].Date, e.IC[len(e.IC)-1].Date, e.Assets)
	fmt.Fprintf(&figures, "mean IC %.4f\nstd of IC %.4f\nIR %.2f\n", e.MeanIC, e.StdIC, e.IR)
	fmt.Fprintf(&figures, "mean return a period by quintile, lowest factor first: %.5f\n", e.Quintiles)
	fmt.Fprintf(&figures, "%d values have no next return, as when an asset is delisted\n", e.Unpriced)
	for _, veto := range e.Vetoes {
		fmt.Fprintf(&figures, "%s: %s (%s)\n", veto.Name, veto.Result, veto.Detail)
	}
	for _, period := range e.Periods(12) {
		fmt.Fprintf(&figures, "mean IC from %s: %.4f\n", period.Date, period.Value)
	}
	subject := &Subject{Values: factorValues(e), Vetoes: e.Vetoes}
	subject.Show("(figures)", figures.String())
	return subject
}

func factorValues(e *factor.Evaluation) expression.Values {
	values := expression.Values{"days": e.Days, "assets": e.Assets}
	for name, figure := range map[string]factor.Number{"ic_mean": e.MeanIC, "ic_std": e.StdIC, "ir": e.IR, "turnover": e.Turnover} {
		if !math.IsNaN(float64(figure)) {
			values[name] = float64(figure)
		}
	}
	return values
}
