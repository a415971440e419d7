package sitter

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"strings"
	"unsafe"

	"github.com/lingflow/lingflow/internal/ir"
)

// The cost of a parse is counted, not timed, so that every machine gives the same
// verdict. The base covers Python's scanner, which is quadratic in a run of comments.
const (
	baseWork    = 4 << 20
	workPerByte = 100
	maxMemory   = 512 << 20
)

const (
	named   = C.LF_NAMED
	trivia  = C.LF_TRIVIA
	missing = C.LF_MISSING
)

// record is an lf_node.
type record struct {
	span          ir.Span
	parent, after uint32
	symbol        uint16
	field, flags  uint8
}

// tree is a flattened syntax tree in C memory.
type tree struct {
	grammar *Grammar
	source  string // as written
	input   string // as parsed: of the same length, but perhaps with gaps masked
	nodes   []record
	broken  bool
	refusal *ir.SyntaxError
}

func installAllocator() { C.lf_install_allocator() }

func (g *Grammar) parse(source, input string) *tree {
	flat := C.lf_parse(g.language, cText(input), C.uint32_t(len(input)), limits(input))
	t := &tree{grammar: g, source: source, input: input, broken: flat.status != C.LF_PARSED}
	t.nodes = unsafe.Slice((*record)(unsafe.Pointer(flat.nodes)), flat.count)
	at := ir.Span{Start: uint32(flat.offset), End: uint32(flat.offset)}
	switch flat.status {
	case C.LF_TOO_DEEP:
		t.refusal = new(ir.TooDeep(at))
	case C.LF_TOO_COSTLY:
		t.refusal = &ir.SyntaxError{Span: at, Limit: true, Message: "past the limit on the work and memory that parsing may take"}
	}
	return t
}

func (t *tree) free() { C.free(unsafe.Pointer(unsafe.SliceData(t.nodes))) }

func (t *tree) root() Node { return Node{t, 1} }

// lastGoodOffset returns how far a broken tree's input fits the grammar. The search
// is slow, so it ends soon after enough.
func (t *tree) lastGoodOffset(enough int) uint32 {
	point := C.lf_first_fault(t.grammar.language, cText(t.input), C.uint32_t(len(t.input)), limits(t.input), C.uint32_t(enough))
	lineStart := 0
	for range int(point.row) {
		lineStart += strings.IndexByte(t.input[lineStart:], '\n') + 1
	}
	return uint32(min(lineStart+int(point.column), len(t.input)))
}

func cText(text string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(text))) }

func limits(input string) C.lf_limits {
	return C.lf_limits{depth: ir.MaxDepth, work: C.uint64_t(baseWork + workPerByte*len(input)), memory: maxMemory}
}
