package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeSwitch reports a protection that is switched off.
func (s *scan) judgeSwitch(at site) {
	message := at.Say
	if (at.rule == debugMode || at.rule == scriptReadableCookie) && slices.Contains(at.Is, defaultOf(s.Origin(at.value))) {
		message = "The default is the unsafe one, and holds wherever the environment does not set this."
	} else if !s.hasListedValue(at) {
		return
	}
	if !s.isIntended(at) {
		s.reportAs(s.severityOfSwitch(at), at.rule, at.node, message)
	}
}

// isIntended reports whether the code around a setting shows that it is right there.
func (s *scan) isIntended(at site) bool {
	switch at.rule {
	case debugMode, exposedInternals:
		return isOptIn(at.node) || forDevelopment(at.node)
	case scriptReadableCookie: // a page's scripts are meant to read a CSRF token
		return s.bodyMentions(at.node, "csrf xsrf") && !strs.ContainsFold(at.name, "session")
	}
	// This is Go's way to put a check of one's own in place of the default.
	return at.name == "InsecureSkipVerify" && s.bodyMentions(at.node, "verifypeercertificate verifyconnection")
}

// severityOfSwitch is less for a protection that is off only under a condition, or only in development.
func (s *scan) severityOfSwitch(at site) finding.Severity {
	switch rule := at.rule; {
	case rule == csrfOff && s.needsNoCSRF(at.node), rule == autoescapeOff && s.rendersNoPages(at.node.Parent()):
		return finding.Low
	case rule == weakCipher, rule == weakKey, rule == weakPasswordHash, rule == plaintextPassword: // what these store outlasts the condition
	case isOptIn(at.node) || forDevelopment(at.node):
		return max(rule.Severity, finding.Medium) - 1
	}
	return at.rule.Severity
}

// defaultOf returns "true" or "false" for a switch that is read from the environment with a default, and else "".
func defaultOf(value ir.Node) string {
	isOn := func(node ir.Node) bool { return strs.OneOf(strings.ToLower(node.Text()), "true", "1", "yes", "on") }
	if value.Kind() == ir.Unary || value.Kind() == ir.Choice || (value.Kind() == ir.Binary && (!strs.OneOf(value.Text(), "==", "in") || !value.Child(ir.Right).Any(isOn))) {
		return ""
	}
	lookup := value.Search(func(call ir.Node) bool {
		return call.Kind() == ir.Call && strs.ContainsFold(call.Child(ir.Callee).Source(), "env", "config") && call.Argument(1, "default").OK()
	})
	switch fallback := lookup.Argument(1, "default"); {
	case isOn(fallback):
		return "true"
	case strs.OneOf(strings.ToLower(fallback.Text()), "false", "0", "no", "off"):
		return "false"
	}
	return ""
}

// judgeUnset reports a template engine for pages that is made without the option that escapes.
func (s *scan) judgeUnset(at site) {
	isPage := func(name ir.Node) bool {
		return name.Kind() == ir.String && strings.HasSuffix(name.Text(), ".html") && !strings.Contains(name.Text(), " ")
	}
	if !at.value.OK() && !hasHiddenOptions(at.node) && s.bodyHas(at.node, "a page", isPage) {
		s.report(at.rule, at.node, at.Say)
	}
}

// judgeFirst judges a list of which only the first item takes effect.
func (s *scan) judgeFirst(at site) {
	if path := strs.PhraseOf(s.file.Path); path.Has("settings") && path.Has("ci test tests testing") {
		return // Django advises a fast hasher for tests
	}
	at.value = s.Origin(at.value).Child(ir.Item)
	s.judgeSwitch(at)
}

// judgeMissingItem reports a list that holds the entry's default, but nothing that mentions what it needs.
func (s *scan) judgeMissingItem(at site) {
	items := lists.Map(slices.Collect(at.value.Find(ir.String)), ir.Node.Text)
	if at.value.Kind() == ir.List && slices.Contains(items, at.Default) && !strs.ContainsFold(strings.Join(items, " "), at.Is...) {
		s.report(at.rule, at.node.Child(ir.Target), at.Say)
	}
}

// judgeDisabling reports a feature whose customiser switches it off.
func (s *scan) judgeDisabling(at site) {
	for member := range at.value.Find(ir.Member) {
		if member.Text() == "disable" {
			s.judgeSwitch(at)
		}
	}
}

// rendersNoPages reports whether a call makes a Jinja environment for strings, such as file names, with no sign of HTML.
func (s *scan) rendersNoPages(call ir.Node) bool {
	return strings.HasSuffix(call.Child(ir.Callee).Text(), "Environment") && !strs.ContainsFold(call.Source(), "loader") && !s.fileMentions("html flask request")
}
