package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxDepth is the most ancestors that a node has, so readers may recurse. A chain
// of else-ifs takes two levels a branch, and a + b + ... one a term.
const MaxDepth = 10_000

// TooDeep returns the error for nesting past [MaxDepth].
func TooDeep(at Span) SyntaxError {
	return SyntaxError{Span: at, Message: fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth), Limit: true}
}

// Refused returns a file with no nodes but its Module, and one error.
func Refused(path string, language Language, text *Text, reason SyntaxError) *File {
	file := NewBuilder(path, language, text, 0).Finish()
	file.Errors = []SyntaxError{reason}
	return file
}

// Builder makes a [File] from nodes opened and closed in pre-order. The setters
// act on the node that is open.
type Builder struct {
	file *File
	pool strings.Builder
	open int32

	depth   int
	tooDeep int32 // the first node past MaxDepth
}

// NewBuilder starts a file with its Module open. sizeHint is the expected
// number of nodes.
func NewBuilder(path string, language Language, text *Text, sizeHint int) *Builder {
	file := &File{Text: text, Path: path, Language: language, nodes: make([]record, 1, sizeHint+1)}
	file.nodes[0] = record{kind: Module, span: Span{0, uint32(len(text.Source))}}
	return &Builder{file: file}
}

// Open starts a child of the open node.
func (b *Builder) Open(kind Kind, role Role, span Span) {
	b.file.nodes = append(b.file.nodes, record{kind: kind, role: role, span: span, parent: b.open})
	b.open = int32(len(b.file.nodes) - 1)
	if b.depth++; b.depth > MaxDepth && b.tooDeep == 0 {
		b.tooDeep = b.open
	}
}

// Close ends the open node.
func (b *Builder) Close() {
	r := &b.file.nodes[b.open]
	r.after = int32(len(b.file.nodes))
	b.open = r.parent
	b.depth--
}

// Leaf adds a childless node whose text is its source.
func (b *Builder) Leaf(kind Kind, role Role, span Span) {
	b.Open(kind, role, span)
	b.TextAt(span)
	b.Close()
}

// ImplicitLeaf adds a childless node that the source does not spell out.
func (b *Builder) ImplicitLeaf(kind Kind, role Role, span Span, text string) {
	b.Open(kind, role, span)
	b.SetText(text)
	b.Mark(Implicit)
	b.Close()
}

// TextAt sets the text to a part of the source.
func (b *Builder) TextAt(span Span) {
	r := &b.file.nodes[b.open]
	r.text, r.inPool = span, false
}

// SetText sets a text that the source does not hold verbatim.
func (b *Builder) SetText(text string) {
	r := &b.file.nodes[b.open]
	r.text.Start, r.inPool = uint32(b.pool.Len()), true
	b.pool.WriteString(text)
	r.text.End = uint32(b.pool.Len())
}

// TextOr sets the text, without a copy if the source at span spells it.
func (b *Builder) TextOr(span Span, text string) {
	if b.file.Slice(span) == text {
		b.TextAt(span)
	} else {
		b.SetText(text)
	}
}

// Mark adds modifiers.
func (b *Builder) Mark(flags Flag) { b.file.nodes[b.open].flags |= flags }

// Comment records a comment. Call it in source order.
func (b *Builder) Comment(span Span) { b.file.Comments = append(b.file.Comments, span) }

// Fail records a syntax error.
func (b *Builder) Fail(span Span, message string) {
	b.file.Errors = append(b.file.Errors, SyntaxError{Span: span, Message: message})
}

// Finish closes the Module and returns the file.
func (b *Builder) Finish() *File {
	b.Close()
	if b.tooDeep != 0 {
		return Refused(b.file.Path, b.file.Language, b.file.Text, TooDeep(b.file.nodes[b.tooDeep].span))
	}
	slices.SortStableFunc(b.file.Errors, func(x, y SyntaxError) int { return cmp.Compare(x.Start, y.Start) })
	b.file.pool = b.pool.String()
	if nodes := b.file.nodes; cap(nodes)-len(nodes) > len(nodes)/8 {
		b.file.nodes = slices.Clone(nodes)
	}
	b.file.findRegions()
	return b.file
}

// TooDeep reports that the file will be refused, so that a front end may stop early.
func (b *Builder) TooDeep() bool { return b.tooDeep != 0 }
