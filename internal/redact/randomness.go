package redact

import "strings"

// followers are, for each letter, those that commonly come next in English words
// and identifiers: 97% of such pairs, but only 40% of random ones.
var followers = [26]string{
	"bcdfgiklmnprstuvxy", "aceijlorsuy", "acehiklorstu", "adeilorsu", "abcdefgilmnopqrstvwxy", "aefilorstu",
	"aehilnrsu", "aeiort", "abcdefglmnoprstvxz", "e", "eis", "adefilopstuy", "abeimopsu", "acdefgiklnopstuvy",
	"abcdefgiklmnoprstuvw", "aeiloprstuy", "u", "acdefgiklmnorstuy", "acehilopstuy", "acdefhilmoprstuwy",
	"abcdefgilmnprst", "aei", "aehinor", "aceipt", "ipst", "e",
}

// oddPairs counts neighbours that a person would seldom type. Entropy cannot tell
// a long identifier from a key, and this can.
func oddPairs(text string) int {
	odd := 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		switch {
		case !isAlnum(a) || !isAlnum(b) || isDigit(a) && isDigit(b):
		case isDigit(a) || isDigit(b):
			odd++
		case isLower(a) && isUpper(b):
			if i+1 == len(text) || !isLower(text[i+1]) { // otherwise a hump
				odd++
			}
		case strings.IndexByte(followers[fold(a)-'a'], fold(b)) < 0:
			odd++
		}
	}
	return odd
}

// looksGenerated reports whether a machine, not a person, seems to have made a value.
func looksGenerated(value string) bool {
	odd := oddPairs(value)
	return len(value) >= 12 && odd >= 4 && (odd*4 >= len(value) || odd >= 8 && odd*6 >= len(value)) && !isFiller(value)
}

// isFiller reports whether a value is mostly filler, as in xxxxxxxx or abcdef123456.
func isFiller(value string) bool {
	filler := 0
	for i := 2; i < len(value); i++ {
		first, second := fold(value[i-1])-fold(value[i-2]), fold(value[i])-fold(value[i-1])
		if first == second && first <= 1 {
			filler++
		}
	}
	return filler*2 > len(value)
}
