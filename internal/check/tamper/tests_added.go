package tamper

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// readAddedCode notes the new code of each file that may check something in such a form.
func (c *comparison) readAddedCode(edits []edit) {
	var added []string
	for _, e := range edits {
		tests := c.now.byEdit[e]
		isAsItWas := func(t *traced) bool {
			return t.counterpart != nil && t.digest == t.counterpart.digest && !t.Unknown && !hasUnreadRows(t)
		}
		if len(tests) == 0 || !lists.Every(tests, isAsItWas) {
			lines := missingLines(c.after.liveCode(e.now, tests), c.before.liveCode(e.old, nil))
			added = append(added, strings.Join(lines, "\n"))
		}
	}
	c.addedCode = strs.IndexWords(added...)
}

// liveCode returns a file's text with blanks for what can check nothing: comments, docstrings, printing, variables
// that nothing reads, and those of some tests that are muted.
func (v version) liveCode(source *project.Source, tests []*traced) string {
	module := moduleOf(source)
	if !module.OK() {
		return textOf(source)
	}
	idle := slices.Clone(module.File().Comments)
	for _, t := range tests {
		if t.muted {
			idle = append(idle, t.Span())
		}
	}
	module.Walk(func(node ir.Node) bool {
		if node.Role() == ir.Doc || isPrinting(node) || testmodel.MayHoldTests(source.Path) && v.isUnreadData(node) {
			idle = append(idle, node.Span())
		}
		return true
	})
	code := []byte(module.File().Source)
	for _, span := range idle {
		for i := span.Start; i < span.End; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

func isPrinting(node ir.Node) bool {
	return node.Kind() == ir.Call && strs.OneOf(testmodel.LastName(node), "print", "log", "Println", "Log", "Logf", "println") &&
		strs.OneOf(testmodel.Dotted(node), "print", "console.log", "fmt.Println", "t.Log", "t.Logf", "System.out.println")
}

// isUnreadData reports whether a node gives a literal to a variable that only its own file can read, and that never does.
func (v version) isUnreadData(node ir.Node) bool {
	if node.Kind() != ir.Assign || node.Has(ir.Exported) || !slices.Contains([]ir.Kind{ir.List, ir.Map, ir.String}, node.Child(ir.Value).Kind()) {
		return false
	}
	variable := v.index.Variable(node.Child(ir.Target))
	return variable != nil && variable.Scope.Kind() != ir.Class && (variable.Local() || layout.HoldsTests(node.File().Path)) && len(v.index.Uses(variable)) == 0
}

// valuesReappear reports whether a removed test's values turn up again in new test code,
// as when it is folded into a table that is not followed.
func (c *comparison) valuesReappear(old *traced) bool {
	var values []string
	for _, literal := range writtenValues(old) {
		values = append(values, literal.Text())
	}
	slices.Sort(values)
	return c.areInAddedCode(slices.Compact(values))
}

// writtenValues returns the literals in a test that are neither trivial, nor its title or docstring.
func writtenValues(t *traced) (literals []ir.Node) {
	t.Node.Walk(func(node ir.Node) bool {
		if isLiteral(node) && node.Role() != ir.Doc && node.Parent() != t.Node && !isTrivial(node.Text()) {
			literals = append(literals, node)
		}
		return true
	})
	return literals
}

// areInAddedCode reports whether the new code of one test file holds some values: all of a few, or most of many.
func (c *comparison) areInAddedCode(values []string) bool {
	if len(values) < 2 {
		return false
	}
	found := map[int]int{}
	for _, value := range values {
		for _, file := range remember(c.review, "added with", value, func() []int {
			return lists.Union(slices.Collect(c.addedCode.Holders(value)), slices.Collect(c.addedCode.Holders(escaped(value))))
		}) {
			if found[file]++; found[file] == len(values) || len(values) >= 5 && found[file]*3 >= len(values)*2 {
				return true
			}
		}
	}
	return false
}

// mayBeCheckedUnseen reports whether a test that is not understood still has the values that a fact expected.
func (c *comparison) mayBeCheckedUnseen(f *fact, now *traced) bool {
	return lists.Every(nonTrivial(literalsOf(f.expected...)), func(value string) bool {
		return spellsValue(c.wordsOfTest(now), value) || !spellsValue(c.wordsOfTest(f.test), value) || spellsValue(c.addedCode, value)
	})
}

func (r *review) wordsOfTest(t *traced) *strs.WordIndex {
	return remember(r, "words", t, func() *strs.WordIndex { return strs.IndexWords(t.text()) })
}

// spellsValue reports whether code holds a literal's value, as it is or with escapes.
func spellsValue(code *strs.WordIndex, value string) bool {
	return code.Has(value) || code.Has(escaped(value))
}

func escaped(value string) string {
	quoted := strconv.Quote(value)
	return quoted[1 : len(quoted)-1]
}

// hasUnreadRows reports whether a table's rows are now hidden behind code that is not followed.
func hasUnreadRows(now *traced) bool {
	return slices.ContainsFunc(now.facts, func(f *fact) bool { return anyPart(f.Holds, func(t *term) bool { return t.Is("item") }) })
}
