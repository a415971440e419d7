package strs

import (
	"iter"
	"strings"
)

// WordIndex answers [ContainsWord] for some texts without reading them again.
type WordIndex struct {
	texts  []string
	places map[string][]place // of each run of letters and digits
}

type place struct{ text, offset int32 }

// IndexWords returns the index of some texts.
func IndexWords(texts ...string) *WordIndex {
	x := &WordIndex{texts, map[string][]place{}}
	for at, text := range texts {
		for offset, run := range Runs(text) {
			x.places[run] = append(x.places[run], place{int32(at), int32(offset)})
		}
	}
	return x
}

// Runs yields each run of ASCII letters and digits, with its offset.
func Runs(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && isAlphanumeric(text[end]) {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

// Has reports whether any text has a word.
func (x *WordIndex) Has(word string) bool {
	for range x.Holders(word) {
		return true
	}
	return false
}

// Holders yields, in order, the position of each text that has a word.
func (x *WordIndex) Holders(word string) iter.Seq[int] {
	rarest, lead := []place(nil), -1
	for offset, run := range Runs(word) {
		if places := x.places[run]; lead < 0 || len(places) < len(rarest) {
			rarest, lead = places, offset
		}
	}
	return func(yield func(int) bool) {
		for at := 0; lead < 0 && at < len(x.texts); at++ {
			if ContainsWord(x.texts[at], word) && !yield(at) {
				return
			}
		}
		last := int32(-1)
		for _, p := range rarest {
			if p.text != last && isWordAt(x.texts[p.text], word, int(p.offset)-lead) {
				if last = p.text; !yield(int(last)) {
					return
				}
			}
		}
	}
}

func isWordAt(text, word string, start int) bool {
	end := start + len(word)
	return start >= 0 && strings.HasPrefix(text[start:], word) &&
		(start == 0 || !isAlphanumeric(text[start-1])) && (end == len(text) || !isAlphanumeric(text[end]))
}
