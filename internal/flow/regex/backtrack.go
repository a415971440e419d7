package regex

import (
	"regexp/syntax"
	"slices"
)

// Backtracks reports whether a pattern repeats a group that can split the same
// text in many ways, as (a+)+ does, which takes exponential time.
func Backtracks(re *syntax.Regexp) bool {
	if re == nil {
		return false
	}
	const manyTimes = 10
	return ((unbounded(re) || (re.Op == syntax.OpRepeat && re.Max >= manyTimes)) && ambiguous(re.Sub[0])) || slices.ContainsFunc(re.Sub, Backtracks)
}

func unbounded(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpPlus || (re.Op == syntax.OpRepeat && re.Max < 0)
}

// ambiguous reports whether a repeated body has an inner repetition that could also match all else that the body needs.
func ambiguous(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpCapture, syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, ambiguous)
	case syntax.OpConcat:
		required := slices.DeleteFunc(slices.Clone(re.Sub), optional)
		return slices.ContainsFunc(re.Sub, func(inner *syntax.Regexp) bool {
			return ambiguous(inner) && !slices.ContainsFunc(required, func(other *syntax.Regexp) bool { return other != inner && !overlap(inner, other) })
		})
	}
	return unbounded(re)
}

// overlap reports whether a repetition can match what a single character, or a run of them, does.
func overlap(repetition, other *syntax.Regexp) bool {
	if unbounded(other) {
		other = other.Sub[0]
	}
	if other.Op != syntax.OpCharClass && other.Op != syntax.OpLiteral {
		return false
	}
	return slices.ContainsFunc(other.Rune[:min(len(other.Rune), 8)], func(r rune) bool { return MayMatch(repetition, r) }) &&
		(other.Op == syntax.OpCharClass || !slices.ContainsFunc(other.Rune, func(r rune) bool { return !MayMatch(repetition, r) }))
}
