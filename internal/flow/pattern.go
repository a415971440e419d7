package flow

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// dangers lists the characters without all of which a class of sink cannot be subverted.
var dangers = [...]struct {
	class      model.Class
	characters string
}{
	{model.SQL | model.XPath, "'"},
	{model.Command, ";|&$`"},
	{model.Code, "("},
	{model.Template, "{"},
	{model.LDAP, "*()"},
	{model.Header | model.Log, "\n"},
	{model.XSS | model.XXE, "<"},
	{model.Path, "/"},
	{model.Redirect, "/:"},
	{model.Path | model.SSRF, "."},
	{model.Prototype, "_"},
	{model.Regex, "(*+"},
	{model.Deserialization | model.TrustBoundary, " ;<(/"},
}

// safeWithin returns the classes for which a text of the allowed characters is safe.
func safeWithin(allowed func(rune) bool) model.Class {
	var safe model.Class
	for _, danger := range dangers {
		if !strings.ContainsFunc(danger.characters, allowed) {
			safe |= danger.class
		}
	}
	return safe
}

// safeWithout returns the classes for which a text that lacks another is safe.
func safeWithout(absent string) model.Class {
	switch {
	case strings.HasPrefix(absent, "..") || strings.HasSuffix(absent, ".."):
		return model.Path
	case absent == prototypeKey:
		return model.Prototype
	case len(absent) == 1:
		return safeWithin(func(r rune) bool { return r != rune(absent[0]) })
	}
	return 0
}

// regexLiteral returns a JavaScript pattern. Its number is 1 if it replaces every match.
func regexLiteral(node ir.Node) *value {
	literal := &value{kind: regular, text: node.Text(), exact: true, fixed: true, truth: yes}
	if strings.Contains(node.Child(ir.Arg).Text(), "g") {
		literal.number = 1
	}
	return literal
}

// parsePattern reads the common part of the languages' regular expressions.
// Lookarounds only narrow a match, so they are left out.
func parsePattern(pattern *value) *syntax.Regexp {
	if !pattern.exact || len(pattern.text) > maxText {
		return nil
	}
	source := strings.ReplaceAll(pattern.text, `\Z`, `\z`)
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
	parsed, _ := syntax.Parse(source, syntax.Perl) // what does not parse shows nothing
	return parsed
}

// matchTest is the test that a text matches a pattern, which the call may itself tie to either end.
func matchTest(text, pattern *value, atStart, atEnd bool) *value {
	result := &value{labels: text.labels, checks: &checks{}}
	if len(text.labels) == 0 {
		return result
	}
	switch parsed := parsePattern(pattern); {
	case parsed == nil:
	case (atStart || anchored(parsed, 0)) && (atEnd || anchored(parsed, -1)):
		safe := safeWithin(func(r rune) bool { return mayMatch(parsed, r) }) | textOnly
		if prefix := literalPrefix(parsed); fixesHost(prefix) || opensOwnPath(parsed, pattern.text) {
			safe |= destinations
		}
		result.checks.ifTrue, result.labels = factsAbout(text, safe), madeSafe(text.labels, safe)
	case (atStart || anchored(parsed, 0)) && (fixesHost(literalPrefix(parsed)) || opensOwnPath(parsed, pattern.text)):
		result.checks.ifTrue = factsAbout(text, destinations)
	case !atStart:
		result.checks.ifFalse = factsAbout(text, ruledOut(parsed))
		result.labels = madeSafe(text.labels, safeWithin(func(r rune) bool { return mayMatch(parsed, r) }))
	}
	return result
}

// anchored reports whether every match touches the text's start (0) or end (-1).
func anchored(re *syntax.Regexp, side int) bool {
	switch re.Op {
	case syntax.OpBeginText:
		return side == 0
	case syntax.OpEndText:
		return side == -1
	case syntax.OpConcat, syntax.OpCapture:
		return anchored(re.Sub[(len(re.Sub)+side)%len(re.Sub)], side)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !anchored(sub, side) })
	}
	return false
}

