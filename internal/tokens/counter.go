package tokens

// Counter counts a text stretch by stretch. It remembers recent pieces, because
// text repeats itself and the table is too large for a processor's cache. It is
// for one goroutine.
type Counter struct {
	encoding *Encoding
	text     string
	at       int
	recent   [1 << recentBits]counted
}

const recentBits, longestRecent = 14, 16

// counted is a piece of up to 16 bytes, which its first and last 8 and its size identify.
type counted struct {
	head, tail  uint64
	size, count uint8
}

// NewCounter returns a counter with no text.
func (e *Encoding) NewCounter() *Counter {
	e.once.Do(func() { e.table = loadTable(e.Name) })
	return &Counter{encoding: e}
}

// Start begins a text.
func (c *Counter) Start(text string) { c.text, c.at = text, 0 }

// CountTo returns the tokens of the pieces not yet counted that start before an
// offset. The counts of a text's stretches add up to the count of the text.
func (c *Counter) CountTo(end int) int {
	count, at, split := 0, c.at, c.encoding.split
	for at < end {
		size := split(c.text[at:])
		piece := c.text[at : at+size]
		if at += size; size == 1 {
			count++
			continue
		}
		if size > longestRecent {
			count += c.encoding.table.count(piece)
			continue
		}
		head, tail := headOf(piece), uint64(0)
		if size > headSize {
			tail = le.Uint64([]byte(piece[size-headSize:][:headSize]))
		}
		known := &c.recent[(head+tail*31+uint64(size))*goldenRatio>>(64-recentBits)]
		if known.head != head || known.tail != tail || known.size != uint8(size) {
			*known = counted{head, tail, uint8(size), uint8(c.encoding.table.count(piece))}
		}
		count += int(known.count)
	}
	c.at = at
	return count
}

// Count returns the number of tokens in a whole text.
func (c *Counter) Count(text string) int {
	c.Start(text)
	return c.CountTo(len(text))
}
