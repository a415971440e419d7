// Package factor measures a quantitative trading factor, and applies the vetoes
// that need no judgement.
package factor

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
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

// reader holds a file's rows until every date has been seen.
type reader struct {
	name    string
	rows    *rows
	skipped int // lines above the header
	header  []string
	numbers numberStyle

	dates, assets, regimes, availables labels
	// numeric holds factor, then fwd_return or close, then the existing factors.
	numeric []column
	lines   []int32
}

// Read parses a CSV file, as a program or a spreadsheet saves it.
func Read(name, text string) (*Panel, error) {
	r, err := newReader(name, text)
	if err != nil {
		return nil, err
	}
	for {
		record, err := r.rows.next()
		if errors.Is(err, io.EOF) {
			return r.panel()
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s:%d: %w", name, fault.StartLine+r.skipped, fault.Err)
		}
		line := r.rows.line + r.skipped
		if err := r.add(record, line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
}

// maxTitleLines is how far down the header may stand.
const maxTitleLines = 30

func newReader(name, text string) (*reader, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Excel's "CSV (Macintosh)"
	}
	for skipped := 0; skipped < maxTitleLines && text != ""; skipped++ {
		line, rest, _ := strings.Cut(text, "\n")
		for _, delimiter := range []byte(",;\t|") {
			r := &reader{name: name, skipped: skipped + 1}
			r.header, _ = newRows(line, delimiter).next() // a line that does not parse is no header
			if r.findColumns(); r.dates.index >= 0 && r.assets.index >= 0 && r.columnOf("factor") >= 0 {
				r.rows = newRows(rest, delimiter)
				r.lines = make([]int32, 0, strings.Count(rest, "\n")+1)
				return r, r.findNumbers(newRows(rest, delimiter))
			}
		}
		text = rest
	}
	return nil, fmt.Errorf("%s: no header names the columns date, asset and factor", name)
}

func (r *reader) findColumns() {
	for index, name := range r.header {
		r.header[index] = strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(name), "-", " ")), "_")
	}
	r.dates.index, r.assets.index = r.columnOf("date"), r.columnOf("asset")
	r.regimes.index, r.availables.index = r.columnOf("regime"), r.columnOf("available_at")
}

func (r *reader) columnOf(name string) int { return slices.Index(r.header, name) }

func (r *reader) findNumbers(preview *rows) (err error) {
	returns := "fwd_return"
	if r.columnOf(returns) < 0 {
		returns = "close"
	}
	if r.columnOf(returns) < 0 {
		return fmt.Errorf("%s:%d: the header needs a column close or fwd_return", r.name, r.skipped)
	}
	r.numeric = []column{{name: "factor", index: r.columnOf("factor")}, {name: returns, index: r.columnOf(returns)}}
	for index, name := range r.header {
		if name != "" && r.columnOf(name) < index {
			return fmt.Errorf("%s:%d: there are two columns named %s", r.name, r.skipped, name)
		}
		if strings.HasPrefix(name, "factor_") {
			r.numeric = append(r.numeric, column{name: name, index: index})
		}
	}
	for index := range r.numeric {
		r.numeric[index].values = make([]float64, 0, cap(r.lines))
	}
	r.dates.rows, r.assets.rows = make([]int32, 0, cap(r.lines)), make([]int32, 0, cap(r.lines))
	if r.numbers, err = numberStyleOf(preview, r.numeric); err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	return nil
}

func cell(record []string, index int) string {
	if index < 0 || index >= len(record) {
		return ""
	}
	return strings.TrimSpace(record[index])
}

func (r *reader) add(record []string, line int) error {
	filled := func(text string) bool { return strings.TrimSpace(text) != "" }
	date, asset := cell(record, r.dates.index), cell(record, r.assets.index)
	switch {
	case date == "" && !slices.ContainsFunc(record, filled), strings.EqualFold(date, "date"): // an empty row, or the header again
		return nil
	case len(record) > len(r.header) && slices.ContainsFunc(record[len(r.header):], filled):
		return fmt.Errorf("the row has %d cells and the header %d; quote a value that holds %q", len(record), len(r.header), r.rows.delimiter)
	case date == "" || asset == "":
		return errors.New("the row lacks a date or an asset; fill them in, or delete the row if it is a note or a total")
	case strings.ContainsRune(asset, utf8.RuneError):
		return errors.New("the asset's name is not UTF-8; save the file as CSV UTF-8")
	}
	for index := range r.numeric {
		c := &r.numeric[index]
		value, ok := r.numbers.parse(cell(record, c.index))
		if !ok || (c.name == "close" && value <= 0) {
			return fmt.Errorf("%s is %q, which is not a usable number; leave the cell empty if it has no value", c.name, cell(record, c.index))
		}
		c.values = append(c.values, value)
	}
	for _, l := range []*labels{&r.dates, &r.assets, &r.regimes, &r.availables} {
		if l.index >= 0 {
			l.add(cell(record, l.index), line)
		}
	}
	r.lines = append(r.lines, int32(line))
	return nil
}

// labels is a column of text with few distinct values.
type labels struct {
	index      int
	ids        map[string]int32
	texts      []string
	firstLines []int
	rows       []int32
}

func (l *labels) add(text string, line int) {
	if count := len(l.rows); count > 0 { // a sorted file repeats a label, or goes on to the next
		for id := l.rows[count-1]; id <= l.rows[count-1]+1 && int(id) < len(l.texts); id++ {
			if l.texts[id] == text {
				l.rows = append(l.rows, id)
				return
			}
		}
	}
	id, known := l.ids[text]
	if !known {
		if l.ids == nil {
			l.ids = map[string]int32{}
		}
		id = int32(len(l.texts))
		l.ids[text], l.texts, l.firstLines = id, append(l.texts, text), append(l.firstLines, line)
	}
	l.rows = append(l.rows, id)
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
	p.Dates = slices.Compact(slices.SortedFunc(slices.Values(dates), time.Time.Compare))
	p.days = make([][]int32, len(p.Dates))
	dayOf := make([]int, len(dates))
	for id, date := range dates {
		dayOf[id], _ = slices.BinarySearchFunc(p.Dates, date, time.Time.Compare)
	}
	sizes := make([]int, len(p.days))
	for _, id := range r.dates.rows {
		sizes[dayOf[id]]++
	}
	for day, size := range sizes {
		p.days[day] = make([]int32, 0, size)
	}
	for row, id := range r.dates.rows {
		p.days[dayOf[id]] = append(p.days[dayOf[id]], int32(row))
	}
	if p.fromClose = r.numeric[1].name == "close"; p.fromClose {
		p.forward = p.returnsFrom(r.numeric[1].values)
	}
	return p, errors.Join(r.refuseRepeats(p), r.readRegimes(p), r.readAvailability(p, dates))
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
