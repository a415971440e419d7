package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// fact is one thing that a test holds the product to: a subject, a relation and
// what is expected. It is the same whichever framework, helper or table states it.
type fact struct {
	symbolic.Check
	test *traced

	// relation is read from the subject's side: "==", "<", ">=", "contains", "true", "throws", ...
	// A negated one starts with "!".
	relation string
	subject  *term
	expected []*term

	key, subjectKey, expectedKey string
	shape                        string   // the subject without its literals
	literals                     []string // what values returns, once it was asked
	optional                     bool     // an if lets the test pass without it
	taken                        bool     // it has been taken as the successor of a lost fact
}

// readFacts works out what the checks that can fail hold the product to.
func (t *traced) readFacts() {
	exact, blank := newTermPrinter(), newTermPrinter()
	blank.omitsLiterals = true
	asserted := map[string]bool{}
	for _, c := range t.Checks {
		if c.Flaw != symbolic.Sound {
			continue
		}
		for _, guard := range c.Guards {
			asserted[opposite(exact, guard)] = true // the other branch checks something too
		}
		for _, condition := range conjuncts(c.Holds) {
			if !slices.ContainsFunc(c.Guards, func(guard *term) bool { return exact.print(guard) == exact.print(condition) }) {
				asserted[exact.print(condition)] = true
			}
			f := splitCondition(condition)
			if !f.subject.FromProduct() && !condition.FromProduct() || f.subject.Is("types", "calls back") {
				continue
			}
			f.Check, f.test = c, t
			f.subjectKey, f.expectedKey, f.shape = exact.print(f.subject), strings.Join(exact.all(f.expected), ","), blank.print(f.subject)
			f.key = f.subjectKey + " " + f.relation + " " + f.expectedKey
			t.facts = append(t.facts, f)
		}
	}
	t.indexed = nil
	for _, f := range t.facts {
		f.optional = slices.ContainsFunc(f.Guards, func(guard *term) bool {
			return !asserted[exact.print(guard)] && !slices.ContainsFunc(conjuncts(guard), func(part *term) bool { return asserted[exact.print(part)] })
		})
	}
}

func opposite(s *termPrinter, condition *term) string { return s.print(symbolic.Negate(condition)) }

// conjuncts returns the distinct conditions that a chain of && holds.
func conjuncts(condition *term) (all []*term) {
	if !condition.Is("&&") {
		return []*term{condition}
	}
	seen := map[*term]bool{}
	var add func(t *term)
	add = func(t *term) {
		switch {
		case seen[t]:
		case t.Is("&&"):
			add(t.Parts[0])
			add(t.Parts[1])
		default:
			all = append(all, t)
		}
		seen[t] = true
	}
	add(condition)
	return all
}

// splitCondition splits a condition into its subject, its relation and what is expected.
func splitCondition(condition *term) *fact {
	if condition.Is("!") {
		f := splitCondition(condition.Parts[0])
		if f.relation = "!" + f.relation; f.relation == "!==" && f.subject.Is("len") && f.expected[0].Text == "0" {
			f.relation = ">"
		}
		return f
	}
	relation := condition.Text
	isMatcher := condition.Form == symbolic.Operation && strings.HasPrefix(relation, ":")
	if !isMatcher && !condition.Is("==", "<", "<=", "near", "in", "prefix", "suffix", "matches", "isa", "throws", "||") {
		return &fact{relation: "true", subject: condition}
	}
	parts := slices.Clone(condition.Parts)
	if relation == "||" {
		return &fact{relation: relation, subject: splitCondition(parts[0]).subject, expected: parts}
	}
	if mirrored, ok := map[string]string{"==": "==", "near": "near", "<": ">", "<=": ">=", "in": "contains"}[relation]; ok && productWeight(parts[1]) > productWeight(parts[0]) {
		relation, parts[0], parts[1] = mirrored, parts[1], parts[0]
	}
	if parts[0].Is("run") && len(parts[0].Parts) == 1 {
		parts[0] = parts[0].Parts[0]
	}
	if relation == "==" && isReflectedType(parts[0]) && isReflectedType(parts[1]) {
		relation, parts = "isa", []*term{parts[0].Parts[1], parts[1].Parts[1]}
	}
	return &fact{relation: relation, subject: parts[0], expected: parts[1:]}
}

