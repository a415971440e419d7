package symbolic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// truth is what a condition comes to whatever the product does.
type truth int8

const (
	never  truth = -1
	varies truth = 0
	always truth = 1
)

func truthOf(holds bool) truth {
	if holds {
		return always
	}
	return never
}

func isRelation(operator string) bool {
	return strs.OneOf(operator, "==", "<", "<=", "!", "in", "prefix", "suffix", "matches", "isa", "near", "len", "typeof")
}

// decide folds a condition.
func decide(t *Term) truth {
	switch t.Form {
	case Literal:
		return truthOf(t.Literal != ir.Null && (t.Literal == ir.Regex || t.Text != "") &&
			(t.Literal == ir.String || !strs.OneOf(t.Text, "false", "0")))
	case Sequence, Record:
		if len(t.Parts) > 0 && t.isComplete() {
			return always
		}
		if t.isComplete() && !t.nonNull {
			return never
		}
	case Closure:
		return always
	case Operation:
		return decideOperation(t)
	}
	return varies
}

func decideOperation(t *Term) truth {
	switch {
	case t.Is("!"):
		return -decide(t.Parts[0])
	case t.connectives > maxConnectives:
		return varies
	case t.Is("||"):
		return decideEither(alternatives(t))
	case t.Is("&&"):
		return -decideEither(alternatives(Negate(t)))
	case t.Is("typeof", "generator", "text"):
		return always
	case len(t.Parts) < 2:
		return varies
	}
	left, right := t.Parts[0], t.Parts[1]
	switch t.Text {
	case "==":
		return cmp.Or(decideEqual(left, right), decideEqual(right, left))
	case "<=":
		return decideAtMost(left, right)
	case "<":
		return -decideAtMost(right, left)
	case "in":
		return decideWithin(left, right)
	}
	if alwaysHolds(t.Text, left, right) {
		return always
	}
	return varies
}

// alwaysHolds decides the relations of which it can only be told that they hold, and never that they do not.
func alwaysHolds(relation string, left, right *Term) bool {
	switch relation {
	case "near":
		return decideEqual(left, right) == always
	case "prefix", "suffix":
		return right.isEmptyText() && !left.constructs || same(left, right)
	case "matches":
		return right.Form == Literal && strs.OneOf(right.Text, "", ".*", "(?:)", "^", "$", "^.*", "(?s).*", `[\s\S]*`)
	case ":matchobject":
		return right.Form == Record && right.isEmptyCollection()
	case ":countequal", ":elementsmatch", ":containsexactlyelementsof", ":sameelementsas", ":containsall", ":members", ":subset":
		return same(left, right)
	case "isa":
		isConversion := left.Form == Invocation && strs.OneOf(right.path, "str", "int", "float", "list", "dict") && left.Parts[0].path == right.path
		isOwnType := right.Form == Invocation && right.name() == "type" && same(right.Parts[len(right.Parts)-1], left)
		return isConversion || isOwnType || strs.OneOf(right.path, "object", "java.lang.Object", "java.lang.Object.class")
	}
	return false
}

func alternatives(t *Term) []*Term {
	if t.Is("||") {
		return append(alternatives(t.Parts[0]), alternatives(t.Parts[1])...)
	}
	return []*Term{t}
}

func decideEither(choices []*Term) truth {
	result := never
	for i, choice := range choices {
		result = max(result, decide(choice))
		if slices.ContainsFunc(choices[:i], func(other *Term) bool { return exhaustive(choice, other) || exhaustive(other, choice) }) {
			return always
		}
	}
	return result
}

// exhaustive reports whether one of two conditions must hold.
func exhaustive(a, b *Term) bool {
	if alike(a, Negate(b)) {
		return true
	}
	if a.Is("<=") && b.Is("<=") {
		return alike(a.Parts[0], b.Parts[1]) && alike(a.Parts[1], b.Parts[0])
	}
	// An empty value or a non-empty one.
	return a.Is("==") && b.Is("<") && a.Parts[0].Is("len") && alike(a.Parts[0], b.Parts[1]) &&
		a.Parts[1].Text == "0" && b.Parts[0].Text == "0"
}

func decideEqual(a, b *Term) truth {
	switch {
	case same(a, b), b.Is("anything"):
		return always
	case a.Form == Literal && b.Form == Literal:
		if a.Literal == b.Literal && (a.Literal != ir.Null || a.Text == b.Text) {
			return truthOf(a.Text == b.Text)
		}
		if a.isNull() != b.isNull() {
			return never
		}
	case b.isNull() && (a.nonNull || isNeverNull(a) || a.Form == Closure || a.Form == Sequence || a.Form == Record) && a.Text != "nil":
		return never
	case b.Form == Literal && b.Literal == ir.Bool && a.Form == Operation && (a.nonNull || a.Is("||", "&&")):
		return decide(a) * decide(b)
	case isSize(a):
		if value, ok := b.Number(); ok && value < 0 {
			return never
		}
	}
	return varies
}

