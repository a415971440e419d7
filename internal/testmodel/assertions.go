package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// chain is the state of a fluent assertion, such as expect(x).not.toBe(y).
type chain struct {
	subject *Term
	soft    *Term
	// pending are arguments that came before the subject or the matcher: a tolerance, a count, a class.
	pending  []*Term
	negated  bool
	rejects  bool
	verifies bool // Mockito's verify, whose matcher is any method of the double
	checked  bool
}

func isAssertion(name string) bool {
	return hasPrefix(strings.ToLower(name), "assert", "failif", "failunless") && !hasSuffix(name, "Error", "ssertions")
}

// isAssertingModule reports whether every function of a package or object is an assertion.
func isAssertingModule(spelling string) bool {
	holder := strings.TrimSuffix(spelling, "."+lastPart(spelling))
	if strings.Contains(holder, "testify/") {
		return !strings.Contains(holder, "testify/mock") &&
			!oneOf(lastPart(spelling), "New", "Require", "Assert", "SetT", "ObjectsAreEqual", "ObjectsAreEqualValues", "AnError", "Suite", "Assertions")
	}
	return holder != spelling && (hasSuffix(holder, "assert", "assert/strict", "assert.strict", "should()", "should().not") || holder == "should") &&
		!oneOf(lastPart(spelling), "strict", "AssertionError", "CallTracker")
}

func isUncalledAssertion(t *Term) bool {
	return (t.Form == Symbol || t.Form == Access || t.Form == Double) && (isAssertion(t.name()) || isAssertingModule(t.path) || t.name() == "fail")
}

func isCollector(t *Term) bool { return containsAny(t.path, "SoftAssert", "ErrorCollector") }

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
	if callee.owner == ofProduct || (spelling == "" && !(isAssertion(name) && callee.owner == ofUnknown)) || spelling == "console.assert" {
		return nil
	}
	if t := r.operand(callee, args); t != nil {
		return t
	}
	var soft *Term
	if callee.Form == Access && isCollector(callee.within) && !strings.Contains(spelling, "ErrorCollector") {
		soft = callee.within
		soft.invoked = soft.invoked || containsAny(spelling, "JUnit", "AutoCloseable")
	}
	switch {
	case oneOf(name, "expectTypeOf", "assertType", "expectType", "assert_type", "expectAssignable", "expectError"):
		r.checkTypes(node)
		return unknown(name)
	case name == "assertAll" && soft != nil:
		soft.invoked = true
		return undefined()
	case oneOf(name, "assertAll", "assertSoftly", "assertTimeout", "assertTimeoutPreemptively"):
		return r.runAll(node, name, args)
	case oneOf(name, "raises", "warns", "deprecated_call", "assertRaises", "assertRaisesRegex", "assertRaisesRegexp", "assertRaisesMessage",
		"assertWarns", "assertWarnsRegex", "assertLogs", "assertNoLogs") && r.language == ir.Python:
		return r.raises(node, name, args)
	case strings.Contains(spelling, "ExpectedException") && strings.HasPrefix(name, "expect"):
		r.expectAtEnd(node, args)
		return undefined()
	case r.startsChain(callee, args):
		return r.startChain(node, name, args, soft)
	case isAssertion(name), isAssertingModule(spelling), spelling == "assert/strict", spelling == "assert.strict",
		oneOf(name, "checkThat", "addError") && isCollector(callee), r.language == ir.Java && strings.HasPrefix(name, "verify"):
		return r.assertion(node, callee, args)
	}
	return nil
}

// operand follows the calls that make a loose operand of an assertion.
func (r *run) operand(callee *Term, args []*Term) *Term {
	switch name := callee.name(); {
	case name == "approx" && len(args) > 0:
		return r.operation("approx", args[0], tolerance(args[1:], number(1e-6)))
	case strings.Contains(callee.path, "expect.") && hasSuffix(name, "Containing") && len(args) == 1 && (args[0].isEmptyText() || args[0].listed() && len(args[0].Parts) == 0):
		return r.operation("anything")
	case strings.Contains(callee.path, "expect.") && (hasSuffix(name, "Containing", "Matching") || oneOf(name, "any", "anything", "closeTo")),
		r.language == ir.Java && callee.Form == Symbol && hasPrefix(name, "any") && !oneOf(name, "anything", "anyOf"):
		return r.operation("loosely", args...)
	}
	return nil
}

