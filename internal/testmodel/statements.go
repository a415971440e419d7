package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

func (r *run) block(block ir.Node) { r.statements(block.First()) }

// statements follows a statement and those after it.
func (r *run) statements(statement ir.Node) {
	for ; statement.OK() && !r.spent(); statement = statement.Next() {
		if r.exit != stay {
			r.skip(statement, UnreachableAssertion)
			return
		}
		if r.test.Node.Contains(statement) {
			r.site = statement
		}
		r.statement(statement)
	}
}

func (r *run) statement(node ir.Node) {
	switch node.Kind() {
	case ir.Block:
		r.block(node)
	case ir.Labeled:
		r.statement(node.Child(ir.Body))
	case ir.Assign:
		r.assignment(node)
	case ir.Func, ir.Class:
		r.define(node)
	case ir.Return:
		r.leave(node)
	case ir.If:
		r.conditional(node)
	case ir.Loop:
		r.loop(node)
	case ir.ForEach:
		r.forEach(node, func() { r.block(node.Child(ir.Body)) })
	case ir.Switch:
		r.choose(node)
	case ir.Try:
		r.try(node)
	case ir.With:
		r.with(node, node.Child(ir.Item))
	case ir.Throw:
		r.throw(node)
	case ir.Assert:
		r.assertThat(node, r.eval(node.Child(ir.Test)))
	case ir.Jump:
		r.jump(node)
	case ir.Defer:
		r.postpone(node)
	case ir.Imports:
		r.load(node)
	case ir.Pass, ir.Outer, ir.None:
	default:
		value := r.eval(node)
		if r.drop(node, value); value.OfProduct() {
			r.noteAction()
		}
	}
}

// load follows an import inside a function, which runs the module and may throw.
func (r *run) load(imports ir.Node) {
	for item := range imports.Each(ir.Item) {
		refs := r.resolved(item)
		if len(refs) == 0 || refs[0].Kind != resolve.External || r.libraryKind(refs[0].Name) >= drivingLibrary {
			r.last = ofTheProduct("import")
			r.noteAction()
		}
	}
}

func (r *run) jump(node ir.Node) {
	r.jumps++
	switch {
	case node.Text() == "goto", node.Child(ir.Key).OK():
		r.guards = append(r.guards, guard{condition: &Term{origin: r.control()}, lasting: true})
	case node.Text() == "continue":
		r.exit = nextRound
	default:
		r.exit = leaveLoop
	}
}

func (r *run) leave(node ir.Node) {
	value := undefined()
	if expr := node.Child(ir.Value); expr.OK() {
		value = r.eval(expr)
		if r.frame.fn == r.test.Func {
			r.drop(expr, value)
		}
	} else if result := r.frame.fn.Child(ir.Result); result.Text() != "" {
		value = r.namedResults()
	}
	if r.frame.chosenBy |= r.control(); r.frame.result != nil {
		value = r.either(&Term{origin: r.frame.chosenBy}, value, r.frame.result)
	}
	r.frame.result, r.exit = value, max(r.exit, leaveFunction)
}

func (r *run) namedResults() *Term {
	var values []*Term
	for result := range r.frame.fn.Each(ir.Result) {
		values = append(values, r.read(r.index.Variable(result), result))
	}
	if len(values) == 1 {
		return values[0]
	}
	return sequence(values...)
}

func (r *run) postpone(node ir.Node) {
	call, f := node.Child(ir.Value), r.frame
	if node.Text() == "go" {
		r.given++
		r.maybe(&Term{origin: fromAmbient}, func() { r.eval(call); r.exit = stay })
		r.given--
		return
	}
	if handler := call.Child(ir.Callee); handler.Kind() == ir.Func && strings.Contains(handler.Source(), "recover()") {
		r.recovering = r.recovering || !slices.ContainsFunc(slices.Collect(handler.Find(ir.Call)), func(inner ir.Node) bool {
			return LastName(inner) != "recover" && !isLogging(LastName(inner))
		}) && !containsAny(strings.ReplaceAll(handler.Source(), "_ = recover", ""), " = recover", " = true")
	}
	f.deferred = append(f.deferred, func() { r.eval(call) })
}

