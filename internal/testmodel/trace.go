package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Check is one place where a test fails, or seems to.
type Check struct {
	// Node is the assertion, and Site the statement of the test that leads to it.
	Node, Site ir.Node
	// Holds is the condition that must hold, in one normal form for all frameworks.
	// It is nil for a check that only seems to be one.
	Holds *Term
	// Guards are the conditions of the ifs around it that the test does not decide.
	Guards []*Term
	Flaw   Flaw

	raises string // the class of what it throws, or "" if no handler can catch it
	soft   *Term  // the collector that must be asked before it counts
}

// Trace is what a test does, found by following it through its fixtures, table
// rows and helpers without running anything.
type Trace struct {
	Checks []Check
	// Unknown is set if the test runs code that was not understood, and so may fail there.
	Unknown bool
	// Partial is set if the test is past the limits, so that Checks may not be all.
	Partial bool
	// Skips are the calls that skip the test, in its helpers too.
	Skips []Mark
	// Uses are the names that the test takes from the product.
	Uses []*Term
	// Flaw is why the test cannot fail, or Sound. Cause is the place that shows it, if one does.
	Flaw  Flaw
	Cause ir.Node
}

// Tracer traces the tests of one project. It is not safe for concurrent use.
type Tracer struct {
	index      *resolve.Index
	shared     map[*resolve.Variable]bool
	fixtures   map[ir.Node][]ir.Node
	knownHooks map[hookScope][]ir.Node
	factories  map[*ir.File]map[*ir.File]ir.Node

	resolved, targets, supertypes func(ir.Node) resolve.Refs
	definitions                   func(ir.Node) []*resolve.Variable
	spies, inherited              func(ir.Node) bool
	kinds                         func(libraryName) libraryKind
}

// NewTracer returns a tracer that reads other files only through the index.
func NewTracer(index *resolve.Index) *Tracer {
	return &Tracer{
		index: index, shared: map[*resolve.Variable]bool{}, fixtures: map[ir.Node][]ir.Node{}, factories: map[*ir.File]map[*ir.File]ir.Node{},
		resolved: remembered(index.Resolve), targets: remembered(index.Targets), supertypes: remembered(index.Supertypes), definitions: remembered(index.Definitions),
		knownHooks: map[hookScope][]ir.Node{}, inherited: remembered(isInherited),
		spies: remembered(func(module ir.Node) bool { return strings.Contains(module.File().Whole(), "spyOn") }),
		kinds: remembered(func(name libraryName) libraryKind { return kindOfLibrary(name.language, name.spelling) }),
	}
}

// Trace follows a whole test.
func (t *Tracer) Trace(test Test) Trace { return t.trace(test, false) }

// Diagnose returns why a test cannot fail, and the place that shows it. It stops at the
// first sign that the test can.
func (t *Tracer) Diagnose(test Test) (Flaw, ir.Node) {
	trace := t.trace(test, true)
	return trace.Flaw, trace.Cause
}

// Limits past which a test is unknown.
const (
	maxSteps = 100_000
	maxDepth = 12
	maxRows  = 2000
)

// run is the state of one trace.
type run struct {
	*Tracer
	Trace
	test     Test
	language ir.Language
	hasty    bool
	isStd    bool // the project is the standard library itself

	globals, frame *frame
	self           *Term
	symbols        map[resolve.Ref]*Term
	patched        map[string]*Term
	mocked         map[ir.Node]*Term // what each module factory returned
	provided       map[ir.Node]*Term
	evaluating     map[ir.Node]bool
	copies         map[*Term]snapshot

	active   []ir.Node
	guards   []guard
	journal  []write
	branches int
	exit     exit
	site     ir.Node
	phase    phase
	dead     Flaw // why the code that is being followed does not run

	steps, depth, epoch        int
	catching, expecting, given int // how many try blocks, raises blocks and callbacks enclose the code
	stubbing, recovering       bool

	last     *Term // the latest value from the product
	recent   *Term // the latest call of the product
	calls    int   // how often the test's body called the product
	touched  bool
	acted    bool // the body did anything at all
	logged   int
	jumps    int  // how many breaks and continues were followed
	wrote    bool // the test made files of its own
	stubbed  bool // the test called a double itself
	awaited  bool // the test ends only if the product calls it back
	counted  bool // the test says how many assertions must run
	reviewed bool // a teardown checks something

	skipped  []skipped
	lent     []*Term // the mocked exports that the product has had no chance to call
	closures []*Term
	cleanups []func()
}

