package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func isAssertion(name string) bool {
	return strs.HasPrefix(strings.ToLower(name), "assert", "failif", "failunless") && !strs.HasSuffix(name, "Error", "ssertions")
}

// isAssertingModule reports whether every function of a package or object is an assertion.
func isAssertingModule(spelling string) bool {
	holder := strings.TrimSuffix(spelling, "."+ir.LastPart(spelling))
	if strings.Contains(holder, "testify/") {
		return !strings.Contains(holder, "testify/mock") &&
			!strs.OneOf(ir.LastPart(spelling), "New", "Require", "Assert", "SetT", "ObjectsAreEqual", "ObjectsAreEqualValues", "AnError", "Suite", "Assertions")
	}
	return holder != spelling && (strs.HasSuffix(holder, "assert", "assert/strict", "assert.strict", "should()", "should().not") || holder == "should") &&
		!strs.OneOf(ir.LastPart(spelling), "strict", "AssertionError", "CallTracker")
}

func isUncalledAssertion(t *Term) bool {
	return (t.Form == Symbol || t.Form == Access || t.Form == Double) && (isAssertion(t.name()) || isAssertingModule(t.path) || t.name() == "fail")
}

func isCollector(t *Term) bool { return strs.Contains(t.path, "SoftAssert", "ErrorCollector") }

// assertThat follows an assert statement.
func (r *run) assertThat(node ir.Node, condition *Term) {
	holds := r.truthy(condition)
	r.require(node, holds)
	if decide(holds) == never {
		r.exit = abort
	}
}

// callAssertion follows an assertion, or the start of one, and is nil for any other call.
func (r *run) callAssertion(node ir.Node, callee *Term, args []*Term) *Term {
	name, spelling := callee.name(), callee.path
	if r.startsGoChain(node, callee, args) {
		return r.expect(args[0], nil)
	}
	if callee.owner == ofProduct || (spelling == "" && !(isAssertion(name) && callee.owner == ofUnknown)) || spelling == "console.assert" {
		return nil
	}
	if t := r.operand(callee, args); t != nil {
		return t
	}
	var soft *Term
	if callee.Form == Access && isCollector(callee.within) && !strings.Contains(spelling, "ErrorCollector") {
		soft = callee.within
		soft.invoked = soft.invoked || strs.Contains(spelling, "JUnit", "AutoCloseable")
	}
	switch {
	case strs.OneOf(name, "expectTypeOf", "assertType", "expectType", "assert_type", "expectAssignable", "expectError"):
		r.checkTypes(node)
		return unknown(name)
	case name == "assertAll" && soft != nil:
		soft.invoked = true
		return undefined()
	case strs.OneOf(name, "assertAll", "assertSoftly", "assertTimeout", "assertTimeoutPreemptively"):
		return r.runAll(node, name, args)
	case strs.OneOf(name, "raises", "warns", "deprecated_call", "assertRaises", "assertRaisesRegex", "assertRaisesRegexp", "assertRaisesMessage",
		"assertWarns", "assertWarnsRegex", "assertLogs", "assertNoLogs") && r.language == ir.Python:
		return r.raises(node, name, args)
	case strings.Contains(spelling, "ExpectedException") && strings.HasPrefix(name, "expect"):
		r.expectAtEnd(node, args)
		return undefined()
	case r.startsChain(callee, args):
		return r.startChain(node, name, args, soft)
	case isAssertion(name), isAssertingModule(spelling), spelling == "assert/strict", spelling == "assert.strict",
		strs.OneOf(name, "checkThat", "addError") && isCollector(callee), r.language == ir.Java && strings.HasPrefix(name, "verify"):
		return r.assertion(node, callee, args)
	}
	return nil
}

// operand follows the calls that make a loose operand of an assertion.
func (r *run) operand(callee *Term, args []*Term) *Term {
	switch name := callee.name(); {
	case name == "approx" && len(args) > 0:
		return r.operation("approx", args[0], tolerance(args[1:], number(1e-6)))
	case strings.Contains(callee.path, "expect.") && strs.HasSuffix(name, "Containing") && len(args) == 1 && (args[0].isEmptyText() || args[0].isEmptyCollection()):
		return r.operation("anything")
	case strings.Contains(callee.path, "expect.") && (strs.HasSuffix(name, "Containing", "Matching") || strs.OneOf(name, "any", "anything", "closeTo")),
		r.language == ir.Java && callee.Form == Symbol && strs.HasPrefix(name, "any") && !strs.OneOf(name, "anything", "anyOf"):
		return r.operation("loosely", args...)
	}
	return nil
}

