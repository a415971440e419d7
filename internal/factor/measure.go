package factor

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const quintiles = 5

// day is what one date's cross-section shows. What it cannot show is NaN or nil.
type day struct {
	ic           float64
	market       float64   // the equal-weighted return
	returns      []float64 // by quintile
	top          []int32   // the top quintile's assets, sorted
	correlations []float64 // with each existing factor
	hasFactor    bool
	// unpriced counts the factor values that have no return.
	unpriced int
}

func (p *Panel) measureDay(rows []int32) day {
	d := day{market: mean(pick(p.forward, rows))}
	rows = sortedBy(p.factor, rows)
	for _, other := range p.existing {
		d.correlations = append(d.correlations, spearman(p.factor, other.values, present(other.values, rows)))
	}
	priced := present(p.forward, rows)
	d.hasFactor, d.unpriced, d.ic = len(rows) > 0, len(rows)-len(priced), spearman(p.factor, p.forward, priced)
	for quintile, members := range p.split(priced) {
		d.returns = append(d.returns, mean(pick(p.forward, members)))
		if quintile == quintiles-1 {
			for _, row := range members {
				d.top = append(d.top, p.asset[row])
			}
			slices.Sort(d.top)
		}
	}
	return d
}

// split cuts rows, sorted by factor, at its quintiles. Equal values stay together,
// so a date with too many ties to fill each quintile has none.
func (p *Panel) split(rows []int32) [][]int32 {
	if len(rows) < quintiles {
		return nil
	}
	var parts [][]int32
	for start, k := 0, 1; k <= quintiles; k++ {
		end := (len(rows)-1)*k/quintiles + 1
		for end < len(rows) && p.factor[rows[end]] == p.factor[rows[end-1]] {
			end++
		}
		if end <= start {
			return nil
		}
		parts, start = append(parts, rows[start:end]), end
	}
	return parts
}

// spearman correlates two columns over rows, which are sorted by the first.
func spearman(first, second []float64, rows []int32) float64 {
	if len(rows) < 2 {
		return math.NaN()
	}
	positions := make([]int32, len(rows))
	for index := range positions {
		positions[index] = int32(index)
	}
	values := pick(second, rows)
	return stat.Correlation(ranks(pick(first, rows), positions), ranks(values, sortedBy(values, positions)), nil)
}

// ranks gives equal values the mean of their places. order sorts values.
func ranks(values []float64, order []int32) []float64 {
	result := make([]float64, len(values))
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && values[order[end]] == values[order[start]] {
			end++
		}
		for _, index := range order[start:end] {
			result[index] = float64(start+end+1) / 2
		}
	}
	return result
}

func present(values []float64, rows []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return math.IsNaN(values[row]) })
}

func pick(values []float64, rows []int32) []float64 {
	picked := make([]float64, len(rows))
	for index, row := range rows {
		picked[index] = values[row]
	}
	return picked
}

// known returns the values that are not NaN.
func known(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

// mean leaves out NaN, and is NaN for no values.
func mean(values []float64) float64 { return stat.Mean(known(values), nil) }

// turnover is the mean share of the top quintile that is new on a date.
func turnover(days []day) float64 {
	var shares []float64
	var held []int32
	for _, d := range days {
		if d.top == nil {
			continue
		}
		bought := 0
		for _, asset := range d.top {
			if _, had := slices.BinarySearch(held, asset); !had {
				bought++
			}
		}
		if held != nil {
			shares = append(shares, float64(bought)/float64(len(d.top)))
		}
		held = d.top
	}
	return mean(shares)
}

// trailingRegimes calls a date bull if the market rose over the window before it.
func trailingRegimes(days []day, window int) []int8 {
	regimes := make([]int8, len(days))
	for index := window; index < len(days); index++ {
		growth := 1.0
		for _, d := range days[index-window : index] {
			if !math.IsNaN(d.market) {
				growth *= 1 + d.market
			}
		}
		regimes[index] = int8(cmp.Compare(growth, 1))
	}
	return regimes
}

// walkForward takes the first half of the dates as in-sample. It trades each
// tenth after that in the direction that all the dates before it suggest.
func walkForward(ic []float64) (inSample, outOfSample float64) {
	const windows = 5
	half := len(ic) / 2
	if half < windows {
		return math.NaN(), math.NaN()
	}
	var earned []float64
	for window := range windows {
		start, end := half+(len(ic)-half)*window/windows, half+(len(ic)-half)*(window+1)/windows
		direction := math.Copysign(1, mean(ic[:start]))
		for _, value := range ic[start:end] {
			earned = append(earned, direction*value)
		}
	}
	return math.Abs(mean(ic[:half])), mean(earned)
}
