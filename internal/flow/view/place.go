package view

import (
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// cursor moves forward through a page, and knows where its last tag, script and line began.
type cursor struct {
	text                         string
	at                           int
	tag, script, scriptEnd, line int // -1 before the first
	tagEnded                     bool
}

func newCursor(text string) *cursor {
	return &cursor{text: text, tag: -1, script: -1, scriptEnd: -1, line: -1}
}

func (c *cursor) advance(to int) {
	for ; c.at < to; c.at++ {
		switch rest := c.text[c.at:]; rest[0] {
		case '\n':
			c.line = c.at
		case '>':
			c.tagEnded = true
		case '<':
			c.tag, c.tagEnded = c.at, false
			if strings.HasPrefix(rest, "<script") {
				c.script = c.at
			} else if strings.HasPrefix(rest, "</script") {
				c.scriptEnd = c.at
			}
		}
	}
}

// placeAt reports whether escaped output at an offset is unsafe all the same, and why.
func (c *cursor) placeAt(offset int) (Place, bool) {
	c.advance(offset)
	if c.script > c.scriptEnd {
		if opener, _, ended := strings.Cut(c.text[c.script:offset], ">"); ended {
			return Script, runsInline(opener) && !inQuotes(c.text[max(c.script+len(opener), c.line):offset])
		}
	}
	tag := c.text[c.tag+1 : offset]
	attribute := strings.TrimRight(tag, `"'`)
	switch {
	case strings.HasSuffix(attribute, " href="), strings.HasSuffix(attribute, " src=") && strs.HasPrefix(tag, "iframe", "script"):
		return Link, true // a template's own ">" may stand before it in the tag
	case c.tag < 0 || c.tagEnded:
		return Markup, false
	}
	return Script, runsInTag(tag)
}

// After returns the place that follows the start of a page, whether escaped output is unsafe there,
// and the quotation mark of the attribute that it is in, if any.
func After(start string) (place Place, unsafe bool, quote rune) {
	c := newCursor(start)
	place, unsafe = c.placeAt(len(start))
	if c.tag < 0 || c.tagEnded {
		return place, unsafe, 0
	}
	for _, r := range start[c.tag:] {
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '"' || r == '\'') {
			quote = r
		}
	}
	return place, unsafe, quote
}

func runsInline(scriptTag string) bool {
	return (!strings.Contains(scriptTag, "type=") || strings.Contains(scriptTag, "javascript")) && !strings.Contains(scriptTag, "src=")
}

func inQuotes(before string) bool {
	return strings.Count(before, `"`)%2+strings.Count(before, "'")%2 > 0
}

// runsInTag reports whether what follows the start of a tag is an unquoted attribute, or in an event handler.
func runsInTag(tag string) bool {
	if strings.Count(tag, `"`)%2 == 0 {
		return strings.HasSuffix(tag, "=") && !inQuotes(tag)
	}
	open := strings.LastIndex(tag, `="`)
	return open > 0 && strings.HasPrefix(tag[strings.LastIndexAny(tag[:open], " \t\n")+1:], "on")
}
