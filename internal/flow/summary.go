package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// summary is what a function has been seen to do with one kind of input. After a
// few calls it answers for the function, which keeps the work linear in the code.
type summary struct {
	runs   int
	active int          // runs that have not returned
	passes [noData]bool // data of an origin that is passed in comes out in the result
	own    []label      // the data that the function's own sources put in its result
	layout dataLayout
	late   *lateCalls
}

// summaryKey tells inputs apart by which arguments hold data, and how dangerous it is.
type summaryKey struct {
	function ir.Node
	tainted  uint32
	harmful  uint32 // those whose data is not safe for every class
	safe     model.Class
	partial  model.Class // what protections of the data rest on
	origin   model.Origin
}

// noData is the origin of a call's data when it has none.
const noData = model.Stored + 1

// dataOrigin returns the most exposed origin of the data that a call is given.
func (m *machine) dataOrigin(c *call) model.Origin { return m.keyOf(ir.Node{}, c.receiver, c).origin }

func (m *machine) keyOf(function ir.Node, self *value, c *call) summaryKey {
	key := summaryKey{function: function, safe: model.All, origin: noData}
	for i, v := range c.inputs(self) {
		bit := uint32(1) << (i % 32)
		if m.isRequest(v) {
			key.tainted, key.harmful, key.origin = key.tainted|bit, key.harmful|bit, model.Request
		}
		ended := m.sample(v, func(part *value) {
			for _, l := range part.labels {
				key.tainted, key.safe, key.origin = key.tainted|bit, key.safe&l.safe, min(key.origin, l.datum.origin)
				if l.safe&model.All != model.All {
					key.harmful, key.partial = key.harmful|bit, key.partial|l.safe&partial
				}
			}
		})
		if ended {
			key.safe = 0 // the input is too large to look through
		}
	}
	return key
}

// Bounds on how often a function is run before its summary answers.
const (
	smallFunction = 160 // nodes
	maxRuns       = 40  // of a small function, for one kind of input
	maxLargeRuns  = 4
	// A summary cannot say what a validator has shown of its argument.
	maxValidatorRuns = 400
)

func (m *machine) allowedRuns(function ir.Node) int {
	switch {
	case m.pastSoftLimit():
		return 1
	case function.Size() <= smallFunction:
		return maxRuns
	}
	return maxLargeRuns
}

// validatesText reports whether a call gives one plain value to a small function that is named as a check.
func validatesText(function ir.Node, c *call) bool {
	return len(c.args) == 1 && len(c.args[0].objects) == 0 && function.Size() <= smallFunction &&
		strs.OneOf(first(strs.Words(function.Text())), "validate", "valid", "check", "ensure", "verify", "is")
}

// runFor runs a function, and adds what it returns to its summary.
func (m *machine) runFor(s *summary, target *object, c *call, key summaryKey) *value {
	if s.active > 0 { // this call stands for every deeper one, so its constants may be any
		c = m.withoutConstants(c)
	}
	s.runs++
	s.active++
	f := m.newFrame(target)
	f.call = c
	if key.origin == noData && target.scope == nil {
		f.idle = m.frame.idle + 1
	}
	result := m.invoke(f, func() { m.bindArguments(f, c) })
	s.active--
	if held := m.dataIn(result); len(held) > 0 {
		s.learn(held, m.dataIn(c.inputs(target.self)...))
		m.addToLayout(&s.layout, result, held, 0)
	}
	return result
}

// learn sorts a result's data into what was given and what is the function's own.
func (s *summary) learn(result, given []label) {
	for _, l := range result {
		if slices.ContainsFunc(given, func(g label) bool { return g.datum.root() == l.datum.root() }) {
			s.passes[l.datum.origin] = true
		} else {
			s.own = joinLabels(s.own, []label{l})
		}
	}
}

// summarised returns a function's result for some inputs, without running it.
func (m *machine) summarised(s *summary, inputs []*value) *value {
	return m.fromLayout(&s.layout, m.resultLabels(s, inputs))
}

func (m *machine) resultLabels(s *summary, inputs []*value) []label {
	labels := s.own
	if slices.Contains(s.passes[:], true) {
		labels = joinLabels(labels, lists.Filter(m.dataIn(inputs...), func(l label) bool { return s.passes[l.datum.origin] }))
	}
	return labels
}
