package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// format is one rule of the gitleaks configuration. Only its id and keywords are
// read at first; the rest waits until a keyword stands beside something random.
type format struct {
	id       string
	keywords []string
	matcher  func() *matcher
}

type keyword struct {
	text   string
	format *format
}

// keywordIndex holds keywords by a hash of their first two bytes.
type keywordIndex [1024][]keyword

func bucket(a, b byte) int { return int(a&31)<<5 | int(b&31) }

var keywords = sync.OnceValue(func() *keywordIndex {
	var index keywordIndex
	for _, f := range readFormats() {
		if ownFormats.Has(f.id) || identifiers.HasSuffixOf(f.id) {
			continue
		}
		for _, text := range f.keywords {
			slot := &index[bucket(text[0], text[1])]
			*slot = append(*slot, keyword{text, f})
		}
	}
	return &index
})

// readFormats cuts the configuration into rules. Decoding all of it would take
// longer than the rest of a hook's scan.
func readFormats() []*format {
	var formats []*format
	for _, section := range strings.Split(config.DefaultConfig, "\n[[rules]]\n")[1:] {
		f := &format{id: between(section, `id = "`, `"`), matcher: sync.OnceValue(func() *matcher { return compile(section) })}
		for index, text := range strings.Split(between(section, "\nkeywords = [", "]"), `"`) {
			if index%2 == 1 {
				f.keywords = append(f.keywords, text)
			}
		}
		formats = append(formats, f)
	}
	return formats
}

func between(text, opening, closing string) string {
	_, text, _ = strings.Cut(text, opening)
	text, _, _ = strings.Cut(text, closing)
	return text
}

type matcher struct {
	pattern *regexp.Regexp
	group   int
	entropy float64
	// examples are the values that the provider's documentation shows.
	examples []*regexp.Regexp
}

// compile panics on a bad rule: the configuration is a constant, and a test compiles all of it.
func compile(section string) *matcher {
	var document struct {
		Rules struct {
			Regex       string
			SecretGroup int
			Entropy     float64
			Allowlists  []struct{ Regexes []string }
		}
	}
	if err := toml.Unmarshal([]byte("[rules]\n"+section), &document); err != nil {
		panic(err)
	}
	rule := document.Rules
	m := &matcher{pattern: regexp.MustCompile(rule.Regex), group: rule.SecretGroup, entropy: rule.Entropy}
	for _, allowed := range rule.Allowlists {
		for _, example := range allowed.Regexes {
			m.examples = append(m.examples, regexp.MustCompile(example))
		}
	}
	return m
}

// secretIn returns the part of a match that is the secret.
func (m *matcher) secretIn(text string, match []int) (start, end int) {
	if m.group > 0 {
		return match[2*m.group], match[2*m.group+1]
	}
	// A group that leaves out letters on both sides of it is a part of the secret, not all of it.
	for group := 2; group < len(match); group += 2 {
		start, end = match[group], match[group+1]
		if end-start >= 8 && !some(text[end:match[1]], isDigit) && match[1]-end <= 2 {
			return start, end
		}
	}
	return match[0], match[1]
}

func (m *matcher) isExample(value string) bool {
	return slices.ContainsFunc(m.examples, func(example *regexp.Regexp) bool { return example.MatchString(value) })
}

func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
