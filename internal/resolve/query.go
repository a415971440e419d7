package resolve

import (
	"slices"
	"strconv"
	"sync"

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
	refs       Refs
	cost       int
	readings   []reading
	watched    bool // so readings says what it rests on
	outermost  bool // it holds only where no other question is open
	unfinished bool // the steps ran out, so cost is only the least that it takes
}

// ask runs one query. Its answer is never empty, and is Unknown if the steps ran out.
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

// remember answers a question once. One that is already open adds nothing, so an
// answer that met such a cycle is kept only for when no other question is open.
func (q *query) remember(asked question, work func() Refs) Refs {
	if q.exhausted() {
		return nil
	}
	u, outermost := q.unit(asked.node.File()), len(q.open) == 0
	kept, known := u.recall(asked)
	if known && (kept.watched || q.recorder == nil) && (outermost || !kept.outermost) && (!kept.unfinished || q.steps+kept.cost > maxSteps) {
		q.steps += kept.cost
		q.recorder.add(kept.readings...)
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
	start := q.recorder.begin()
	refs := work()
	readings := q.recorder.end(start)
	q.open = q.open[:len(q.open)-1]
	if unfinished := q.steps > maxSteps; outermost || (q.cycles == cycles && !unfinished) {
		u.keep(asked, answer{refs, min(q.steps, maxSteps+1) - steps, readings, q.recorder != nil, q.cycles != cycles || unfinished, unfinished})
	}
	return refs
}

func (u *unit) recall(asked question) (answer, bool) {
	u.mu.RLock()
	defer u.mu.RUnlock()
	kept, known := u.answers[asked]
	return kept, known
}

func (u *unit) keep(asked question, found answer) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.answers == nil {
		u.answers = map[question]answer{}
	}
	u.answers[asked] = found
}

type memoKey struct {
	kind, key string
	watched   bool
}

// memo computes something about the project once for each kind and key. compute must not ask for it.
func memo[T any](x *Index, kind, key string, compute func() T) T {
	id := memoKey{kind, key, x.recorder != nil}
	found, known := x.memos.Load(id)
	if !known {
		found, _ = x.memos.LoadOrStore(id, &memoEntry[T]{})
	}
	kept := found.(*memoEntry[T])
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.done {
		x.recorder.add(kept.readings...)
		return kept.value
	}
	start := x.recorder.begin()
	kept.value = compute()
	kept.readings, kept.done = x.recorder.end(start), true
	return kept.value
}

type memoEntry[T any] struct {
	mu       sync.Mutex
	done     bool
	value    T
	readings []reading
}

// nodeKey names a node for [memo]. A path would not do: a page has a file for each language in it.
func (x *Index) nodeKey(node ir.Node) string {
	return strconv.Itoa(int(x.unbound(node.File()).number)) + "#" + strconv.Itoa(node.ID()) + " "
}
