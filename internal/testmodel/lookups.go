package testmodel

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// remembered returns a lookup that asks once about each thing. Helpers and table rows
// are followed many times over.
func remembered[Question comparable, Answer any](ask func(Question) Answer) func(Question) Answer {
	answers := map[Question]Answer{}
	return func(question Question) Answer {
		answer, known := answers[question]
		if !known {
			answer = ask(question)
			answers[question] = answer
		}
		return answer
	}
}

// isUndeclared reports whether a Go name is neither the language's nor declared, as
// when a test is written before its code.
func isUndeclared(name ir.Node, refs resolve.Refs) bool {
	return name.File().Language == ir.Go && len(refs) == 1 && refs[0].Kind == resolve.External &&
		strings.TrimSuffix(refs[0].Name, "()") == name.Text() && !strings.Contains(name.Text(), ".") && !isListed(goPredeclared, name.Text())
}

const goPredeclared = " any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8" +
	" uint16 uint32 uint64 uintptr iota append cap clear close complex copy delete imag len make max min new panic print println real recover" +
	" _ func interface struct "