// drop takes note of a value that nobody reads.
func (r *run) drop(node ir.Node, value *Term) {
	switch {
	case value.Form == expectation:
		r.dropExpectation(node, value)
	case isUncalledAssertion(value), value.Is("raises"), isError(value):
		r.seems(node, IncompleteAssertion)
	case value.Form == Double && isFalseAssertion(value.Text):
		r.seems(node, IncompleteAssertion)
	case isPredicate(value) && node.Kind() != ir.Member || (value.Form == Sequence && slices.ContainsFunc(value.Parts, isPredicate)):
		r.seems(node, DiscardedCheck)
	}
}

func isPredicate(t *Term) bool {
	return (t.Form == Operation && t.definite && !t.Is("len", "typeof", "caught")) || (t.Is("&&", "||") && isPredicate(t.Parts[1])) ||
		(t.Form == Invocation && t.owner == ofLibrary && oneOf(t.name(), "all", "any"))
}

func isError(t *Term) bool {
	return t.Form == Invocation && t.Parts[0].owner == ofLibrary && t.Parts[0].path != "" && !strings.HasPrefix(t.Parts[0].path, "log") &&
		(hasSuffix(t.name(), "Error", "Exception") || oneOf(t.Parts[0].path, "fmt.Errorf", "errors.New"))
}

func (r *run) conditional(node ir.Node) {
	r.statement(node.Child(ir.Init))
	condition := r.eval(node.Child(ir.Test))
	then, otherwise := node.Child(ir.Then), node.Child(ir.Else)
	switch decide(condition) {
	case always:
		r.passOver(otherwise, condition)
		r.block(then)
	case never:
		r.passOver(then, Negate(condition))
		r.block(otherwise)
	default:
		checks, logged, skips := len(r.Checks), r.logged, len(r.Skips)
		r.fork(condition, func() { r.block(then) }, func() { r.block(otherwise) })
		// A skip before the product has run is a precondition.
		noticed := r.logged > logged || len(r.Skips) > skips && (r.calls > 0 || !node.Next().OK())
		if len(r.Checks) == checks && noticed && condition.FromProduct() {
			r.seems(node, SwallowedFailure)
		}
	}
}

func (r *run) fork(condition *Term, then, otherwise func()) {
	first := r.branch(guard{condition: condition, explicit: true}, then)
	r.join(condition, first, r.branch(guard{condition: Negate(condition), explicit: true}, otherwise))
}

// passOver leaves out a branch because a condition always holds. If all that the
// branch does is fail, the condition is the assertion and has the flaw.
func (r *run) passOver(block ir.Node, holds *Term) {
	flaw := UnreachableAssertion
	if holds.Form == Operation && !(holds.Is("!") && holds.Parts[0].Form == Literal) && onlyFails(block) {
		if flaw = r.idleness(holds); r.mayDiffer(holds) {
			r.giveUp()
		}
	}
	r.skip(block.First(), flaw)
}

func onlyFails(block ir.Node) bool {
	first := block.First()
	return first.Kind() == ir.Throw || (first.Kind() == ir.Call && hasPrefix(strings.ToLower(LastName(first)), "fail", "fatal", "error", "panic"))
}

func (r *run) choose(node ir.Node) {
	r.statement(node.Child(ir.Init))
	subject := boolean(true)
	if value := node.Child(ir.Value); value.OK() {
		subject = r.eval(value)
	}
	r.bind(node.Child(ir.Target), subject)
	var cases []ir.Node
	for item := range node.Each(ir.Item) {
		cases = append(cases, item)
	}
	slices.SortStableFunc(cases, func(a, b ir.Node) int { return min(b.Count(ir.Pattern), 1) - min(a.Count(ir.Pattern), 1) })
	r.cases(subject, cases)
}

