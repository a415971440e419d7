package symbolic

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// relations maps what assertions and matchers are called, in every framework, to what
// they mean. Names are in lower case, without "assert", "to", "be", "is", "have" or "not".
var relations = sync.OnceValue(func() map[string]string {
	table := map[string]string{"": "=="}
	for meaning, names := range map[string]string{
		"==": "equal equals eq eql equalto same sameas sameinstanceas sameinstance strictequal strictequals deepequal deepequals deepstrictequal" +
			" exactly equalvalues arrayequals iterableequals listequal dictequal tupleequal setequal sequenceequal multilineequal" +
			" equalbycomparingto inlinesnapshot matchinlinesnapshot jsoneq yamleq linesmatch",
		"items":    "containsexactly containexactly",
		"true":     "true",
		"false":    "false",
		"truthy":   "truthy ok condition",
		"falsy":    "falsy iferror",
		"null":     "null none nil nullvalue",
		"unset":    "undefined",
		"set":      "defined",
		"exists":   "exist exists error",
		"<":        "less lessthan below lt before",
		"<=":       "lessequal lessorequal lessthanorequal lessthanorequalto most atmost lte",
		">":        "greater greaterthan above gt after",
		">=":       "greaterequal greaterorequal greaterthanorequal greaterthanorequalto least atleast gte",
		"between":  "between within",
		"positive": "positive", "negative": "negative", "zero": "zero",
		"in":       "in oneof anyof",
		"contains": "contain contains include includes containequal containsstring item string errorcontains",
		"prefix":   "startswith startwith",
		"suffix":   "endswith endwith",
		"matches":  "match matches regex regexp regexpmatches matchespattern containspattern containsmatch",
		"isa":      "instance instanceof type typeof a an erroris erroras exactlyinstanceof",
		"len":      "len length lengthof size",
		"empty":    "empty",
		"near":     "almostequal almostequals closeto indelta inepsilon approximately",
		"throws":   "throw throws throwerror throwsexactly raises raisesregex raisesregexp panics panicswithvalue panicswitherror rejects rejectedwith thrownby",
		"message":  "equalerror message",
		"anything": "anything",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = meaning
		}
	}
	return table
})

// meaningOf returns what an assertion's name means, or else the name in a normal form.
func meaningOf(name string) (meaning string, negated, known bool) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for {
		if meaning, ok := relations()[name]; ok {
			return meaning, negated, true
		}
		rest := name
		for _, prefix := range []string{"assert", "tobe", "to", "be", "is", "have", "has", "doesnot", "not", "no"} {
			if cut, ok := strings.CutPrefix(name, prefix); ok {
				rest, negated = cut, negated != strings.Contains(prefix, "no")
				break
			}
		}
		if rest == name {
			return name, negated, false
		}
		name = rest
	}
}

// relate returns the condition that an assertion puts on its subject.
func (r *run) relate(name string, subject *Term, args []*Term) *Term {
	meaning, negated, _ := meaningOf(name)
	if bound, ok := strings.CutPrefix(meaning, "size"); ok && !negated {
		return r.relate(bound, r.length(subject), args)
	}
	plain, _ := splitArguments(args)
	if name == "hasItem" && len(plain) == 1 && plain[0].isEmptyText() {
		meaning = "item" // every text holds "", but not every list
	}
	if name == "toBeCloseTo" && len(args) > 0 {
		args = []*Term{args[0], entry("places", append(args, number(2))[1])}
	}
	holds := r.unaryRelation(meaning, subject, args)
	if holds == nil && len(plain) > 0 {
		holds = r.binaryRelation(meaning, subject, plain[0], args[1:])
	}
	if holds == nil {
		if subject.Form == Closure {
			subject = r.runOf(subject)
		}
		for _, arg := range args {
			if arg.Form == Closure {
				r.callBack(arg, r.operation("item", subject))
			}
		}
		holds = r.operation(":"+meaning, append([]*Term{subject}, args...)...)
		if strings.Contains(meaning, "called") && subject.Form != Double {
			holds.origin |= fromAmbient // a double that was made out of sight
		}
	}
	if negated {
		return Negate(holds)
	}
	return holds
}

func (r *run) unaryRelation(meaning string, subject *Term, args []*Term) *Term {
	switch meaning {
	case "true", "false":
		return r.equal(subject, boolean(meaning == "true"))
	case "truthy":
		return r.truthy(subject)
	case "falsy":
		return Negate(r.truthy(subject))
	case "null":
		return r.equal(subject, null())
	case "unset":
		return r.equal(subject, undefined())
	case "set":
		return Negate(r.equal(subject, undefined()))
	case "exists":
		return Negate(r.equal(subject, null()))
	case "positive":
		return r.combine(">", subject, number(0))
	case "negative":
		return r.combine("<", subject, number(0))
	case "zero":
		return r.equal(subject, number(0))
	case "empty":
		return r.equal(r.length(subject), number(0))
	case "items":
		return r.equal(subject, sequence(args...))
	case "anything":
		return r.operation("==", subject, r.operation("anything"))
	case "throws":
		return r.operation("throws", append([]*Term{r.runOf(subject)}, args...)...)
	}
	return nil
}

