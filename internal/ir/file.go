// Package ir is the one tree that every subject language is lowered to.
//
// A file's nodes lie in one pointer-free array in pre-order, so that a million
// lines cost the garbage collector nothing and a subtree is a range of indexes.
// A built tree is never changed, and is safe to share between goroutines.
package ir

import (
	"slices"
	"strings"
	"sync"
)

// Language is a subject language. TypeScript and JSX count as JavaScript.
type Language string

// The subject languages.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Go         Language = "go"
	Java       Language = "java"
)

// Span is a half-open range of bytes in a file's source.
type Span struct{ Start, End uint32 }

// SyntaxError is a place that could not be parsed.
type SyntaxError struct {
	Span
	Message string
	// Limit says that the file may be valid, but is past a limit and was not read.
	Limit bool
}

// File is one lowered source file.
type File struct {
	*Text
	Path     string
	Language Language
	Comments []Span        // in order, markers included
	Errors   []SyntaxError // in order

	nodes []record
	pool  string // node texts that are not a part of the source

	regions []region
	read    stamp
}

// Root returns the file's Module.
func (f *File) Root() Node { return Node{f, 0} }

// Len returns the number of nodes. Their IDs run from 0 to Len()-1.
func (f *File) Len() int { return len(f.nodes) }

// Node returns the node with the given [Node.ID].
func (f *File) Node(id int) Node { return Node{f, int32(id)} }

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
