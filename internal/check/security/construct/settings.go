package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// settingAt reads a node as the giving of a value to a key: a keyword argument, an
// entry of a literal, an assignment, or a call such as setHeader("key", value).
func settingAt(node ir.Node) (key string, value ir.Node) {
	switch node.Kind() {
	case ir.Pair:
		return node.Text(), node.Child(ir.Value)
	case ir.Assign:
		return nameOf(node.Child(ir.Target)), node.Child(ir.Value)
	case ir.Call:
		if first := node.Child(ir.Arg); first.Kind() == ir.String && node.Count(ir.Arg) == 2 &&
			strs.PhraseOf(node.Child(ir.Callee).Text()).Has("set setdefault setenv add put header append") {
			return first.Text(), node.Nth(ir.Arg, 1)
		}
	}
	return "", ir.Node{}
}

func (s *scan) checkSetting(node ir.Node) {
	key, value := settingAt(node)
	if !value.OK() {
		return
	}
	for _, e := range s.catalog.settings[key] {
		if (slices.Contains(e.Set, key) || slices.Contains(e.Set, outerKey(node)+"."+key)) && (e.On == nil || matchesAny(e.On, s.owners(node))) {
			s.judge(site{e, node, value, key})
		}
	}
}

// outerKey returns the key or field under which a setting's own object lies.
func outerKey(setting ir.Node) string {
	if setting.Kind() == ir.Assign {
		return nameOf(setting.Child(ir.Target).Child(ir.Object))
	}
	key, _ := settingAt(setting.Parent().Parent())
	return key
}

// Owners of settings that are not a library's.
const (
	ownerSettings = "<settings>" // a module or class of settings
	ownerUnknown  = "?"
)

// owners returns the names of what a setting is given to.
func (s *scan) owners(setting ir.Node) []string {
	if setting.Kind() == ir.Call {
		return s.namesOf(setting.Child(ir.Callee))
	}
	if setting.Kind() == ir.Pair {
		return s.receiversOf(setting.Parent())
	}
	if object := setting.Child(ir.Target).Child(ir.Object); object.OK() {
		if names := s.namesOf(object); names != nil {
			return names
		}
		return []string{ownerUnknown}
	}
	if !setting.Enclosing(ir.Func).OK() && (strs.ContainsFold(setting.File().Path, "settings", "config") || strs.ContainsFold(setting.Enclosing(ir.Class).Text(), "settings", "config")) {
		return []string{ownerSettings}
	}
	return nil
}

// receiversOf returns the names of the calls that take a set of options, and of its own type.
func (s *scan) receiversOf(options ir.Node) []string {
	for options.Kind() != ir.Call && !options.Child(ir.Type).OK() && slices.Contains([]ir.Kind{ir.Map, ir.Pair, ir.Call, ir.Spread, ir.Cast}, options.Parent().Kind()) {
		options = options.Parent()
	}
	if options.Kind() == ir.Call {
		names := s.namesOf(options.Child(ir.Callee))
		if first := options.Child(ir.Arg); first.Kind() == ir.Name { // add_middleware(Class, option=...)
			names = append(names, s.Resolve(first).Names()...)
		}
		return names
	}
	names := s.Resolve(options).Names()
	if target := options.Parent().Child(ir.Target); options.Role() == ir.Value && s.Variable(target) != nil {
		for _, use := range s.Uses(s.Variable(target)) {
			if use.Parent().Kind() == ir.Spread || use.Parent().Kind() == ir.Pair {
				use = use.Parent()
			}
			if use.Role() == ir.Arg {
				names = append(names, s.namesOf(use.Parent().Child(ir.Callee))...)
			}
		}
	}
	return names
}

