package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// Secret is a range of bytes that holds a credential.
type Secret struct {
	Start, End int
	Kind       Kind
	// Name is the provider's format, the URL's scheme, or the name that the value is given.
	Name string
	// Form is how a Named secret is tied to its name.
	Form Form
	// Harmless marks what is masked but not worth a finding: a test-mode or
	// publishable key, a sample, an encrypted private key.
	Harmless bool
	// Doubtful marks a stock word, such as "admin", that may be a credential or only stand for one.
	Doubtful bool
}

// Kind says how a secret was recognised. The surest kind comes first.
type Kind uint8

// The kinds of secret.
const (
	// Live is in a provider's own format, which identifies it wherever it stands.
	Live Kind = iota
	// PrivateKey is the body of a PEM, PGP or PuTTY key.
	PrivateKey
	// InURL is the password of a URL.
	InURL
	// Named is a value that is given a credential's name.
	Named
	// Shaped is a signed token, or has the shape of the keys of a provider named beside it.
	Shaped
)

// Form is the syntax between a name and its value.
type Form uint8

// The forms.
const (
	Assigned Form = iota // name = "value"
	Compared             // name == "value"
	Paired               // get("name", "value")
	Fallback             // env["name"] or "value"
	Passed               // setName("value")
	Embedded             // "host=db;name=value"
)

// Scan returns the credentials in a file, in order. The path tells the file's
// syntax, and is "" for text of no known kind.
func Scan(path, text string) []Secret {
	s := scanner{text: text, path: path, syntax: syntaxOf(path)}
	s.findFormats()
	s.findPrivateKeys()
	s.findURLs()
	s.findNamed()
	s.findPgpass()
	return mergeOverlaps(s.found)
}

type scanner struct {
	text, path string
	syntax     syntax
	found      []Secret
}

func (s *scanner) add(secret Secret) { s.found = append(s.found, secret) }

// mergeOverlaps joins secrets that overlap into one, of the surest kind among them.
func mergeOverlaps(found []Secret) []Secret {
	slices.SortStableFunc(found, func(a, b Secret) int { return cmp.Compare(a.Start, b.Start) })
	kept := found[:0]
	for _, next := range found {
		if len(kept) == 0 || kept[len(kept)-1].End <= next.Start {
			kept = append(kept, next)
			continue
		}
		last := &kept[len(kept)-1]
		start, end := last.Start, max(last.End, next.End)
		if next.rank() < last.rank() {
			*last = next
		}
		last.Start, last.End = start, end
	}
	return kept
}

// rank lets a format that knows a key to be harmless overrule the name it is given.
func (s Secret) rank() int {
	switch {
	case s.Kind == Live && !s.Harmless:
		return -2
	case s.Harmless && s.Kind != Named:
		return -1
	case s.Harmless:
		return int(Shaped) + 1
	}
	return int(s.Kind)
}

// forEachOffset calls visit with every offset of word in text.
func forEachOffset(text, word string, visit func(at int)) {
	for from := 0; ; {
		next := strings.Index(text[from:], word)
		if next < 0 {
			return
		}
		visit(from + next)
		from += next + len(word)
	}
}

// before returns up to limit bytes of the line that leads to an offset.
func (s *scanner) before(at, limit int) string {
	text := s.text[max(0, at-limit):at]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// after returns up to limit bytes of the line that follows an offset.
func (s *scanner) after(at, limit int) string {
	text, _, _ := strings.Cut(s.text[at:min(len(s.text), at+limit)], "\n")
	return strings.TrimSuffix(text, "\r")
}

// around returns the text within reach of an offset, in lower case.
func (s *scanner) around(at, reach int) string {
	return strs.LowerASCII(s.text[max(0, at-reach):min(len(s.text), at+reach)])
}

// at returns the byte at an offset, or 0 outside the text.
func (s *scanner) at(offset int) byte {
	if offset < 0 || offset >= len(s.text) {
		return 0
	}
	return s.text[offset]
}
