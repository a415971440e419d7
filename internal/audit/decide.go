package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/terminal"
)

// Rough costs in tokens. They only steer the split; what is spent is counted.
const (
	itemCost   = 600
	voteCost   = 1500
	answerCost = 300
)

func estimate(question agent.Request) int {
	const bytesPerToken = 3
	return (len(question.System)+len(question.Prompt)+len(question.Schema))/bytesPerToken + answerCost
}

func affords(budget agent.Budget, tokens int) bool {
	return budget.Check() == nil && (budget.Tokens == 0 || budget.Tokens >= int64(tokens))
}

// share returns a percentage of a budget. A limit never turns into no limit.
func share(budget agent.Budget, percent int) agent.Budget {
	if budget.USD > 0 {
		budget.USD *= float64(percent) / 100
	}
	if budget.Tokens > 0 {
		budget.Tokens = max(1, budget.Tokens/100*int64(percent))
	}
	return budget
}

func (a *auditor) left() agent.Budget { return a.Budget.Less(a.Usage) }

// decide records a decision and returns its choice. With alternatives it is at the margin, and a model may
// pick one of them. The model sees figures alone, and nothing of the project.
func (a *auditor) decide(ctx context.Context, d Decision, question string, alternatives ...string) (string, error) {
	d.By = byHeuristic
	if len(alternatives) > 0 && a.Backend != nil {
		choices, _ := json.Marshal(append([]string{d.Choice}, alternatives...)) // plain values
		figures, _ := json.Marshal(d.Figures)
		answers, err := a.ask(ctx, a.left(), agent.Request{
			Role: "orchestrator", Step: d.Name, Attempt: 1, System: brief("orchestrator"),
			Prompt: fmt.Sprintf("%s\nFigures: %s\nChoices: %s\nWithout you it is %q, because %s.", question, figures, choices, d.Choice, d.Reason),
			Schema: object(`"choice":{"type":"string","enum":`+string(choices)+`},"reason":{"type":"string"}`, "choice", "reason"),
		})
		if err != nil {
			return "", err
		}
		var said struct{ Choice, Reason string }
		if answers[0].into(&said) {
			d.Choice, d.Reason, d.By = said.Choice, plain(said.Reason), byModel
		}
	}
	a.Decisions = append(a.Decisions, d)
	return d.Choice, nil
}

// object returns the JSON Schema of an object with exactly these properties.
func object(properties string, names ...string) json.RawMessage {
	return json.RawMessage(`{"type":"object","additionalProperties":false,"required":["` + strings.Join(names, `","`) + `"],"properties":{` + properties + `}}`)
}

// splitBudget is the first decision: analysis gets its part by the sinks that are open, verification by the findings.
func (a *auditor) splitBudget(ctx context.Context) error {
	const least, most, wording = 20, 80, "%d%% to analysis"
	figures := map[string]int{"entry_points": len(a.EntryPoints), "findings": len(a.Findings)}
	for _, sink := range a.Sinks {
		figures[string(sink.Reachability)+"_sinks"]++
	}
	if a.Backend == nil {
		_, err := a.decide(ctx, Decision{Name: "budget", Choice: "spend nothing", Reason: "no model was given", Figures: figures}, "")
		return err
	}
	analysis, verification := len(a.openItems())*itemCost, len(a.Findings)*votes*voteCost
	percent := min(max(100*analysis/max(analysis+verification, 1), least), most)
	d := Decision{Name: "budget", Choice: fmt.Sprintf(wording, percent), Reason: "that is its part of the estimated work", Figures: figures}
	figures["estimated_tokens"], figures["budget_tokens"] = analysis+verification, int(a.Budget.Tokens)
	var alternatives []string
	if analysis > 0 && verification > 0 && !affords(a.Budget, analysis+verification) {
		for _, other := range slices.DeleteFunc([]int{least, 50, most}, func(other int) bool { return other == percent }) {
			alternatives = append(alternatives, fmt.Sprintf(wording, other))
		}
	}
	choice, err := a.decide(ctx, d, "The budget does not cover all the work. How much goes to analysing open sinks, with the rest for judging findings?", alternatives...)
	if err == nil {
		_, err = fmt.Sscanf(choice, wording, &a.analysisShare)
	}
	return err
}

// The choices on coverage.
const (
	sendBack = "send back"
	moveOn   = "move on"
)

const mostIdleRounds = 2

// decideCoverage is the second decision, made after each round of analysis.
func (a *auditor) decideCoverage(ctx context.Context, round, idle int, exhausted bool) (string, error) {
	open := len(a.openItems())
	d := Decision{Name: "coverage", Choice: moveOn, Figures: map[string]int{"round": round, "open": open, "idle_rounds": idle, "findings": len(a.Findings)}}
	var alternatives []string
	switch {
	case open == 0:
		d.Reason = "all is covered"
	case a.Backend == nil:
		d.Reason = "only a model could examine the rest"
	case idle >= mostIdleRounds:
		d.Reason = "two rounds in a row covered nothing more"
	case !exhausted:
		d.Choice, d.Reason = sendBack, "analysis skipped "+terminal.Count(open, "item")
	case a.analysisShare < 100 && len(a.Findings) == 0:
		d.Choice, d.Reason = sendBack, "analysis has spent its share, and verification needs none"
	default:
		if d.Reason = "analysis is out of budget"; a.analysisShare < 100 && affords(a.left(), open*itemCost+len(a.Findings)*votes*voteCost) {
			alternatives = []string{sendBack}
		}
	}
	return a.decide(ctx, d, "Analysis has spent its share, and what is left may cover both it and verification. Does it go on?", alternatives...)
}

// The choices on verification.
const (
	judgeNone    = "judge none"
	judgeAll     = "judge all that are not proven"
	judgeSerious = "judge those of high severity or more"
)

// level is how far one finding is verified, beyond its static record.
type level struct{ prove, judge bool }

// decideLevels is the third decision. Whatever has an oracle is tried, since that costs no budget.
func (a *auditor) decideLevels(ctx context.Context) ([]level, error) {
	levels, serious := make([]level, len(a.Findings)), 0
	d := Decision{Name: "verification", Choice: judgeAll, Reason: "the budget covers them", Figures: map[string]int{"findings": len(levels), "to_prove": 0}}
	for index, f := range a.Findings {
		if levels[index].prove = a.Prove && provable(f); levels[index].prove {
			d.Figures["to_prove"]++
		}
		if f.Severity >= finding.High {
			serious++
		}
	}
	var alternatives []string
	if d.Figures["serious"] = serious; a.Backend == nil {
		d.Choice, d.Reason = judgeNone, "no model was given"
	} else if serious > 0 && serious < len(levels) && !affords(a.left(), len(levels)*votes*voteCost) {
		d.Choice, d.Reason, alternatives = judgeSerious, "the budget does not cover all", []string{judgeAll}
	}
	choice, err := a.decide(ctx, d, "Which findings go before the judges? They are taken worst first, until the budget ends.", alternatives...)
	for index, f := range a.Findings {
		levels[index].judge = choice == judgeAll || (choice == judgeSerious && f.Severity >= finding.High)
	}
	a.OutOfBudget = a.OutOfBudget || choice == judgeSerious
	return levels, err
}
