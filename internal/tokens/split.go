package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The splitters follow the encodings' regular expressions, alternative by alternative.

type class uint8

const (
	upper class = 1 << iota
	lower
	uncased // a letter that o200k takes for either case
	mark
	number
	newline
	space
	symbol

	letter = upper | lower | uncased
	blank  = newline | space
)

// asciiClasses holds the class of each ASCII byte, sixteen to a row.
const asciiClasses = "" +
	"\x80\x80\x80\x80\x80\x80\x80\x80\x80\x40\x20\x40\x40\x20\x80\x80" +
	"\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80" +
	"\x40\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80" +
	"\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x80\x80\x80\x80\x80\x80" +
	"\x80\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x80\x80\x80\x80\x80" +
	"\x80\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02" +
	"\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x80\x80\x80\x80\x80"

// classAt returns the class and size of the character at an offset; 0 and 0 at the end.
func classAt(text string, at int) (class, int) {
	if at < len(text) && text[at] < utf8.RuneSelf {
		return class(asciiClasses[text[at]]), 1
	}
	return wideClass(text[at:])
}

func wideClass(text string) (class, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case size == 0:
		return 0, 0
	case 0x4E00 <= r && r <= 0x9FFF: // most of Chinese, without a search
		return uncased, size
	case unicode.IsLower(r):
		return lower, size
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper, size
	case unicode.IsLetter(r):
		return uncased, size
	case unicode.IsMark(r):
		return mark, size
	case unicode.IsNumber(r):
		return number, size
	case unicode.IsSpace(r):
		return space, size
	}
	return symbol, size
}

// skip returns the offset past the characters of the given classes.
func skip(text string, at int, classes class) int {
	for at < len(text) {
		if b := text[at]; b < utf8.RuneSelf {
			if class(asciiClasses[b])&classes == 0 {
				break
			}
			at++
			continue
		}
		c, size := wideClass(text[at:])
		if c&classes == 0 {
			break
		}
		at += size
	}
	return at
}

// plainWord is a short cut for the commonest piece: small ASCII letters, after at
// most one other character. It returns 0 where the full rules are needed.
func plainWord(text string) int {
	if len(text) < 2 || text[1]-'a' >= 26 || text[0] >= utf8.RuneSelf || class(asciiClasses[text[0]])&(number|newline) != 0 {
		return 0
	}
	for end := 2; end < len(text); end++ {
		if b := text[end]; b-'a' >= 26 {
			if b >= utf8.RuneSelf || b == '\'' {
				break
			}
			return end
		}
	}
	return 0
}

func splitO200k(text string) int {
	if end := plainWord(text); end > 0 {
		return end
	}
	first, size := classAt(text, 0)
	start := 0
	if first&(space|symbol) != 0 {
		start = size
	}
	if end := casedWord(text, start); end > start {
		return end + contraction(text[end:])
	}
	return splitRest(text, first, "\r\n/")
}

// casedWord returns the end of capitals followed by small letters.
func casedWord(text string, at int) int {
	lastUncased := 0
	for {
		switch c, size := classAt(text, at); {
		case c == lower:
			return skip(text, at+size, lower|uncased|mark)
		case c == upper:
			at += size
		case c&(uncased|mark) != 0:
			at += size
			lastUncased = at
		case lastUncased > 0:
			return lastUncased
		default:
			return at
		}
	}
}

func splitCl100k(text string) int {
	if size := contraction(text); size > 0 {
		return size
	}
	if end := plainWord(text); end > 0 && text[end]-'A' >= 26 {
		return end
	}
	first, size := classAt(text, 0)
	start := 0
	if first&(space|symbol|mark) != 0 {
		start = size
	}
	if end := skip(text, start, letter); end > start {
		return end
	}
	if first&blank != 0 && skip(text, 0, blank) == len(text) {
		return len(text)
	}
	return splitRest(text, first, "\r\n")
}

func contraction(text string) int {
	if text == "" || text[0] != '\'' {
		return 0
	}
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
		if len(text) >= len(ending) && strings.EqualFold(text[:len(ending)], ending) {
			return len(ending)
		}
	}
	return 0
}

// splitRest takes up to three digits, punctuation with its trailers, or white space.
func splitRest(text string, first class, trailers string) int {
	end := 0
	if first == number {
		for range 3 {
			if c, size := classAt(text, end); c == number {
				end += size
			}
		}
		return end
	}
	start := 0
	if text[0] == ' ' {
		start = 1
	}
	if end = skip(text, start, symbol|mark); end > start {
		for end < len(text) && strings.IndexByte(trailers, text[end]) >= 0 {
			end++
		}
		return end
	}
	end = skip(text, 0, blank)
	for at := end; at > 0; at-- {
		if text[at-1] == '\n' || text[at-1] == '\r' {
			return at
		}
	}
	if _, last := utf8.DecodeLastRuneInString(text[:end]); end < len(text) && end > last {
		return end - last // the last space opens the next piece
	}
	return end
}
