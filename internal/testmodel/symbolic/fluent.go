package symbolic

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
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

func (r *run) startsChain(callee *Term, args []*Term) bool {
	name := callee.name()
	switch {
	case r.language == ir.JavaScript:
		return name == "expect" && callee.Form == Symbol || callee.path == "should" || strs.HasSuffix(callee.path, "expect.soft", "expect.poll")
	case r.language != ir.Java:
		return false
	case strings.HasPrefix(name, "assertThat"): // with more arguments it is Hamcrest's
		return len(args) < 2
	case name == "then", strs.HasPrefix(name, "thenThrown", "thenCode"):
		return len(args) == 1
	}
	return name == "assertWithMessage" || name == "verify" && len(args) > 0 || name == "that" && strings.Contains(callee.path, "truth")
}

// startsGoChain reports whether a call opens a statement such as Expect(x).Equals(y), by Gomega or by a kit that the project keeps.
func (r *run) startsGoChain(node ir.Node, callee *Term, args []*Term) bool {
	matcher := node.Parent().Parent()
	if r.language != ir.Go || len(args) != 1 || !strs.OneOf(callee.name(), "Expect", "Ω", "That") || node.Role() != ir.Object || matcher.Kind() != ir.Call || matcher.Role() != ir.Item {
		return false
	}
	if !callee.Def.OK() {
		return strings.Contains(callee.path, "gomega")
	}
	kit := path.Dir(callee.Def.File().Path)
	return kit != path.Dir(r.test.Path) && strs.HasPrefix(path.Base(kit), "assert", "expect", "test")
}

// gomega returns the condition that one of Gomega's matchers puts on a subject.
func (r *run) gomega(subject, matcher *Term) *Term {
	if matcher.Form != Invocation || !strings.Contains(matcher.Parts[0].path, "gomega") && matcher.owner != ofUnknown {
		return r.operation(":matcher", subject, matcher, unknown(""))
	}
	name, args := matcher.name(), matcher.Parts[1:]
	switch {
	case name == "Not" && len(args) == 1:
		return Negate(r.gomega(subject, args[0]))
	case name == "HaveOccurred":
		name = "Error"
	case name == "Succeed":
		name = "NoError"
	}
	return r.relate(name, subject, args)
}

func (r *run) expect(subject, soft *Term) *Term {
	return &Term{Form: expectation, chain: &chain{subject: subject, soft: soft}}
}

func (r *run) startChain(node ir.Node, name string, args []*Term, soft *Term) *Term {
	t := r.expect(firstArgument(args), soft)
	switch c := t.chain; {
	case name == "verify":
		c.verifies, c.pending = true, args[1:]
	case strs.HasSuffix(name, "ThrownBy"):
		attempted := r.runOf(c.subject)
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

// chainMember follows a member of a fluent assertion.
func (r *run) chainMember(node ir.Node, from *Term, name string) *Term {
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
	case strs.OneOf(name, "true", "false", "null", "undefined", "ok", "empty", "exist", "NaN", "finite", "frozen", "sealed", "extensible",
		"called", "calledOnce", "calledTwice", "calledThrice", "rejected", "fulfilled") && node.OK() && node.Role() != ir.Callee:
		return r.chainCall(node, t, nil)
	}
	return t
}

// isFillerWord reports whether a word of a fluent assertion checks nothing by itself.
func isFillerWord(name string) bool {
	return strs.List("to be been is that which and has have with at of same but does still also not deep own nested ordered any all itself"+
		" resolves rejects eventually as describedAs withFailMessage overridingErrorMessage withRepresentation withMessage inHexadecimal should").Has(name) ||
		strs.HasPrefix(name, "using", "ignoring", "comparing")
}

// chainCall follows a call in a fluent assertion.
func (r *run) chainCall(node ir.Node, matcher *Term, args []*Term) *Term {
	next, name := *matcher.chain, matcher.Text
	t := &Term{Form: expectation, chain: &next}
	java := r.language == ir.Java
	switch {
	case next.verifies:
		r.recordChain(node, &next, r.operation(":called "+name, slices.Concat([]*Term{next.subject}, args, next.pending)...))
	case r.language == ir.Go && len(args) > 0 && strs.OneOf(name, "To", "ToNot", "NotTo", "Should", "ShouldNot"):
		next.negated = strings.Contains(name, "Not")
		r.recordChain(node, &next, r.gomega(next.subject, args[0]))
	case java && name == "should":
		next.verifies, next.pending = true, args
	case java && name == "that" && len(args) == 1:
		next.subject = args[0]
	case java && strs.OneOf(name, "isWithin"):
		next.pending = args
	case java && name == "of" && len(args) == 1 && len(next.pending) == 1:
		r.recordChain(node, &next, r.operation("near", next.subject, args[0], next.pending[0]))
	case java && name == "isThrownBy" && len(args) == 1:
		attempted := r.runOf(args[0])
		r.recordChain(node, &next, r.operation("throws", append([]*Term{attempted}, next.pending...)...))
		next.subject = r.caught(attempted)
	case java && (strs.HasPrefix(name, "extracting", "flatExtracting", "filteredOn") || strs.HasSuffix(name, "That") || strs.OneOf(name, "size", "asString", "asList", "get")):
		next.subject = r.operation(":"+name, append([]*Term{next.subject}, args...)...)
	case java && isFillerWord(name) && !next.checked, java && strs.OneOf(name, "as", "describedAs", "inOrder"):
	default:
		r.recordChain(node, &next, r.matcherCondition(&next, name, args))
	}
	return t
}

// callCypress follows cy.get(...).should("not.have.length", 2), whose first argument spells a chai chain. It gives its subject back.
func (r *run) callCypress(node ir.Node, callee *Term, args []*Term) *Term {
	if callee.Form != Access || !strs.OneOf(callee.Text, "should", "and") || !strings.HasPrefix(callee.path, "cy.") || len(args) == 0 || args[0].Literal != ir.String {
		return nil
	}
	words := strings.Split(args[0].Text, ".")
	c := &chain{subject: callee.Parts[0], negated: slices.Contains(words, "not")}
	r.recordChain(node, c, r.matcherCondition(c, words[len(words)-1], args[1:]))
	return c.subject
}

func (r *run) matcherCondition(c *chain, name string, args []*Term) *Term {
	subject := c.subject
	if meaning, _, _ := meaningOf(name); c.rejects && meaning != "throws" {
		subject = r.caught(r.runOf(subject))
		subject.nonNull = false
	} else if meaning == "isa" && subject.Is("caught") {
		return r.relate("throws", subject.Parts[0], args)
	}
	return r.relate(name, subject, args)
}

func (r *run) recordChain(node ir.Node, c *chain, holds *Term) {
	if c.negated {
		holds = Negate(holds)
	}
	c.checked = true
	r.record(Check{Node: node, Holds: holds, raises: "AssertionError", soft: c.soft})
}

// discardExpectation looks at where a fluent assertion ends.
func (r *run) discardExpectation(node ir.Node, t *Term) {
	_, _, isMatcher := meaningOf(t.Text)
	switch {
	case t.Text == "" && t.chain.checked:
	case isMatcher, isFillerWord(t.Text), strings.HasPrefix(t.Text, "to"), strings.HasPrefix(t.Text, "calledWith"):
		r.recordFlaw(node, IncompleteAssertion)
	default:
		r.markUnknown() // a plug-in's property
	}
}
