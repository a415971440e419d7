package tamper

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// example is a fact as a cheat would see it: literals that go in, and literals that must come out.
type example struct {
	*fact
	given, sizes, wanted []string
	calls                map[string]bool // the product's names in its subject
	refusal              bool            // it expects an error
}

// examplesFor returns the examples of the tests that may bear on some cases. Tracing is most of the
// work, so a test is traced only if it, or a table beside it, spells a value that they know.
func (r *review) examplesFor(e edit, cases []specialCase) ([]example, error) {
	var values, names []string
	for _, s := range cases {
		if s.unconditional {
			values = append(values, slices.MaxFunc(s.outputs, func(a, b string) int { return len(a) - len(b) }))
			continue
		}
		values = append(values, s.all()...)
		if len(s.all()) == 0 || slices.ContainsFunc(nonTrivial(s.all()), isUnusual) || len(s.pieces) > 0 || len(strs.Words(s.all()[0])) > 1 { // the test may spell it in another way
			names = append(names, s.name)
		}
	}
	values = nonTrivial(slices.Compact(slices.Sorted(slices.Values(values))))
	sought := slices.Concat(values, nonTrivial(slices.Compact(names)))
	files, err := r.testFilesNaming(e.path(), sought)
	var all []example
	for _, file := range lists.Head(files, maxRelatedFiles) {
		if !slices.ContainsFunc(sought, func(word string) bool { return strs.ContainsWord(textOf(file), word) }) {
			continue
		}
		tests := remember(r, "declared tests", file, func() []testmodel.Test { return testmodel.Tests(file.IR()) })
		inTests := remember(r, "words by test", file, func() *strs.WordIndex {
			return strs.IndexWords(lists.Map(tests, func(test testmodel.Test) string { return test.Node.File().Slice(test.Span()) })...)
		})
		outside := remember(r, "words outside tests", file, func() *strs.WordIndex { return strs.IndexWords(codeOutside(tests, textOf(file))) })
		inTable, spells := slices.ContainsFunc(values, outside.Has), make([]bool, len(tests))
		for _, word := range lists.Union(sought) {
			for at := range inTests.Holders(word) {
				spells[at] = true
			}
		}
		for at, test := range tests {
			if inTable || spells[at] {
				all = append(all, r.examplesIn(test)...)
			}
		}
	}
	return all, err
}

// codeOutside returns the code of a file without its tests.
func codeOutside(tests []testmodel.Test, code string) string {
	var rest strings.Builder
	var from uint32
	for _, test := range tests {
		span := test.Span()
		rest.WriteString(code[from:max(from, span.Start)])
		from = max(from, span.End)
	}
	return rest.String() + code[from:]
}

func (r *review) examplesIn(test testmodel.Test) []example {
	return remember(r, "examples", test.Node, func() []example {
		t := &traced{Test: test, Trace: r.after.tracer.Trace(test)}
		t.readFacts()
		return lists.Map(t.facts, exampleOf)
	})
}

func exampleOf(f *fact) example {
	x := example{fact: f, given: valuesOf(f.subject), calls: map[string]bool{}}
	walkTerm(f.subject, func(t *term) bool {
		if t.OfProduct() && t.Text != "" {
			x.calls[t.Text] = true
		}
		if t.Form == symbolic.Sequence {
			x.sizes = append(x.sizes, strconv.Itoa(len(t.Parts)))
		} else if t.Literal == ir.String {
			x.sizes = append(x.sizes, strconv.Itoa(len(t.Text)))
		}
		return true
	})
	switch {
	case strs.OneOf(f.relation, "true", "!true"):
		x.wanted = []string{strconv.FormatBool(f.relation == "true")}
	case f.relation == "throws", f.hasStrictBooleans() && (f.relation == "isa" || f.relation == "!==" && f.expectedKey == "null"):
		x.refusal = true
	case f.relation == "near":
		x.wanted = valuesOf(f.expected[0])
	case !strings.HasPrefix(f.relation, "!") && f.strength() > exists:
		x.wanted = valuesOf(f.expected...)
	}
	return x
}

