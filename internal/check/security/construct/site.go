package construct

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// site is a place where an entry applies.
type site struct {
	*entry
	node  ir.Node // the call, value or setting
	value ir.Node // the argument or the value that is set, if any
	name  string  // what node refers to
}

// sitesAt returns the entries that apply to a call, a Go literal or a named value.
func (s *scan) sitesAt(node ir.Node) []site {
	switch node.Kind() {
	case ir.Call:
		return s.sitesIn(s.catalog.calls, node, node.Child(ir.Callee))
	case ir.Map:
		return s.sitesIn(s.catalog.calls, node, node.Child(ir.Type))
	}
	return s.sitesIn(s.catalog.values, node, node)
}

func (s *scan) sitesIn(table map[string][]*entry, node, subject ir.Node) []site {
	entries := table[s.lastPartOf(subject, node.Kind() == ir.Call)]
	if len(entries) == 0 {
		return nil
	}
	names := s.namesOf(subject)
	var sites []site
	for _, e := range entries {
		if at := slices.IndexFunc(names, func(name string) bool {
			return matchesAny(e.Call, name) || matchesAny(e.Value, name)
		}); at >= 0 {
			sites = append(sites, site{e, node, s.argument(node, e.Arg), names[at]})
		}
	}
	return sites
}

// lastPartOf returns the last part of what an expression refers to, and looks in no
// other file unless a variable is called.
func (s *scan) lastPartOf(expr ir.Node, called bool) string {
	if !expr.OK() || expr.Kind() == ir.Member || expr.Kind() == ir.TypeName || !called || isStaticallyTyped(expr) {
		return ir.LastPart(expr.Text())
	}
	if variable := s.Variable(expr); variable != nil {
		if def := variable.Defs[0]; def.Kind() == ir.Func || def.Kind() == ir.Class || def.Kind() == ir.Param {
			return ""
		} else if key := def.Child(ir.Key).Text(); key != "" && key != "default" && key != "*" {
			return key
		} else if def.Kind() == ir.Import && strings.HasPrefix(def.Text(), ".") {
			return ""
		}
	}
	for _, name := range s.Resolve(expr).Names() {
		return ir.LastPart(name)
	}
	return ""
}

// namesOf returns an expression's external names. A member of something unknown is "?.member".
func (s *scan) namesOf(expr ir.Node) []string {
	refs := s.Resolve(expr)
	names := refs.Names()
	if !refs.Known() && expr.Kind() == ir.Member {
		names = append(names, "?."+expr.Text())
		if expr.File().Language == ir.Java {
			names = append(names, s.chainNames(expr)...)
		}
	}
	return names
}

// chainNames names the end of a builder's chain that is too long to resolve, by its start and its last two links.
func (s *scan) chainNames(member ir.Node) (names []string) {
	previous := member.Child(ir.Object).Child(ir.Callee)
	start := previous
	for start.Child(ir.Object).Kind() == ir.Call {
		start = start.Child(ir.Object).Child(ir.Callee)
	}
	if start != previous {
		for _, name := range s.Resolve(start).Names() {
			names = append(names, name+"()."+previous.Text()+"()."+member.Text())
		}
	}
	return names
}

// argument returns the first that a call has of: positions, keywords, and options such as "2.algorithms".
func (s *scan) argument(call ir.Node, selectors []string) ir.Node {
	for _, selector := range selectors {
		head, option, _ := strings.Cut(selector, ".")
		position, err := strconv.Atoi(head)
		if err != nil {
			position = -1
		}
		found := call.Argument(position, head)
		if call.Kind() == ir.Map {
			found = call.Entry(head)
		}
		if option != "" {
			found = s.Origin(found).Entry(option)
		}
		if found.OK() {
			return found
		}
	}
	return ir.Node{}
}

func (s *scan) checkUse(node ir.Node) {
	for _, at := range s.sitesAt(node) {
		s.judge(at)
	}
}

func (s *scan) judge(at site) {
	s.examine(at.rule, at.node)
	testNamed(at.Test)(s, at)
}

// testNamed returns the code behind an entry's "test".
func testNamed(name string) func(*scan, site) {
	switch name {
	case "":
		return (*scan).judgeSwitch
	case "cipher":
		return (*scan).judgeCipher
	case "digest":
		return (*scan).judgeDigest
	case "digest-input", "slow-hash":
		return func(*scan, site) {} // read by checkPassword
	case "below":
		return (*scan).judgeSize
	case "literal":
		return (*scan).judgeLiteral
	case "random":
		return (*scan).judgeRandom
	case "cookie":
		return (*scan).judgeCookie
	case "origin":
		return (*scan).judgeOrigin
	case "unverified":
		return (*scan).judgeUnverified
	case "accepts-all":
		return (*scan).judgeCallback
	case "first":
		return (*scan).judgeFirst
	case "lacks":
		return (*scan).judgeMissingItem
	case "disables":
		return (*scan).judgeDisabling
	case "uploaded":
		return (*scan).judgeUploadTypes
	case "unset":
		return (*scan).judgeUnset
	case "sent":
		return (*scan).judgeSent
	}
	return nil
}