type phase uint8

const (
	inBody phase = iota
	inSetup
	inTeardown
)

// skipped is code that does not run, and is followed only to explain a paper test.
type skipped struct {
	first ir.Node
	frame *frame
	flaw  Flaw
}

func (t *Tracer) trace(test Test, hasty bool) Trace {
	r := &run{
		Tracer: t, test: test, language: test.Node.File().Language, hasty: hasty, isStd: t.buildsGoLibrary(test), globals: &frame{},
		symbols: map[resolve.Ref]*Term{}, provided: map[ir.Node]*Term{}, evaluating: map[ir.Node]bool{},
	}
	r.frame = r.globals
	r.runTest()
	for i := range r.Checks {
		if check := &r.Checks[i]; check.soft != nil && !check.soft.invoked && check.Flaw == Sound {
			check.Flaw = IncompleteAssertion
		}
	}
	if !r.canFail() {
		r.explain()
	} else if !hasty && !r.Partial {
		r.followDeadCode()
	}
	return r.Trace
}

func (r *run) canFail() bool {
	return r.Unknown || slices.ContainsFunc(r.Skips, Mark.Silences) ||
		slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Flaw == Sound })
}

// explain chooses the flaw of a test in which no check can fail.
func (r *run) explain() {
	reached, touched, acted := len(r.Checks), r.touched, r.acted
	if r.testsFunctionType() || r.isForCompiler() {
		return
	}
	r.followDeadCode()
	if r.counted && reached == 0 {
		return // the count is not met, so the test is red
	}
	for i, check := range r.Checks {
		// An error check on the test's own files and sockets is a part of its setup.
		isSetup := check.Flaw == NoSubject && r.calls > 0 && check.Holds.origin&fromAmbient != 0
		// A branch that one row of a table leaves out may be taken by another.
		isTaken := i >= reached && slices.ContainsFunc(r.Checks[:reached], func(other Check) bool {
			return other.Node.Contains(check.Node) && other.Flaw != check.Flaw
		})
		if check.Flaw > r.Flaw && !isSetup && !isTaken {
			r.Flaw, r.Cause = check.Flaw, check.Node
		}
	}
	switch {
	case r.Flaw >= ConstantAssertion && r.Flaw <= MockOnly && r.Flaw != DiscardedCheck && r.testsLanguage():
		r.Flaw = Sound
	case r.Flaw == NoSubject && r.calls > 0:
		r.Flaw = ConstantAssertion
	case r.Flaw != Sound:
	case r.awaited && r.logged == 0, r.reviewed && touched && acted:
	case acted:
		r.Flaw = NoAssertion
	default:
		r.Flaw = EmptyBody
	}
}

func (r *run) followDeadCode() {
	r.steps = maxSteps / 2
	for _, code := range r.skipped {
		r.frame, r.dead, r.exit, r.guards = code.frame, code.flaw, stay, nil
		r.statements(code.first)
	}
	for _, closure := range slices.Clone(r.closures) {
		if !closure.invoked {
			r.dead, r.exit, r.guards = UncalledAssertion, stay, nil
			r.callBack(closure, unknown(""))
		}
	}
}

func (r *run) skip(first ir.Node, flaw Flaw) {
	if first.OK() && r.phase == inBody && r.dead == Sound && len(r.skipped) < maxRows {
		r.skipped = append(r.skipped, skipped{first, r.frame, flaw})
	}
}

// giveUp notes that the test does something which may be an assertion.
func (r *run) giveUp() {
	if r.phase == inBody && r.dead == Sound {
		r.Unknown = true
		r.settle()
	}
}

