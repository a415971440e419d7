package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// jumpTarget is a statement that break, continue or goto may name.
type jumpTarget struct {
	label     string
	labelOnly bool // an unlabelled break passes it by
	left      bool // a jump has left it early
	breaks    *fork
	continues *fork
	gotos     *fork
	result    *value // of a switch that is an expression
}

// run executes a statement on the current path.
func (m *machine) run(node ir.Node) {
	if m.dead || !node.OK() || !m.spend() {
		return
	}
	m.nesting++
	m.now++
	switch node.Kind() {
	case ir.Block, ir.Module:
		m.runBlock(node)
	case ir.If:
		m.runIf(node)
	case ir.Loop, ir.ForEach:
		m.runLoop(node)
	case ir.Try:
		m.runTry(node)
	case ir.Return:
		m.runReturn(node)
	case ir.Throw:
		m.throw(m.eval(node.Child(ir.Value)))
	case ir.Jump:
		m.runJump(node)
	case ir.Labeled:
		m.runLabeled(node)
	default:
		m.runSimple(node)
	}
	m.nesting--
}

func (m *machine) runSimple(node ir.Node) {
	switch node.Kind() {
	case ir.With:
		m.runWith(node)
	case ir.Assert:
		if test := m.eval(node.Child(ir.Test)); m.language != ir.Java { // Java's are off unless asked for
			m.assume(test, true)
		}
	case ir.Delete:
		for target := range node.Each(ir.Target) {
			m.delete(target)
		}
	case ir.Defer:
		c := m.prepare(node.Child(ir.Value))
		m.frame.deferred = append(m.frame.deferred, c)
		if node.Text() == "go" { // it may run at once, or after all that follows
			m.maybeRun(func() { m.dispatch(c) })
		} else if m.frame.exits != nil && strings.Contains(node.Source(), "recover()") { // a panic from here on is a return
			m.keep(m.frame.exits)
		}
	case ir.Func, ir.Class:
		if variable := m.index.Variable(node); variable != nil && variable.Local() {
			m.set(m.cellOf(variable), m.closure(node, m.frame))
		}
	case ir.Imports, ir.Import, ir.Outer, ir.Pass:
	default:
		m.eval(node)
	}
}

func (m *machine) runBlock(block ir.Node) {
	height := len(m.frame.jumps)
	if m.language == ir.Go {
		for item := range block.Each(ir.Item) {
			if item.Kind() == ir.Labeled {
				m.frame.jumps = append(m.frame.jumps, &jumpTarget{label: item.Text(), gotos: m.fork()})
			}
		}
	}
	ahead := m.frame.jumps[height:]
	for item := range block.Each(ir.Item) {
		if len(ahead) > 0 && item.Kind() == ir.Labeled {
			m.merge(ahead[0].gotos)
			ahead = ahead[1:]
		}
		m.run(item)
	}
	m.frame.jumps = m.frame.jumps[:height]
}

func (m *machine) runIf(node ir.Node) {
	m.run(node.Child(ir.Init))
	before := m.factsApplied
	way := func(taken, other ir.Role) func() {
		return func() {
			if m.factsApplied != before {
				m.guardFieldsSetIn(node.Child(other))
			}
			if m.language == ir.Go && taken == ir.Then {
				m.assumeFailed(node.Child(ir.Test))
			}
			m.run(node.Child(taken))
		}
	}
	m.branch(asTest(m.eval(node.Child(ir.Test))), way(ir.Then, ir.Else), way(ir.Else, ir.Then))
}

// guardFieldsSetIn marks what is known so far on the fields that a short branch, which is not taken, replaces.
// Where the two meet, such a field is then either checked or replaced.
func (m *machine) guardFieldsSetIn(branch ir.Node) {
	if !branch.OK() || branch.Size() > smallFunction {
		return
	}
	for assignment := range branch.Find(ir.Assign) {
		target := assignment.Child(ir.Target)
		holder := target.Child(ir.Object)
		if target.Kind() != ir.Member || (holder.Kind() != ir.Name && holder.Kind() != ir.This) {
			continue
		}
		if owner := deref(m.eval(holder)); len(owner.objects) == 1 {
			held := m.property(owner, target.Text())
			if guarded := withGuards(held); guarded != held {
				m.store(owner.objects[0], target.Text(), guarded, true)
			}
		}
	}
}

