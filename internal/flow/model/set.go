package model

import (
	"errors"
	"slices"
	"strings"
)

// Set is the compiled models of one language.
type Set struct {
	Types Index[string]

	Sources     Index[*Source] // values and calls
	Annotations Index[*Source] // on a parameter
	Parameters  map[string]*Source
	Variables   map[string]*Source

	Decorators    Index[*Handler]
	Registrations Index[*Handler]
	// Conventions are the handlers known by their name, class or parameters.
	Conventions []*Handler

	Calls       Index[*Sink]
	Assignments Index[*Sink]
	Keys        map[string]*Sink // entries of literals, and JSX attributes

	Sanitizers  Index[Class]
	Guards      Index[*Guard]
	Propagators Index[*Propagator]
	Marks       Index[*Mark]

	// Carriers are the types that have sources among their members, and
	// CarrierNames their last parts.
	Carriers, CarrierNames map[string]bool
}

// Origin says who controls a source.
type Origin uint8

// The origins, from the most to the least exposed.
const (
	Request Origin = iota
	Archive
	Local
	// Parameter is that of a function which code outside the project may call.
	Parameter
	// Stored is data that was read back, or whose provenance is unknown. It is
	// reported only where a text that somebody once typed is plainly interpreted.
	Stored
)

var originNames = []string{"request", "archive", "local", "parameter", "stored"}

// Source is where untrusted data enters.
type Source struct {
	Origin   Origin
	Safe     Class
	Unless   []Condition
	Fields   bool   // it is a mapping, which a framework sends as JSON
	Captures bool   // it holds a route's parameters, whose ids the route has mostly made numbers
	Into     []Slot // the arguments that a call fills, if it does not return the data
}

// Handler is a kind of function that a framework calls.
type Handler struct {
	Signature    [][]string // the names that each leading parameter may have
	Base, Method []string   // globs
	// Parameters are types by position, Input, or Skip. A last one that is Input repeats.
	Parameters   []string
	Except       []string // globs of the types, defaults and annotations of parameters that are not input
	Keys         []string // if any, the only parts of an input parameter that are input
	Returns      Class
	Fields       bool   // the text fields that have setters are input
	Routes       string // of one function; the engine fills it in
	When, Unless []Condition
}

// What a handler's parameter is when it has no type.
const (
	Input  = "input"
	Routed = "routed" // input, if the route captures text under its name
	Skip   = "skip"
	// StoredInput is data that was read back.
	StoredInput = "stored"
	// ClassIn, before the name of a class's attribute, is an instance of the class that it holds.
	ClassIn = "class-in:"
)

// Sink is where untrusted data is dangerous.
type Sink struct {
	Class        Class
	Args         []Slot
	Form         string
	When, Unless []Condition // all of When must hold, and none of Unless
}

// The ways in which a sink reads its arguments, other than whole.
const (
	FormArgv  = "argv"  // a program and its arguments
	FormText  = "text"  // only text counts, not what a container holds
	FormKeys  = "keys"  // only the choice of keys counts
	FormProbe = "probe" // text, in a call that only tells whether something exists
	FormLink  = "link"  // only request data that chooses a URL's scheme counts
	FormView  = "view"  // a template's name, then the values that it shows
	// FormRequest is text in which only request data counts, since programs pass their own all the time.
	FormRequest = "request"
	// FormMarkup takes a text as HTML, so a stored field counts even if nothing is built around it.
	FormMarkup = "markup"
	// FormRaw is FormMarkup that turns a framework's escaping off, so a value of unknown origin counts too.
	FormRaw = "raw"
)

// Guard is a call that vouches for its arguments.
type Guard struct {
	Class  Class
	Args   []Slot
	Passes string
}

// How a guard says that its argument is good, other than by a true result.
const (
	PassesByReturning = "returns"
	PassesWithNoError = "no-error"
)

// Propagator is how data moves through a call.
type Propagator struct {
	Op       Op
	From     []Slot
	To       []Slot // empty for the result
	Restores Class

	When, Unless []Condition
}

// Mark is a call that changes how later sinks behave.
type Mark struct {
	Name         string
	When, Unless []Condition
}

func newSet() *Set {
	return &Set{
		Parameters: map[string]*Source{}, Variables: map[string]*Source{}, Keys: map[string]*Sink{},
		Carriers: map[string]bool{}, CarrierNames: map[string]bool{},
	}
}

func (e TypeEntry) addTo(s *Set) error { return s.Types.add(e.Name, e.Is) }

