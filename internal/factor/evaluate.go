package factor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/parallel"
)

// Number is a figure that is null in JSON where there is none.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// Evaluation is a factor's figures and vetoes.
type Evaluation struct {
	Vetoes []Veto `json:"-"`
	Days   int    `json:"days"`
	Assets int    `json:"assets"`
	MeanIC Number `json:"ic_mean"`
	StdIC  Number `json:"ic_std"`
	IR     Number `json:"ir"`
	// Quintiles are mean returns a period, from the lowest factor values.
	Quintiles []Number `json:"quintile_returns"`
	// Turnover is the top quintile's, one way, a period.
	Turnover Number `json:"turnover"`
	// Unpriced counts values that were left out for want of a return, the last date's aside.
	Unpriced int     `json:"unpriced"`
	IC       []Dated `json:"ic"`
}

// Dated is one date's IC.
type Dated struct {
	Date  string  `json:"date"`
	Value float64 `json:"value"`
}

// Periods returns the mean IC over at most count equal stretches, by their first dates.
func (e *Evaluation) Periods(count int) []Dated {
	var periods []Dated
	for stretch := range slices.Chunk(e.IC, (len(e.IC)+count-1)/count) {
		period := Dated{Date: stretch[0].Date}
		for _, ic := range stretch {
			period.Value += ic.Value / float64(len(stretch))
		}
		periods = append(periods, period)
	}
	return periods
}

// Evaluate measures a panel and applies the vetoes.
func Evaluate(ctx context.Context, p *Panel, settings Settings) (*Evaluation, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	days, err := parallel.Map(ctx, p.days, p.measureDay)
	if err != nil {
		return nil, err
	}
	start, _ := time.Parse(time.DateOnly, settings.Start) // validated; none is the zero time
	first, _ := slices.BinarySearchFunc(p.Dates, start, time.Time.Compare)
	if first == len(p.Dates) {
		return nil, fmt.Errorf("the backtest starts on %s, after the file's last date, %s", settings.Start, p.Dates[first-1].Format(time.DateOnly))
	}
	regimes := p.regime
	if regimes == nil {
		regimes = trailingRegimes(days, settings.RegimeWindow)
	}
	j := judge{Panel: p, Settings: settings, dates: p.Dates[first:], days: days[first:], regimes: regimes[first:], start: start}
	if err := j.summarise(); err != nil {
		return nil, err
	}
	for _, v := range vetoes {
		veto := v.apply(&j)
		veto.Name, veto.Waived = v.name, veto.Result == NotEvaluated && slices.Contains(settings.Waive, v.name)
		j.result.Vetoes = append(j.result.Vetoes, veto)
	}
	return &j.result, nil
}

// judge holds what the vetoes look at: the backtest's part of a measured panel.
type judge struct {
	*Panel
	Settings
	start   time.Time
	dates   []time.Time
	days    []day
	regimes []int8
	ic      []float64
	result  Evaluation
}

func (j *judge) summarise() error {
	e := &j.result
	for index, d := range j.days {
		if !math.IsNaN(d.ic) {
			j.ic, e.IC = append(j.ic, d.ic), append(e.IC, Dated{j.dates[index].Format(time.DateOnly), d.ic})
		}
		if j.fromClose && index == len(j.days)-1 && d.hasFactor {
			e.Days++ // its prices end the last return
		} else {
			e.Unpriced += d.unpriced
		}
	}
	if len(j.ic) == 0 {
		return errors.New("no date has two assets that differ in both factor and return, so there is no IC to judge")
	}
	average, deviation := stat.MeanStdDev(j.ic, nil)
	e.Days += len(j.ic)
	e.Assets, e.Turnover = j.Assets, Number(turnover(j.days))
	e.MeanIC, e.StdIC, e.IR = Number(average), Number(deviation), Number(average/deviation)
	sorted := lists.Filter(j.days, func(d day) bool { return d.returns != nil })
	for quintile := range quintiles {
		e.Quintiles = append(e.Quintiles, Number(mean(lists.Map(sorted, func(d day) float64 { return d.returns[quintile] }))))
	}
	return nil
}