// isNeverNull reports whether a value is of a type that has no null: by a fallback, a conversion or a declaration.
func isNeverNull(t *Term) bool {
	if t.Is("??", "||") {
		return t.Parts[1].Form == Literal && !t.Parts[1].isNull()
	}
	if t.Form != Invocation {
		return false
	}
	callee := t.Parts[0]
	result := callee.Def.Child(ir.Result).Child(ir.Type)
	isTyped := callee.Def.Count(ir.Result) == 1 && result.OK() && result.Text() == result.Source() && strs.OneOf(string(result.File().Language), "go", "java")
	return strs.OneOf(callee.path, "str", "repr", "String", "fmt.Sprint", "fmt.Sprintf", "java.lang.String.valueOf") ||
		isTyped && (isPrimitive(result.Text()) || strs.OneOf(result.Text(), "string", "bool", "int64", "float64"))
}

func decideAtMost(low, high *Term) truth {
	a, lowKnown := low.Number()
	b, highKnown := high.Number()
	switch {
	case lowKnown && highKnown:
		return truthOf(a <= b)
	case same(low, high), lowKnown && a <= 0 && isSize(high):
		return always
	case highKnown && b < 0 && isSize(low):
		return never
	}
	return varies
}

func isSize(t *Term) bool {
	return t.Is("len", "abs") || t.Form == Invocation && strs.OneOf(t.Parts[0].path, "strings.Count", "bytes.Count")
}

func decideWithin(item, whole *Term) truth {
	switch {
	case item.isEmptyText() && !whole.constructs && whole.Form != Sequence && whole.Form != Record && !holdsItems(whole), same(item, whole):
		return always
	case item.Literal == ir.String && whole.Literal == ir.String:
		return truthOf(strings.Contains(whole.Text, item.Text))
	case whole.Form != Sequence || !whole.isComplete():
		return varies
	case slices.ContainsFunc(whole.Parts, func(part *Term) bool { return decideEqual(item, part) == always }):
		return always
	case isPredicate(item) && len(whole.Parts) == 2 && whole.Parts[0].Literal == ir.Bool && decide(whole.Parts[0]) == -decide(whole.Parts[1]):
		return always
	}
	return varies
}

// holdsItems guesses from a plural name that "" is looked for in a list, not in a string.
func holdsItems(t *Term) bool {
	return strs.HasSuffix(t.name(), "s", "split", "list", "List") && !strs.HasSuffix(t.name(), "ss", "us")
}

// same reports whether two terms are one value: the same variable, or the same
// reading of it with no call in between. Two calls are two values.
func same(a, b *Term) bool { return (&termComparison{strict: true}).equal(a, b) }

// alike reports whether two terms are written alike, whenever they were evaluated.
func alike(a, b *Term) bool { return (&termComparison{}).equal(a, b) }

// termComparison is one question of same or alike. Terms share their parts, so it counts its steps.
type termComparison struct {
	strict bool
	steps  int
}

func (c *termComparison) equal(a, b *Term) bool {
	a, b = a.original(), b.original()
	switch c.steps++; {
	case a == b:
		return true
	case a.Form != b.Form || a.Text != b.Text || len(a.Parts) != len(b.Parts) || c.steps > maxCompared:
		return false
	case a.Form == Literal:
		return a.Literal == b.Literal
	case a.Form == Symbol:
		return a.Def == b.Def && a.path == b.path && (a.Def.OK() || a.path != "")
	}
	return c.partsDecide(a, b) && slices.EqualFunc(a.Parts, b.Parts, c.equal)
}

// partsDecide reports whether two terms of one form are equal if their parts are.
func (c *termComparison) partsDecide(a, b *Term) bool {
	switch a.Form {
	case Entry:
		return true
	case Sequence, Record:
		return a.isComplete() && b.isComplete()
	case Invocation:
		mayVary := a.owner != ofLibrary || a.escaped || b.escaped || len(a.Parts) == 1 && a.Parts[0].Form == Symbol // as now() does
		return !c.strict || !mayVary && a.epoch == b.epoch
	case Access, Operation:
		return !a.Is("either", "<-") && (!c.strict || a.epoch == b.epoch)
	}
	return false
}

// original returns what a Go copy was made from, unless either has changed since.
func (t *Term) original() *Term {
	for t.copyOf != nil && t.history == nil && t.copyOf.history == nil && !t.escaped && !t.copyOf.escaped {
		t = t.copyOf
	}
	return t
}

// comparesItself reports whether a condition holds because its sides are one value.
func comparesItself(t *Term) bool { return selfCompared(t) != nil }

func selfCompared(t *Term) *Term {
	switch {
	case t.Is("!"), t.Is("==") && t.Parts[1].Literal == ir.Bool:
		return selfCompared(t.Parts[0])
	case (t.Is("==", "<=", "<", "near", "in", "prefix", "suffix") || t.Form == Operation && strs.HasPrefix(t.Text, ":") && len(t.Parts) == 2) && same(t.Parts[0], t.Parts[1]):
		return t.Parts[0]
	}
	return nil
}

// arithmetic folds an operator over literals, and over terms where the result is fixed.
func arithmetic(operator string, left, right *Term) *Term {
	a, leftKnown := left.Number()
	b, rightKnown := right.Number()
	var result *Term
	switch both := leftKnown && rightKnown; {
	case operator == "+" && left.Literal == ir.String && right.Form == Literal && len(left.Text) < 1<<16:
		result = literal(ir.String, left.Text+right.Text)
	case operator == "+" && both:
		result = number(a + b)
	case operator == "-" && (both || same(left, right)):
		result = number(a - b)
	case operator == "*" && both:
		result = number(a * b)
	default:
		return nil
	}
	result.origin = left.origin | right.origin
	return result
}
