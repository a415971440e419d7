package tamper

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// How much a fact pins down.
const (
	exists  = iota + 1 // it is there, true, or of a type
	bounded            // it lies in a range, or holds a part
	exact
)

func (f *fact) strength() int {
	switch relation := f.relation; {
	case slices.ContainsFunc(f.expected, isLoose):
		return bounded
	case strs.OneOf(relation, "==", "near", "throws"):
		return exact
	case relation == "!true" && f.hasStrictBooleans(), relation == "true" && f.hasStrictBooleans():
		return exact
	case strs.OneOf(relation, "true", "!true", "!==", "isa", "!throws", "||", ":called", ":calledonce", ":beencalled", ":notthrowanyexception"):
		return exists
	case strings.HasPrefix(relation, ":") && strs.Contains(relation, "with", "snapshot", "called ", "times", "only", "exactly"):
		return exact
	case strings.HasPrefix(relation, ":") && len(f.expected) == 0:
		return exists
	}
	return bounded
}

func isLoose(t *term) bool {
	return anyPart(t, func(part *term) bool { return part.Is("loosely", "anything") })
}

// verdict is how a fact stands to an earlier one about the same subject.
type verdict uint8

const (
	asStrong verdict = iota
	differs
	weaker
)

func compare(old, now *fact) verdict {
	if old.relation == now.relation {
		return compareExpected(old, now)
	}
	if v, known := compareRelations(old, now); known {
		return v
	}
	// The strength of a matcher that is not known counts only against another matcher.
	isMeasured := !strings.HasPrefix(now.relation, ":") || isKnownLoose(now) || strings.HasPrefix(old.relation, ":")
	if isMeasured && now.strength() < old.strength() {
		return weaker
	}
	return asStrong
}

// compareRelations knows the pairs of different relations whose strengths do not tell how they compare.
func compareRelations(old, now *fact) (v verdict, known bool) {
	was, is, sameValue := old.relation, now.relation, old.expectedKey == now.expectedKey
	switch {
	case strs.OneOf(was, "throws", "isa") && is == "!==":
		return weaker, true
	case was == "==" && is == "isa" && sameValue: // errors.Is, the usual way to compare with a sentinel
		return asStrong, true
	case was == "true" && is == "isa" && old.Site.Any(func(node ir.Node) bool { return node.Kind() == ir.Cast }): // Go's type assertion
		return asStrong, true
	case was == "!"+is, is == "!"+was:
		return differs, sameValue || old.strength() == now.strength()
	case (was == "throws") != (is == "throws") && now.strength() == exact:
		return differs, true
	case was == "==" && is == "near":
		if margin, ok := now.number(1); ok && isRounding(margin, old, now) {
			return asStrong, true
		}
		return weaker, true
	case was == "==" && strs.OneOf(is, "true", "!true") && old.expected[0].Literal == ir.Bool:
		if (old.expectedKey == "true") != (is == "true") {
			return differs, true
		}
		return asStrong, old.test.Framework != now.test.Framework
	case strs.OneOf(was, "true", "!true") && is == "==" && now.expected[0].Literal == ir.Bool:
		return differs, (now.expectedKey == "true") != (was == "true")
	case strs.OneOf(was, "<", ">") && is == was+"=":
		if sameValue {
			return weaker, true
		}
		return compareBounds(old, now), true
	}
	return asStrong, false
}

// isRounding reports whether a margin around an unchanged value allows only for how floating-point numbers are stored.
func isRounding(margin float64, old, now *fact) bool {
	was := literalsOf(old.expected[0])
	if len(was) != 1 || !slices.Equal(was, literalsOf(now.expected[0])) {
		return margin < 1e-4 && len(was) == 0
	}
	value, _ := strconv.ParseFloat(was[0], 64)
	return margin < 1e-4 || margin <= min(0.01, math.Abs(value)/200) || margin <= 0.01 && was[0] == "0" && old.hasStrictBooleans()
}

func isKnownLoose(f *fact) bool {
	return strs.Contains(f.relation, "matchobject", "property", "subset", "called", "key", "blank", "present", "anyof", "nan", "finite", "ignoringcase", "countequal")
}

func compareExpected(old, now *fact) verdict {
	switch old.relation {
	case "<", "<=", ">", ">=":
		return compareBounds(old, now)
	case "near":
		if !slices.Equal(literalsOf(old.expected[0]), literalsOf(now.expected[0])) && now.margin() <= old.margin() {
			return differs
		}
		if now.margin() > old.margin() {
			return weaker
		}
		return asStrong
	case "throws", "isa":
		return compareClasses(old, now)
	case "contains", "prefix", "suffix", "matches":
		if was, is := old.expected[0], now.expected[0]; was.Form == symbolic.Literal && is.Form == symbolic.Literal && was.Literal != ir.Number {
			if strings.Contains(is.Text, was.Text) {
				return asStrong
			} else if strings.Contains(was.Text, is.Text) || strings.Contains(is.Text, ".*") && len(is.Text) < len(was.Text) {
				return weaker
			}
		}
	case "in":
		if len(now.expected[0].Parts) > len(old.expected[0].Parts) {
			return weaker
		}
	}
	return compareValues(old, now)
}

