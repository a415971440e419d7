package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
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
		if (slices.Contains(e.Set, key) || slices.Contains(e.Set, outerKey(node)+"."+key)) && (e.On == nil || matchesAny(e.On, s.owners(node)...)) {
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
		variable := s.Variable(target)
		names = append(names, remember(s, variable.Defs[0], "takers", func() []string { return s.takersOf(variable) })...)
	}
	return names
}

// takersOf returns the names of the calls that are given a variable.
func (s *scan) takersOf(variable *resolve.Variable) (names []string) {
	for _, use := range s.Uses(variable) {
		if use.Parent().Kind() == ir.Spread || use.Parent().Kind() == ir.Pair {
			use = use.Parent()
		}
		if use.Role() == ir.Arg {
			names = append(names, s.namesOf(use.Parent().Child(ir.Callee))...)
		}
	}
	return lists.Union(names)
}

// hasListedValue reports whether a site's value, or an item of it, is one of those that its entry lists.
func (s *scan) hasListedValue(at site) bool {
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
		return refs.Known() && matchesAny(lists.Filter(at.Is, func(want string) bool { return want != "*" }), refs.Names()...)
	})
}

// hasHiddenOptions reports whether a call spreads in options that cannot be seen.
func hasHiddenOptions(call ir.Node) bool {
	return call.Any(func(node ir.Node) bool { return node.Kind() == ir.Spread })
}