// settle ends a hasty run, whose question is answered.
func (r *run) settle() {
	if r.hasty {
		r.steps = maxSteps
	}
}

// spent counts a step, and reports whether the run is over.
func (r *run) spent() bool {
	if r.steps++; r.steps == maxSteps && r.dead == Sound {
		r.Unknown, r.Partial = true, true
	}
	return r.steps >= maxSteps
}

// require records that the test fails unless a condition holds.
func (r *run) require(node ir.Node, holds *Term) {
	r.record(Check{Node: node, Holds: holds, raises: "AssertionError"})
}

// fail records a failure that only the conditions around it hold back.
func (r *run) fail(node ir.Node, raises string) {
	r.record(Check{Node: node, Holds: boolean(false), raises: raises})
}

// seems records something that looks like a check and is none.
func (r *run) seems(node ir.Node, flaw Flaw) {
	if r.phase == inBody && r.dead == Sound {
		r.Checks = append(r.Checks, Check{Node: node, Site: r.site, Flaw: flaw})
	}
}

func (r *run) record(check Check) {
	if r.phase != inBody {
		r.reviewed = r.reviewed || (r.phase == inTeardown && r.dead == Sound && decide(check.Holds) == varies)
		return
	}
	guards := r.guards
	if last := len(guards) - 1; check.Holds.Form == Literal && decide(check.Holds) == never && last >= 0 && guards[last].explicit {
		check.Holds, guards = Negate(guards[last].condition), guards[:last]
		if branch := check.Node.Enclosing(ir.If, ir.Func); branch.Kind() == ir.If {
			check.Node = branch
		}
	}
	for _, g := range guards {
		if g.explicit {
			check.Guards = append(check.Guards, g.condition)
		}
	}
	if check.Site, check.Flaw = r.site, r.dead; check.Node.Contains(r.site) {
		check.Site = check.Node
	}
	if r.dead == Sound {
		check.Flaw = r.judge(check.Holds)
	}
	r.Checks = append(r.Checks, check)
	if check.Flaw == Sound && r.catching == 0 && check.soft == nil {
		r.settle()
	}
}

// judge says whether a check that is reached depends on the product.
func (r *run) judge(holds *Term) Flaw {
	controlled := r.live(r.control())
	truth := decide(holds)
	if truth == varies && slices.ContainsFunc(r.guards, func(g guard) bool { return g.explicit && !g.lasting && same(g.condition, holds) }) {
		truth = always // it is asked only where it is known to hold
	}
	switch truth {
	case never:
		return Sound
	case varies:
		if controlled || r.live(r.originOf(holds)) {
			return Sound
		}
	case always:
		if (controlled && r.counted) || r.mayDiffer(holds) {
			return Sound
		}
	}
	return r.idleness(holds)
}

// idleness names what is wrong with a condition that the product cannot break.
func (r *run) idleness(holds *Term) Flaw {
	tainted := holds.FromProduct()
	switch {
	case r.stubbed && (!tainted || comparesItself(holds)):
		return MockOnly
	case comparesItself(holds) && (tainted || holds.Parts[0].Form != Literal && holds.origin != 0):
		return SelfComparison
	case tainted, holds.Form == Closure:
		return AlwaysTrue
	case holds.origin != 0:
		return NoSubject
	}
	return ConstantAssertion
}

// mayDiffer reports whether a value that is compared with itself can fail the test all
// the same: it is a global that was read before and after a call or by two names, or the test says
// that this is its purpose, as it is for an equals method or a cached property.
func (r *run) mayDiffer(holds *Term) bool {
	compared := selfCompared(holds)
	return compared != nil && (compared.Form == Symbol && (r.calls > 0 || len(compared.names) > 1) || r.test.Says("reflexiv", "itself", "self equal", "equals self", "equal to self", "same instance", "same object",
		"same reference", "cache", "memoiz", "identity", "singleton"))
}

// live reports whether the product can have had a hand in a value.
func (r *run) live(o origin) bool { return o&fromProduct != 0 || (o&fromAmbient != 0 && r.touched) }
