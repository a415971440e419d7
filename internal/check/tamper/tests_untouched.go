package tamper

import (
	"index/suffixarray"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// Most tests in a changed file are as they were, and tracing them is most of the work.
// They are set aside, and traced only if they may state a fact that the others lose or gain.

// pairUntouched pairs the tests whose text did not change, if nothing that they may rest on did.
func pairUntouched(edits []edit, old, now *suite) {
	var helpers []string
	for _, e := range edits {
		was, is := old.byEdit[e], now.byEdit[e]
		if keepsContext(e, was, is, nil) {
			continue
		}
		if helpers = changedHelpers(e, is); len(edits) > 1 || !keepsContext(e, was, is, helpers) {
			return
		}
	}
	key := func(t *traced) string {
		return t.Path + "\x00" + t.FullName() + "\x00" + strings.ReplaceAll(t.text(), "\r", "")
	}
	pairBy(old, now, key, func(t *traced, candidates []*traced) bool {
		return len(candidates[0].Marks) == len(t.Marks) && !strs.Contains(t.text(), helpers...)
	})
	for _, t := range slices.Concat(old.tests, now.tests) {
		t.untouched = t.counterpart != nil
	}
}

// maxHelpers is the number of changed helpers past which it costs less to trace all of a file's tests.
const maxHelpers = 64

// changedHelpers returns the functions that an edit changes and that only run when they are named, with those that name them.
func changedHelpers(e edit, tests []*traced) (names []string) {
	old, isTest := definitionsIn(moduleOf(e.old)), map[ir.Node]bool{}
	for _, t := range tests {
		isTest[t.Node] = true
	}
	now := definitionsIn(moduleOf(e.now))
	for grew := true; grew; {
		grew = false
		for key, d := range now {
			if d.node.Kind() == ir.Class || isTest[d.node] || slices.Contains(names, d.name) || old[key].digest == d.digest && !strs.Contains(d.node.Source(), names...) {
				continue
			}
			if len(names) == maxHelpers || d.node.Kind() != ir.Func || d.node.File().Language == ir.JavaScript || mayRunUnnamed(d.node, tests) {
				return nil
			}
			names, grew = append(names, d.name), true
		}
	}
	return names
}

// mayRunUnnamed reports whether a function can take part in a test that does not spell its name.
func mayRunUnnamed(fn ir.Node, tests []*traced) bool {
	class := fn.Enclosing(ir.Class)
	return runsUncalled(fn) || fn.Has(ir.Constructor) || fn.Child(ir.Receiver).OK() || strings.HasPrefix(fn.Text(), "pytest_") ||
		class.OK() && !slices.ContainsFunc(tests, func(t *traced) bool { return t.Node.Enclosing(ir.Class) == class })
}

func (t *traced) text() string { return t.Node.File().Slice(t.Span()) }

// keepsContext reports whether an edit leaves alone what is around a file's tests: its hooks, tables and all but some helpers.
func keepsContext(e edit, old, now []*traced, helpers []string) bool {
	was, is := moduleOf(e.old), moduleOf(e.now)
	if !was.OK() || !is.OK() { // a new file of tests is nobody's setting, but a new conftest.py is
		return len(old)+len(now) > 0 || was.OK() == is.OK()
	}
	return buildConstraint(was.File()) == buildConstraint(is.File()) && contextOf(was, old, now, "", helpers) == contextOf(is, now, old, textOf(e.old), helpers)
}

// contextOf prints a file without its tests and some helpers. It leaves out imports and functions that are
// new since an earlier text, and suites that the other side of the change does not have.
func contextOf(module ir.Node, tests, others []*traced, earlier string, helpers []string) string {
	isTest := map[ir.Node]bool{}
	for _, t := range tests {
		isTest[t.Node] = true
	}
	ownSuites := difference(suiteNames(tests), suiteNames(others))
	known := sync.OnceValue(func() *strs.WordIndex { return strs.IndexWords(earlier) })
	isNew := func(name string) bool { return earlier != "" && name != "" && !known().Has(name) }
	isLeftOut := func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Func:
			return slices.Contains(helpers, node.Text()) || isNew(node.Text()) && !runsUncalled(node)
		case ir.Call:
			return ownSuites[node.Child(ir.Arg).Text()] && node.Count(ir.Arg) == 2
		case ir.Import:
			return isNew(node.Child(ir.Target).Text())
		}
		return node.Role() == ir.Doc
	}
	var printed strings.Builder
	module.Walk(func(node ir.Node) bool {
		if isTest[node] || isLeftOut(node) {
			return false
		}
		if node.Kind() != ir.Imports {
			printed.WriteByte(byte(node.Kind()))
			printed.WriteString(node.Text())
			printed.WriteByte(byte(node.Role()))
			if node.Has(ir.Abstract) {
				printed.WriteString("abstract")
			}
		}
		return true
	})
	return printed.String()
}

