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
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// enumPrefix marks the name of an enumeration's member among literals.
const enumPrefix = "\x00"

// isTrivial reports whether a literal is one that base cases and guards test for.
func isTrivial(literal string) bool {
	return strs.OneOf(literal, "0", "1", "-1", "2", "true", "false") || strings.HasPrefix(literal, enumPrefix) ||
		utf8.RuneCountInString(literal) < 2 && !strings.ContainsAny(literal, "3456789")
}

func nonTrivial(literals []string) []string {
	return slices.DeleteFunc(slices.Clone(literals), isTrivial)
}

func isNumber(literal string) bool {
	_, err := strconv.ParseFloat(literal, 64)
	return err == nil
}

// isDomainTerm reports whether a literal can be a word or code of the domain, as a currency or a month is.
func isDomainTerm(literal string) bool {
	if value, err := strconv.ParseFloat(literal, 64); err == nil {
		return value == math.Trunc(value) && (value <= 13 || value >= 200 && value < 600)
	}
	return !strings.ContainsAny(literal, " @,") && !looksMadeUp(literal)
}

func isUnusual(literal string) bool { return !isDomainTerm(literal) }

// looksMadeUp reports whether a literal looks made up for a test: it is no limit, size, status code, keyword or symbol.
func looksMadeUp(literal string) bool {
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

func isArbitraryNumber(literal string) bool { return isNumber(literal) && looksMadeUp(literal) }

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
			literals = append(literals, enumPrefix+node.Text())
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

func isName(node ir.Node) bool { return node.Kind() == ir.Name }
