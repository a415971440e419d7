package symbolic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Form says what a [Term] is.
type Form uint8

// The forms of term.
const (
	// Opaque is a value of which nothing is known but where it comes from.
	Opaque Form = iota
	// Literal has its value as Text, and its kind as Literal.
	Literal
	// Sequence has its items as Parts.
	Sequence
	// Record has an Entry for each key. Text is its type, if it has one.
	Record
	// Entry is a key or a named argument, which is its Text, with its value as the one part.
	Entry
	// Symbol is a name that the product or a library defines.
	Symbol
	// Access is the member Text of its one part.
	Access
	// Invocation is a call: the callee, and then the arguments.
	Invocation
	// Operation applies the operator or relation in Text to its Parts.
	Operation
	// Closure is a function of the tests' own.
	Closure
	// Double is a mock, stub or spy, or one of its members.
	Double

	class       // a class of the tests' own
	object      // an instance of one
	expectation // an assertion in the making, such as expect(x).not
)

// Term is a value in a test, told by how it was made. Locals, helpers, fixtures
// and table rows leave no trace in it.
type Term struct {
	Text  string
	Parts []*Term
	// Def is the definition of a product's Symbol, or of a Closure.
	Def     ir.Node
	Form    Form
	Literal ir.Kind

	origin      origin
	owner       owner
	connectives int32  // how many && and || it holds, up to one past maxConnectives
	path        string // a library's spelling of it
	epoch       int    // how many calls that may change things came before it

	names   []string // by which the test took it from the product
	fields  map[string]*cell
	within  *Term // the container or double that holds it, or the object of an Access
	history *Term // the last call that was made on it for its effect
	copyOf  *Term // in Go, the variable that it was copied from
	stub    *Term // what a double returns, or the double that stands in for this
	this    *Term
	frame   *frame
	module  *resolve.Ref // what a Symbol stands for, if it is a module
	chain   *chain

	escaped      bool // the product may have read, changed or called it
	open         bool // its Parts may not be all that it holds
	invoked      bool // the test itself called it
	callsThrough bool // a spy, which calls the real thing
	nonNull      bool // neither null nor undefined
	constructs   bool
}

// origin is the set of things that a value was computed from.
type origin uint8

const (
	fromProduct origin = 1 << iota // the product, or something unknown
	fromAmbient                    // state that the product can change, such as files
	fromLibrary
)

// owner is whose code runs when a value, or a method of it, is called.
type owner uint8

const (
	ofLibrary owner = iota
	ofProduct
	ofUnknown
)

// FromProduct reports whether the value depends on product code, or on unknown code.
func (t *Term) FromProduct() bool { return t.origin&fromProduct != 0 }

// OfProduct reports whether the product defines the name or returned the value.
func (t *Term) OfProduct() bool { return t.owner == ofProduct }

// Missing reports whether the term is a name that should be the project's own, and is not found.
func (t *Term) Missing() bool { return t.Form == Symbol && t.owner == ofUnknown && t.path == "" }

// Constructs reports whether an Invocation makes an instance of a class.
func (t *Term) Constructs() bool { return t.constructs }

// Is reports whether the term is an Operation with one of the operators. Besides those of the languages, they are:
//
//   - the relations "==", "<", "<=", "in", "prefix", "suffix", "matches", "isa", "near" and "throws";
//   - ":name", for a matcher that is none of those;
//   - "len", "abs", "[]", "slice", "item", "key" and "...", for measures and parts of a value;
//   - "run" and "caught", for code that may throw and what it threw;
//   - "either", for a value that a branch chose, and "anything" and "loosely", for wildcards.
func (t *Term) Is(operators ...string) bool {
	return t.Form == Operation && slices.Contains(operators, t.Text)
}

// Number returns the value of a numeric literal.
func (t *Term) Number() (float64, bool) {
	if t.Form != Literal || t.Literal != ir.Number {
		return 0, false
	}
	value, err := strconv.ParseFloat(t.Text, 64)
	return value, err == nil
}

// LiteralText returns a literal node's value as a [Term] spells it.
func LiteralText(node ir.Node) string {
	text := node.Text()
	if node.Kind() != ir.Number {
		return text
	}
	text = strings.ReplaceAll(text, "_", "")
	if whole, err := strconv.ParseInt(strings.TrimRight(text, "lLn"), 0, 64); err == nil {
		return strconv.FormatInt(whole, 10)
	}
	if value, err := strconv.ParseFloat(strings.TrimRight(text, "fFdD"), 64); err == nil {
		return number(value).Text
	}
	return text
}

func literal(kind ir.Kind, text string) *Term { return &Term{Form: Literal, Literal: kind, Text: text} }
func number(value float64) *Term              { return literal(ir.Number, strconv.FormatFloat(value, 'f', -1, 64)) }
func boolean(value bool) *Term                { return literal(ir.Bool, strconv.FormatBool(value)) }
func null() *Term                             { return literal(ir.Null, "null") }
func undefined() *Term                        { return literal(ir.Null, "undefined") }