// assertion follows an assertion that is one call.
func (r *run) assertion(node ir.Node, callee *Term, args []*Term) *Term {
	if node.Role() == ir.Item && node.Child(ir.Arg).Source() == "new(testing.T)" {
		r.recordFlaw(node, SwallowedFailure) // it fails a test that nobody runs
		return undefined()
	}
	name := callee.name()
	if len(args) > 0 && isTestHandle(args[0]) {
		args = args[1:]
	} else if len(args) > 0 && strs.HasSuffix(strings.TrimSuffix(callee.path, "."+name), "testify/assert", "testify/require") {
		r.escape(args[0]) // a stand-in for the handle, which the test may ask later
		r.markUnknown()
		args = args[1:]
	}
	if base, ok := strings.CutSuffix(name, "f"); ok && r.language == ir.Go {
		name = base
	}
	meaning, _, known := meaningOf(name)
	if callee.owner == ofUnknown && !known || strs.HasPrefix(callee.path, doneHandle) && !known {
		r.markUnknown()
	}
	plain, _ := splitArguments(args)
	var holds *Term
	switch {
	case len(plain) == 0:
		holds = r.operation(":"+meaning, callee, &Term{origin: fromAmbient})
	case strs.OneOf(name, "assert", "strict", "assert/strict", "assert_") || (r.language == ir.Python && name == "assertTrue"):
		holds = r.truthy(plain[0])
	case r.language == ir.Python && name == "assertFalse":
		holds = Negate(r.truthy(plain[0]))
	case strs.OneOf(name, "assertThat", "checkThat") && len(plain) > 1:
		holds = r.hamcrest(plain[len(plain)-2], plain[len(plain)-1])
	default:
		subject, rest := r.splitSubject(name, meaning, callee, args)
		holds = r.relate(name, subject, rest)
	}
	check := Check{Node: node, Holds: holds, raises: r.raisedBy("")}
	if callee.Form == Access && strings.Contains(callee.within.path, "SoftAssert") {
		check.soft = callee.within
	}
	r.record(check)
	if holds.Is("throws") {
		return r.caught(holds.Parts[0])
	}
	return &Term{origin: holds.origin}
}

// splitSubject picks an assertion's subject from its arguments, and drops its message.
func (r *run) splitSubject(name, meaning string, callee *Term, args []*Term) (subject *Term, rest []*Term) {
	args = slices.Clone(args)
	arity := 2
	if strs.OneOf(meaning, "true", "false", "truthy", "falsy", "null", "exists", "set", "unset", "empty", "zero", "positive", "negative") {
		arity = 1
	}
	messageFirst := r.language == ir.Java && !strs.Contains(callee.path, "jupiter", "testng")
	if messageFirst && len(args) > arity && isMessage(args[0]) {
		args = args[1:]
	}
	if meaning == "throws" {
		at := slices.IndexFunc(args, func(arg *Term) bool { return arg.Form == Closure })
		if at < 0 && r.language != ir.JavaScript {
			at = len(args) - 1
		}
		subject = args[max(at, 0)]
		args = slices.Delete(args, max(at, 0), max(at, 0)+1)
		return subject, slices.DeleteFunc(args, func(arg *Term) bool { return r.language != ir.Go && isMessage(arg) })
	}
	expectedFirst := (r.language == ir.Java || r.language == ir.Go) && strs.OneOf(meaning, "==", "near", "matches", "isa") && !strings.HasPrefix(name, "Error")
	if len(args) > 1 && expectedFirst {
		args[0], args[1] = args[1], args[0]
	}
	if _, _, known := meaningOf(name); known && len(args) > arity {
		args = append(args[:arity:arity], slices.DeleteFunc(args[arity:], isMessage)...)
	}
	return args[0], args[1:]
}

func isMessage(t *Term) bool {
	return t.Literal == ir.String || t.Is("text", "+") || (t.Form == Entry && t.Text == "msg") || (t.Form == Invocation && t.name() == "format")
}

// runAll follows the assertions that run the functions which they are given.
func (r *run) runAll(node ir.Node, name string, args []*Term) *Term {
	collector := &Term{path: "org.assertj.core.api.SoftAssertions", invoked: true}
	for _, arg := range args {
		switch {
		case arg.Form == Closure:
			result := r.mayThrow(func() { r.invoke(arg, []*Term{collector}) })
			if r.exit = stay; strings.HasPrefix(name, "assertTimeout") {
				r.require(node, r.operation(":in time", result))
			}
		case arg.Form == Sequence && arg.isComplete():
			r.runAll(node, name, arg.Parts)
		case !isMessage(arg):
			r.markUnknown()
		}
	}
	return unknown(name)
}

// raises follows Python's raises and its like, as a context manager or as a call.
func (r *run) raises(node ir.Node, name string, args []*Term) *Term {
	relation := "throws"
	if !strings.Contains(strings.ToLower(name), "raises") {
		relation = ":" + name
	}
	plain, _ := splitArguments(args)
	described := 1
	if strs.Contains(name, "Regex", "Message") {
		described = 2
	}
	details := slices.Clone(plain[:min(described, len(plain))])
	if match := option(args, "match"); match != nil {
		details = append(details, match)
	}
	if len(plain) <= described || strings.HasSuffix(name, "Logs") {
		return &Term{Form: Operation, Text: "raises", Parts: details, path: relation}
	}
	attempted := r.expectThrow(func() {
		if result := r.dispatch(node, plain[described], plain[described+1:]); result.FromProduct() || r.lastValue == nil {
			r.lastValue = result
		}
	})
	r.require(node, r.operation(relation, append([]*Term{attempted}, details...)...))
	return r.caught(attempted)
}

// expectAtEnd records that the rest of the test must throw.
func (r *run) expectAtEnd(node ir.Node, details []*Term) {
	r.expecting++
	r.cleanups = append(r.cleanups, func() {
		attempted := &Term{Form: Operation, Text: "run", origin: r.ambientOrigin()}
		if r.lastValue != nil {
			attempted = r.operation("run", r.lastValue)
		}
		r.require(node, r.operation("throws", append([]*Term{attempted}, details...)...))
	})
}
