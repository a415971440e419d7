package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

func (m *machine) evalSwitch(node ir.Node) *value {
	m.run(node.Child(ir.Init))
	subject := trueValue
	if expression := node.Child(ir.Value); expression.OK() {
		subject = m.eval(expression)
	}
	cases := slices.Collect(node.Each(ir.Item))
	tests := make([]*value, len(cases)) // nil for the default
	for i, clause := range cases {
		for pattern := range clause.Each(ir.Pattern) {
			tests[i] = orTest(tests[i], m.matches(pattern, subject, node))
		}
	}
	if m.dead {
		return unknown
	}
	target := &jumpTarget{breaks: m.fork()}
	m.within(target, func() { m.runCases(node, cases, tests, subject, target.breaks) })
	m.merge(target.breaks)
	return cmp.Or(target.result, unknown)
}

func (m *machine) runCases(node ir.Node, cases []ir.Node, tests []*value, subject *value, out *fork) {
	var all, earlier *value
	for i, test := range tests {
		if !cases[i].Child(ir.Test).OK() {
			all = orTest(all, test)
		}
	}
	entry, exhaustive := &fork{mark: out.mark}, false
	for i, clause := range cases {
		m.rewind(out)
		guard := clause.Child(ir.Test)
		if tests[i] == nil {
			m.assume(cmp.Or(all, falseValue), false)
			m.applyFacts(factsAbout(subject, m.safeWithoutCases(cases)))
			exhaustive = exhaustive || !guard.OK()
		} else {
			m.assume(cmp.Or(earlier, falseValue), false)
			m.assume(tests[i], true)
		}
		m.assign(node.Child(ir.Target), subject)
		for pattern := range clause.Each(ir.Pattern) {
			m.capture(pattern, subject)
		}
		if guard.OK() {
			m.assume(m.eval(guard), true)
		} else {
			earlier = orTest(earlier, tests[i])
		}
		m.merge(entry)
		m.run(clause.Child(ir.Body))
		if clause.Has(ir.FallsThrough) && i+1 < len(cases) {
			m.leave(entry)
		} else {
			m.leave(out)
		}
	}
	if !exhaustive {
		m.rewind(out)
		m.assume(cmp.Or(all, falseValue), false)
	}
}

// safeWithoutCases returns the classes for which a character is safe that is none of a switch's cases,
// as in an escaper's default. Only Java's and Go's literals show that the subject is one character.
func (m *machine) safeWithoutCases(cases []ir.Node) model.Class {
	if m.language != ir.Java && m.language != ir.Go {
		return 0
	}
	listed := ""
	for _, clause := range cases {
		if clause.Child(ir.Test).OK() {
			continue
		}
		for pattern := range clause.Each(ir.Pattern) {
			if strings.HasPrefix(pattern.Source(), "'") {
				listed += pattern.Text()
			}
		}
	}
	return safeWithin(func(r rune) bool { return !strings.ContainsRune(listed, r) })
}

// matches returns whether a pattern fits the subject, as a test.
func (m *machine) matches(pattern ir.Node, subject *value, node ir.Node) *value {
	if !node.Child(ir.Value).OK() {
		if test := m.eval(pattern); pattern.Kind() != ir.Assign && pattern.Text() != "<-" {
			return test
		}
		return unknown // a case of Go's select
	}
	switch pattern.Kind() {
	case ir.String, ir.Number, ir.Bool, ir.Null, ir.Member, ir.Name, ir.Unary:
		if pattern.Has(ir.Declares) || node.Child(ir.Target).OK() {
			return unknown
		}
		return m.equal(subject, m.eval(pattern))
	case ir.Binary:
		if pattern.Text() == "|" && m.language == ir.Python {
			return orTest(m.matches(pattern.Child(ir.Left), subject, node), m.matches(pattern.Child(ir.Right), subject, node))
		}
		return m.equal(subject, m.eval(pattern))
	}
	return unknown
}

// capture binds the names in a pattern.
func (m *machine) capture(pattern ir.Node, subject *value) {
	switch pattern.Kind() {
	case ir.List, ir.Map:
		m.unpack(pattern, subject, m.capture)
	case ir.Call:
		for arg := range pattern.Each(ir.Arg) {
			if arg.Kind() == ir.Pair {
				m.capture(arg.Child(ir.Value), m.property(subject, arg.Text()))
			} else {
				m.capture(arg, m.flat(subject))
			}
		}
	default:
		for name := range pattern.Find(ir.Name) {
			if name.Has(ir.Declares) {
				m.assign(name, subject)
			}
		}
	}
}