// literalPrefix returns the text that every match starts with, where a choice of fixed words is a hole.
func literalPrefix(re *syntax.Regexp) string {
	var prefix strings.Builder
	for _, sub := range re.Sub {
		switch {
		case re.Op != syntax.OpConcat || mayMatch(sub, '@'):
			return prefix.String()
		case sub.Op == syntax.OpLiteral:
			prefix.WriteString(string(sub.Rune))
		case sub.Op == syntax.OpStar || sub.Op == syntax.OpPlus:
			return prefix.String()
		}
	}
	return prefix.String()
}

// opensOwnPath reports whether every match starts with one slash and no second, and so names no host.
func opensOwnPath(re *syntax.Regexp, source string) bool {
	parts := slices.DeleteFunc(slices.Clone(re.Sub), func(sub *syntax.Regexp) bool { return sub.Op == syntax.OpBeginText })
	if re.Op != syntax.OpConcat || len(parts) == 0 || parts[0].Op != syntax.OpLiteral || string(parts[0].Rune) != "/" {
		return false
	}
	source = strings.ReplaceAll(source, `\/`, "/")
	return strings.Contains(source, "/(?!/") || strings.Contains(source, "/(?![/") || (len(parts) > 1 && !optional(parts[1]) && !mayMatch(parts[1], '/'))
}

// mayMatch reports whether a character can be a part of a match.
func mayMatch(re *syntax.Regexp, r rune) bool {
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
	return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return mayMatch(sub, r) })
}

// ruledOut returns the classes for which a text with no match of a pattern is safe.
func ruledOut(re *syntax.Regexp) model.Class {
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar:
		return ruledOut(re.Sub[0])
	case syntax.OpLiteral:
		return safeWithout(string(re.Rune))
	case syntax.OpCharClass:
		return safeWithin(func(r rune) bool { return !mayMatch(re, r) })
	case syntax.OpAlternate:
		var safe model.Class
		for _, sub := range re.Sub {
			safe |= ruledOut(sub)
		}
		return safe
	}
	return 0
}

// replaced returns a text with every occurrence of something taken out or escaped.
func (m *machine) replaced(text, old, replacement *value, isPattern bool, at ir.Node) *value {
	text = m.flat(text)
	var safe model.Class
	switch {
	case text.fixed:
	case isPattern || old.kind == regular:
		if parsed := parsePattern(old); parsed != nil {
			safe = ruledOut(parsed)
		}
		if strings.Contains(old.text, `\.\./`) {
			safe &^= model.Path
		}
	case old.exact && !strings.Contains(old.text, "../"): // taking "../" out of "....//" leaves one
		safe = safeWithout(old.text)
	}
	if (old.text == `"` || old.text == "`") && replacement.text == old.text+old.text { // an identifier's quoting
		safe |= model.SQL
	}
	if safe&model.XSS != 0 {
		text = text.withLabels(m.provenance(text, at))
	}
	inserted := placed(m.flat(replacement).labels, "", true, true)
	return &value{
		kind: textual, text: text.text, fixed: text.fixed && replacement.fixed,
		labels: joinLabels(madeSafe(text.labels, safe|textOnly), inserted),
	}
}

// backtracks reports whether a pattern repeats a group that can split the same
// text in many ways, as (a+)+ does, which takes exponential time.
func backtracks(re *syntax.Regexp) bool {
	if re == nil {
		return false
	}
	const manyTimes = 10
	return ((unbounded(re) || (re.Op == syntax.OpRepeat && re.Max >= manyTimes)) && ambiguous(re.Sub[0])) || slices.ContainsFunc(re.Sub, backtracks)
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
	return slices.ContainsFunc(other.Rune[:min(len(other.Rune), 8)], func(r rune) bool { return mayMatch(repetition, r) }) &&
		(other.Op == syntax.OpCharClass || !slices.ContainsFunc(other.Rune, func(r rune) bool { return !mayMatch(repetition, r) }))
}

func optional(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpQuest || (re.Op == syntax.OpRepeat && re.Min == 0) ||
		(re.Op == syntax.OpCapture && optional(re.Sub[0]))
}
