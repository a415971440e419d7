package debate

import (
	_ "embed" // the page's template
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"github.com/lingflow/lingflow/internal/factor"
	"github.com/lingflow/lingflow/internal/report"
)

//go:embed page.html
var page string

// Result is an outcome, with the figures if its subject is a factor.
type Result struct {
	Subject string `json:"subject"`
	*Outcome
	Figures *factor.Evaluation `json:"figures,omitempty"`
}

// HTML writes a result as one self-contained page.
func (r Result) HTML(out io.Writer) error {
	templates := report.Templates().Funcs(template.FuncMap{"icChart": newICChart, "quintileBars": quintileBars})
	return template.Must(templates.New("debate").Parse(page)).Execute(out, r)
}

// The area that a chart draws in, in the units of its view box.
const chartWidth, chartHeight = 900.0, 200.0

// icChart is the IC of each date and its mean over a month, as SVG points.
type icChart struct {
	Daily, Monthly, First, Last string
	Limit                       float64
}

func newICChart(e *factor.Evaluation) icChart {
	const month = 21
	chart := icChart{First: e.IC[0].Date, Last: e.IC[len(e.IC)-1].Date, Limit: 0.05}
	for _, ic := range e.IC {
		chart.Limit = max(chart.Limit, math.Ceil(math.Abs(ic.Value)*20)/20)
	}
	var daily, monthly strings.Builder
	sum := 0.0
	for index, ic := range e.IC {
		plot := func(line *strings.Builder, value float64) {
			fmt.Fprintf(line, "%.1f,%.1f ", chartWidth*float64(index)/float64(max(len(e.IC)-1, 1)), chartHeight/2*(1-value/chart.Limit))
		}
		plot(&daily, ic.Value)
		if sum += ic.Value; index >= month-1 {
			plot(&monthly, sum/month)
			sum -= e.IC[index-month+1].Value
		}
	}
	chart.Daily, chart.Monthly = daily.String(), monthly.String()
	return chart
}

type bar struct {
	Name                      string
	X, Y, Height, BasisPoints float64
}

func quintileBars(e *factor.Evaluation) []bar {
	largest := 0.0
	for _, value := range e.Quintiles {
		largest = max(largest, math.Abs(float64(value)))
	}
	if !(largest > 0) {
		return nil
	}
	var bars []bar
	for index, value := range e.Quintiles {
		rise := chartHeight / 2 * float64(value) / largest
		bars = append(bars, bar{
			Name: fmt.Sprint("Q", index+1), X: chartWidth * float64(index) / float64(len(e.Quintiles)),
			Y: chartHeight/2 - max(rise, 0), Height: math.Abs(rise), BasisPoints: 10_000 * float64(value),
		})
	}
	return bars
}
