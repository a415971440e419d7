package python

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/sitter"
)

// rejected returns the rule for syntax that the grammar keeps from Python 2.
func rejected(message string) sitter.Rule {
	return func(l *lowerer, n node, role ir.Role) {
		l.Reject(n, message)
		l.Other(n, role)
	}
}

func printStatement(l *lowerer, n node, role ir.Role) {
	// "print >> f, x" and "print (a) % b" are expressions too.
	if rest := strings.TrimLeft(strings.TrimPrefix(n.Source(), "print"), " \t"); rest == "" || !strings.ContainsAny(rest[:1], ">([-+*") {
		l.Reject(n, "print is a function in Python 3")
	}
	l.Other(n, role)
}

func needsHandler(l *lowerer, n node) {
	if !n.Has("except_clause") && !n.Has("finally_clause") {
		l.Reject(n.Find("try"), `"try" needs "except" or "finally"`)
	}
}

// checkIndentation holds the statements of a block to one indentation, which the
// grammar does not.
func checkIndentation(l *lowerer, block node) {
	first := block.First()
	if !first.OK() && block.Is("block") {
		l.Reject(block.Parent().Find(":"), "expected an indented block")
	}
	want, _ := indentation(l.Source, first)
	if block.Is("module") {
		want = ""
	}
	for n := range block.Children() {
		switch indent, startsLine := indentation(l.Source, n); {
		case !startsLine || indent == want:
		case strings.Contains(indent, "\t") != strings.Contains(want, "\t") && want != "":
			l.Reject(n, "indentation mixes tabs and spaces")
		case len(indent) > len(want):
			l.Reject(n, "unexpected indent")
		default:
			l.Reject(n, "indentation matches no outer block")
		}
	}
}

// indentation returns the space before a statement, if it starts a logical line.
func indentation(source string, n node) (indent string, startsLine bool) {
	start := n.Span().Start
	before := strings.TrimRight(source[:start], " \t")
	if before == "" {
		return source[:start], true
	}
	line := strings.TrimRight(before, "\r\n\f")
	return source[len(before):start], len(line) < len(before) && !strings.HasSuffix(line, `\`)
}
