package factor

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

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
