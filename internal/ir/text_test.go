package ir

import (
	"strings"
	"testing"
)

func TestColumnsCountCharactersInLinesOfAnyLength(t *testing.T) {
	text := NewText("a密\n" + strings.Repeat("é密😀x", 300) + "\n\n" + strings.Repeat("y", 2*markSpacing))
	line, column := 1, 1
	for offset, character := range text.Source + "\n" {
		if gotLine, gotColumn := text.Position(uint32(offset)); gotLine != line || gotColumn != column {
			t.Fatalf("byte %d is at %d:%d, not %d:%d", offset, line, column, gotLine, gotColumn)
		}
		if got := text.Offset(line, column); got != uint32(offset) {
			t.Fatalf("%d:%d is byte %d, not %d", line, column, offset, got)
		}
		if column++; character == '\n' {
			if got := text.Offset(line, column+1000); got != uint32(offset) {
				t.Fatalf("line %d ends at byte %d, not %d", line, offset, got)
			}
			line, column = line+1, 1
		}
	}
}
