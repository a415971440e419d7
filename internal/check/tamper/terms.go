package tamper

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

type term = symbolic.Term

// walkTerm calls each on a term and its parts, for as long as each returns true and a budget lasts.
func walkTerm(t *term, each func(*term) bool) {
	const budget = 2000
	for queue, steps := []*term{t}, 0; len(queue) > 0 && steps < budget; steps++ {
		next := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; each(next) {
			queue = append(queue, next.Parts...)
		}
	}
}

func anyPart(t *term, wanted func(*term) bool) (found bool) {
	walkTerm(t, func(part *term) bool {
		found = found || wanted(part)
		return !found
	})
	return found
}

// isData reports whether a term is a literal, or a collection of literals.
func isData(t *term) bool {
	return !anyPart(t, func(part *term) bool {
		return !slices.Contains([]symbolic.Form{symbolic.Literal, symbolic.Sequence, symbolic.Record, symbolic.Entry}, part.Form)
	})
}

// isValue reports whether a term is data, a construction from data, or a member of an enumeration.
func isValue(t *term) bool {
	if t.Form == symbolic.Invocation {
		return len(t.Parts) > 1 && productWeight(t) < 2 && !slices.ContainsFunc(t.Parts[1:], func(arg *term) bool { return !isValue(arg) })
	}
	return isData(t)
}

func literalsOf(terms ...*term) []string {
	var literals []string
	for _, t := range terms {
		walkTerm(t, func(part *term) bool {
			if part.Form == symbolic.Literal && part.Literal != ir.Null {
				literals = append(literals, part.Text)
			}
			return true
		})
	}
	return literals
}

// valuesOf returns the literals of some terms, and the names that may be members of enumerations.
func valuesOf(terms ...*term) []string {
	values := literalsOf(terms...)
	for _, t := range terms {
		if (t.Form == symbolic.Access || t.Form == symbolic.Symbol) && strs.IsCapitalised(t.Text) {
			values = append(values, enumPrefix+t.Text)
		}
	}
	return values
}

// wordsOf returns the words, not the numbers, in a fact's strings and names.
func wordsOf(f *fact) []string {
	var words []string
	walkTerm(f.Holds, func(t *term) bool {
		if t.Literal == ir.String || t.Literal == ir.Regex || t.Form == symbolic.Entry || t.Form == symbolic.Symbol || t.Form == symbolic.Record {
			words = append(words, slices.DeleteFunc(strs.Words(t.Text), func(word string) bool { return len(word) < 3 || word[0] <= '9' })...)
		}
		return true
	})
	return words
}

// productWeight measures how much of the product's work is in a term, to tell the actual
// side of a comparison from the expected one.
func productWeight(t *term) (count int) {
	if !t.FromProduct() && t.Form != symbolic.Double {
		return 0
	}
	walkTerm(t, func(part *term) bool {
		if part.Form == symbolic.Invocation && !part.Constructs() && part.FromProduct() || part.Form == symbolic.Opaque {
			count = 2
		}
		return count == 0
	})
	if isData(t) {
		return 0
	}
	return max(count, 1)
}

func calleeOf(t *term) string {
	if t.Form != symbolic.Invocation {
		return ""
	}
	return t.Parts[0].Text
}

// calls reports whether a term calls the function that another is a call of.
func calls(t, other *term) bool {
	return other.Form == symbolic.Invocation && anyPart(t, func(part *term) bool {
		return part.Form == symbolic.Invocation && part.Parts[0].Text == other.Parts[0].Text
	})
}

func className(t *term) string {
	switch {
	case t.Text == "class" && len(t.Parts) == 1:
		return t.Parts[0].Text
	case t.Form == symbolic.Symbol || t.Form == symbolic.Access:
		return t.Text
	}
	return ""
}

// termPrinter prints terms so that equal text means equal meaning.
type termPrinter struct {
	omitsLiterals bool
	known         map[*term]string
}

func newTermPrinter() *termPrinter { return &termPrinter{known: map[*term]string{}} }

// keyOf prints one term.
func keyOf(t *term) string { return newTermPrinter().print(t) }

const maxPrinted = 160

func (s *termPrinter) print(t *term) string {
	if spelled, ok := s.known[t]; ok {
		return spelled
	}
	s.known[t] = "cycle"
	spelled := s.compose(t)
	if len(spelled) > maxPrinted {
		hash := fnv.New64a()
		hash.Write([]byte(spelled))
		spelled = strconv.FormatUint(hash.Sum64(), 36)
	}
	s.known[t] = spelled
	return spelled
}

func (s *termPrinter) compose(t *term) string {
	name := t.Text
	switch {
	case s.omitsLiterals && isData(t):
		return "_"
	case t.Form == symbolic.Literal && t.Literal == ir.String:
		return strconv.Quote(t.Text)
	case t.Form == symbolic.Literal && t.Literal == ir.Null:
		return "null"
	case t.Form == symbolic.Literal:
		return t.Text
	case t.Form == symbolic.Closure:
		return "func"
	case t.Form == symbolic.Sequence:
		name = "list"
	}
	parts := s.all(t.Parts)
	if t.Form == symbolic.Record {
		slices.Sort(parts)
	}
	if len(parts) == 0 {
		return name
	}
	return name + "(" + strings.Join(parts, ",") + ")"
}

func (s *termPrinter) all(terms []*term) []string {
	spelled := make([]string, len(terms))
	for i, t := range terms {
		spelled[i] = s.print(t)
	}
	return spelled
}
