package compress

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// vocabulary indexes what a conversation's lines mention and how they are worded.
type vocabulary struct {
	terms      []term
	mentions   []int32 // term ids, line after line
	wordings   []wording
	termIDs    map[string]int32
	wordingIDs map[string]int32
}

// usage records where something appears.
type usage struct {
	count       [observed + 1]int32 // passages, by voice
	last        [observed + 1]int32 // the latest turn, by voice
	lastPassage int32               // counted from 1
	lastLine    int32
}

// term is a word, name or path.
type term struct {
	usage
	text    string
	shape   shape
	defined bool // some line declares it
	worth   float32
}

// wording is a line without its number and indentation.
type wording struct {
	usage
	text    string
	failure bool
}

type shape uint8

const (
	plainWord shape = iota // a model could guess it
	compoundName
	typeName
	filePath
)

func newVocabulary(lines int) vocabulary {
	return vocabulary{
		terms:    make([]term, 0, lines/4),
		mentions: make([]int32, 0, lines*5), wordings: make([]wording, 1, lines/2+1), // wording 0 is that of media
		termIDs: make(map[string]int32, lines/4), wordingIDs: make(map[string]int32, lines/2),
	}
}

// read indexes a line that is about to be added to a passage that is about to be added.
func (h *history) read(l *line, p *passage) {
	note := func(u *usage) {
		if u.lastPassage != l.passage+1 {
			u.count[p.voice]++
		}
		u.last[p.voice], u.lastPassage, u.lastLine = int32(p.turn), l.passage+1, int32(len(h.lines))
	}
	text := bare(l.text)
	id, known := h.wordingIDs[text]
	if !known {
		id = int32(len(h.wordings))
		h.wordingIDs[text], h.wordings = id, append(h.wordings, wording{text: text, failure: isFailure(text)})
	}
	l.wording = id
	note(&h.wordings[id].usage)

	l.mentions.first = int32(len(h.mentions))
	declares := false
	eachTerm(l.text, func(text string) {
		id, known := h.termIDs[text]
		if !known {
			id = int32(len(h.terms))
			h.termIDs[text], h.terms = id, append(h.terms, term{text: text, shape: shapeOf(text)})
		}
		t := &h.terms[id]
		if !known || int(t.lastLine) != len(h.lines) {
			h.mentions = append(h.mentions, id)
		}
		note(&t.usage)
		t.defined = t.defined || declares
		declares = isDeclarer(text)
	})
	l.mentions.end = int32(len(h.mentions))
}

func (h *history) termsOf(l *line) []int32 { return h.mentions[l.mentions.first:l.mentions.end] }

func isDeclarer(word string) bool {
	switch word {
	case "def", "class", "func", "function", "interface", "struct", "enum":
		return true
	}
	return false
}

// bare strips what a viewer or a search puts before a line: a file's name, a line
// number, indentation.
func bare(text string) string {
	text = strings.TrimSpace(text)
	lead := 0
	for lead < len(text) && inPath(text[lead]) && text[lead] != '-' {
		lead++
	}
	rest := text
	if lead < len(text) && (text[lead] == ':' || text[lead] == '-') && strings.Contains(text[:lead], ".") {
		rest = text[lead+1:]
	}
	number := skipDigits(rest)
	if len(number) == len(rest) {
		return text
	}
	for _, separator := range [...]string{"\t", ":", "-", "→", "|"} {
		if code, found := strings.CutPrefix(number, separator); found {
			return strings.TrimSpace(code)
		}
	}
	return text
}

func skipDigits(text string) string {
	for text != "" && isDigit(text[0]) {
		text = text[1:]
	}
	return text
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func inWord(b byte) bool  { return isLower(b|0x20) || isDigit(b) || b == '_' }
func inPath(b byte) bool  { return inWord(b) || '-' <= b && b <= '/' }

const shortestWord = 3

// eachTerm visits the words and paths of a text. Scripts written without spaces
// give pairs of characters.
func eachTerm(text string, visit func(string)) {
	for at := 0; at < len(text); {
		end := at
		switch b := text[at]; {
		case b >= utf8.RuneSelf:
			first, size := utf8.DecodeRuneInString(text[at:])
			second, more := utf8.DecodeRuneInString(text[at+size:])
			if end += size; unicode.IsLetter(first) && unicode.IsLetter(second) {
				visit(text[at : end+more])
			}
		case inWord(b):
			for end < len(text) && inWord(text[end]) {
				end++
			}
			if end+1 < len(text) && inPath(text[end]) && inPath(text[end+1]) {
				for end < len(text) && inPath(text[end]) {
					end++
				}
				eachWord(strings.TrimRight(text[at:end], "./-"), visit)
			} else if end-at >= shortestWord && !isDigit(b) {
				visit(text[at:end])
			}
		default:
			end++
		}
		at = end
	}
}

// eachWord visits the words of a path or a dotted name, and a path as a whole too.
func eachWord(run string, visit func(string)) {
	if isPath(run) {
		visit(run)
	}
	for start, at := 0, 0; at <= len(run); at++ {
		if at == len(run) || !inWord(run[at]) {
			if at-start >= shortestWord && !isDigit(run[start]) {
				visit(run[start:at])
			}
			start = at + 1
		}
	}
}

func isPath(run string) bool {
	if strings.IndexByte(run, '/') >= 0 {
		return len(run) > 4
	}
	switch run[strings.LastIndexByte(run, '.')+1:] {
	case "py", "go", "js", "jsx", "ts", "tsx", "java", "rs", "rb", "cpp", "sh", "sql", "html", "css",
		"md", "txt", "json", "yaml", "yml", "toml", "xml", "ini", "cfg":
		return strings.Contains(run, ".")
	}
	return false
}

func shapeOf(text string) shape {
	if isPath(text) {
		return filePath
	}
	for i := 1; i < len(text); i++ {
		hump := isUpper(text[i]) && (isLower(text[i-1]) || i+1 < len(text) && isLower(text[i+1]))
		switch {
		case hump && isUpper(text[0]):
			return typeName
		case hump, text[i] == '_':
			return compoundName
		}
	}
	return plainWord
}
