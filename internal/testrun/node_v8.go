package testrun

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

// v8Report is what NODE_V8_COVERAGE makes a process write. Offsets count UTF-16 units.
type v8Report struct {
	Result []struct {
		URL       string
		Functions []struct{ Ranges []v8Range }
	}
	SourceMaps map[string]sourceMap `json:"source-map-cache"`
}

type v8Range struct{ StartOffset, EndOffset, Count int }

type sourceMap struct {
	LineLengths []int
	Data        struct {
		Sources  []string
		Mappings string
	}
}

func (j *job) readV8Coverage() {
	reports, _ := fs.Glob(os.DirFS(j.reports), "v8/*.json") // the pattern is valid
	if len(reports) == 0 {
		j.unmeasured("node wrote no coverage")
	}
	for _, name := range reports {
		var report v8Report
		if raw, err := readInside(j.reports, name); err != nil || json.Unmarshal(raw, &report) != nil {
			continue // a process that was killed; its lines stay uncovered
		}
		for _, script := range report.Result {
			file, ours := j.fileOfURL(script.URL)
			if !ours {
				continue
			}
			var ranges []v8Range
			for _, function := range script.Functions {
				ranges = append(ranges, function.Ranges...)
			}
			if mapped := report.SourceMaps[script.URL]; mapped.Data.Mappings != "" {
				j.coverMapped(mapped, offsetsRun(ranges))
			} else {
				j.coverPlain(file, offsetsRun(ranges))
			}
		}
	}
}

func (j *job) fileOfURL(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Path, "/") {
		return "", false
	}
	file, inside := j.relative(parsed.Path)
	return file, inside && layout.Language(file) == ir.JavaScript && j.owns(file) && !layout.IsVendored(file) && !layout.IsTest(file)
}

// maxScript bounds what a report can make lingflow allocate.
const maxScript = 64 << 20

// offsetsRun returns whether each offset of a script ran. The innermost range decides.
func offsetsRun(ranges []v8Range) []bool {
	slices.SortStableFunc(ranges, func(a, b v8Range) int { return cmp.Compare(b.EndOffset-b.StartOffset, a.EndOffset-a.StartOffset) })
	var ran []bool
	for _, r := range ranges {
		if r.StartOffset < 0 || r.EndOffset > maxScript {
			continue
		}
		ran = append(ran, make([]bool, max(0, r.EndOffset-len(ran)))...)
		for offset := r.StartOffset; offset < r.EndOffset; offset++ {
			ran[offset] = r.Count > 0
		}
	}
	return ran
}

func (j *job) coverPlain(file string, ran []bool) {
	parsed := j.parse(file)
	if extra := len(ran) - utf16Length(parsed.Source); extra > 1 { // 1 is a byte-order mark
		j.unmeasured(file + " was compiled without a source map; turn on inline source maps")
		return
	}
	hits := map[int]bool{}
	bytes, units := 0, 0
	for _, statement := range statements(parsed) {
		if start := int(statement.Span().Start); start >= bytes {
			bytes, units = start, units+utf16Length(parsed.Source[bytes:start])
			hits[statement.Line()] = hits[statement.Line()] || (units < len(ran) && ran[units])
		}
	}
	j.cover(j.local(file), hits)
}

func utf16Length(text string) int {
	length := 0
	for _, char := range text {
		length += utf16.RuneLen(char)
	}
	return length
}

// coverMapped takes a line of a source for covered if the code made from its start ran.
func (j *job) coverMapped(m sourceMap, ran []bool) {
	type place struct{ source, line int }
	type start struct {
		column int
		ran    bool
	}
	starts := map[place]start{}
	m.each(func(offset, source, line, column int) {
		hit, at := offset >= 0 && offset < len(ran) && ran[offset], place{source, line + 1}
		if first, seen := starts[at]; !seen || column < first.column {
			starts[at] = start{column, hit}
		}
	})
	for source, address := range m.Data.Sources {
		if file, ours := j.fileOfURL(address); ours {
			hits := map[int]bool{}
			for _, statement := range statements(j.parse(file)) {
				if first, emitted := starts[place{source, statement.Line()}]; emitted {
					hits[statement.Line()] = first.ran
				}
			}
			j.cover(j.local(file), hits)
		}
	}
}

// each visits the mappings: an offset in the script, and its place in a source, from 0.
func (m sourceMap) each(visit func(offset, source, line, column int)) {
	var state [4]int // generated column, source, line, column
	lineStart := 0
	for index, line := range strings.Split(m.Data.Mappings, ";") {
		if index >= len(m.LineLengths) {
			return
		}
		state[0] = 0
		for segment := range strings.SplitSeq(line, ",") {
			deltas := decodeVLQ(segment)
			for field, delta := range deltas[:min(len(deltas), len(state))] {
				state[field] += delta
			}
			if len(deltas) >= len(state) {
				visit(lineStart+state[0], state[1], state[2], state[3])
			}
		}
		lineStart += m.LineLengths[index] + 1
	}
}

// decodeVLQ reads a source map's numbers: five bits a digit, least first, the lowest the sign.
func decodeVLQ(segment string) []int {
	const digits, more = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 32
	var numbers []int
	value, shift := 0, 0
	for _, char := range segment {
		digit := strings.IndexRune(digits, char)
		value, shift = value|(digit&(more-1))<<shift, shift+5
		if digit&more == 0 {
			numbers = append(numbers, (value>>1)*(1-2*(value&1)))
			value, shift = 0, 0
		}
	}
	return numbers
}
