package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func (r *run) block(block ir.Node) { r.statements(block.First()) }

// statements follows a statement and those after it.
func (r *run) statements(statement ir.Node) {
	for ; statement.OK() && !r.outOfSteps(); statement = statement.Next() {
		if r.exit != stay {
			r.noteDeadCode(statement, UnreachableAssertion)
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
		r.returnStatement(node)
	case ir.If:
		r.ifStatement(node)
	case ir.Loop:
		r.loop(node)
	case ir.ForEach:
		r.forEach(node, func() { r.block(node.Child(ir.Body)) })
	case ir.Switch:
		r.switchStatement(node)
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
		r.deferStatement(node)
	case ir.Imports:
		r.importStatement(node)
	case ir.Pass, ir.Outer, ir.None:
	default:
		value := r.eval(node)
		if r.discard(node, value); value.OfProduct() {
			r.noteAction()
		}
	}
}

// importStatement follows an import inside a function, which runs the module and may throw.
func (r *run) importStatement(imports ir.Node) {
	for item := range imports.Each(ir.Item) {
		refs := r.resolved(item)
		if len(refs) == 0 || refs[0].Kind != resolve.External || r.libraryKind(refs[0].Name) >= drivingLibrary {
			r.lastValue = productValue("import")
			r.noteAction()
		}
	}
}

func (r *run) returnStatement(node ir.Node) {
	value := undefined()
	if expr := node.Child(ir.Value); expr.OK() {
		value = r.eval(expr)
		if r.frame.fn == r.test.Func {
			r.discard(expr, value)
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

func (r *run) deferStatement(node ir.Node) {
	call := node.Child(ir.Value)
	if node.Text() == "go" {
		r.callbacks++
		r.maybe(&Term{origin: fromAmbient}, func() { r.eval(call); r.exit = stay })
		r.callbacks--
		return
	}
	r.recovering = r.recovering || swallowsPanics(call.Child(ir.Callee))
	r.frame.deferred = append(r.frame.deferred, func() { r.eval(call) })
}

// swallowsPanics reports whether a deferred function recovers, and at most logs what it got.
func swallowsPanics(handler ir.Node) bool {
	if handler.Kind() != ir.Func || !strings.Contains(handler.Source(), "recover()") {
		return false
	}
	acts := handler.Any(func(node ir.Node) bool {
		return node.Kind() == ir.Call && testmodel.LastName(node) != "recover" && !isLogging(testmodel.LastName(node))
	})
	keepsResult := strs.Contains(strings.ReplaceAll(handler.Source(), "_ = recover", ""), " = recover", " = true")
	return !acts && !keepsResult
}

// discard takes note of a value that nobody reads.
func (r *run) discard(node ir.Node, value *Term) {
	switch {
	case value.Form == expectation:
		r.discardExpectation(node, value)
	case isUncalledAssertion(value), value.Is("raises"), isError(value):
		r.recordFlaw(node, IncompleteAssertion)
	case value.Form == Double && isMisspeltAssertion(value.Text):
		r.recordFlaw(node, IncompleteAssertion)
	case isPredicate(value) && node.Kind() != ir.Member || (value.Form == Sequence && slices.ContainsFunc(value.Parts, isPredicate)):
		r.recordFlaw(node, DiscardedCheck)
	}
}

func isPredicate(t *Term) bool {
	return (t.Form == Operation && t.nonNull && !t.Is("len", "typeof", "caught")) || (t.Is("&&", "||") && isPredicate(t.Parts[1])) ||
		(t.Form == Invocation && t.owner == ofLibrary && strs.OneOf(t.name(), "all", "any"))
}

func isError(t *Term) bool {
	return t.Form == Invocation && t.Parts[0].owner == ofLibrary && t.Parts[0].path != "" && !strings.HasPrefix(t.Parts[0].path, "log") &&
		(strs.HasSuffix(t.name(), "Error", "Exception") || strs.OneOf(t.Parts[0].path, "fmt.Errorf", "errors.New"))
}

func (r *run) ifStatement(node ir.Node) {
	r.statement(node.Child(ir.Init))
	condition := r.eval(node.Child(ir.Test))
	then, otherwise := node.Child(ir.Then), node.Child(ir.Else)
	switch decide(condition) {
	case always:
		r.skipBranch(otherwise, condition)
		r.block(then)
	case never:
		r.skipBranch(then, Negate(condition))
		r.block(otherwise)
	default:
		checks, logged, skips := len(r.Checks), r.logCalls, len(r.Skips)
		r.fork(condition, func() { r.block(then) }, func() { r.block(otherwise) })
		// A skip before the product has run is a precondition.
		noticed := r.logCalls > logged || len(r.Skips) > skips && (r.productCalls > 0 || !node.Next().OK())
		if len(r.Checks) == checks && noticed && condition.FromProduct() {
			r.recordFlaw(node, SwallowedFailure)
		}
	}
}

func (r *run) fork(condition *Term, then, otherwise func()) {
	first := r.branch(guard{condition: condition, explicit: true}, then)
	r.join(condition, first, r.branch(guard{condition: Negate(condition), explicit: true}, otherwise))
}

// skipBranch leaves out a branch because a condition always holds. If all that the
// branch does is fail, the condition is the assertion and has the flaw.
func (r *run) skipBranch(block ir.Node, holds *Term) {
	flaw := UnreachableAssertion
	if holds.Form == Operation && !(holds.Is("!") && holds.Parts[0].Form == Literal) && onlyFails(block) {
		if flaw = r.whyItHolds(holds); r.mayDiffer(holds) {
			r.markUnknown()
		}
	}
	r.noteDeadCode(block.First(), flaw)
}

func onlyFails(block ir.Node) bool {
	first := block.First()
	return first.Kind() == ir.Throw || (first.Kind() == ir.Call && strs.HasPrefix(strings.ToLower(testmodel.LastName(first)), "fail", "fatal", "error", "panic"))
}

func (r *run) switchStatement(node ir.Node) {
	r.statement(node.Child(ir.Init))
	subject := boolean(true)
	if value := node.Child(ir.Value); value.OK() {
		subject = r.eval(value)
	}
	r.bind(node.Child(ir.Target), subject)
	cases := slices.Collect(node.Each(ir.Item))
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
