package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// loop is a loop that is being run.
type loop struct {
	node   ir.Node
	over   *value // nil unless it is a ForEach
	target *jumpTarget
	done   *fork  // the paths that end it without a break
	shown  []fact // about its elements, on every way through its body
}

// fieldPasses bounds the passes for data that spreads only among fields, since each pass may make new objects.
const fieldPasses = 3

// runLoop runs a body until a pass adds nothing. After a few passes, fewer in
// nested code, only the spread of request data counts.
func (m *machine) runLoop(node ir.Node) {
	m.run(node.Child(ir.Init))
	l := &loop{node: node}
	if node.Kind() == ir.ForEach {
		l.over = m.eval(node.Child(ir.Value))
	}
	if m.dead {
		return
	}
	l.target, l.done = &jumpTarget{label: labelOf(node), breaks: m.fork()}, m.fork()
	passes := max(1, 3-len(m.frame.jumps)/2-m.frame.depth/4)
	m.within(l.target, func() { m.runPasses(l, passes) })
	m.merge(l.done)
	m.applyFacts(l.shown)
	m.run(node.Child(ir.Else))
	m.merge(l.target.breaks)
}

func (m *machine) runPasses(l *loop, passes int) {
	for pass := 1; ; pass++ {
		again := m.fork()
		again.pass = l.target
		m.keep(again)
		m.passes = append(m.passes, again)
		m.runPass(l, pass == 1)
		m.passes = m.passes[:len(m.passes)-1]
		if m.dead {
			return
		}
		added := m.merge(again)
		spreads := m.metRequest && (added == spreadToVariable || (added == spreadToField && pass < fieldPasses))
		if !spreads && (added == unchanged || pass >= passes) {
			break
		}
	}
	switch test := l.node.Child(ir.Test); {
	case l.over != nil:
	case isForever(test):
		m.dead = len(l.target.breaks.ends) > 0
	default:
		m.assume(m.eval(test).widened(), false)
	}
}

func (m *machine) runPass(l *loop, first bool) {
	var element *value
	if l.over != nil {
		if elements, known := items(l.over); !known || len(elements) == 0 {
			m.keep(l.done)
		}
		element = m.bindLoop(l.node, l.over)
	} else if test := l.node.Child(ir.Test); test.OK() && (!first || !l.node.Has(ir.BodyFirst)) {
		m.branch(m.eval(test), func() {}, func() { m.leave(l.done) })
	}
	l.target.continues = m.fork()
	m.run(l.node.Child(ir.Body))
	m.merge(l.target.continues)
	if element != nil && !m.dead {
		shown := m.aboutEach(m.factsSince(l.target.continues), element)
		if !first {
			shown = commonFacts(l.shown, shown)
		}
		l.shown = shown
	}
	m.run(l.node.Child(ir.Post))
}

func isForever(test ir.Node) bool {
	return !test.OK() || (test.Kind() == ir.Bool && test.Text() == "true")
}

func labelOf(loop ir.Node) string {
	parent := loop.Parent()
	if parent.Kind() == ir.Block {
		parent = parent.Parent()
	}
	if parent.Kind() == ir.Labeled {
		return parent.Text()
	}
	return ""
}

// bindLoop gives a loop's variables their values, and returns all that it gave.
func (m *machine) bindLoop(node ir.Node, over *value) *value {
	key, target, source := node.Child(ir.Key), node.Child(ir.Target), node.Child(ir.Value)
	var keys, element *value
	switch {
	case !key.OK():
	case !target.OK() && m.language == ir.Go && !m.indexed(source, over):
		keys = m.element(over, node) // a channel
	case m.language == ir.Go && m.declaredAs(source, "[]"):
		keys = &value{kind: numeric}
	default:
		keys = m.keysOf(over)
	}
	if keys != nil {
		m.assign(key, perhaps(keys))
	}
	if target.OK() {
		element = m.typed(m.iterate(over, node), node.Child(ir.Type))
		m.assign(target, perhaps(element))
	}
	return cmp.Or(join(keys, element), unknown)
}

// indexed reports whether ranging over a Go value yields keys rather than elements.
func (m *machine) indexed(node ir.Node, over *value) bool {
	return !m.declaredAs(node, "chan") && !slices.ContainsFunc(over.objects, func(o *object) bool { return o.shape == opaque })
}

// growth is how much a merge has added to the state at its fork.
type growth uint8

// A place has spread if it has got request data, or has lost a constant that ruled
// a branch out. A further pass of a loop may then reach a sink.
const (
	unchanged growth = iota
	grown
	spreadToField
	spreadToVariable
)

// onlyWritten reports whether a cell is a variable that had no value before a pass, and that the pass set before it
// read it. The next pass would do the same, and could differ only in what it holds at a jump out of the loop.
func (c *cell) onlyWritten() bool {
	return c.value == nil && c.frame != nil && !c.frame.captured && !c.readUnset
}

func (c *cell) growthTo(v *value) growth {
	if c.datum != nil {
		return unchanged
	}
	old := cmp.Or(c.value, unknown)
	if covers(c.value, v) {
		return growthOfObjects(old, v)
	}
	switch {
	case old.exact == v.exact && old.truth == v.truth && harms(v.labels)&^harms(old.labels) == 0:
		return max(grown, growthOfObjects(old, v))
	case c.frame != nil && !c.frame.finished:
		return spreadToVariable
	}
	return spreadToField
}

func growthOfObjects(old, v *value) (added growth) {
	for _, o := range cmp.Or(v, unknown).objects {
		if slices.Contains(old.objects, o) {
			continue
		}
		if added = grown; o.addsTo(old.objects, featureDepth) {
			return spreadToField
		}
	}
	return added
}
