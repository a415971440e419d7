package factor

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
)

// The results of a veto.
const (
	Pass         = "pass"
	Vetoed       = "veto"
	NotEvaluated = "not_evaluated"
)

// Veto is one test that can reject a factor by itself.
type Veto struct {
	Name   string `json:"name"`
	Result string `json:"result"`
	Value  Number `json:"value"`
	Detail string `json:"detail"`
	// Waived is set where the data is missing and a person said to go on without it.
	Waived bool `json:"waived,omitempty"`
}

var vetoes = []struct {
	name  string
	apply func(*judge) Veto
}{
	{"regime-flip", (*judge).regimeFlip}, {"sample-size", (*judge).sampleSize}, {"monotonicity", (*judge).monotonicity},
	{"turnover", (*judge).turnover}, {"ic-stability", (*judge).stability}, {"look-ahead", (*judge).lookAhead},
	{"redundancy", (*judge).redundancy}, {"decay", (*judge).decay},
}

func vetoNames() (names []string) {
	for _, veto := range vetoes {
		names = append(names, veto.name)
	}
	return names
}

func outcome(hit bool, value float64, format string, args ...any) Veto {
	veto := Veto{Result: Pass, Value: Number(value), Detail: fmt.Sprintf(format, args...)}
	if hit {
		veto.Result = Vetoed
	}
	return veto
}

func lacking(data string) Veto {
	return Veto{Result: NotEvaluated, Value: Number(math.NaN()), Detail: "needs " + data}
}

// over lets a value stand that is at its limit but for rounding.
func over(value, limit float64) bool { return value > limit+1e-12 }

func (j *judge) regimeFlip() Veto {
	byRegime := map[int8][]float64{}
	for index, d := range j.days {
		byRegime[j.regimes[index]] = append(byRegime[j.regimes[index]], d.ic)
	}
	bull, bear := mean(byRegime[1]), mean(byRegime[-1])
	if math.IsNaN(bull * bear) {
		return lacking("both bull and bear dates")
	}
	return outcome(bull*bear < 0, bull*bear, "mean IC is %.4f on bull dates and %.4f on bear dates", bull, bear)
}

func (j *judge) sampleSize() Veto {
	return outcome(j.result.Days < j.MinDays, float64(j.result.Days), "%d trading days; at least %d are needed", j.result.Days, j.MinDays)
}

func (j *judge) monotonicity() Veto {
	returns, disorders := j.result.Quintiles, 0
	if math.IsNaN(float64(returns[0])) {
		return lacking("dates with enough distinct values for five quintiles")
	}
	for index := range quintiles - 1 {
		if (returns[index+1]-returns[index])*j.result.MeanIC <= 0 {
			disorders++
		}
	}
	return outcome(disorders > 0, float64(disorders), "%d of the 4 steps between quintiles go against the IC", disorders)
}

func (j *judge) turnover() Veto {
	if math.IsNaN(float64(j.result.Turnover)) {
		return lacking("two dates with five quintiles")
	}
	yearly := float64(j.result.Turnover) * j.periodsPerYear()
	return outcome(over(yearly, j.MaxTurnover), yearly, "%.0f%% a year, one way; the limit is %.0f%%", 100*yearly, 100*j.MaxTurnover)
}

func (j *judge) periodsPerYear() float64 {
	if j.PeriodsPerYear > 0 {
		return j.PeriodsPerYear
	}
	var gaps []float64
	for index, date := range j.dates[1:] {
		gaps = append(gaps, date.Sub(j.dates[index]).Hours()/24)
	}
	slices.Sort(gaps)
	if usual := gaps[len(gaps)/2]; usual > 4 { // longer than a weekend with a holiday
		return max(1, math.Round(365.25/usual))
	}
	return 252
}

func (j *judge) stability() Veto {
	if len(j.ic) < 2 {
		return lacking("two dates with an IC")
	}
	ratio := math.Abs(float64(1 / j.result.IR))
	return outcome(math.IsNaN(ratio) || over(ratio, j.MaxInstability), ratio, "std(IC) is %.2f times the mean's size; the limit is %g", ratio, j.MaxInstability)
}

func (j *judge) lookAhead() Veto {
	if j.late > 0 {
		return outcome(true, float64(j.late), "%d values were available only after their date", j.late)
	}
	// A weekend or a holiday may lie between the stated start and the file's first date.
	const closure = 5 * 24 * time.Hour
	start := j.dates[0]
	if !j.start.IsZero() && j.Dates[0].Sub(j.start) > closure {
		start = j.start
	}
	if began := j.dates[slices.IndexFunc(j.days, func(d day) bool { return d.hasFactor })]; began.After(start) {
		return outcome(true, 0, "the factor starts on %s, after the backtest does on %s; if that is its warm-up, give --start", began.Format(time.DateOnly), start.Format(time.DateOnly))
	}
	if j.undated > 0 {
		return lacking("available_at for every value")
	}
	return outcome(false, 0, "every value was available by its date")
}

func (j *judge) redundancy() Veto {
	closest, highest, unknown := "", 0.0, len(j.existing) == 0
	for index, other := range j.existing {
		correlation := mean(lists.Map(j.days, func(d day) float64 { return d.correlations[index] }))
		if unknown = unknown || math.IsNaN(correlation); math.Abs(correlation) >= math.Abs(highest) {
			closest, highest = other.name, correlation
		}
	}
	if hit := over(math.Abs(highest), j.MaxCorrelation); hit || !unknown {
		return outcome(hit, highest, "rank correlation with %s is %.2f; the limit is %g in size", closest, highest, j.MaxCorrelation)
	}
	return lacking("existing factors, with values, as columns factor_NAME")
}

func (j *judge) decay() Veto {
	inSample, outOfSample := walkForward(j.ic)
	if math.IsNaN(inSample) || inSample == 0 {
		return lacking("ten dates, with a mean IC other than 0 in their first half")
	}
	loss := 1 - outOfSample/inSample
	return outcome(over(loss, j.MaxDecay), loss, "walk-forward IC is %.4f against %.4f in-sample; it may be %.0f%% lower", outOfSample, inSample, 100*j.MaxDecay)
}
