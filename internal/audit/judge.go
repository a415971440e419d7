package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/report"
)

const votes = 3

// angles give each judge a different place to start, so that one model errs less alike three times.
var angles = [votes]string{
	"Start from the source: who can supply this data?",
	"Start from the path: what checks or changes the data on its way?",
	"Start from the sink: what does it do with the worst data that can arrive?",
}

// judge takes three votes, none of which sees another. Two that agree decide.
func (a *auditor) judge(ctx context.Context, f *Finding) error {
	code := a.excerptOf(f)
	questions := make([]agent.Request, votes)
	for index, angle := range angles {
		questions[index] = agent.Request{
			Role: "judge", Step: "verification", Attempt: index + 1, System: brief("judge"),
			Prompt: fmt.Sprintf("%s\n%s\n%s", describe(f), code, angle),
			Schema: object(`"verdict":{"type":"string","enum":["likely","uncertain","false_positive"]},"reason":{"type":"string"},"citation":`+citation.Schema, "verdict", "reason", "citation"),
		}
	}
	answers, err := a.ask(ctx, a.left(), questions...)
	if err != nil {
		return err
	}
	for _, got := range answers {
		a.OutOfBudget = a.OutOfBudget || got.OutOfBudget
		var said struct {
			Vote
			Citation citation.Citation
		}
		if !got.into(&said) {
			continue
		}
		if _, found := code.locate(said.Citation); found {
			f.Votes = append(f.Votes, Vote{said.Verdict, plain(said.Reason)})
		} else {
			f.Evidence = append(f.Evidence, fmt.Sprintf("A vote for %s was dropped: it quotes no code that is there.", said.Verdict))
		}
	}
	f.Verdict = tally(f.Votes, f.Verdict)
	return nil
}

// tally returns the verdict of a majority, uncertain for three that differ, and otherwise the one that stands.
func tally(cast []Vote, standing Verdict) Verdict {
	for index, vote := range cast {
		if slices.ContainsFunc(cast[:index], func(other Vote) bool { return other.Verdict == vote.Verdict }) {
			return vote.Verdict
		}
	}
	if len(cast) == votes {
		return Uncertain
	}
	return standing
}

func (a *auditor) excerptOf(f *Finding) *excerpt {
	code := a.newExcerpt()
	code.addWithNeighbours(f.Place)
	for _, step := range slices.Concat(f.Flow, f.Related) {
		code.add(step.Place)
	}
	return code
}

// describe gives a finding's whole record, in lingflow's own words where it has them.
func describe(f *Finding) string {
	var record strings.Builder
	fmt.Fprintf(&record, "%s at %s, found by the %s\n%s\n", report.RuleName(f.Finding), report.Location(f.Place), f.FoundBy, f.Message)
	for _, step := range f.Flow {
		fmt.Fprintf(&record, "  %s: the data %s\n", report.Location(step.Place), step.Note)
	}
	fmt.Fprintf(&record, "Fidelity: %s\n%s\n", f.Fidelity, strings.Join(f.Evidence, "\n"))
	return citation.Fence("finding", record.String())
}