func (r *run) cases(subject *Term, cases []ir.Node) {
	if len(cases) == 0 {
		return
	}
	follow := func() {
		r.eval(cases[0].Child(ir.Test))
		if r.block(cases[0].Child(ir.Body)); r.exit == leaveLoop && r.language != ir.Python {
			r.exit = stay
		}
	}
	pattern := cases[0].Child(ir.Pattern)
	if !pattern.OK() {
		follow()
		return
	}
	condition := r.matching(subject, pattern)
	r.fork(condition, follow, func() { r.cases(subject, cases[1:]) })
}

// matching returns a condition for a case that never folds: cases may have several
// patterns, bind names and fall through.
func (r *run) matching(subject *Term, pattern ir.Node) *Term {
	parts := []*Term{subject}
	for ; pattern.Role() == ir.Pattern && pattern.OK(); pattern = pattern.Next() {
		for name := range pattern.Find(ir.Name) {
			if name.Has(ir.Declares) {
				r.bind(name, r.element(subject, "item"))
			}
		}
		parts = append(parts, r.eval(pattern))
	}
	if len(parts) == 2 && subject.Literal == ir.Bool && decide(parts[1]) == varies && parts[1].Form == Operation {
		return parts[1]
	}
	return r.operation("case", parts...)
}

func (r *run) loop(node ir.Node) {
	r.statement(node.Child(ir.Init))
	body := node.Child(ir.Body)
	condition := boolean(true)
	if test := node.Child(ir.Test); test.OK() && !node.Has(ir.BodyFirst) {
		condition = r.eval(test)
	}
	if decide(condition) == never {
		if condition.Form == Literal {
			r.skip(body.First(), UnreachableAssertion)
		} else {
			r.skip(body.First(), EmptyLoop)
		}
		return
	}
	if node.Child(ir.Post).OK() && r.count(node, condition) {
		return
	}
	r.repeat(node, condition, func() {
		r.eval(node.Child(ir.Test))
		r.block(body)
	})
	r.block(node.Child(ir.Else))
}

// maxCounted is how far a counting loop is unrolled; one that goes on is followed once more, in general.
const maxCounted = 32

// count unrolls a three-part loop, and reports whether it came to its end.
func (r *run) count(node ir.Node, condition *Term) bool {
	for range maxCounted {
		if decide(condition) != always || !node.Child(ir.Test).OK() {
			break
		}
		if !r.round(func() { r.block(node.Child(ir.Body)) }) {
			return true
		}
		r.statement(node.Child(ir.Post))
		condition = r.eval(node.Child(ir.Test))
	}
	return decide(condition) == never
}

// round follows one round of an unrolled loop, and reports whether another may follow.
func (r *run) round(body func()) bool {
	guards, jumps := len(r.guards), r.jumps
	if body(); r.exit > leaveLoop && r.jumps > jumps {
		r.exit = stay // a retry: the round may have been left before its return
	}
	var left origin
	for _, g := range r.guards[guards:] {
		left |= g.condition.origin
	}
	if r.guards = r.guards[:guards]; left != 0 && left&^r.control() != 0 {
		r.guards = append(r.guards, guard{condition: &Term{origin: left}, lasting: true})
	}
	goesOn := r.exit <= nextRound
	if r.exit <= leaveLoop {
		r.exit = stay
	}
	return goesOn && !r.spent()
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
	r.maybe(&Term{origin: condition.origin}, func() { r.round(body) })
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
	if (source.listed() && len(source.Parts) == 0) || source.isEmptyText() || (counted && count <= 0) {
		if r.phase == inBody && r.dead == Sound {
			checks := len(r.Checks)
			r.dead = EmptyLoop
			r.branch(guard{condition: source}, func() { visit(unknown("key"), unknown("item")) })
			if r.dead = Sound; r.given > 0 && len(r.Checks) > checks {
				r.giveUp() // a callback runs later, when the table may be full
			}
		}
		return
	}
	if !source.listed() || len(source.Parts) > maxRows {
		r.repeat(loop, &Term{origin: r.originOf(source)}, func() { visit(r.element(source, "key"), r.element(source, "item")) })
		return
	}
	for i, item := range source.Parts {
		index := number(float64(i))
		if item.Form == Entry {
			index, item = literal(ir.String, item.Text), item.Parts[0]
		}
		if !r.round(func() { visit(index, item) }) {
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
