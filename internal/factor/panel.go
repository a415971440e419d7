// Package factor measures a quantitative trading factor, and applies the vetoes
// that need no judgement.
//
// [Read] turns CSV into a [Panel]: read.go finds the columns, rows.go, numbers.go and
// dates.go read the cells, and panel.go groups them by date. [Evaluate] then measures
// each date (measure.go) and holds the figures to the [Settings] (vetoes.go).
package factor

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
)

// Panel is a factor's values by date and asset. A missing number is NaN.
type Panel struct {
	Dates  []time.Time
	Assets int
	// days holds, for each date, its rows.
	days [][]int32

	asset   []int32
	factor  []float64
	forward []float64
	// fromClose is set when returns were derived, so that the last date has none.
	fromClose bool
	existing  []column
	// regime is 1 for a bull date, -1 for a bear date, else 0. It is nil without the column.
	regime []int8
	// late counts values that were available only after their date, and undated those that do not say.
	late, undated int
}

type column struct {
	name   string
	index  int
	values []float64
}

func (r *reader) panel() (*Panel, error) {
	if len(r.lines) == 0 {
		return nil, fmt.Errorf("%s: there are no rows below the header", r.name)
	}
	dates, err := r.dates.asDates(r.name, "date")
	if err != nil {
		return nil, err
	}
	p := &Panel{Assets: len(r.assets.texts), asset: r.assets.rows, factor: r.numeric[0].values, forward: r.numeric[1].values, existing: r.numeric[2:]}
	p.groupByDate(dates, r.dates.rows)
	if p.fromClose = r.numeric[1].name == "close"; p.fromClose {
		p.forward = p.returnsFrom(r.numeric[1].values)
	}
	return p, errors.Join(r.refuseRepeats(p), r.readRegimes(p), r.readAvailability(p, dates))
}

// groupByDate sets Dates and days. dateOf holds each row's index in dates, which may repeat.
func (p *Panel) groupByDate(dates []time.Time, dateOf []int32) {
	p.Dates = slices.Compact(slices.SortedFunc(slices.Values(dates), time.Time.Compare))
	dayOf := lists.Map(dates, func(date time.Time) int {
		day, _ := slices.BinarySearchFunc(p.Dates, date, time.Time.Compare)
		return day
	})
	sizes := make([]int, len(p.Dates))
	for _, id := range dateOf {
		sizes[dayOf[id]]++
	}
	p.days = lists.Map(sizes, func(size int) []int32 { return make([]int32, 0, size) })
	for row, id := range dateOf {
		p.days[dayOf[id]] = append(p.days[dayOf[id]], int32(row))
	}
}

func (r *reader) refuseRepeats(p *Panel) error {
	seenOn, seenAt := make([]int, p.Assets), make([]int32, p.Assets)
	for day, rows := range p.days {
		for _, row := range rows {
			asset := p.asset[row]
			if seenOn[asset] == day+1 {
				return fmt.Errorf("%s:%d: %s on %s is already given at line %d", r.name, r.lines[row], r.assets.texts[asset], p.Dates[day].Format(time.DateOnly), seenAt[asset])
			}
			seenOn[asset], seenAt[asset] = day+1, r.lines[row]
		}
	}
	return nil
}

// returnsFrom gives each row the change in its asset's price by the next date.
func (p *Panel) returnsFrom(prices []float64) []float64 {
	forward := slices.Repeat([]float64{math.NaN()}, len(prices))
	lastOn, lastRow := slices.Repeat([]int{-2}, p.Assets), make([]int32, p.Assets)
	for day, rows := range p.days {
		for _, row := range rows {
			asset := p.asset[row]
			if lastOn[asset] == day-1 {
				forward[lastRow[asset]] = prices[row]/prices[lastRow[asset]] - 1
			}
			lastOn[asset], lastRow[asset] = day, row
		}
	}
	return forward
}

func (r *reader) readRegimes(p *Panel) error {
	if r.regimes.index < 0 {
		return nil
	}
	signs := make([]int8, len(r.regimes.texts))
	for id, text := range r.regimes.texts {
		switch strings.ToLower(text) {
		case "bull", "牛", "牛市", "1":
			signs[id] = 1
		case "bear", "熊", "熊市", "-1":
			signs[id] = -1
		case "", "neutral", "sideways", "震荡", "震荡市":
		default:
			return fmt.Errorf("%s:%d: regime cannot be %q; choose from bull, bear, neutral", r.name, r.regimes.firstLines[id], text)
		}
	}
	p.regime = make([]int8, len(p.days))
	for day, rows := range p.days {
		for _, row := range rows {
			sign := signs[r.regimes.rows[row]]
			if sign*p.regime[day] < 0 {
				return fmt.Errorf("%s:%d: %s is both bull and bear", r.name, r.lines[row], p.Dates[day].Format(time.DateOnly))
			}
			p.regime[day] |= sign
		}
	}
	return nil
}

func (r *reader) readAvailability(p *Panel, dates []time.Time) error {
	available, err := r.availables.asDates(r.name, "available_at")
	if err != nil {
		return err
	}
	for row, value := range p.factor {
		switch {
		case math.IsNaN(value):
		case r.availables.index < 0 || available[r.availables.rows[row]].IsZero():
			p.undated++
		case available[r.availables.rows[row]].After(dates[r.dates.rows[row]]):
			p.late++
		}
	}
	return nil
}
