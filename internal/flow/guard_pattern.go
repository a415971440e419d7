package flow

import (
	"regexp/syntax"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/flow/regex"
	"github.com/lingflow/lingflow/internal/ir"
)

// dangerousCharacters lists the characters without all of which a class of sink cannot be subverted.
var dangerousCharacters = [...]struct {
	class      model.Class
	characters string
}{
	{model.SQL | model.XPath | noApostrophe, "'"},
	{noDoubleQuote, `"`},
	{noKeyword, " \t("},
	{noKeyword, "eouEOU"},
	{model.Command, ";|&$`\n"},
	{model.Code, "("},
	{model.Template, "{"},
	{model.LDAP, "*()"},
	{model.Header | model.Log, "\n"},
	{model.XSS | model.XXE | noTag, "<"},
	{model.Path | relative, "/"},
	{model.Redirect, "/:"},
	{model.Path | model.SSRF, "."},
	{model.Prototype, "_"},
	{model.Regex, "(*+"},
	{model.Deserialization | model.TrustBoundary, " ;<(/"},
}

// safeWithin returns the classes for which a text of the allowed characters is safe.
func safeWithin(allowed func(rune) bool) model.Class {
	var safe model.Class
	for _, danger := range dangerousCharacters {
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
		return model.Path | noDots
	case absent == prototypeKey:
		return model.Prototype
	case len(absent) == 1:
		return safeWithin(func(r rune) bool { return r != rune(absent[0]) })
	}
	return 0
}

// compiled returns a pattern with its flags, as JavaScript spells them. Its number is 1 if it is global.
func compiled(pattern *value, flags string) *value {
	re := &value{kind: regexKind, text: pattern.text, exact: pattern.exact, fixed: pattern.fixed, truth: yes}
	if strings.Contains(flags, "m") {
		re.text = "(?m)" + re.text
	}
	if strings.Contains(flags, "g") {
		re.number = 1
	}
	return re
}

// flagsOf returns those that a call gives to its pattern.
func (m *machine) flagsOf(o operation) string {
	if m.language == ir.JavaScript {
		return o.at(1).text
	}
	for arg := range o.node.Each(ir.Arg) {
		if arg.Any(func(n ir.Node) bool { return n.Text() == "MULTILINE" || (n.Kind() == ir.Member && n.Text() == "M") }) {
			return "m"
		}
	}
	return ""
}

// parsePattern returns nil for a pattern that is not constant, or cannot be read. Such a one shows nothing.
func parsePattern(pattern *value) *syntax.Regexp {
	if !pattern.exact || len(pattern.text) > maxText {
		return nil
	}
	return regex.Parse(pattern.text)
}

// matchTest is the test that a text matches a pattern, which the call may itself tie to either end.
func matchTest(text, pattern *value, atStart, atEnd bool) *value {
	result := &value{labels: text.labels, checks: &checks{}}
	if len(text.labels) == 0 {
		return result
	}
	parsed := parsePattern(pattern)
	if parsed == nil || strings.HasPrefix(regex.LiteralPrefix(parsed), "http") { // so links are found in a text
		result.labels = flagged(text.labels, foundLink)
	}
	if parsed == nil {
		return result
	}
	safe := safeWithin(func(r rune) bool { return regex.MayMatch(parsed, r) })
	fromStart, prefix := atStart || regex.Anchored(parsed, regex.Start), regex.LiteralPrefix(parsed)
	keepsHost := fromStart && (fixesHost(prefix) || regex.OpensOwnPath(parsed, pattern.text))
	switch {
	case fromStart && (atEnd || regex.Anchored(parsed, regex.End)):
		if safe |= textOnly; keepsHost {
			safe |= destinations
		}
		result.checks.ifTrue, result.labels = factsAbout(text, safe), madeSafe(result.labels, safe)
	case keepsHost:
		result.checks.ifTrue = factsAbout(text, destinations)
	case !atStart:
		result.checks.ifFalse, result.labels = factsAbout(text, ruledOut(parsed)), madeSafe(result.labels, safe)
	}
	if fromStart && prefix != "" && prefix[0] != '/' {
		result.checks.ifTrue = append(result.checks.ifTrue, factsAbout(text, relative)...)
	}
	if fromStart && fixesScheme(prefix) {
		result.checks.ifTrue = append(result.checks.ifTrue, factsAbout(text, knownScheme)...)
	}
	return result
}

// ruledOut returns the classes for which a text with no match of a pattern is safe.
func ruledOut(re *syntax.Regexp) model.Class {
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar:
		return ruledOut(re.Sub[0])
	case syntax.OpLiteral:
		return safeWithout(string(re.Rune))
	case syntax.OpCharClass:
		return safeWithin(func(r rune) bool { return !regex.MayMatch(re, r) })
	case syntax.OpConcat:
		if len(re.Sub) == 2 && re.Sub[0].Op == syntax.OpBeginText {
			return ruledOut(re.Sub[1]) & relative
		}
	case syntax.OpAlternate:
		var safe model.Class
		for _, sub := range re.Sub {
			safe |= ruledOut(sub)
		}
		return safe
	}
	return 0
}
