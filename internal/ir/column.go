package ir

import (
	"sort"
	"unicode/utf8"
)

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