func unknown(text string) *Term { return &Term{Text: text, origin: fromProduct, owner: ofUnknown} }
func productValue(text string) *Term {
	return &Term{Text: text, origin: fromProduct, owner: ofProduct}
}

func entry(key string, value *Term) *Term {
	return &Term{Form: Entry, Text: key, Parts: []*Term{value}, origin: value.origin}
}

func sequence(items ...*Term) *Term { return container(Sequence, items) }

func record(entries ...*Term) *Term {
	t := container(Record, entries)
	for _, item := range entries {
		if item.Form == Entry {
			t.field(item.Text).value, item.Parts[0].within = item.Parts[0], t
		} else {
			t.open = true
		}
	}
	return t
}

func container(form Form, parts []*Term) *Term {
	t := &Term{Form: form, Parts: parts}
	for _, part := range parts {
		t.origin |= part.origin
		if part.mutable() && part.within == nil {
			part.within = t
		}
	}
	return t
}

// Negate returns the opposite of a condition.
func Negate(t *Term) *Term {
	switch {
	case t.Is("!"):
		return t.Parts[0]
	case t.Is("<", "<="):
		return &Term{Form: Operation, Text: dual(t.Text), Parts: []*Term{t.Parts[1], t.Parts[0]}, origin: t.origin, nonNull: true}
	case t.Is("&&", "||") && t.connectives <= maxConnectives:
		return &Term{Form: Operation, Text: dual(t.Text), Parts: []*Term{Negate(t.Parts[0]), Negate(t.Parts[1])}, origin: t.origin, connectives: t.connectives}
	}
	return &Term{Form: Operation, Text: "!", Parts: []*Term{t}, origin: t.origin, nonNull: true}
}

// dual returns the operator that a negation puts in the place of another.
func dual(operator string) string {
	switch operator {
	case "<":
		return "<="
	case "<=":
		return "<"
	case "&&":
		return "||"
	}
	return "&&"
}

// operation returns an operator applied to values as they are now.
func (r *run) operation(operator string, parts ...*Term) *Term {
	t := r.derive(Operation, operator, parts)
	t.nonNull = isRelation(operator)
	return t
}

func (r *run) derive(form Form, text string, parts []*Term) *Term {
	t := &Term{Form: form, Text: text, Parts: make([]*Term, len(parts)), epoch: r.epoch}
	if t.Is("&&", "||") {
		t.connectives = 1
	}
	for i, part := range parts {
		t.Parts[i] = part.current()
		t.origin |= r.originOf(part)
		t.owner = max(t.owner, part.owner)
		if form == Operation {
			t.connectives = min(t.connectives+part.connectives, maxConnectives+1)
		}
	}
	if form == Access {
		t.within = parts[0]
	}
	return t
}

func (r *run) originOf(t *Term) origin {
	if t.Form == Double && r.sawProduct(t) {
		return t.origin | fromProduct
	}
	return t.origin
}

// current returns the value with the calls that were made on it.
func (t *Term) current() *Term {
	if t.history != nil {
		return t.history
	}
	return t
}

func (t *Term) field(name string) *cell {
	if t.fields == nil {
		t.fields = map[string]*cell{}
	}
	if t.fields[name] == nil {
		t.fields[name] = &cell{}
	}
	return t.fields[name]
}

func (t *Term) fieldValue(name string) *Term {
	if c := t.fields[name]; c != nil {
		return c.value
	}
	return nil
}

func (t *Term) mutable() bool {
	switch t.Form {
	case Sequence, Record, object:
		return true
	case Invocation, Opaque:
		return t.owner == ofLibrary
	}
	return false
}

// backing returns the collection whose memory an item or a slice shares, or else the value itself.
func (t *Term) backing() *Term {
	for t.Is("[]", "slice") && len(t.Parts) > 0 {
		t = t.Parts[0]
	}
	return t
}

// isComplete reports whether Parts are exactly what a container holds.
func (t *Term) isComplete() bool {
	return (t.Form == Sequence || t.Form == Record) && !t.open && !t.escaped && t.owner == ofLibrary
}

// addOrigin notes that a value, and so all that holds it, now depends on more.
func (t *Term) addOrigin(more origin) {
	for depth := 0; t != nil && depth < maxDepth; t, depth = t.within, depth+1 {
		t.origin |= more
	}
}

func (t *Term) isEmptyText() bool {
	return t.Form == Literal && t.Literal == ir.String && t.Text == ""
}

func (t *Term) isNull() bool { return t.Form == Literal && t.Literal == ir.Null }

func (t *Term) isEmptyCollection() bool { return t.isComplete() && len(t.Parts) == 0 }

// name returns the last name in a chain such as a.b(x).
func (t *Term) name() string {
	if t.Form == Invocation {
		return t.Parts[0].name()
	}
	if t.Form == Literal {
		return ""
	}
	return ir.LastPart(t.Text)
}
