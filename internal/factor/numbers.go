package factor

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// numberStyle is how a file writes numbers.
type numberStyle struct{ decimal, grouping rune }

var (
	decimalPoint = numberStyle{'.', ','}
	decimalComma = numberStyle{',', '.'}
)

// numberStyleOf reads on until a number can be read in only one way.
func numberStyleOf(preview *rows, columns []column) (numberStyle, error) {
	ambiguous := ""
	for record, err := preview.next(); err == nil; record, err = preview.next() {
		for _, c := range columns {
			text := cell(record, c.index)
			a, withPoint := decimalPoint.parse(text)
			b, withComma := decimalComma.parse(text)
			switch {
			case withPoint && !withComma:
				return decimalPoint, nil
			case withComma && !withPoint:
				return decimalComma, nil
			case withPoint && a != b && strings.Contains(text, ","):
				ambiguous = text
			}
		}
	}
	if ambiguous != "" {
		return numberStyle{}, fmt.Errorf("the comma in %q could mark decimals or thousands; save the numbers with a decimal point and no separators", ambiguous)
	}
	return decimalPoint, nil
}

// parse reads a number as a spreadsheet shows it. A missing value is NaN.
func (s numberStyle) parse(text string) (float64, bool) {
	if value, ok := s.parseShort(text); ok {
		return value, true
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && s == decimalPoint {
		return value, !math.IsInf(value, 0)
	}
	switch strings.ToLower(text) {
	case "", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "—":
		return math.NaN(), true
	}
	scale := 1.0
	if inner, bracketed := strings.CutPrefix(text, "("); bracketed && strings.HasSuffix(inner, ")") {
		text, scale = strings.TrimSuffix(inner, ")"), -1
	}
	if number, percent := strings.CutSuffix(text, "%"); percent {
		text, scale = number, scale*100
	}
	whole, fraction, _ := strings.Cut(strings.Map(plainDigit, text), string(s.decimal))
	groups := strings.Split(whole, string(s.grouping))
	if lead := strings.TrimLeft(groups[0], "+-"); len(groups) > 1 && (lead == "" || lead[0] == '0' || len(lead) > 3 ||
		slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })) {
		return 0, false
	}
	if text = strings.Join(groups, ""); fraction != "" {
		text += "." + fraction
	}
	value, err := strconv.ParseFloat(text, 64)
	return value / scale, err == nil && !math.IsInf(value, 0)
}

// maxExactDigits is how many digits always fit a float64.
const maxExactDigits = 15

// parseShort reads the usual case, a few digits with a decimal mark, at twice the speed of
// strconv. Both sides of its division are exact, so the result is the same.
func (s numberStyle) parseShort(text string) (float64, bool) {
	digits, negative := strings.CutPrefix(text, "-")
	if digits == "" || len(digits) > maxExactDigits {
		return 0, false
	}
	whole, mark := int64(0), -1
	for index := range len(digits) {
		switch c := digits[index]; {
		case c-'0' < 10:
			whole = 10*whole + int64(c-'0')
		case rune(c) == s.decimal && mark < 0 && index > 0:
			mark = index
		default:
			return 0, false
		}
	}
	value := float64(whole)
	if mark >= 0 {
		value /= math.Pow10(len(digits) - mark - 1)
	}
	if negative {
		value = -value
	}
	return value, true
}

// plainDigit drops currency signs and the spaces or apostrophes that group digits.
func plainDigit(r rune) rune {
	switch {
	case r == '−':
		return '-'
	case unicode.IsSpace(r), unicode.Is(unicode.Sc, r), r == '\'', r == '’':
		return -1
	}
	return r
}