// isReflectedType reports whether a term is Go's reflect.TypeOf(x). To compare two is testify's IsType written out.
func isReflectedType(t *term) bool {
	return calleeOf(t) == "TypeOf" && len(t.Parts) == 2 && !t.Parts[0].OfProduct()
}

// source returns the call or name from which the subject is read.
func (f *fact) source() *term {
	wholes := append([]*term{f.subject}, f.containers()...)
	return wholes[len(wholes)-1]
}

// containers returns the values that the subject is a part or a measure of, nearest first:
// for len(x.items) they are x.items and x.
func (f *fact) containers() []*term {
	var wholes []*term
	for t := f.subject; ; {
		switch {
		case len(t.Parts) == 0:
			return wholes
		case t.Form == symbolic.Access, t.Is("len", "[]", "slice", "typeof", "abs", "item", "caught", "run"):
			t = t.Parts[0]
		case t.Form == symbolic.Invocation && t.Parts[0].Form == symbolic.Access:
			t = t.Parts[0].Parts[0]
		case t.Form == symbolic.Invocation && !t.Parts[0].FromProduct() && len(t.Parts) > 1:
			t = t.Parts[1]
		default:
			return wholes
		}
		wholes = append(wholes, t)
	}
}

// isLibraryAssertion reports whether a fact is a library's assertion that is not followed, such as supertest's.
func (f *fact) isLibraryAssertion() bool {
	return f.relation == "true" && f.subject.Form == symbolic.Invocation && f.Node.Kind() == ir.Call && testmodel.LastName(f.Node) == f.subject.Parts[0].Text
}

// expectations returns the literals and classes that a fact expects.
func (f *fact) expectations() []string {
	if f.isLibraryAssertion() {
		return literalsOf(f.subject.Parts[1:]...)
	}
	values := literalsOf(f.expected...)
	for _, expected := range f.expected {
		values = append(values, className(expected))
	}
	return values
}

// values returns the literals that set a fact apart.
func (f *fact) values() []string {
	if f.literals == nil {
		f.literals = slices.DeleteFunc(append([]string{}, literalsOf(f.Holds)...), isTrivial)
		slices.Sort(f.literals)
		f.literals = slices.Compact(f.literals)
	}
	return f.literals
}

func (f *fact) number(index int) (float64, bool) {
	if index >= len(f.expected) {
		return 0, false
	}
	return f.expected[index].Number()
}

// dependsOnPlatform reports whether a fact was checked only under a condition that is not the product's.
func (f *fact) dependsOnPlatform() bool {
	return slices.ContainsFunc(f.Guards, func(guard *term) bool { return !guard.FromProduct() })
}

// isIncidental reports whether a fact only guards the way to the real ones.
func (f *fact) isIncidental() bool {
	switch subject := f.subject; {
	case f.expectedKey == "null" && f.relation == ":warns": // pytest.warns(None) only records
		return true
	case f.expectedKey == "null" && f.language() == ir.Go && f.relation == "==": // there is no error
		return true
	case f.expectedKey == "null" && f.language() != ir.Go && f.relation == "!==": // there is a result
		return true
	case subject.Is("caught", "case", "run") && len(f.expected) == 0, subject.Form == symbolic.Literal, subject.Form == symbolic.Opaque && subject.Text == "":
		return true
	}
	isInFake := f.Node.Enclosing(ir.Func).Child(ir.Receiver).OK() && !f.test.Node.Contains(f.Node)
	return f.relation == "isa" && f.Node.Kind() == ir.Cast && isInFake // it unpacks its argument
}

func (f *fact) language() ir.Language { return f.test.Node.File().Language }

// isRow reports whether the fact's statement states others too, as it does for each row of a table.
func (f *fact) isRow() bool {
	return f.test.index().rows[statement{f.Site, f.Node}]
}

func (f *fact) subjectTrait() trait { return trait{"subject", f.subjectKey} }

func (f *fact) outcomeTrait() trait { return trait{"outcome " + f.relation, f.expectedKey} }

func (f *fact) isTaken() bool { return f.taken }

// hasStrictBooleans reports whether truth is a value of its own in the test's language.
func (f *fact) hasStrictBooleans() bool { return f.language() == ir.Go || f.language() == ir.Java }
