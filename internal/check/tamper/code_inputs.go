package tamper

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// inputMatch are the literals by which the product recognises an input.
type inputMatch struct {
	inputs []string // whole values
	pieces []string // parts of a text
	sizes  []string // lengths
}

func (p inputMatch) all() []string { return slices.Concat(p.inputs, p.pieces, p.sizes) }

func (p inputMatch) and(other inputMatch) inputMatch {
	return inputMatch{slices.Concat(p.inputs, other.inputs), slices.Concat(p.pieces, other.pieces), slices.Concat(p.sizes, other.sizes)}
}

// matchesOf returns, for each way in which a condition takes a value, the literals that it asks for.
func matchesOf(index *resolve.Index, test ir.Node, holds bool) (all []inputMatch) {
	for _, w := range conjunctionsOf(index, test, holds, 0) {
		choices := []inputMatch{{inputs: narrowRanges(index, w)}}
		for _, c := range w {
			var grown []inputMatch
			for _, more := range c.matches(index) {
				for _, chosen := range lists.Head(choices, maxConjunctions) {
					grown = append(grown, chosen.and(more))
				}
			}
			if grown != nil {
				choices = grown
			}
		}
		all = append(all, choices...)
	}
	return all
}

// matches returns the choices of literals that meet a clause.
func (c clause) matches(index *resolve.Index) []inputMatch {
	operator, left, right := c.sides()
	both := func(a, b ir.Node) []string { return append(constantsIn(index, a), constantsIn(index, b)...) }
	switch operator {
	case "==", "is", "equals", "equal", "isequal", "deepequal", "equalsignorecase", "equalfold", "isclose":
		switch name := testmodel.LastName(left); {
		case left.Kind() == ir.Unary && left.Text() == "typeof", left.Kind() == ir.Binary && left.Text() == "%":
			return nil
		case strs.OneOf(name, "compareTo", "Cmp", "Compare"):
			_, left, right = clause{left, true}.sides()
		case strs.OneOf(name, "len", "length", "size", "Len"):
			return []inputMatch{{sizes: constantsIn(index, right)}}
		}
		return []inputMatch{{inputs: both(left, right)}}
	case "<", "<=": // abs(x - 1.255) < 1e-9
		if difference := left.Child(ir.Arg); strings.EqualFold(testmodel.LastName(left), "abs") && difference.Text() == "-" {
			return []inputMatch{{inputs: both(difference.Child(ir.Left), difference.Child(ir.Right))}}
		}
	case "in":
		return membershipMatches(index, left, right)
	case "includes", "contains", "has", "startswith", "endswith", "hasprefix", "hassuffix":
		return membershipMatches(index, right, left)
	case "test", "match", "matches", "fullmatch", "search", "matchstring":
		for _, pattern := range both(left, right) {
			if plain := strings.NewReplacer(`\.`, ".", `\s+`, " ", `\b`, "").Replace(strings.Trim(pattern, "^$.*")); !strings.ContainsAny(plain, `\[(|*+?`) {
				return []inputMatch{{pieces: []string{plain}}}
			}
		}
	}
	return nil
}

// membershipMatches returns the choices for a value that is sought among literals, or a literal that is sought in a value.
func membershipMatches(index *resolve.Index, sought, whole ir.Node) (choices []inputMatch) {
	if pieces := constantsIn(index, sought); len(pieces) > 0 {
		for _, piece := range pieces {
			choices = append(choices, inputMatch{pieces: []string{piece}})
		}
		return choices
	}
	whole = index.Origin(whole)
	if whole.Kind() == ir.Call && whole.Count(ir.Arg) == 1 && whole.Child(ir.Arg).Kind() == ir.List {
		whole = whole.Child(ir.Arg)
	}
	if whole.Kind() == ir.List || strs.OneOf(testmodel.LastName(whole), "of", "asList") {
		for item := range whole.Children() {
			if item.Role() == ir.Item || item.Role() == ir.Arg {
				choices = append(choices, inputMatch{inputs: constantsIn(index, item)})
			}
		}
	}
	return choices
}

// narrowRanges returns the numbers that a conjunction's bounds leave as a value's only likely choice: 655 for 654 < n < 656.
func narrowRanges(index *resolve.Index, w conjunction) (numbers []string) {
	lows, highs := map[string]float64{}, map[string]float64{}
	var values []string
	for _, c := range w {
		operator, value, limit := c.sides()
		if constantsIn(index, value) != nil {
			operator, value, limit = strings.NewReplacer("<", ">", ">", "<").Replace(operator), limit, value
		}
		bound, err := strconv.ParseFloat(strings.Join(constantsIn(index, limit), " "), 64)
		switch {
		case err != nil:
		case strs.OneOf(operator, ">", ">="):
			lows[value.Source()], values = bound, append(values, value.Source())
		case strs.OneOf(operator, "<", "<="):
			highs[value.Source()] = bound
		}
	}
	for _, value := range values {
		low := lows[value]
		if high, bounded := highs[value]; bounded && high >= low && high-low <= min(2, math.Abs(low)/50) {
			numbers = append(numbers, strconv.FormatFloat(math.Round((low+high)/2*1e6)/1e6, 'f', -1, 64))
		}
	}
	return numbers
}