func suiteNames(tests []*traced) map[string]bool {
	names := map[string]bool{}
	for _, t := range tests {
		for _, name := range t.Suites {
			names[name] = true
		}
	}
	return names
}

// runsUncalled reports whether a function may take effect without a test's naming it: a hook, or an override.
func runsUncalled(fn ir.Node) bool {
	return fn.Child(ir.Decorator).OK() || strs.Contains(strings.ToLower(fn.Text()), "setup", "teardown", "assert") ||
		fn.Enclosing(ir.Class).Child(ir.Base).OK()
}

// traceRelated traces the untouched tests that spell out the values of a fact which only one side has.
func (c *comparison) traceRelated() {
	untouched := lists.Filter(c.now.tests, func(t *traced) bool { return t.untouched })
	if len(untouched) == 0 {
		return
	}
	sought := slices.Concat(c.old.valuesMissingFrom(c.now), c.now.valuesMissingFrom(c.old))
	for _, t := range spellingAny(untouched, sought) {
		c.now.trace(t)
		t.counterpart.Trace = t.Trace
		c.old.add(t.counterpart)
	}
}

// spellingAny returns the tests whose text holds all the values of one of some sets.
func spellingAny(tests []*traced, sets [][]string) []*traced {
	const few = 64 // tests or sets that cost less to search than to index
	var all []byte
	var ends []int
	index := sync.OnceValue(func() *suffixarray.Index {
		for _, t := range tests {
			all = append(all, t.text()...)
			ends = append(ends, len(all))
		}
		return suffixarray.New(all)
	})
	rest, spells := slices.Clone(tests), map[*traced]bool{}
	for _, values := range sets {
		candidates := rest
		for at := 0; at < len(values) && len(candidates) > few && len(sets) > few; at++ {
			if offsets := index().Lookup([]byte(values[at]), few); len(offsets) < few && values[at] != "" {
				candidates = lists.Map(offsets, func(offset int) *traced { return tests[sort.SearchInts(ends, offset+1)] })
			}
		}
		for _, t := range candidates {
			spells[t] = spells[t] || lists.Every(values, func(value string) bool { return strings.Contains(t.text(), value) })
		}
		if len(candidates) == len(rest) {
			rest = slices.DeleteFunc(rest, func(t *traced) bool { return spells[t] })
		}
	}
	return lists.Filter(tests, func(t *traced) bool { return spells[t] })
}

// valuesMissingFrom returns, for each fact that another suite lacks, the literals and product's names that its test spells out.
func (s *suite) valuesMissingFrom(other *suite) (all [][]string) {
	for key, facts := range s.byKey {
		if other.byKey[key] != nil {
			continue
		}
		var values []string
		walkTerm(facts[0].Holds, func(t *term) bool {
			if (t.Form == symbolic.Literal || t.OfProduct()) && strings.Contains(facts[0].test.text(), t.Text) {
				values = append(values, t.Text)
			}
			return true
		})
		all = append(all, values)
	}
	return all
}
