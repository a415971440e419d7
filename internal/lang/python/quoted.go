package python

import (
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/ir"
)

// quotedAnnotation lowers a forward reference such as "list[User] | None".
func quotedAnnotation(l *lowerer, n node, role ir.Role) {
	span := n.Find("string_content").Span()
	reader := typeReader{source: l.Source[:span.End], at: span.Start}
	if typ, ok := reader.union(0); ok && reader.peek() == 0 && !interpolated(n) {
		typ.lower(l, role)
	} else {
		unnamed(l, n, role)
	}
}

// quotedType is a type read from a string. With no name it is a union or a list.
type quotedType struct {
	span, name ir.Span
	symbol     string
	args       []quotedType
}

func (t quotedType) lower(l *lowerer, role ir.Role) {
	l.Open(ir.TypeName, role, t.span)
	if t.symbol != "" {
		l.SetText(t.symbol)
	} else {
		l.TextAt(t.name)
	}
	for _, arg := range t.args {
		arg.lower(l, ir.Arg)
	}
	l.Close()
}

type typeReader struct {
	source string
	at     uint32
}

const maxQuotedDepth = 50

// peek skips space and inner quotes, and returns the next byte, or 0 at the end.
func (r *typeReader) peek() byte {
	rest := strings.TrimLeft(r.source[r.at:], " \t\r\n'\"")
	r.at = uint32(len(r.source) - len(rest))
	if rest == "" {
		return 0
	}
	return rest[0]
}

func (r *typeReader) take(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

func (r *typeReader) union(depth int) (quotedType, bool) {
	r.peek()
	all := quotedType{span: ir.Span{Start: r.at}, symbol: "|"}
	for more := true; more; more = r.take('|') {
		member, ok := r.single(depth)
		if !ok {
			return all, false
		}
		all.span.End = member.span.End
		if r.source[member.name.Start:member.name.End] != "None" {
			all.args = append(all.args, member)
		} else if all.span == member.span && r.peek() != '|' {
			return member, true
		}
	}
	if len(all.args) == 1 {
		return all.args[0], true
	}
	return all, true
}

func (r *typeReader) single(depth int) (quotedType, bool) {
	r.peek()
	rest := strings.TrimLeftFunc(r.source[r.at:], func(c rune) bool {
		return c == '.' || c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c)
	})
	name := ir.Span{Start: r.at, End: uint32(len(r.source) - len(rest))}
	typ := quotedType{span: name, name: name}
	r.at = name.End
	if !r.take('[') {
		return typ, name.End > name.Start
	}
	if name.End == name.Start {
		typ.symbol = "[]"
	}
	for !r.take(']') {
		if depth > maxQuotedDepth {
			return typ, false
		}
		arg, ok := r.union(depth + 1)
		if !ok || !r.take(',') && r.peek() != ']' {
			return typ, false
		}
		typ.args = append(typ.args, arg)
	}
	typ.span.End = r.at
	return typ, true
}
