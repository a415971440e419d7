package model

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

	Sanitizers  Index[Sanitizer]
	Guards      Index[*Guard]
	Propagators Index[*Propagator]
	Marks       Index[*Mark]

	// RequestTypes are those that have request data among their members, and
	// RequestTypeNames their last parts.
	RequestTypes, RequestTypeNames map[string]bool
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
	Reads        []string // if any, it reads by key from one of these members of the signature's last parameter
	After        []string // methods of its class that the framework calls first, and whose marks hold in it
	Returns      Class
	Fields       bool   // the text fields that have setters are input
	Routes       string // of one function; the engine fills it in
	When, Unless []Condition
}

// Guessed reports whether only what a function reads makes it a handler. It may be nil.
func (h *Handler) Guessed() bool { return h != nil && len(h.Reads) > 0 }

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

// Sanitizer is a call whose result is safe for some classes, perhaps only in one kind of place in a text.
type Sanitizer struct {
	Class Class
	Only  string
}

// The places that a sanitizer may be limited to.
const (
	InQuotes      = "in-quotes"
	OutsideQuotes = "outside-quotes"
	BetweenTags   = "between-tags"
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
	PassesByFinding   = "found"
	PassesByMustFind  = "must-find" // it raises unless it finds a row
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
	Name, Clears string
	When, Unless []Condition
}

func newSet() *Set {
	return &Set{
		Parameters: map[string]*Source{}, Variables: map[string]*Source{}, Keys: map[string]*Sink{},
		RequestTypes: map[string]bool{}, RequestTypeNames: map[string]bool{},
	}
}

// Mentions reports whether any entry about calls ends in the name.
func (s *Set) Mentions(name string) bool {
	return s.Propagators.Has(name) || s.Calls.Has(name) || s.Sources.Has(name) || s.Sanitizers.Has(name) ||
		s.Guards.Has(name) || s.Marks.Has(name) || s.Registrations.Has(name) || s.Types.Has(name)
}
