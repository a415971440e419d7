// Package flow follows untrusted data to the places where it is dangerous, in every
// subject language.
//
// It is an abstract interpreter. One machine runs each function of a file that mentions a
// source or a sink, on values that stand for all that an expression may be. A call into the
// project is followed with the values that it is given, until the function's summary can
// answer for it; a call into a library does what package model says. A branch that constants
// rule out is not taken, and what a test shows about data holds on its branch.
//
// A bound on the work keeps what can reach a sink, or else sets [Result.CutShort].
// docs/models.md lists the exceptions.
//
// The files, in an order for reading:
//
//	value, join, choice    what an expression may be: labels, constants, objects and library names
//	datum, label, trace    a piece of untrusted data, its condition in a value, and its way there
//	object*, reach         things with fields, and looking through them
//	state, machine         the cells on the current path, with forks and merges; all else about a run
//	entry*                 which functions are run, and what a framework gives them
//	statement, expression  the interpreter, with loop, switch, assign, operator, literal, text*,
//	                       variable, member, index and types
//	call*, closure         calls of the project's own functions
//	summary*               what answers for a function that has been run often enough
//	library*, source, op*  calls that the models describe
//	guard*, schema*        tests and validators that make data safe
//	sink*, template        what each kind of sink interprets, and when that is a flaw; naming
//	                       holds the guesses from names
//	report                 the result
package flow

import (
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Engine analyses the files of one project. It is safe for concurrent use.
type Engine struct {
	// IsTest, if set, tells test code, whose implementations of the product's interfaces are mocks.
	IsTest func(path string) bool

	index     *resolve.Index
	models    *model.Library
	templates templateCache
}

// New returns an engine with the built-in models and those of the policy.
func New(p *project.Project, rules *policy.Policy) (*Engine, error) {
	models, err := model.Load(rules)
	return &Engine{index: resolve.Of(p), models: models}, err
}

// Analyse returns the flows that start in a file, wherever they end. The result
// depends only on the file and on what package resolve records for it.
func (e *Engine) Analyse(file *ir.File) Result {
	m := newMachine(e, file)
	m.runFile()
	m.result.Flows, m.result.CutShort = withoutProbes(m.result.Flows), m.cutShort
	return m.result
}

// Result is what starts in one file. Another file's result may name the same sink;
// the one with the greater State, or the lesser Origin, is the truth about it.
type Result struct {
	// Flows has one entry for each way into a sink. The gate shows them as one finding.
	Flows []Flow
	// Sinks are those in the file, and those elsewhere that its data reaches.
	Sinks []Sink
	// CutShort says which bound kept a part of the file from being followed, if any did.
	CutShort string
	// Coarse is set if an entry point grew so costly that functions were followed only once for each kind of data.
	Coarse bool
}

// Flow is untrusted data that reaches a sink.
type Flow struct {
	Sink
	Origin  model.Origin
	Source  string // as the code names it
	Scope   string // the definition around the sink
	Probe   bool   // the sink only tells whether a file exists
	Limited bool   // the data has little say in the path
	Steps   []finding.Step
	Query   finding.Place // where it was built into SQL, if that is before the sink
}

// Sink is a place where data is interpreted.
type Sink struct {
	finding.Place
	Name  string      `json:"name"` // as the code spells it
	Class model.Class `json:"class"`
	State State       `json:"state"`
}

// State is the worst that is known to reach a sink.
type State uint8

// The states, from the best.
const (
	Constant State = iota
	Sanitized
	Unknown
	Tainted
)

func (s State) String() string { return [...]string{"constant", "sanitized", "unknown", "tainted"}[s] }
