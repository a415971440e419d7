package factor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A file may mix the plain layouts, which can be read in only one way, with one of the other two sets.
var (
	plainLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日", "2-Jan-2006", "2-Jan-06", "2 Jan 2006", "2 January 2006",
		"Jan 2, 2006", "January 2, 2006", "2.1.2006", "2.1.06",
	}
	monthFirstLayouts = []string{"1/2/2006", "1/2/06", "1-2-2006"}
	dayFirstLayouts   = []string{"2/1/2006", "2/1/06", "2-1-2006"}
)

// asDates parses each distinct text. An empty one is the zero time.
func (l *labels) asDates(file, name string) ([]time.Time, error) {
	monthFirst, monthFault := l.parseDates(monthFirstLayouts)
	dayFirst, dayFault := l.parseDates(dayFirstLayouts)
	switch {
	case monthFault >= 0 && dayFault >= 0:
		id := max(monthFault, dayFault)
		return nil, fmt.Errorf("%s:%d: %s is %q, which is not a date such as 2024-01-31", file, l.firstLines[id], name, l.texts[id])
	case monthFault >= 0:
		return dayFirst, nil
	case dayFault < 0:
		for id := range monthFirst {
			if !monthFirst[id].Equal(dayFirst[id]) {
				return nil, fmt.Errorf("%s:%d: %s %q could have the day or the month first; write it as 2024-01-31", file, l.firstLines[id], name, l.texts[id])
			}
		}
	}
	return monthFirst, nil
}

// parseDates returns the dates, or else the first text that fits no layout.
func (l *labels) parseDates(ordered []string) (dates []time.Time, fault int) {
	layouts := slices.Concat(plainLayouts, ordered)
	dates = make([]time.Time, len(l.texts))
	for id, text := range l.texts {
		if dates[id] = parseDate(text, layouts); dates[id].IsZero() && text != "" {
			return nil, id
		}
	}
	return dates, -1
}

func parseDate(text string, layouts []string) time.Time {
	if clock := strings.IndexByte(text, ':'); clock > 0 {
		text = text[:max(strings.LastIndexAny(text[:clock], " T"), 0)]
	}
	if serial, err := strconv.Atoi(text); err == nil && len(text) == len("45000") { // a spreadsheet's count of days
		return time.Date(1899, time.December, 30+serial, 0, 0, 0, 0, time.UTC)
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date
		}
	}
	return time.Time{}
}