func (r *run) startsChain(callee *Term, args []*Term) bool {
	switch name := callee.name(); r.language {
	case ir.JavaScript:
		return name == "expect" && callee.Form == Symbol || callee.path == "should" || hasSuffix(callee.path, "expect.soft", "expect.poll")
	case ir.Java:
		return name == "assertWithMessage" || len(args) < 2 && (hasPrefix(name, "assertThat") || (name == "then" || hasPrefix(name, "thenThrown", "thenCode")) && len(args) == 1) ||
			(name == "verify" && len(args) > 0) || (name == "that" && strings.Contains(callee.path, "truth"))
	}
	return false
}

func (r *run) expect(subject, soft *Term) *Term {
	return &Term{Form: expectation, chain: &chain{subject: subject, soft: soft}}
}

func (r *run) startChain(node ir.Node, name string, args []*Term, soft *Term) *Term {
	t := r.expect(append(args, undefined())[0], soft)
	switch c := t.chain; {
	case name == "verify":
		c.verifies, c.pending = true, args[1:]
	case hasSuffix(name, "ThrownBy"):
		attempted := r.attempted(c.subject)
		r.record(Check{Node: node, Holds: r.operation("throws", attempted), raises: "AssertionError", soft: soft})
		c.subject, c.checked = r.caught(attempted), true
	case strings.Contains(name, "Exception"):
		c.pending, c.negated = args, name == "assertThatNoException"
		if len(args) == 0 {
			c.pending = []*Term{{Form: Symbol, Text: strings.TrimPrefix(name, "assertThat")}}
		}
	case name == "poll" && c.subject.Form == Closure:
		c.subject = r.callBack(c.subject, &Term{})
	}
	return t
}

// step follows a member of a fluent assertion.
func (r *run) step(node ir.Node, from *Term, name string) *Term {
	next := *from.chain
	t := &Term{Form: expectation, Text: name, chain: &next}
	if r.language != ir.JavaScript {
		return t
	}
	switch {
	case name == "not":
		next.negated = !next.negated
	case name == "rejects":
		next.rejects = true
	case oneOf(name, "true", "false", "null", "undefined", "ok", "empty", "exist", "NaN", "finite", "frozen", "sealed", "extensible",
		"called", "calledOnce", "calledTwice", "calledThrice", "rejected", "fulfilled") && node.OK() && node.Role() != ir.Callee:
		return r.match(node, t, nil)
	}
	return t
}

// isLink reports whether a word of a fluent assertion checks nothing by itself.
func isLink(name string) bool {
	return isListed(" to be been is that which and has have with at of same but does still also not deep own nested ordered any all itself"+
		" resolves rejects eventually as describedAs withFailMessage overridingErrorMessage withRepresentation withMessage inHexadecimal should ", name) ||
		hasPrefix(name, "using", "ignoring", "comparing")
}

// match follows a call in a fluent assertion.
func (r *run) match(node ir.Node, matcher *Term, args []*Term) *Term {
	next, name := *matcher.chain, matcher.Text
	t := &Term{Form: expectation, chain: &next}
	java := r.language == ir.Java
	switch {
	case next.verifies:
		r.conclude(node, &next, r.operation(":called "+name, slices.Concat([]*Term{next.subject}, args, next.pending)...))
	case java && name == "should":
		next.verifies, next.pending = true, args
	case java && name == "that" && len(args) == 1:
		next.subject = args[0]
	case java && oneOf(name, "isWithin"):
		next.pending = args
	case java && name == "of" && len(args) == 1 && len(next.pending) == 1:
		r.conclude(node, &next, r.operation("near", next.subject, args[0], next.pending[0]))
	case java && name == "isThrownBy" && len(args) == 1:
		attempted := r.attempted(args[0])
		r.conclude(node, &next, r.operation("throws", append([]*Term{attempted}, next.pending...)...))
		next.subject = r.caught(attempted)
	case java && (hasPrefix(name, "extracting", "flatExtracting", "filteredOn") || hasSuffix(name, "That") || oneOf(name, "size", "asString", "asList", "get")):
		next.subject = r.operation(":"+name, append([]*Term{next.subject}, args...)...)
	case java && isLink(name) && !next.checked, java && oneOf(name, "as", "describedAs", "inOrder"):
	default:
		r.conclude(node, &next, r.matched(&next, name, args))
	}
	return t
}

func (r *run) matched(c *chain, name string, args []*Term) *Term {
	subject := c.subject
	if meaning, _, _ := meaningOf(name); c.rejects && meaning != "throws" {
		subject = r.caught(r.attempted(subject))
		subject.definite = false
	} else if meaning == "isa" && subject.Is("caught") {
		return r.relate("throws", subject.Parts[0], args)
	}
	return r.relate(name, subject, args)
}

