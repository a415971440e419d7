package report

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/terminal"
)

// maxGanttRows is about as much of a chart as a person scrolls through.
const maxGanttRows = 200

// Gantt draws a plan, a task to a row, with the reason for each assignment.
func Gantt(out io.Writer, plan *schedule.Plan) error {
	p := terminal.NewPrinter(out)
	rows := lists.Head(plan.Assignments, maxGanttRows)
	taskWidth, workerWidth := 0, 0
	for _, row := range rows {
		taskWidth = min(max(taskWidth, ansi.StringWidth(terminal.Safe(row.Task))), 24)
		workerWidth = min(max(workerWidth, ansi.StringWidth(terminal.Safe(row.Worker))), 12)
	}
	const timesWidth = 20
	barWidth := min(max(cmp.Or(p.Width, 100)-taskWidth-workerWidth-timesWidth, 10), 60)
	for _, row := range rows {
		p.Cut(cell(row.Task, taskWidth) + "  " + cell(row.Worker, workerWidth) + "  " + bar(p, row, plan.Makespan, barWidth) +
			"  " + minutes(row.Start) + "–" + minutes(row.End))
	}
	if more := len(plan.Assignments) - len(rows); more > 0 {
		p.Line("… and %d more; --format json has them all.", more)
	}
	p.Line("")
	for _, row := range rows {
		reason := row.Reason
		if row.Estimate != "given" {
			reason += "; " + row.Estimate + " estimate"
		}
		p.Wrap(cell(row.Task, taskWidth)+"  ", terminal.Safe(reason))
	}
	p.Line("")
	p.Wrap("Critical path (█): ", terminal.Safe(strings.Join(lists.Head(plan.CriticalPath, maxGanttRows), " → ")))
	p.Wrap("", p.Paint(terminal.Bold, minutes(plan.Makespan)+" minutes with "+terminal.Count(len(plan.Workers), "worker"))+
		"; no plan can take less than "+minutes(plan.LowerBound)+".")
	return p.Err()
}

func cell(text string, width int) string {
	return terminal.Pad(ansi.Truncate(terminal.Safe(text), width, "…"), width)
}

func bar(p *terminal.Printer, row schedule.Assignment, makespan float64, width int) string {
	column := func(at float64) int { return int(math.Round(at / cmp.Or(makespan, 1) * float64(width))) }
	from := min(column(row.Start), width-1)
	to := max(column(row.End), from+1)
	filled := p.Paint(terminal.Cyan, strings.Repeat("▒", to-from))
	if row.Critical {
		filled = p.Paint(terminal.Yellow, strings.Repeat("█", to-from))
	}
	return p.Paint(terminal.Faint, strings.Repeat("·", from)) + filled + p.Paint(terminal.Faint, strings.Repeat("·", width-to))
}

func minutes(value float64) string { return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) }