// holds reports whether a site's value, or an item of it, is one of those that its entry lists.
func (s *scan) holds(at site) bool {
	if at.Is == nil {
		return true
	}
	if !at.value.OK() {
		return at.Default != "" && slices.Contains(at.Is, at.Default)
	}
	values := []ir.Node{at.value}
	if list := s.Origin(at.value); list.Kind() == ir.List {
		values = slices.Collect(list.Each(ir.Item))
	} else if list.Kind() == ir.Call && strs.OneOf(list.Child(ir.Callee).Text(), "of", "asList", "singletonList") {
		values = slices.Collect(list.Each(ir.Arg))
	} else if strs.OneOf(list.Child(ir.Callee).Text(), "set", "frozenset", "Set") {
		values = slices.Collect(list.Child(ir.Arg).Each(ir.Item))
	}
	return slices.ContainsFunc(values, func(value ir.Node) bool {
		if constant, ok := s.Constant(value); ok {
			if constant.Kind == ir.Null {
				return slices.Contains(at.Is, "<null>")
			}
			return slices.ContainsFunc(at.Is, func(want string) bool { return strings.EqualFold(want, constant.Text) })
		}
		refs := s.Resolve(value) // a parameter's default is not all that it may be
		return refs.Known() && matchesAny(slices.DeleteFunc(expandAll(at.Is), func(want string) bool { return want == "*" }), refs.Names())
	})
}

// judgeSwitch reports a protection that is switched off. One that is off only
// under a condition, or only in development, counts for less.
func (s *scan) judgeSwitch(at site) {
	if (at.rule == debugMode || at.rule == scriptReadableCookie) && slices.Contains(at.Is, defaultOf(s.Origin(at.value))) {
		at.Say = "The default is the unsafe one, and holds wherever the environment does not set this."
	} else if !s.holds(at) {
		return
	}
	severity := at.rule.Severity
	if at.rule != weakCipher && at.rule != weakKey && at.rule != weakPasswordHash && at.rule != plaintextPassword {
		if optional(at.node) || forDevelopment(at.node) {
			if at.rule == debugMode || at.rule == exposedInternals {
				return
			}
			severity = max(severity, finding.Medium) - 1
		}
	}
	if at.name == "InsecureSkipVerify" && strs.ContainsFold(bodyAround(at.node).Source(), "verifypeercertificate", "verifyconnection") {
		return // Go's way to put a check of one's own in place of the default
	}
	if (at.rule == csrfOff && s.needsNoCSRF(at.node)) || (at.rule == autoescapeOff && s.rendersNoPages(at.node.Parent())) {
		severity = finding.Low
	}
	if at.rule == scriptReadableCookie && strs.ContainsFold(bodyAround(at.node).Source(), "csrf", "xsrf") && !strs.ContainsFold(at.name, "session") {
		return // a page's scripts are meant to read that one
	}
	s.reportAs(severity, at.rule, at.node, at.Say)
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
	if !at.value.OK() && !hasHiddenOptions(at.node) && bodyAround(at.node).Any(isPage) {
		s.report(at.rule, at.node, at.Say)
	}
}

// judgeFirst judges a list of which only the first item takes effect.
func (s *scan) judgeFirst(at site) {
	at.value = s.Origin(at.value).Child(ir.Item)
	s.judgeSwitch(at)
}

// judgeLack reports a list that holds the entry's default, but nothing that mentions what it needs.
func (s *scan) judgeLack(at site) {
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
	return strings.HasSuffix(call.Child(ir.Callee).Text(), "Environment") && !strs.ContainsFold(call.Source(), "loader") && !strs.ContainsFold(s.file.Source, "html", "flask", "request")
}

// needsNoCSRF reports whether the code around shows that no cookie authenticates the request.
func (s *scan) needsNoCSRF(node ir.Node) bool {
	body := bodyAround(node)
	if strs.ContainsFold(body.Source(), "stateless", "webhook", "signature", "bearer", "jwt", "api_key", "apikey") {
		return true
	}
	isForOtherSites := func(decorator ir.Node) bool {
		return strs.PhraseOf(guardName(decorator)).Has("cors token key hmac oauth")
	}
	return slices.ContainsFunc(slices.Collect(body.Each(ir.Decorator)), isForOtherSites)
}
