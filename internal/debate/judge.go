package debate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/factor"
)

// The advocate's confidence, from 1 to 10, below which a subject is rejected and
// from which it may be adopted.
const (
	leastConfidence    = 5
	adoptingConfidence = 7
)

// judge sets the verdict from the vetoes and, if they have spoken, the two sides.
func (o *Outcome) judge() {
	var hit, open []string
	o.Experiments = nil
	for _, veto := range o.Vetoes {
		if veto.Result == factor.Vetoed {
			hit = append(hit, veto.Name)
		} else if veto.Result == factor.NotEvaluated && !veto.Waived {
			open = append(open, veto.Name)
			o.Experiments = append(o.Experiments, fmt.Sprintf("Evaluate or waive %s, which %s.", veto.Name, veto.Detail))
		}
	}
	o.Verdict, o.Reason = Adopt, "no veto applies; it has not been debated"
	if len(hit) > 0 {
		o.Verdict, o.Reason = Reject, "vetoed by "+strings.Join(hit, ", ")
	} else if o.Advocate != nil {
		o.Verdict, o.Reason = verdictOf(o.Advocate.Confidence, o.Critic.Attacks)
	}
	switch {
	case o.Verdict == Reject:
		o.Experiments = nil
	case o.Verdict == Experiment:
		o.Experiments = append(o.Experiments, o.Critic.experiments()...)
	case len(open) > 0:
		o.Verdict, o.Reason = Experiment, "not evaluated: "+strings.Join(open, ", ")
	}
}

func verdictOf(confidence int, attacks []Attack) (Verdict, string) {
	has := func(severity string) bool {
		return slices.ContainsFunc(attacks, func(attack Attack) bool { return attack.Severity == severity })
	}
	switch {
	case has(Critical):
		return Reject, "the critic has a critical attack"
	case confidence < leastConfidence:
		return Reject, fmt.Sprintf("the advocate's confidence is only %d of 10", confidence)
	case has(Warning):
		return Experiment, "the critic has a warning"
	case confidence < adoptingConfidence:
		return Experiment, fmt.Sprintf("the advocate's confidence is %d of 10, and adopting takes %d", confidence, adoptingConfidence)
	}
	return Adopt, fmt.Sprintf("every attack is minor, and the advocate's confidence is %d of 10", confidence)
}

// experiments returns those that would settle the warnings, or without any, the minor attacks.
func (c *Critique) experiments() []string {
	bySeverity := map[string][]string{}
	for _, attack := range c.Attacks {
		bySeverity[attack.Severity] = append(bySeverity[attack.Severity], attack.Experiment)
	}
	if len(bySeverity[Warning]) > 0 {
		return bySeverity[Warning]
	}
	return bySeverity[Minor]
}
