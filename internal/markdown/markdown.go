// Package markdown reads the outline of a document that a person or a model wrote: its
// front matter, headings, list items and paragraphs. It leaves out code and comments.
package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Kind is what a block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item
)

// Block is a heading, a list item or a paragraph, without its marker and with its lines joined.
type Block struct {
	Kind Kind
	Text string
	Line int
	// Section is the heading above it, in lower case.
	Section string
}

// FrontMatter returns the indexes of the lines that open and close it. Each is -1 if there is none.
func FrontMatter(lines []string) (open, end int) {
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	open = slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if open < 0 || !isRule(lines[open]) {
		return -1, -1
	}
	length := slices.IndexFunc(lines[open+1:], isRule)
	if length < 0 {
		return open, -1
	}
	return open, open + 1 + length
}

// Blocks returns those after the front matter, in order.
func Blocks(lines []string) []Block {
	var r reader
	_, end := FrontMatter(lines)
	for index := end + 1; index < len(lines); index++ {
		r.read(lines[index], index+1)
	}
	r.endBlock()
	return r.blocks
}

type syntax struct{ heading, underline, item, fence, codeOrComment *regexp.Regexp }

var patterns = sync.OnceValue(func() syntax {
	return syntax{
		heading:       regexp.MustCompile(`^#{1,6}\s+(.*?)(?:\s+#+)?$`),
		underline:     regexp.MustCompile(`^(?:==+|--+)$`),
		item:          regexp.MustCompile(`^(?:[-*+•]|\d+[.)、])[\s\p{Zs}]+(?:\[[ xX]\]\s+)?(.*)`),
		fence:         regexp.MustCompile("^(?:[-*+]\\s+)?(?:(```+)[^`]*$|(~~~+))"),
		codeOrComment: regexp.MustCompile("`[^`]*`|<!--[^<]*?-->"), // ending at "<" keeps the search linear
	}
})

type reader struct {
	blocks  []Block
	section string
	// open is the block that further lines continue, and lines is its text so far.
	open  Block
	lines []string
	// fence opened the code that is being passed over. inItem is set if that lies in a list item.
	fence     string
	inItem    bool
	inComment bool
}

func (r *reader) read(raw string, number int) {
	line := strings.TrimSpace(r.prose(raw))
	switch {
	case line == "":
		r.endBlock()
	case patterns().underline.MatchString(line):
		if r.open.Kind == Paragraph {
			r.open.Kind = Heading
		}
		r.endBlock()
	case r.begins(Heading, patterns().heading, line, number):
		r.endBlock()
	case r.begins(Item, patterns().item, line, number):
	case len(r.lines) == 0:
		r.open, r.lines = Block{Kind: Paragraph, Line: number}, []string{line}
	default:
		r.lines = append(r.lines, line)
	}
}

// begins starts a block if the line has its marker.
func (r *reader) begins(kind Kind, marker *regexp.Regexp, line string, number int) bool {
	match := marker.FindStringSubmatch(line)
	if match != nil {
		r.endBlock()
		r.open, r.lines = Block{Kind: kind, Line: number}, match[1:]
	}
	return match != nil
}

func (r *reader) endBlock() {
	if len(r.lines) == 0 {
		return
	}
	block := r.open
	block.Text, block.Section, r.lines = strings.Join(r.lines, " "), r.section, nil
	r.blocks = append(r.blocks, block)
	if block.Kind == Heading {
		r.section = strings.ToLower(block.Text)
	}
}

// prose returns the part of a line that is neither fenced code nor a comment.
func (r *reader) prose(raw string) string {
	line := strings.TrimSpace(raw)
	if r.inCode(raw, line) {
		return ""
	}
	if r.inComment || strings.HasPrefix(line, "<!--") { // only one that opens a line can go on to the next
		_, rest, closed := strings.Cut(line, "-->")
		line, r.inComment = rest, !closed
	} else if match := patterns().fence.FindStringSubmatch(line); match != nil {
		r.fence = match[1] + match[2]
		r.inItem = r.open.Kind == Item && !strings.HasPrefix(raw, r.fence)
		return ""
	}
	if !strings.Contains(line, "-->") {
		return line
	}
	return patterns().codeOrComment.ReplaceAllStringFunc(line, func(found string) string {
		if found[0] == '`' {
			return found
		}
		return ""
	})
}

// inCode reports whether a line is in fenced code, or closes it. Code in a list item also ends at the next item.
func (r *reader) inCode(raw, line string) bool {
	switch {
	case r.fence == "":
		return false
	case r.inItem && patterns().item.MatchString(raw):
		r.fence = ""
		return false
	case strings.HasPrefix(line, r.fence) && strings.Trim(line, r.fence[:1]) == "":
		r.fence = ""
	}
	return true
}
