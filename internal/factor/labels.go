package factor

// labels is a column of text with few distinct values.
type labels struct {
	index      int
	ids        map[string]int32
	texts      []string
	firstLines []int
	rows       []int32
}

func (l *labels) add(text string, line int) {
	if count := len(l.rows); count > 0 { // a sorted file repeats a label, or goes on to the next
		for id := l.rows[count-1]; id <= l.rows[count-1]+1 && int(id) < len(l.texts); id++ {
			if l.texts[id] == text {
				l.rows = append(l.rows, id)
				return
			}
		}
	}
	id, known := l.ids[text]
	if !known {
		if l.ids == nil {
			l.ids = map[string]int32{}
		}
		id = int32(len(l.texts))
		l.ids[text], l.texts, l.firstLines = id, append(l.texts, text), append(l.firstLines, line)
	}
	l.rows = append(l.rows, id)
}