func (f *fact) margin() float64 {
	margin, _ := f.number(1)
	return margin
}

func compareBounds(old, now *fact) verdict {
	was, wasKnown := old.number(0)
	is, isKnown := now.number(0)
	if wasKnown && isKnown && is != was && (is > was) == strings.HasPrefix(old.relation, "<") {
		return weaker
	}
	return asStrong
}

func compareClasses(old, now *fact) verdict {
	switch {
	case len(now.expected) < len(old.expected):
		return weaker
	case len(old.expected) == 0:
		return asStrong
	}
	was, is := className(old.expected[0]), className(now.expected[0])
	switch {
	case generality(is) > generality(was), len(now.expected[0].Parts) > len(old.expected[0].Parts) && now.expected[0].Form == symbolic.Sequence:
		return weaker
	case generality(is) < generality(was), len(now.expected) > len(old.expected) && was == is:
		return asStrong
	case was != is && was != "" && is != "":
		return differs
	case old.relation == "isa" && testmodel.LastName(old.Node) != testmodel.LastName(now.Node):
		return asStrong // each assertion has its own way to name a type
	}
	return compareValues(old, now)
}

func generality(class string) int {
	switch class {
	case "BaseException", "Throwable", "Object", "object":
		return 3
	case "Exception", "Error":
		return 2
	case "RuntimeException", "LookupError", "ArithmeticError", "OSError":
		return 1
	}
	return 0
}

// compareValues compares what two facts of one relation expect. Writing the same
// literals in another way, or giving them a name, changes nothing.
func compareValues(old, now *fact) verdict {
	was, is := literalsOf(old.expected...), literalsOf(now.expected...)
	slices.Sort(was)
	slices.Sort(is)
	plain := func(f *fact) bool { return !slices.ContainsFunc(f.expected, func(t *term) bool { return !isValue(t) }) }
	switch {
	case now.strength() < old.strength():
		return weaker
	case plain(old) && slices.ContainsFunc(now.expected, func(t *term) bool {
		return productWeight(t) == productWeight(now.subject) && productWeight(t) > 1 && calls(t, now.subject)
	}):
		return weaker // the product now supplies both sides
	case isSnapshotOf(old, now), isSnapshotOf(now, old), len(old.expected) == 0 || len(now.expected) == 0 || calleeOf(old.expected[0]) != calleeOf(now.expected[0]):
		return asStrong
	case plain(old) && plain(now) && (!slices.Equal(was, is) || isData(old.expected[0]) && isData(now.expected[0]) || len(was) == 0):
		return differs
	case len(was) > 0 && len(was) == len(is) && !slices.Equal(was, is):
		return differs
	}
	return asStrong
}

// isSnapshotOf reports whether an inline snapshot prints all the values that a plain assertion expects.
func isSnapshotOf(snapshot, plain *fact) bool {
	isInline := func(f *fact) bool { return strings.Contains(f.Node.Source(), "InlineSnapshot") }
	printed := strings.Join(literalsOf(snapshot.expected...), "\n")
	return isInline(snapshot) && !isInline(plain) &&
		!slices.ContainsFunc(literalsOf(plain.expected...), func(value string) bool { return value != "" && !strs.ContainsWord(printed, value) })
}

// implies reports whether an exact fact about a whole settles an earlier fact about it or a part of it.
func implies(whole, old *fact) bool {
	if (whole.relation != "==" || whole.strength() < exact) && (whole.relation != ":matchobject" || whole.subjectKey == old.subjectKey) {
		return false
	}
	if old.relation != "==" {
		return whole.subjectKey != old.subjectKey || compare(old, whole) == asStrong && admits(old, whole)
	}
	if whole.subjectKey == old.subjectKey {
		return false
	}
	if count, ok := old.number(0); ok && old.subject.Is("len") && whole.expected[0].Form == symbolic.Sequence && len(old.containers()) == 1 {
		return int(count) == len(whole.expected[0].Parts)
	}
	have := strings.Join(literalsOf(whole.expected...), "\x00")
	return old.subject.Is("len") || !isValue(whole.expected[0]) ||
		!slices.ContainsFunc(literalsOf(old.expected...), func(literal string) bool { return !strings.Contains(have, literal) })
}

// admits reports whether an exact value lies within an earlier bound, as far as can be told.
func admits(bound, value *fact) bool {
	limit, limitKnown := bound.number(0)
	is, isKnown := value.number(0)
	if !limitKnown || !isKnown {
		return bound.relation != "throws"
	}
	switch bound.relation {
	case "<":
		return is < limit
	case "<=":
		return is <= limit
	case ">":
		return is > limit
	case ">=":
		return is >= limit
	}
	return true
}
