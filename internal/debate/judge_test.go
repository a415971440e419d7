package debate

import (
	"testing"

	"github.com/lingflow/lingflow/internal/factor"
)

func TestTheJudgesTable(t *testing.T) {
	confidences := []int{1, 4, 5, 6, 7, 10}
	for worst, verdicts := range map[string][]Verdict{
		Critical: {Reject, Reject, Reject, Reject, Reject, Reject},
		Warning:  {Reject, Reject, Experiment, Experiment, Experiment, Experiment},
		Minor:    {Reject, Reject, Experiment, Experiment, Adopt, Adopt},
	} {
		for index, want := range verdicts {
			outcome := Outcome{Advocate: &Case{Confidence: confidences[index]}, Critic: &Critique{[]Attack{{Severity: Minor}, {Severity: worst}}}}
			if outcome.judge(); outcome.Verdict != want || (len(outcome.Experiments) > 0) != (want == Experiment) {
				t.Errorf("a %s attack and a confidence of %d give %+v, want %s", worst, confidences[index], outcome, want)
			}
		}
	}
}

func TestAVetoOutweighsBothSides(t *testing.T) {
	for want, veto := range map[Verdict]Veto{
		Reject:     {Result: factor.Vetoed},
		Experiment: {Result: factor.NotEvaluated},
		Adopt:      {Result: factor.NotEvaluated, Waived: true},
	} {
		outcome := Outcome{Vetoes: []Veto{veto}, Advocate: &Case{Confidence: 10}, Critic: &Critique{}}
		if outcome.judge(); outcome.Verdict != want {
			t.Errorf("%+v gives %s, want %s", veto, outcome.Verdict, want)
		}
	}
}