func (r *run) binaryRelation(meaning string, subject, other *Term, rest []*Term) *Term {
	switch meaning {
	case "==":
		if len(rest) > 0 && rest[0].Literal == ir.Number && r.language == ir.Java {
			return r.operation("near", subject, other, rest[0])
		}
		if r.callsEquals(subject, other) || r.callsEquals(other, subject) {
			return r.operation("==", subject, r.operation("equals", other, unknown("")))
		}
		return r.equal(subject, other)
	case "<", "<=", ">", ">=", "in", "prefix", "suffix", "matches", "isa":
		return r.combine(meaning, subject, other)
	case "contains":
		if len(rest) > 0 && r.language == ir.Java {
			return r.operation("&&", r.operation("in", other, subject), r.binaryRelation(meaning, subject, rest[0], rest[1:]))
		}
		return r.operation("in", other, subject)
	case "len":
		return r.equal(r.length(subject), other)
	case "message":
		return r.equal(r.derive(Access, "message", []*Term{subject}), other)
	case "near":
		return r.operation("near", subject, other, r.toleranceOf(rest))
	case "between":
		if len(rest) > 0 {
			return r.operation("&&", r.combine(">=", subject, other), r.combine("<=", subject, rest[0]))
		}
	}
	return nil
}

// callsEquals reports whether an assertion of equality runs a method that decides it, where the values alone would seem to.
func (r *run) callsEquals(value, other *Term) bool {
	if value.Form != object {
		return r.language == ir.Java && value.constructs && value.OfProduct() && other.isNull()
	}
	isEquals := func(method ir.Node) bool { return strs.OneOf(method.Text(), "equals", "__eq__") }
	return value != other && !other.FromProduct() && slices.ContainsFunc(r.methodsOf(value.Def), isEquals)
}

// truthy returns the condition that a value counts as true.
func (r *run) truthy(value *Term) *Term {
	if value.Form != Double {
		return value
	}
	if isMisspeltAssertion(value.Text) || isAssertion(value.Text) {
		return &Term{Form: Closure, Text: value.Text} // a mock makes up any attribute, and it is true
	}
	return r.operation("called", value)
}

// toleranceOf returns the tolerance among the last arguments of an approximate assertion.
func (r *run) toleranceOf(rest []*Term) *Term {
	places := option(rest, "places")
	if len(rest) > 0 && rest[0].Form == Literal && r.language == ir.Python {
		places = rest[0]
	}
	if places != nil {
		if count, ok := places.Number(); ok {
			return number(math.Pow(10, -count) / 2)
		}
	}
	return tolerance(rest, number(5e-8))
}

func tolerance(args []*Term, fallback *Term) *Term {
	for _, arg := range args {
		switch {
		case arg.Form == Entry && strs.OneOf(arg.Text, "delta", "abs", "rel", "abs_tol", "rel_tol", "atol", "rtol"):
			return arg.Parts[0]
		case arg.Form == Invocation && len(arg.Parts) == 2: // within(0.1), offset(0.1)
			return arg.Parts[1]
		case arg.Form != Entry && arg.Literal != ir.String:
			return arg
		}
	}
	return fallback
}

// runOf runs a function that is expected to throw. Any other value stands for its own making.
func (r *run) runOf(subject *Term) *Term {
	if subject.Is("run") {
		return subject
	}
	if subject.Form != Closure {
		return r.operation("run", subject)
	}
	return r.expectThrow(func() { r.invoke(subject, nil) })
}

// hamcrest returns the condition that a Hamcrest matcher puts on a subject.
func (r *run) hamcrest(subject, matcher *Term) *Term {
	if matcher.Form != Invocation || !strs.HasPrefix(matcher.Parts[0].path, "org.") {
		if matcher.Form == object || matcher.Form == Closure || (matcher.Form == Invocation && matcher.owner == ofUnknown) {
			return r.operation(":matcher", subject, matcher, unknown(""))
		}
		return r.equal(subject, matcher)
	}
	name, args := matcher.name(), matcher.Parts[1:]
	switch {
	case len(args) == 1 && name == "not":
		return Negate(r.hamcrest(subject, args[0]))
	case len(args) == 1 && strs.OneOf(name, "is", "equalTo"):
		return r.hamcrest(subject, args[0])
	case name == "contains":
		name = "containsExactly"
	}
	return r.relate(name, subject, args)
}