func (r *run) conclude(node ir.Node, c *chain, holds *Term) {
	if c.negated {
		holds = Negate(holds)
	}
	c.checked = true
	r.record(Check{Node: node, Holds: holds, raises: "AssertionError", soft: c.soft})
}

// dropExpectation looks at where a fluent assertion ends.
func (r *run) dropExpectation(node ir.Node, t *Term) {
	_, _, isMatcher := meaningOf(t.Text)
	switch {
	case t.Text == "" && t.chain.checked:
	case isMatcher, isLink(t.Text), strings.HasPrefix(t.Text, "to"), strings.HasPrefix(t.Text, "calledWith"):
		r.seems(node, IncompleteAssertion)
	default:
		r.giveUp() // a plug-in's property
	}
}

// assertion follows an assertion that is one call.
func (r *run) assertion(node ir.Node, callee *Term, args []*Term) *Term {
	if node.Role() == ir.Item && node.Child(ir.Arg).Source() == "new(testing.T)" {
		r.seems(node, SwallowedFailure) // it fails a test that nobody runs
		return undefined()
	}
	name := callee.name()
	if len(args) > 0 && isTestHandle(args[0]) {
		args = args[1:]
	} else if len(args) > 0 && hasSuffix(strings.TrimSuffix(callee.path, "."+name), "testify/assert", "testify/require") {
		r.escape(args[0]) // a stand-in for the handle, which the test may ask later
		r.giveUp()
		args = args[1:]
	}
	if base, ok := strings.CutSuffix(name, "f"); ok && r.language == ir.Go {
		name = base
	}
	meaning, _, known := meaningOf(name)
	if callee.owner == ofUnknown && !known || hasPrefix(callee.path, doneHandle) && !known {
		r.giveUp()
	}
	plain, _ := splitArguments(args)
	var holds *Term
	switch {
	case len(plain) == 0:
		holds = r.operation(":"+meaning, callee, &Term{origin: fromAmbient})
	case oneOf(name, "assert", "strict", "assert/strict", "assert_") || (r.language == ir.Python && name == "assertTrue"):
		holds = r.truthy(plain[0])
	case r.language == ir.Python && name == "assertFalse":
		holds = Negate(r.truthy(plain[0]))
	case oneOf(name, "assertThat", "checkThat") && len(plain) > 1:
		holds = r.hamcrest(plain[len(plain)-2], plain[len(plain)-1])
	default:
		subject, rest := r.arrange(name, meaning, callee, args)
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

// arrange picks an assertion's subject from its arguments, and drops its message.
func (r *run) arrange(name, meaning string, callee *Term, args []*Term) (subject *Term, rest []*Term) {
	args = slices.Clone(args)
	arity := 2
	if oneOf(meaning, "true", "false", "truthy", "falsy", "null", "exists", "set", "unset", "empty", "zero", "positive", "negative") {
		arity = 1
	}
	messageFirst := r.language == ir.Java && !containsAny(callee.path, "jupiter", "testng")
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
	expectedFirst := (r.language == ir.Java || r.language == ir.Go) && oneOf(meaning, "==", "near", "matches", "isa") && !strings.HasPrefix(name, "Error")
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
			result := r.attempt(func() { r.invoke(arg, []*Term{collector}) })
			if r.exit = stay; strings.HasPrefix(name, "assertTimeout") {
				r.require(node, r.operation(":in time", result))
			}
		case arg.Form == Sequence && arg.listed():
			r.runAll(node, name, arg.Parts)
		case !isMessage(arg):
			r.giveUp()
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
	if containsAny(name, "Regex", "Message") {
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
		if result := r.dispatch(node, plain[described], plain[described+1:]); result.FromProduct() || r.last == nil {
			r.last = result
		}
	})
	r.require(node, r.operation(relation, append([]*Term{attempted}, details...)...))
	return r.caught(attempted)
}

// expectAtEnd records that the rest of the test must throw.
func (r *run) expectAtEnd(node ir.Node, details []*Term) {
	r.expecting++
	r.cleanups = append(r.cleanups, func() {
		attempted := &Term{Form: Operation, Text: "run", origin: r.ambient()}
		if r.last != nil {
			attempted = r.operation("run", r.last)
		}
		r.require(node, r.operation("throws", append([]*Term{attempted}, details...)...))
	})
}