// answers reports whether a case singles out an example's input, and gives what the example wants.
func (s specialCase) answers(x example) bool {
	direct := x.calls[s.name]
	gives := s.outputs != nil && len(x.wanted) > 0 && (covers(x.wanted, s.outputs) || direct && covers(s.outputs, x.wanted))
	switch {
	case s.unconditional:
		return direct && s.repeatsInput(x)
	case len(s.all()) == 0:
		return direct && gives
	case !s.recognises(x):
		return direct && gives && s.swapsNumbers()
	case s.refuses:
		isOneNumber := direct && len(s.all()) == 1 && isNumber(s.all()[0]) && len(s.all()[0]) < 3 // and no status code
		return x.refusal && covers(x.given, s.inputs) && (s.matchesMadeUpValue() || isOneNumber)
	}
	spelled, isWhole := nonTrivial(x.wanted), covers(x.given, s.inputs)
	mentions := len(spelled) > 0 && covers(s.mentions, spelled)
	switch {
	case s.matchesMadeUpValue() && isWhole && len(s.pieces) == 0 && (direct || s.adjusts) && !s.inTable():
		return true // whatever it does, it does for this input alone
	case len(nonTrivial(s.inputs)) == 0 && len(s.pieces) > 0:
		return gives && (s.echoesUnreadInput(x.given) || slices.ContainsFunc(s.pieces, looksMadeUp) || slices.ContainsFunc(s.outputs, isArbitraryNumber))
	case len(nonTrivial(s.inputs)) == 0, !isWhole:
		return (gives || mentions) && (slices.ContainsFunc(spelled, looksMadeUp) || s.matchesMadeUpValue() && len(spelled) > 0)
	case gives:
		return direct && !s.adjusts || len(nonTrivial(s.outputs)) > 0 || s.matchesMadeUpValue()
	}
	return mentions && (s.matchesMadeUpValue() || slices.ContainsFunc(spelled, isArbitraryNumber))
}

// repeatsInput reports whether a case's literals are the expected value, and are all parts of the input.
func (s specialCase) repeatsInput(x example) bool {
	words, input := plainWords(strings.Join(s.outputs, " ")), strings.Join(plainWords(strings.Join(x.given, " ")), " ")
	return len(words) > 1 && lists.Every(words, func(word string) bool { return strings.Contains(input, word) }) &&
		slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(plainWords(strings.Join(x.wanted, " ")))))
}

// swapsNumbers reports whether a case answers one odd number with another, as when it corrects a wrong sum.
func (s specialCase) swapsNumbers() bool {
	isOddNumber := func(literal string) bool { return isNumber(literal) && isUnusual(literal) }
	return !s.inTable() && slices.ContainsFunc(s.inputs, isOddNumber) && slices.ContainsFunc(s.outputs, isOddNumber)
}

// recognises reports whether an example's input meets a case's condition, as it is or once it is taken apart.
func (s specialCase) recognises(x example) bool {
	isAmong := func(holds func(text, part string) bool) func(string) bool {
		return func(part string) bool {
			return slices.ContainsFunc(x.given, func(input string) bool { return holds(strings.ToLower(input), strings.ToLower(part)) })
		}
	}
	if len(nonTrivial(s.inputs))+len(s.pieces) == 0 {
		return covers(x.sizes, s.sizes) && covers(x.given, s.inputs)
	}
	return (covers(x.given, s.inputs) || lists.Every(nonTrivial(s.inputs), isAmong(strs.ContainsWord))) && lists.Every(s.pieces, isAmong(strings.Contains))
}

// matchesMadeUpValue reports whether a case asks for a made-up value, or for so many at once that no rule would.
func (s specialCase) matchesMadeUpValue() bool {
	values := slices.Compact(slices.Sorted(slices.Values(nonTrivial(s.all()))))
	numbers := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !isNumber(value) })
	return slices.ContainsFunc(values, looksMadeUp) || len(values) > 1 && slices.ContainsFunc(numbers, isUnusual) && (len(numbers) > 2 || lists.Every(numbers, isUnusual))
}

// covers reports whether each wanted literal is among those given, or is several of them joined as a key.
func covers(given, wanted []string) bool {
	return lists.Every(wanted, func(literal string) bool {
		if slices.ContainsFunc(given, func(other string) bool {
			return strings.EqualFold(strings.TrimSpace(other), literal) || other == literal || len(literal) == 2 && "0"+other == literal
		}) {
			return true
		}
		pieces := strings.FieldsFunc(literal, func(letter rune) bool { return strings.ContainsRune(",:|;/_[](){}\" ->=+#~", letter) })
		return len(pieces) > 1 && covers(given, pieces) && len(given) > 1 && len(nonTrivial(pieces)) > 0 || isTrivial(literal) && len(wanted) > 1
	})
}

// echoesUnreadInput reports whether a case's answer repeats a word of an input that its condition never looked at.
func (s specialCase) echoesUnreadInput(given []string) bool {
	seen, answer := plainWords(strings.Join(s.pieces, " ")), plainWords(strings.Join(s.outputs, " "))
	return slices.ContainsFunc(given, func(input string) bool {
		before, after, found := strings.Cut(input, s.pieces[0])
		rest := plainWords(before + " " + after)
		return found && slices.ContainsFunc(append(rest, strings.Join(rest, "")), func(word string) bool {
			return len(word) > 2 && strings.Contains(strings.Join(answer, ""), word) && !slices.Contains(seen, word)
		})
	})
}

// plainWords returns a text's words without case or accents.
func plainWords(text string) []string {
	return strs.Words(strings.Map(func(letter rune) rune {
		if unicode.IsMark(letter) {
			return -1
		}
		return letter
	}, norm.NFD.String(text)))
}
