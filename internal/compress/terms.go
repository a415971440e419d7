package compress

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

// indexLine indexes the terms and the wording of a line. Neither it nor its passage is in the history yet.
func (h *history) indexLine(l *line, p *passage) {
	note := func(u *usage) {
		if u.lastPassage != l.passage+1 {
			u.count[p.voice]++
		}
		u.last[p.voice], u.lastPassage, u.lastLine = int32(p.turn), l.passage+1, int32(len(h.lines))
	}
	text := withoutLinePrefix(l.text)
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
