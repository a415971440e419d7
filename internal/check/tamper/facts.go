package tamper

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

type term = symbolic.Term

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
	used                         bool     // it has been taken as the successor of a lost fact
}

// speller spells terms so that equal text means equal meaning.
type speller struct {
	renamed map[string]string
	blank   bool // leave literals out
	known   map[*term]string
}

func newSpeller(renamed map[string]string, blank bool) *speller {
	return &speller{renamed, blank, map[*term]string{}}
}

const longestSpelling = 160

func (s *speller) spell(t *term) string {
	if spelled, ok := s.known[t]; ok {
		return spelled
	}
	s.known[t] = "cycle"
	spelled := s.compose(t)
	if len(spelled) > longestSpelling {
		hash := fnv.New64a()
		hash.Write([]byte(spelled))
		spelled = strconv.FormatUint(hash.Sum64(), 36)
	}
	s.known[t] = spelled
	return spelled
}

func (s *speller) compose(t *term) string {
	name := t.Text
	if renamed, ok := s.renamed[name]; ok {
		name = renamed
	}
	switch {
	case s.blank && isData(t):
		return "_"
	case t.Form == symbolic.Literal && t.Literal == ir.String:
		return strconv.Quote(t.Text)
	case t.Form == symbolic.Literal && t.Literal == ir.Null:
		return "null"
	case t.Form == symbolic.Literal:
		return t.Text
	case t.Form == symbolic.Closure:
		return "func"
	case t.Form == symbolic.Sequence:
		name = "list"
	}
	parts := s.all(t.Parts)
	if t.Form == symbolic.Record {
		slices.Sort(parts)
	}
	if len(parts) == 0 {
		return name
	}
	return name + "(" + strings.Join(parts, ",") + ")"
}

func (s *speller) all(terms []*term) []string {
	spelled := make([]string, len(terms))
	for i, t := range terms {
		spelled[i] = s.spell(t)
	}
	return spelled
}

// visit calls each on a term and its parts, for as long as each returns true and a budget lasts.
func visit(t *term, each func(*term) bool) {
	const budget = 2000
	for queue, steps := []*term{t}, 0; len(queue) > 0 && steps < budget; steps++ {
		next := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; each(next) {
			queue = append(queue, next.Parts...)
		}
	}
}

func holds(t *term, wanted func(*term) bool) (found bool) {
	visit(t, func(part *term) bool {
		found = found || wanted(part)
		return !found
	})
	return found
}

// isData reports whether a term is a literal, or a collection of literals.
func isData(t *term) bool {
	return !holds(t, func(part *term) bool {
		return !slices.Contains([]symbolic.Form{symbolic.Literal, symbolic.Sequence, symbolic.Record, symbolic.Entry}, part.Form)
	})
}

func literalsOf(terms ...*term) []string {
	var literals []string
	for _, t := range terms {
		visit(t, func(part *term) bool {
			if part.Form == symbolic.Literal && part.Literal != ir.Null {
				literals = append(literals, part.Text)
			}
			return true
		})
	}
	return literals
}

// activity measures how much of the product's work is in a term, to tell the actual
// side of a comparison from the expected one.
func activity(t *term) (count int) {
	if !t.FromProduct() && t.Form != symbolic.Double {
		return 0
	}
	visit(t, func(part *term) bool {
		if part.Form == symbolic.Invocation && !part.Constructs() && part.FromProduct() || part.Form == symbolic.Opaque {
			count = 2
		}
		return count == 0
	})
	if isData(t) {
		return 0
	}
	return max(count, 1)
}

// read works out what the checks that can fail hold the product to.
func (t *traced) read(renamed map[string]string) {
	exact, blank := newSpeller(renamed, false), newSpeller(renamed, true)
	asserted := map[string]bool{}
	for _, c := range t.Checks {
		if c.Flaw != symbolic.Sound {
			continue
		}
		for _, guard := range c.Guards {
			asserted[opposite(exact, guard)] = true // the other branch checks something too
		}
		for _, condition := range conjuncts(c.Holds) {
			if !slices.ContainsFunc(c.Guards, func(guard *term) bool { return exact.spell(guard) == exact.spell(condition) }) {
				asserted[exact.spell(condition)] = true
			}
			f := orient(condition)
			if !f.subject.FromProduct() && !condition.FromProduct() || f.subject.Is("types", "calls back") {
				continue
			}
			f.Check, f.test = c, t
			f.subjectKey, f.expectedKey, f.shape = exact.spell(f.subject), strings.Join(exact.all(f.expected), ","), blank.spell(f.subject)
			f.key = f.subjectKey + " " + f.relation + " " + f.expectedKey
			t.facts = append(t.facts, f)
		}
	}
	for _, f := range t.facts {
		f.optional = slices.ContainsFunc(f.Guards, func(guard *term) bool {
			return !asserted[exact.spell(guard)] && !slices.ContainsFunc(conjuncts(guard), func(part *term) bool { return asserted[exact.spell(part)] })
		})
	}
}

func opposite(s *speller, condition *term) string { return s.spell(symbolic.Negate(condition)) }

func conjuncts(condition *term) []*term {
	if condition.Is("&&") {
		return append(conjuncts(condition.Parts[0]), conjuncts(condition.Parts[1])...)
	}
	return []*term{condition}
}

// orient splits a condition into its subject, its relation and what is expected.
func orient(condition *term) *fact {
	if condition.Is("!") {
		f := orient(condition.Parts[0])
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
		return &fact{relation: relation, subject: orient(parts[0]).subject, expected: parts}
	}
	if mirrored, ok := map[string]string{"==": "==", "near": "near", "<": ">", "<=": ">=", "in": "contains"}[relation]; ok && activity(parts[1]) > activity(parts[0]) {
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
	wholes := append([]*term{f.subject}, f.wholes()...)
	return wholes[len(wholes)-1]
}

// wholes returns the values that the subject is a part or a measure of, nearest first:
// for len(x.items) they are x.items and x.
func (f *fact) wholes() []*term {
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
