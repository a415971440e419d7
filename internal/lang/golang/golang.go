// Package golang lowers Go to [ir], on the standard library's parser.
package golang

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Parse lowers a Go file.
func Parse(path string, text *ir.Text) *ir.File {
	source := text.Source
	if !strings.Contains(source, "\n") {
		source = strings.ReplaceAll(source, "\r", "\n")
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments|parser.SkipObjectResolution)
	l := lowerer{Builder: ir.NewBuilder(path, ir.Go, text, len(source)/8), source: source}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		first := slices.MinFunc(list, func(a, b *scanner.Error) int { return cmp.Compare(a.Pos.Offset, b.Pos.Offset) })
		offset := uint32(min(first.Pos.Offset, len(strings.TrimRight(source, " \t\r\n"))))
		at := ir.Span{Start: offset, End: offset}
		if strings.Contains(first.Msg, "exceeded max nesting depth") {
			return ir.Refused(path, ir.Go, text, ir.TooDeep(at))
		}
		l.Fail(at, withoutLiteral(first.Msg))
	}
	l.TextAt(l.span(file.Name))
	for _, declaration := range file.Decls {
		l.declaration(declaration, true)
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			l.comment(l.offset(comment.Slash))
		}
	}
	return l.Finish()
}

// withoutLiteral keeps a string, which may be a secret, out of a parser's message.
func withoutLiteral(message string) string {
	if before, found, ok := strings.Cut(message, ", found "); ok && strings.IndexAny(found, "\"`") == 0 {
		return before + ", found a string"
	}
	return message
}

type lowerer struct {
	*ir.Builder
	source string
}

// offset clamps, since the nodes of a broken file may have no position.
func (l *lowerer) offset(pos token.Pos) uint32 {
	return uint32(min(max(int(pos)-1, 0), len(l.source)))
}

func (l *lowerer) between(start, end token.Pos) ir.Span {
	return ir.Span{Start: l.offset(start), End: l.offset(max(start, end))}
}

func (l *lowerer) span(n ast.Node) ir.Span { return l.between(n.Pos(), n.End()) }

func (l *lowerer) open(kind ir.Kind, role ir.Role, n ast.Node) { l.Open(kind, role, l.span(n)) }

func (l *lowerer) leaf(kind ir.Kind, role ir.Role, name *ast.Ident) {
	if name != nil {
		l.Leaf(kind, role, l.span(name))
	}
}

func (l *lowerer) operator(pos token.Pos, op token.Token) {
	l.TextOr(l.between(pos, pos+token.Pos(len(op.String()))), op.String())
}

// comment measures a comment in the source: the parser's text lacks carriage returns.
func (l *lowerer) comment(start uint32) {
	text := l.source[start:]
	if !strings.HasPrefix(text, "/*") {
		text, _, _ = strings.Cut(text, "\n")
		text = strings.TrimRight(text, "\r")
	} else if end := strings.Index(text[2:], "*/"); end >= 0 {
		text = text[:end+len("/**/")]
	}
	l.Comment(ir.Span{Start: start, End: start + uint32(len(text))})
}
