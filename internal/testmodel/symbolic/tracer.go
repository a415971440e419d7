package symbolic

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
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
	Skips []testmodel.Mark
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
	knownHooks map[hookScope][]ir.Node
	factories  map[*ir.File]map[*ir.File]ir.Node

	checkpoint     *checkpoint // of the latest diagnosis that had one
	minSharedSteps int

	// These remember their answers.
	resolved, targets, supertypes    func(ir.Node) resolve.Refs
	definitions                      func(ir.Node) []*resolve.Variable
	inherited                        func(classMember) resolve.Refs
	uses, escapingUses, mutatingUses func(*resolve.Variable) []ir.Node
	lineage, methodsOf               func(class ir.Node) []ir.Node
	membersOf, goMethods             func(ir.Node) map[string][]ir.Node
	calledHooks, standingSpies       func(block ir.Node) []ir.Node
	fixturesOf                       func(scope ir.Node) *fixtures
	conftests                        func(file string) []ir.Node
	usesSpyOn, hasSubclass           func(ir.Node) bool
	isTestSide, soundsLikeAssertion  func(string) bool
	libraryKinds                     func(libraryName) libraryKind
}

// NewTracer returns a tracer that reads other files only through the index.
func NewTracer(index *resolve.Index) *Tracer {
	t := &Tracer{
		index: index, shared: map[*resolve.Variable]bool{}, knownHooks: map[hookScope][]ir.Node{},
		factories: map[*ir.File]map[*ir.File]ir.Node{}, minSharedSteps: minSharedSteps,
	}
	t.resolved, t.targets, t.supertypes = memoize(index.Resolve), memoize(index.Targets), memoize(index.Supertypes)
	t.definitions, t.uses = memoize(index.Definitions), memoize(index.Uses)
	t.inherited = memoize(func(m classMember) resolve.Refs {
		return index.Member(resolve.Ref{Kind: resolve.Instance, Node: m.class}, m.name)
	})
	t.escapingUses = memoize(func(variable *resolve.Variable) []ir.Node { return lists.Filter(t.uses(variable), isPassedOn) })
	t.mutatingUses = memoize(func(variable *resolve.Variable) []ir.Node { return lists.Filter(t.uses(variable), isMutation) })
	t.lineage, t.methodsOf = memoize(t.findLineage), memoize(t.findMethods)
	t.membersOf, t.goMethods, t.hasSubclass = memoize(membersOf), memoize(goMethods), memoize(testmodel.HasSubclass)
	t.calledHooks, t.standingSpies = memoize(calledHooks), memoize(standingSpies)
	t.fixturesOf, t.conftests = memoize(t.findFixtures), memoize(t.findConftests)
	t.usesSpyOn = memoize(func(module ir.Node) bool { return strings.Contains(module.File().Whole(), "spyOn") })
	t.isTestSide, t.soundsLikeAssertion = memoize(testmodel.IsTestSide), memoize(soundsLikeAssertion)
	t.libraryKinds = memoize(func(name libraryName) libraryKind { return kindOfLibrary(name.language, name.spelling) })
	return t
}

// memoize returns a lookup that asks once about each thing. Helpers and table rows
// are followed many times over.
func memoize[Question comparable, Answer any](ask func(Question) Answer) func(Question) Answer {
	answers := map[Question]Answer{}
	return func(question Question) Answer {
		answer, known := answers[question]
		if !known {
			answer = ask(question)
			answers[question] = answer
		}
		return answer
	}
}

// Trace follows a whole test.
func (t *Tracer) Trace(test testmodel.Test) Trace { return t.trace(test, false) }

// Diagnose returns why a test cannot fail, and the place that shows it. It stops at the
// first sign that the test can.
func (t *Tracer) Diagnose(test testmodel.Test) (Flaw, ir.Node) {
	trace := t.trace(test, true)
	return trace.Flaw, trace.Cause
}

// run is the state of one trace.
type run struct {
	*Tracer
	Trace
	test       testmodel.Test
	language   ir.Language
	stopsEarly bool // at the first sign that the test can fail
	isStd      bool // the project is the standard library itself

	globals, frame *frame
	self           *Term // the instance of the test's class
	symbols        map[resolve.Ref]*Term
	patched        map[string]*Term  // the doubles that patch() put at "module.name"
	mocked         map[ir.Node]*Term // what each module factory returned
	fixtureValues  map[ir.Node]*Term
	evaluating     map[ir.Node]bool // guards against cycles
	copies         map[*Term]snapshot

	active      []ir.Node // the functions that are being followed, outermost first
	guards      []guard
	undoLog     []write
	branches    int // how many enclose the code
	exit        exit
	site        ir.Node // the statement of the test that is being followed
	phase       phase
	deadBecause Flaw // why the code that is being followed does not run

	steps                          int
	epoch                          int  // see Term.epoch
	catching, expecting, callbacks int  // how many try blocks, raises blocks and callbacks enclose the code
	stubbing                       bool // the code only names a call to stub, as in when(double.call())
	recovering                     bool // a deferred function swallows panics

	lastValue        *Term // the latest value from the product
	lastCall         *Term // the latest call of the product
	productCalls     int   // how often the test's body called the product
	usedProduct      bool
	didAnything      bool // the body did anything at all
	logCalls         int
	jumps            int  // how many breaks and continues were followed
	wroteFiles       bool // the test made files of its own
	calledDouble     bool // the test called a double itself
	awaitsCallback   bool // the test ends only if the product calls it back
	countsAssertions bool // the test says how many assertions must run
	teardownChecks   bool // a teardown checks something

	// These say which other tests can share the setup.
	lookedAt    []ir.Node
	askedOfTest bool

	used        map[usedName]bool // the keys of Uses
	deadCode    []deadCode
	unusedMocks []*Term // the mocked exports that the product has had no chance to call
	closures    []*Term
	cleanups    []func()
}

type phase uint8

const (
	inBody phase = iota
	inSetup
	inTeardown
)

func (t *Tracer) trace(test testmodel.Test, stopsEarly bool) Trace {
	r := &run{
		Tracer: t, test: test, language: test.Node.File().Language, stopsEarly: stopsEarly, isStd: t.buildsGoLibrary(test), globals: &frame{},
		symbols: map[resolve.Ref]*Term{}, fixtureValues: map[ir.Node]*Term{}, evaluating: map[ir.Node]bool{}, used: map[usedName]bool{},
	}
	r.frame = r.globals
	r.runTest()
	for i := range r.Checks {
		if check := &r.Checks[i]; check.soft != nil && !check.soft.invoked && check.Flaw == Sound {
			check.Flaw = IncompleteAssertion
		}
	}
	if !r.canFail() {
		r.diagnose()
	} else if !stopsEarly && !r.Partial {
		r.followDeadCode()
	}
	return r.Trace
}

// outsideBody follows code that is no part of the test's body, such as a table's declaration.
func (r *run) outsideBody(follow func()) {
	f, guards, phase, site, dead, exit, last := r.frame, r.guards, r.phase, r.site, r.deadBecause, r.exit, r.lastValue
	branches, expecting, given, stubbing := r.branches, r.expecting, r.callbacks, r.stubbing
	r.frame, r.guards, r.phase, r.deadBecause, r.exit = r.globals, nil, inSetup, Sound, stay
	r.branches, r.expecting, r.callbacks, r.stubbing = 0, 0, 0, false
	follow()
	r.frame, r.guards, r.phase, r.site, r.deadBecause, r.exit, r.lastValue = f, guards, phase, site, dead, exit, last
	r.branches, r.expecting, r.callbacks, r.stubbing = branches, expecting, given, stubbing
}