// branch follows each way that a test leaves open, with what the test shows there.
func (m *machine) branch(test *value, then, otherwise func()) {
	switch {
	case m.dead:
	case test.truth == yes:
		m.assume(test, true)
		then()
	case test.truth == no:
		m.assume(test, false)
		otherwise()
	default:
		f := m.fork()
		m.assume(test, true)
		then()
		m.keep(f)
		m.rewind(f)
		m.assume(test, false)
		otherwise()
		m.merge(f)
	}
}

func (m *machine) runLabeled(node ir.Node) {
	target := &jumpTarget{label: node.Text(), labelOnly: true, breaks: m.fork()}
	m.within(target, func() { m.run(node.Child(ir.Body)) })
	m.merge(target.breaks)
}

// within runs the code that a break or continue may leave for a target.
func (m *machine) within(target *jumpTarget, run func()) {
	f := m.frame
	f.jumps = append(f.jumps, target)
	run()
	f.jumps = f.jumps[:len(f.jumps)-1]
}

func (m *machine) runJump(node ir.Node) {
	label := node.Child(ir.Key).Text()
	for _, target := range slices.Backward(m.frame.jumps) {
		way := target.gotos
		switch node.Text() {
		case "break":
			way = target.breaks
		case "continue":
			way = target.continues
		}
		found := way != nil && (target.label == label || (label == "" && !target.labelOnly))
		target.left = target.left || !found || way != target.continues
		if found {
			m.leave(way)
			return
		}
	}
}

// runTry starts each handler from every state that the body may have been interrupted in.
func (m *machine) runReturn(node ir.Node) {
	f, expression := m.frame, node.Child(ir.Value)
	if f.exits == nil {
		return
	}
	var result *value
	switch {
	case !expression.OK():
		result = m.namedResults()
	case expression.Has(ir.Tuple) && expression.Kind() == ir.List && m.language == ir.Go:
		var results []*value
		for item := range expression.Each(ir.Item) {
			results = append(results, m.returning(m.evalResult(item), node))
		}
		result = newResults(results)
	default:
		result = m.evalResult(expression)
	}
	if m.dead {
		return
	}
	if f.handler != nil && f.handler.Returns != 0 {
		result = m.respond(node, f.handler, result)
	} else if f.entry && f.handler != nil && m.language == ir.JavaScript && m.holds(htmlResponse, nil) { // Fastify and hapi send what is returned
		m.sendBody(node, model.XSS, result)
	} else if m.language == ir.Java && result.exact && f.caller != nil && f.caller.handler != nil { // a handler's helper may choose the view
		m.checkReturnedView(node, result)
	}
	f.result = either(f.result, m.returning(result, node))
	m.leave(f.exits)
}

// returning returns a function's result, which vouches for what was shown on the way to it.
func (m *machine) returning(result *value, node ir.Node) *value {
	return m.withFactsSince(withStep(withGuards(result), node, returned), m.frame.exits)
}

func (m *machine) namedResults() *value {
	var results []*value
	for result := range m.frame.function.Each(ir.Result) {
		if variable := m.index.Variable(result); variable != nil {
			results = append(results, m.returning(cmp.Or(m.cellOf(variable).value, someConstant), result))
		}
	}
	switch len(results) {
	case 0:
		return nullValue
	case 1:
		return results[0]
	}
	return newResults(results)
}

func (m *machine) evalYield(node ir.Node) *value {
	v := m.eval(node.Child(ir.Value))
	if node.Has(ir.Implicit) {
		for _, target := range slices.Backward(m.frame.jumps) {
			if target.continues == nil && target.breaks != nil && !target.labelOnly {
				target.result = either(target.result, v)
				m.leave(target.breaks)
				break
			}
		}
		return v
	}
	if node.Has(ir.Rest) {
		v = m.iterate(v, node)
	}
	m.frame.yielded = join(m.frame.yielded, v)
	return unknown
}
