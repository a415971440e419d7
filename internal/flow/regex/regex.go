// Package regex says what a regular expression of any subject language can match.
package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/lists"
)

// Parse reads the part that the languages' regular expressions have in common. Lookarounds
// only narrow a match, so they are left out. It returns nil for what it cannot read.
func Parse(source string) *syntax.Regexp {
	source = strings.ReplaceAll(source, `\Z`, `\z`)
	for _, opener := range []string{"(?=", "(?!", "(?<=", "(?<!"} {
		for {
			before, rest, found := strings.Cut(source, opener)
			_, after, closed := strings.Cut(rest, ")")
			if !found || !closed {
				break
			}
			source = before + after
		}
	}
	parsed, _ := syntax.Parse(source, syntax.Perl)
	return parsed
}

// Side is one end of a text.
type Side int

// The sides.
const (
	Start Side = 0
	End   Side = -1
)

// Anchored reports whether every match touches one side of the text.
func Anchored(re *syntax.Regexp, side Side) bool {
	switch re.Op {
	case syntax.OpBeginText:
		return side == Start
	case syntax.OpEndText:
		return side == End
	case syntax.OpConcat, syntax.OpCapture:
		return Anchored(re.Sub[(len(re.Sub)+int(side))%len(re.Sub)], side)
	case syntax.OpAlternate:
		return lists.Every(re.Sub, func(sub *syntax.Regexp) bool { return Anchored(sub, side) })
	}
	return false
}

// LiteralPrefix returns the text that every match starts with, leaving out a choice of fixed words and the name of a subdomain.
func LiteralPrefix(re *syntax.Regexp) string {
	var prefix strings.Builder
	for i, sub := range re.Sub {
		switch {
		case re.Op != syntax.OpConcat || MayMatch(sub, '@'):
			return prefix.String()
		case sub.Op == syntax.OpLiteral:
			prefix.WriteString(string(sub.Rune))
		case (sub.Op == syntax.OpStar || sub.Op == syntax.OpPlus) && !isSubdomain(re.Sub[i:]):
			return prefix.String()
		}
	}
	return prefix.String()
}

// isSubdomain reports whether the first of a pattern's parts stays within a host's name, and the next is a domain of two labels or more.
func isSubdomain(parts []*syntax.Regexp) bool {
	if len(parts) < 2 || parts[1].Op != syntax.OpLiteral || strings.ContainsFunc(`/\?#:`, func(r rune) bool { return MayMatch(parts[0], r) }) {
		return false
	}
	domain, _, _ := strings.Cut(string(parts[1].Rune), "/")
	return strings.HasPrefix(domain, ".") && strings.Contains(strings.Trim(domain, "."), ".")
}

// OpensOwnPath reports whether every match starts with one slash and no second, and so names no host.
func OpensOwnPath(re *syntax.Regexp, source string) bool {
	parts := slices.DeleteFunc(slices.Clone(re.Sub), func(sub *syntax.Regexp) bool { return sub.Op == syntax.OpBeginText })
	if re.Op != syntax.OpConcat || len(parts) == 0 || parts[0].Op != syntax.OpLiteral || string(parts[0].Rune) != "/" {
		return false
	}
	source = strings.ReplaceAll(source, `\/`, "/")
	return strings.Contains(source, "/(?!/") || strings.Contains(source, "/(?![/") || (len(parts) > 1 && !optional(parts[1]) && !MayMatch(parts[1], '/'))
}

// MayMatch reports whether a character can be a part of a match.
func MayMatch(re *syntax.Regexp, r rune) bool {
	switch re.Op {
	case syntax.OpAnyChar:
		return true
	case syntax.OpAnyCharNotNL:
		return r != '\n'
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, r) || (re.Flags&syntax.FoldCase != 0 && slices.Contains(re.Rune, unicode.ToUpper(r)))
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			if re.Rune[i] <= r && r <= re.Rune[i+1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return MayMatch(sub, r) })
}

func optional(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpQuest || (re.Op == syntax.OpRepeat && re.Min == 0) ||
		(re.Op == syntax.OpCapture && optional(re.Sub[0]))
}
