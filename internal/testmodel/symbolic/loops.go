package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

func (r *run) loop(node ir.Node) {
	r.statement(node.Child(ir.Init))
	body := node.Child(ir.Body)
	condition := boolean(true)
	if test := node.Child(ir.Test); test.OK() && !node.Has(ir.BodyFirst) {
		condition = r.eval(test)
	}
	if decide(condition) == never {
		if condition.Form == Literal {
			r.noteDeadCode(body.First(), UnreachableAssertion)
		} else {
			r.noteDeadCode(body.First(), EmptyLoop)
		}
		return
	}
	if node.Child(ir.Post).OK() && r.unroll(node, condition) {
		return
	}
	r.repeat(node, condition, func() {
		r.eval(node.Child(ir.Test))
		r.block(body)
	})
	r.block(node.Child(ir.Else))
}

// maxUnrolled is how far a counting loop is unrolled; one that goes on is followed once more, in general.
const maxUnrolled = 32

// unroll unrolls a three-part loop, and reports whether it came to its end.
func (r *run) unroll(node ir.Node, condition *Term) bool {
	for range maxUnrolled {
		if decide(condition) != always || !node.Child(ir.Test).OK() {
			break
		}
		if !r.iteration(func() { r.block(node.Child(ir.Body)) }) {
			return true
		}
		r.statement(node.Child(ir.Post))
		condition = r.eval(node.Child(ir.Test))
	}
	return decide(condition) == never
}

// iteration follows one round of an unrolled loop, and reports whether another may follow.
func (r *run) iteration(body func()) bool {
	guards, jumps := len(r.guards), r.jumps
	if body(); r.exit > leaveLoop && r.jumps > jumps {
		r.exit = stay // a retry: the round may have been left before its return
	}
	var left origin
	for _, g := range r.guards[guards:] {
		left |= g.condition.origin
	}
	if r.guards = r.guards[:guards]; left != 0 && left&^r.control() != 0 {
		r.guards = append(r.guards, guard{condition: &Term{origin: left}, afterExit: true})
	}
	goesOn := r.exit <= nextRound
	if r.exit <= leaveLoop {
		r.exit = stay
	}
	return goesOn && !r.outOfSteps()
}

// repeat follows, once, a body that runs an unknown number of times.
func (r *run) repeat(loop ir.Node, condition *Term, body func()) {
	over := &Term{origin: condition.origin | fromAmbient}
	for assign := range loop.Find(ir.Assign) {
		for target := range assign.Each(ir.Target) {
			if variable := r.index.Variable(target); variable != nil && target.Kind() == ir.Name {
				if c := r.cellOf(variable); c.value != nil && c.value.Form == Literal {
					r.set(c, &Term{Text: "changing", origin: over.origin})
				}
			}
		}
	}
	r.maybe(&Term{origin: condition.origin}, func() { r.iteration(body) })
}

func (r *run) jump(node ir.Node) {
	r.jumps++
	switch {
	case node.Text() == "goto", node.Child(ir.Key).OK():
		r.guards = append(r.guards, guard{condition: &Term{origin: r.control()}, afterExit: true})
	case node.Text() == "continue":
		r.exit = nextRound
	default:
		r.exit = leaveLoop
	}
}

func (r *run) forEach(node ir.Node, body func()) {
	source := r.eval(node.Child(ir.Value))
	key, target := node.Child(ir.Key), node.Child(ir.Target)
	r.each(node, source, func(index, item *Term) {
		if source.Form == Record && r.language == ir.Python {
			item = index
		}
		r.bind(key, index)
		r.bind(target, item)
		body()
	})
	r.block(node.Child(ir.Else))
}

// each visits the rows of a table one by one, or else stands one item in for all.
func (r *run) each(loop ir.Node, source *Term, visit func(index, item *Term)) {
	count, counted := source.Number()
	if source.isEmptyCollection() || source.isEmptyText() || (counted && count <= 0) {
		if r.phase == inBody && r.deadBecause == Sound {
			checks := len(r.Checks)
			r.deadBecause = EmptyLoop
			r.branch(guard{condition: source}, func() { visit(unknown("key"), unknown("item")) })
			if r.deadBecause = Sound; r.callbacks > 0 && len(r.Checks) > checks {
				r.markUnknown() // a callback runs later, when the table may be full
			}
		}
		return
	}
	if !source.isComplete() || len(source.Parts) > maxRows {
		r.repeat(loop, &Term{origin: r.originOf(source)}, func() { visit(r.element(source, "key"), r.element(source, "item")) })
		return
	}
	for i, item := range source.Parts {
		index := number(float64(i))
		if item.Form == Entry {
			index, item = literal(ir.String, item.Text), item.Parts[0]
		}
		if !r.iteration(func() { visit(index, item) }) {
			return
		}
	}
}

// element stands for any item of a collection. What the collection held is followed
// no further, so it escapes.
func (r *run) element(source *Term, which string) *Term {
	t := r.operation(which, source)
	if r.holdsCode(source, 0) {
		t.owner = ofUnknown
		t.origin |= fromProduct
		r.escape(source)
	}
	return t
}

func (r *run) holdsCode(t *Term, depth int) bool {
	if t.Form == Closure || t.Form == object || t.Form == class {
		return true
	}
	return depth < 4 && (t.mutable() || t.Form == Entry) &&
		slices.ContainsFunc(t.Parts, func(part *Term) bool { return r.holdsCode(part, depth+1) })
}
