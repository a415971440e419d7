package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// maxSteps bounds one question. A remembered answer is charged what it first cost,
// so the limit is met at the same point whatever was asked before.
const maxSteps = 6000

// query is the work on one question from outside.
type query struct {
	*Index
	steps  int
	open   []question
	cycles int // how often an open question, other than the innermost, was met again
}

// question is something about a node whose answer is worth keeping.
type question struct {
	node   ir.Node
	aspect aspect
	detail string
}

type aspect uint8

const (
	valueOfVariable aspect = iota
	originOfImport
	resultOfFunction
	ancestorsOfClass
	memberOfModule
)

type answer struct {
	refs Refs
	cost int
}

func (x *Index) ask(work func(*query) Refs) Refs {
	q := query{Index: x}
	refs := work(&q)
	if q.steps > maxSteps {
		return unknown
	}
	return refs.orUnknown()
}

func (q *query) exhausted() bool {
	q.steps++
	return q.steps > maxSteps
}

// remember answers a question once. One that is already open adds nothing, and an
// answer that was cut short in that way holds only for where it was asked.
func (q *query) remember(asked question, work func() Refs) Refs {
	if q.exhausted() {
		return nil
	}
	u := q.unit(asked.node.File())
	u.mu.RLock()
	kept, known := u.answers[asked]
	u.mu.RUnlock()
	if known {
		q.steps += kept.cost
		return kept.refs
	}
	if at := slices.Index(q.open, asked); at >= 0 {
		if at < len(q.open)-1 {
			q.cycles++
		}
		return nil
	}
	steps, cycles := q.steps, q.cycles
	q.open = append(q.open, asked)
	refs := work()
	q.open = q.open[:len(q.open)-1]
	if q.cycles == cycles && q.steps <= maxSteps {
		u.mu.Lock()
		if u.answers == nil {
			u.answers = map[question]answer{}
		}
		u.answers[asked] = answer{refs, q.steps - steps}
		u.mu.Unlock()
	}
	return refs
}