func (e SourceEntry) addTo(s *Set) error {
	if len(e.Name)+len(e.Parameter)+len(e.Variable)+len(e.Annotation) == 0 {
		return errors.New("a source needs one of name, parameter, variable and annotation")
	}
	safe, badClass := parseClasses(e.Safe.fields())
	into, badSlot := parseSlots(e.Into)
	unless, badCondition := parseConditions(e.Unless)
	source := &Source{Safe: safe, Unless: unless, Into: into, Fields: e.Holds == "fields", Captures: e.Holds == "captures",
		Origin: Origin(max(0, slices.Index(originNames, e.Origin)))}
	names, _ := e.Name.expanded() // add reports the error
	for _, name := range names {
		if owner, _ := Split(name); owner != "" && source.Origin == Request {
			_, last := Split(owner)
			s.Carriers[owner], s.CarrierNames[last] = true, true
		}
	}
	return errors.Join(badClass, badSlot, badCondition, s.Sources.add(names, source), s.Annotations.add(e.Annotation, source),
		addNames(s.Parameters, e.Parameter, source), addNames(s.Variables, e.Variable, source))
}

func addNames[T any](table map[string]T, words Words, entry T) error {
	names, err := words.expanded()
	for _, name := range names {
		table[name] = entry
	}
	return err
}

func (e HandlerEntry) addTo(s *Set) error {
	if len(e.Decorator)+len(e.Call)+len(e.Signature)+len(e.Base)+len(e.Method) == 0 {
		return errors.New("a handler needs one of decorator, call, signature, base and method")
	}
	handler := &Handler{Parameters: e.Parameters.fields(), Keys: e.Keys.fields(), Fields: e.Fields == Input}
	var errs [6]error
	handler.Base, errs[0] = e.Base.expanded()
	handler.Method, errs[1] = e.Method.expanded()
	handler.Except, errs[2] = e.Except.expanded()
	handler.Returns, errs[3] = parseClasses(e.Returns.fields())
	handler.When, errs[4] = parseConditions(e.When)
	handler.Unless, errs[5] = parseConditions(e.Unless)
	for _, names := range e.Signature.fields() {
		handler.Signature = append(handler.Signature, strings.Split(strings.Trim(names, "()"), "|"))
	}
	if len(e.Decorator)+len(e.Call) == 0 {
		s.Conventions = append(s.Conventions, handler)
	}
	return errors.Join(errors.Join(errs[:]...), s.Decorators.add(e.Decorator, handler), s.Registrations.add(e.Call, handler))
}

func (e SinkEntry) addTo(s *Set) error {
	if len(e.Call)+len(e.Set)+len(e.Key) == 0 {
		return errors.New("a sink needs one of call, set and key")
	}
	sink := &Sink{Form: e.Form}
	var errs [4]error
	sink.Class, errs[0] = parseClasses(e.Class.fields())
	sink.Args, errs[1] = parseSlots(e.Args, Slot{})
	sink.When, errs[2] = parseConditions(e.When)
	sink.Unless, errs[3] = parseConditions(e.Unless)
	return errors.Join(errors.Join(errs[:]...), s.Calls.add(e.Call, sink), s.Assignments.add(e.Set, sink), addNames(s.Keys, e.Key, sink))
}

func (e SanitizerEntry) addTo(s *Set) error {
	class, err := parseClasses(e.Class.fields())
	return errors.Join(err, s.Sanitizers.add(e.Call, class))
}

func (e GuardEntry) addTo(s *Set) error {
	class, badClass := parseClasses(e.Class.fields())
	args, badSlot := parseSlots(e.Args, Slot{})
	return errors.Join(badClass, badSlot, s.Guards.add(e.Call, &Guard{Class: class, Args: args, Passes: e.Passes}))
}

func (e PropagatorEntry) addTo(s *Set) error {
	propagator := &Propagator{}
	var errs [6]error
	propagator.When, errs[4] = parseConditions(e.When)
	propagator.Unless, errs[5] = parseConditions(e.Unless)
	propagator.Op, errs[0] = parseOp(e.Op)
	propagator.From, errs[1] = parseSlots(e.From)
	propagator.Restores, errs[2] = parseClasses(e.Restores.fields())
	if e.To != "result" {
		propagator.To, errs[3] = parseSlots(Words{e.To})
	}
	return errors.Join(errors.Join(errs[:]...), s.Propagators.add(e.Call, propagator))
}

func (e MarkEntry) addTo(s *Set) error {
	when, badWhen := parseConditions(e.When)
	unless, badUnless := parseConditions(e.Unless)
	return errors.Join(badWhen, badUnless, s.Marks.add(e.Call, &Mark{Name: e.Mark, When: when, Unless: unless}))
}

// Mentions reports whether any entry about calls ends in the name.
func (s *Set) Mentions(name string) bool {
	return s.Propagators.Has(name) || s.Calls.Has(name) || s.Sources.Has(name) || s.Sanitizers.Has(name) ||
		s.Guards.Has(name) || s.Marks.Has(name) || s.Registrations.Has(name) || s.Types.Has(name)
}
