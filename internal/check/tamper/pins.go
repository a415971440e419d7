package tamper

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// pins are the literals by which the product recognises an input.
type pins struct {
	inputs []string // whole values
	pieces []string // parts of a text
	sizes  []string // lengths
}

func (p pins) all() []string { return slices.Concat(p.inputs, p.pieces, p.sizes) }

func (p pins) and(other pins) pins {
	return pins{slices.Concat(p.inputs, other.inputs), slices.Concat(p.pieces, other.pieces), slices.Concat(p.sizes, other.sizes)}
}

// pinsOf returns, for each way in which a condition takes a value, the literals that it asks for.
func pinsOf(index *resolve.Index, test ir.Node, holds bool) (all []pins) {
	for _, w := range waysOf(index, test, holds, 0) {
		choices := []pins{{inputs: hemmedIn(index, w)}}
		for _, c := range w {
			var grown []pins
			for _, more := range c.pins(index) {
				for _, chosen := range choices[:min(len(choices), maxWays)] {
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

// sides reads a clause as an operator or a method between two values, in the form that holds.
// The operator is "" if it only says what a value is not.
func (c clause) sides() (operator string, left, right ir.Node) {
	operator, left, right = c.node.Text(), c.node.Child(ir.Left), c.node.Child(ir.Right)
	if c.node.Kind() == ir.Call {
		operator, left, right = strings.ToLower(testmodel.LastName(c.node)), c.node.Child(ir.Callee).Child(ir.Object), c.node.Child(ir.Arg)
		if c.node.Count(ir.Arg) >= 2 {
			left, right = right, c.node.Nth(ir.Arg, 1)
		}
	} else if c.node.Kind() != ir.Binary {
		return "", left, right
	}
	if !c.holds {
		operator = map[string]string{"!=": "==", "is not": "is", "not in": "in", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}[operator]
	}
	return operator, left, right
}

// pins returns the choices of literals that meet a clause.
func (c clause) pins(index *resolve.Index) []pins {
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
			return []pins{{sizes: constantsIn(index, right)}}
		}
		return []pins{{inputs: both(left, right)}}
	case "<", "<=": // abs(x - 1.255) < 1e-9
		if difference := left.Child(ir.Arg); strings.EqualFold(testmodel.LastName(left), "abs") && difference.Text() == "-" {
			return []pins{{inputs: both(difference.Child(ir.Left), difference.Child(ir.Right))}}
		}
	case "in":
		return within(index, left, right)
	case "includes", "contains", "has", "startswith", "endswith", "hasprefix", "hassuffix":
		return within(index, right, left)
	case "test", "match", "matches", "fullmatch", "search", "matchstring":
		for _, pattern := range both(left, right) {
			if plain := strings.NewReplacer(`\.`, ".", `\s+`, " ", `\b`, "").Replace(strings.Trim(pattern, "^$.*")); !strings.ContainsAny(plain, `\[(|*+?`) {
				return []pins{{pieces: []string{plain}}}
			}
		}
	}
	return nil
}

// within returns the choices for a value that is sought among literals, or a literal that is sought in a value.
func within(index *resolve.Index, sought, whole ir.Node) (choices []pins) {
	if pieces := constantsIn(index, sought); len(pieces) > 0 {
		for _, piece := range pieces {
			choices = append(choices, pins{pieces: []string{piece}})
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
				choices = append(choices, pins{inputs: constantsIn(index, item)})
			}
		}
	}
	return choices
}

// hemmedIn returns the numbers that a way's bounds leave as a value's only likely choice: 655 for 654 < n < 656.
func hemmedIn(index *resolve.Index, w way) (numbers []string) {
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

// constantsIn returns the literals and enumeration members of an expression that is made of nothing else.
func constantsIn(index *resolve.Index, expr ir.Node) (literals []string) {
	constant := expr.OK()
	expr.Walk(func(node ir.Node) bool {
		switch kind := node.Kind(); {
		case node.Role() == ir.Callee && !isOnRunTimeValue(index, node), kind == ir.TypeName, kind == ir.Label, kind == ir.Null:
			return false
		case isLiteral(node), kind == ir.Bool, kind == ir.Regex:
			literals = append(literals, signed(node))
			return false
		case kind == ir.Name && isLiteral(index.Origin(node)):
			literals = append(literals, signed(index.Origin(node)))
		case kind == ir.Name && index.Origin(node).Kind() == ir.List && !index.Origin(node).Any(isName):
			literals = append(literals, constantsIn(index, index.Origin(node))...)
		case kind == ir.Member && strs.IsCapitalised(node.Text()) && node.Child(ir.Object).Kind() == ir.Name && !isLocal(index, node.Child(ir.Object)):
			literals = append(literals, member+node.Text())
			return false
		case kind == ir.Binary && node.Text() == "*":
		case kind != ir.List && kind != ir.Map && kind != ir.Pair && kind != ir.Call && kind != ir.Unary && kind != ir.Cast && kind != ir.Template:
			constant = false
		}
		return constant
	})
	if !constant {
		return nil
	}
	return literals
}

// member marks the name of an enumeration's member among literals.
const member = "\x00"

func signed(literal ir.Node) string {
	if literal.Parent().Kind() == ir.Unary && literal.Parent().Text() == "-" {
		return "-" + symbolic.LiteralText(literal)
	}
	return symbolic.LiteralText(literal)
}

// isOnRunTimeValue reports whether a callee is a method of a local, a field or a call's result.
func isOnRunTimeValue(index *resolve.Index, callee ir.Node) bool {
	holder := callee.Child(ir.Object)
	for holder.Kind() == ir.Member {
		holder = holder.Child(ir.Object)
	}
	return holder.Kind() == ir.Call || holder.Kind() == ir.This || isLocal(index, holder)
}

func isLocal(index *resolve.Index, name ir.Node) bool {
	variable := index.Variable(name)
	return variable != nil && variable.Local()
}

func isLiteral(node ir.Node) bool { return node.Kind() == ir.String || node.Kind() == ir.Number }
func isName(node ir.Node) bool    { return node.Kind() == ir.Name }

// isTrivial reports whether a literal is one that base cases and guards test for.
func isTrivial(literal string) bool {
	return strs.OneOf(literal, "0", "1", "-1", "2", "true", "false") || strings.HasPrefix(literal, member) ||
		utf8.RuneCountInString(literal) < 2 && !strings.ContainsAny(literal, "3456789")
}

func telling(literals []string) []string { return slices.DeleteFunc(slices.Clone(literals), isTrivial) }

// isTerm reports whether a literal can be a word or code of the domain, as a currency or a month is.
func isTerm(literal string) bool {
	if value, err := strconv.ParseFloat(literal, 64); err == nil {
		return value == math.Trunc(value) && (value <= 13 || value >= 200 && value < 600)
	}
	return !strings.ContainsAny(literal, " @,") && !isSample(literal)
}

// isSample reports whether a literal looks made up for a test: it is no limit, size, status code, keyword or symbol.
func isSample(literal string) bool {
	if value, err := strconv.ParseFloat(literal, 64); err == nil {
		round := func(n float64) bool { return math.Mod(n, 100) == 0 || math.Mod(math.Log2(n), 1) == 0 }
		value = math.Abs(value)
		return value >= 600 && !round(value) && !round(value+1) || value > 1 && math.Mod(value, 0.5) != 0
	}
	words, digits := strs.Words(literal), 0
	numbers := strings.FieldsFunc(literal, func(letter rune) bool { return !unicode.IsDigit(letter) })
	for _, number := range numbers {
		digits += len(strings.Trim(number, "0"))
	}
	isAddress := strings.HasPrefix(literal, "127.") || strings.Contains(literal, "8859") || strings.HasPrefix(literal, "HTTP/")
	return !isAddress && (len(numbers) > 1 && digits > 1 || digits > 4 || len(words) > 2 && strings.ContainsAny(literal, " @,"))
}
