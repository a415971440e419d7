package ir

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Text is source text with an index of its lines, built on first use.
type Text struct {
	Source string

	once   sync.Once
	starts []uint32

	marksOnce sync.Once
	marks     []int // see charactersBefore
}

// NewText wraps decoded source.
func NewText(source string) *Text { return &Text{Source: source} }

// Slice returns the source within span.
func (t *Text) Slice(span Span) string { return t.Source[span.Start:span.End] }

// LineOf returns the line, from 1, that holds the byte at offset.
func (t *Text) LineOf(offset uint32) int {
	line, atStart := slices.BinarySearch(t.lineStarts(), offset)
	if atStart {
		return line + 1
	}
	return line
}

// LineCount returns the number of lines; a final newline does not open another.
func (t *Text) LineCount() int {
	if t.Source == "" {
		return 0
	}
	return t.LineOf(uint32(len(t.Source) - 1))
}

// LineSpan returns a line, counted from 1, without its line ending.
func (t *Text) LineSpan(line int) Span {
	starts := t.lineStarts()
	end := uint32(len(t.Source))
	if line < 1 || line > len(starts) {
		return Span{end, end}
	}
	start := starts[line-1]
	if line < len(starts) {
		end = starts[line] - 1
	}
	if end > start && t.Source[end-1] == '\r' {
		end--
	}
	return Span{start, end}
}

// Line returns the text of a line, counted from 1.
func (t *Text) Line(line int) string { return t.Slice(t.LineSpan(line)) }

func (t *Text) lineStarts() []uint32 {
	t.once.Do(func() {
		// Lines are git's, except in a file whose only line ending is a lone CR.
		ending := "\n"
		if !strings.Contains(t.Source, ending) {
			ending = "\r"
		}
		t.starts = make([]uint32, 1, strings.Count(t.Source, ending)+1)
		for offset := 0; ; {
			next := strings.IndexByte(t.Source[offset:], ending[0])
			if next < 0 {
				return
			}
			offset += next + 1
			t.starts = append(t.starts, uint32(offset))
		}
	})
	return t.starts
}

// markSpacing is how many bytes lie between two offsets whose count of characters
// is kept. With them, a column in a very long line costs no more than one in a short line.
const markSpacing = 256

// Position returns the line and the column, both from 1, of the byte at offset.
// Columns count characters.
func (t *Text) Position(offset uint32) (line, column int) {
	line = t.LineOf(offset)
	start := t.LineSpan(line).Start
	if offset-start <= markSpacing {
		return line, characters(t.Source[start:offset]) + 1
	}
	return line, t.charactersBefore(offset) - t.charactersBefore(start) + 1
}

// Offset is the inverse of [Text.Position]. A column past its line's end gives that end.
func (t *Text) Offset(line, column int) uint32 {
	span := t.LineSpan(line)
	offset, left := span.Start, column-1
	if left > markSpacing {
		wanted := t.charactersBefore(span.Start) + left
		mark := sort.SearchInts(t.marks, wanted+1) - 1
		offset, left = uint32(mark*markSpacing), wanted-t.marks[mark]
	}
	for ; offset < span.End; offset++ {
		if utf8.RuneStart(t.Source[offset]) {
			if left == 0 {
				return offset
			}
			left--
		}
	}
	return span.End
}

func (t *Text) charactersBefore(offset uint32) int {
	t.marksOnce.Do(func() {
		t.marks = make([]int, len(t.Source)/markSpacing+1)
		for mark := 1; mark < len(t.marks); mark++ {
			t.marks[mark] = t.marks[mark-1] + characters(t.Source[(mark-1)*markSpacing:mark*markSpacing])
		}
	})
	return t.marks[offset/markSpacing] + characters(t.Source[offset-offset%markSpacing:offset])
}

// characters counts those that start in text, which may cut one at either end.
func characters(text string) (count int) {
	for index := range len(text) {
		if utf8.RuneStart(text[index]) {
			count++
		}
	}
	return count
}
