package redact

import (
	"math/rand/v2"
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

func TestFormatsAreCutAsTOMLReadsThem(t *testing.T) {
	var document struct {
		Rules []struct {
			ID, Regex string
			Keywords  []string
		}
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &document); err != nil {
		t.Fatal(err)
	}
	formats := readFormats()
	if len(formats) != len(document.Rules) || len(formats) < 200 {
		t.Fatalf("%d formats, want %d", len(formats), len(document.Rules))
	}
	for index, want := range document.Rules {
		got := formats[index]
		if got.id != want.ID || !slices.Equal(got.keywords, want.Keywords) || got.matcher().pattern.String() != want.Regex {
			t.Errorf("%s was read as %s %q", want.ID, got.id, got.keywords)
		}
	}
}

// The filters in front of the patterns must not lose the keys that they describe.
func TestKeysDrawnFromEachLiveFormatAreMasked(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	drawn, found := 0, 0
	for _, f := range readFormats() {
		m := f.matcher()
		if _, onlyPrefix := m.pattern.LiteralPrefix(); onlyPrefix || ownFormats.Has(f.id) || identifiers.HasSuffixOf(f.id) || len(f.keywords) == 0 {
			continue
		}
		tree, err := regexpsyntax.Parse(m.pattern.String(), regexpsyntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		valid, masked := 0, 0
		for range 40 {
			text := "see " + draw(random, tree) + " there"
			match := m.pattern.FindStringSubmatchIndex(text)
			if match == nil {
				continue
			}
			start, end := m.secretIn(text, match)
			if key := text[start:end]; f.identifies(key) && entropy(key) > m.entropy {
				valid++
				if !strings.Contains(Text(text), key[len(key)-8:]) {
					masked++
				}
			}
		}
		if valid > 10 && masked*10 < valid*8 {
			t.Errorf("%s: %d of %d keys masked", f.id, masked, valid)
		}
		drawn, found = drawn+valid, found+masked
	}
	t.Logf("%d of %d keys masked", found, drawn)
	if drawn < 3000 || found*100 < drawn*99 {
		t.Errorf("%d of %d keys masked", found, drawn)
	}
}

// draw returns a random text that matches a pattern.
func draw(random *rand.Rand, node *regexpsyntax.Regexp) string {
	var text strings.Builder
	switch node.Op {
	case regexpsyntax.OpLiteral:
		return string(node.Rune)
	case regexpsyntax.OpAnyChar, regexpsyntax.OpAnyCharNotNL:
		return "."
	case regexpsyntax.OpCharClass:
		var choices []rune
		for pair := range slices.Chunk(node.Rune, 2) {
			for r := max(pair[0], ' '); r <= min(pair[1], '~'); r++ {
				if r != '\\' {
					choices = append(choices, r)
				}
			}
		}
		if len(choices) == 0 {
			return " "
		}
		return string(choices[random.IntN(len(choices))])
	case regexpsyntax.OpAlternate:
		return draw(random, node.Sub[random.IntN(len(node.Sub))])
	case regexpsyntax.OpRepeat, regexpsyntax.OpPlus, regexpsyntax.OpStar:
		count := min(max(node.Min, node.Max), max(node.Min, 24))
		if node.Op != regexpsyntax.OpRepeat {
			count = 12
		}
		for range count {
			text.WriteString(draw(random, node.Sub[0]))
		}
	case regexpsyntax.OpConcat, regexpsyntax.OpCapture:
		for _, part := range node.Sub {
			text.WriteString(draw(random, part))
		}
	}
	return text.String()
}
