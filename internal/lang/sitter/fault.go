package sitter

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// describeFault says what is wrong in a tree whose input fits the grammar up to offset.
func (t *tree) describeFault(offset uint32) (ir.Span, string) {
	var open []Node // brackets
	last := Node{t, 0}
	for n := range t.root().Descendants() {
		flags := n.record().flags
		if n.Size() > 1 || flags&trivia != 0 {
			continue
		}
		if flags&missing != 0 && !n.Named() && n.Span().Start <= offset {
			return n.Span(), fmt.Sprintf("expected %q", n.Type())
		}
		if strings.TrimSpace(n.Source()) == "" {
			continue
		}
		if n.Span().End > offset {
			return t.blame(last, n)
		}
		last = n
		switch n.Type() {
		case "(", "[", "{", "${":
			open = append(open, n)
		case ")", "]", "}":
			open = open[:max(len(open)-1, 0)]
		}
	}
	if len(open) > 0 {
		return neverClosed(open[len(open)-1])
	}
	end := uint32(len(strings.TrimRight(t.source[:offset], " \t\r\n")))
	return ir.Span{Start: end, End: end}, "unexpected end of file"
}

// blame places the fault at a token, or, if that starts a line, at the end of an
// unfinished line before it.
func (t *tree) blame(last, token Node) (ir.Span, string) {
	span, message := unexpected(token)
	gap := t.input[min(last.Span().End, span.Start):span.Start]
	if token.Named() && last.OK() && strings.Contains(gap, "\n") && !strings.ContainsAny(last.Type(), ";{}") {
		return last.Span(), message + " after this line"
	}
	return span, message
}

func unexpected(token Node) (ir.Span, string) {
	word := fmt.Sprintf("%.20q", strings.Fields(token.Source())[0])
	if token.Named() && !strings.HasSuffix(token.Type(), "identifier") && !token.Is("ERROR") {
		word = "literal" // its text may be a secret
	}
	return token.Span(), "unexpected " + word
}

func neverClosed(bracket Node) (ir.Span, string) {
	return bracket.Span(), fmt.Sprintf("%q is never closed", bracket.Type())
}
