package cleanup

import (
	"bytes"
	"go/format"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// draft is a file with parts cut out. What is cut turns into spaces, so that every
// offset and line means the same in each round of cleaning as in the original.
type draft struct {
	original *ir.File
	blanked  []byte
	cut      []bool
	// inserts go in before the byte at their offset.
	inserts map[uint32]string
	// blanks are the ends of the Go imports that were made blank.
	blanks map[uint32]bool
}

func newDraft(file *ir.File) *draft {
	return &draft{file, []byte(file.Source), make([]bool, len(file.Source)), map[uint32]string{}, map[uint32]bool{}}
}

func (d *draft) remove(span ir.Span) {
	for at := span.Start; at < span.End; at++ {
		if d.cut[at] = true; d.blanked[at] != '\n' && d.blanked[at] != '\r' {
			d.blanked[at] = ' '
		}
		delete(d.inserts, at)
	}
}

func (d *draft) gone(node ir.Node) bool { return d.cut[node.Span().Start] }

// removeStatement cuts a statement's lines, and leaves "pass" where Python needs a statement.
func (d *draft) removeStatement(statement ir.Node, lines ir.Span) {
	d.remove(lines)
	block := statement.Parent()
	if d.original.Language != ir.Python || block.Kind() != ir.Block || block.Parent().Child(ir.Doc).OK() {
		return
	}
	if next := statement.Next(); next.OK() && !d.gone(next) { // spares a long block the search below
		return
	}
	for sibling := range block.Children() {
		if !d.gone(sibling) {
			return
		}
	}
	start := statement.Span().Start
	d.blanked[start], d.inserts[start] = '0', strs.Indent(d.original.Line(statement.Line()))+"pass"
}

// makeBlank turns a Go import into one that binds no name.
func (d *draft) makeBlank(node ir.Node) {
	span, insert := node.Child(ir.Target).Span(), "_"
	if span.End == 0 {
		span, insert = ir.Span{Start: node.Span().Start, End: node.Span().Start}, "_ "
	}
	d.remove(span)
	d.inserts[span.Start], d.blanks[node.Span().End] = insert, true
}

// itemSpan returns an item of a list with the comma that goes with it, and with its line if it has that to itself.
func (d *draft) itemSpan(item ir.Span) ir.Span {
	before, after := bytes.TrimRight(d.blanked[:item.Start], " \t"), bytes.TrimLeft(d.blanked[item.End:], " \t")
	switch {
	case bytes.HasPrefix(after, []byte(",")):
		item.End = uint32(len(d.blanked) - len(bytes.TrimLeft(after[1:], " \t")))
		if !bytes.HasSuffix(before, []byte("\n")) && endsLine(d.original, item.End) {
			item.Start = uint32(len(before))
		}
	case bytes.HasSuffix(before, []byte(",")):
		item.Start = uint32(len(before) - 1)
	case bytes.HasSuffix(before, []byte("{")) && bytes.HasPrefix(after, []byte("}")): // import a, { b } from "m"
		if outer := bytes.TrimRight(before[:len(before)-1], " \t"); bytes.HasSuffix(outer, []byte(",")) {
			item = ir.Span{Start: uint32(len(outer) - 1), End: uint32(len(d.blanked) - len(after) + 1)}
		}
	}
	if rest := strings.TrimSpace(d.original.Source[item.End:lineEnd(d.original, item.End)]); opensLine(d.original, item.Start) && strs.HasPrefix(rest, "#", "//") {
		item.End = lineEnd(d.original, item.End)
	}
	return item
}

// draftLine is a line of the result, with its ending.
type draftLine struct {
	text    string
	dropped bool
}

// text returns the file without what was cut, and without the blank lines that only set that apart.
func (d *draft) text() string {
	lines := d.lines()
	for start := 0; start < len(lines); start++ {
		if lines[start].dropped {
			start = closeGap(lines, start)
		}
	}
	var out strings.Builder
	for _, line := range lines {
		if !line.dropped {
			out.WriteString(line.text)
		}
	}
	return out.String()
}

func (d *draft) lines() []draftLine {
	var lines []draftLine
	start, changed := 0, slices.Clone(d.cut)
	for at := range d.inserts {
		changed[at] = true
	}
	for line := range strings.Lines(d.original.Source) {
		if end := start + len(line); slices.Contains(changed[start:end], true) {
			var kept strings.Builder
			for at := start; at < end; at++ {
				if kept.WriteString(d.inserts[uint32(at)]); !d.cut[at] || line[at-start] == '\r' || line[at-start] == '\n' {
					kept.WriteByte(line[at-start])
				}
			}
			lines = append(lines, draftLine{kept.String(), strings.TrimSpace(kept.String()) == ""})
		} else {
			lines = append(lines, draftLine{text: line})
		}
		start += len(line)
	}
	return lines
}

// closeGap keeps one run of the blank lines around the dropped line at index, the
// longest, or none at the edge of a block. It returns the end of the gap.
func closeGap(lines []draftLine, index int) int {
	blank := func(at int) bool { return lines[at].dropped || strings.TrimSpace(lines[at].text) == "" }
	start, end := index, index
	for start > 0 && blank(start-1) {
		start--
	}
	for end < len(lines) && blank(end) {
		end++
	}
	var keep, current []int
	for at := start; at < end; at++ {
		if current = append(current, at); lines[at].dropped {
			current = nil
		}
		if lines[at].dropped = true; len(current) > len(keep) {
			keep = current
		}
	}
	opens := start == 0 || (start == index && strs.HasSuffix(strings.TrimSpace(lines[start-1].text), "{", "(", ":"))
	if closes := end == len(lines) || strs.HasPrefix(strings.TrimSpace(lines[end].text), "}", ")"); !opens && !closes {
		for _, at := range keep {
			lines[at].dropped = false
		}
	}
	return end
}

// reformatGo returns Go that gofmt had left alone as gofmt would have it now, since a cut can change its columns.
func reformatGo(before, after string) string {
	if tidy, err := format.Source([]byte(before)); err != nil || string(tidy) != before {
		return after
	}
	for _, keyword := range []string{"var", "const", "type"} {
		if group := "\n" + keyword + " (\n)\n"; !strings.Contains(before, group) {
			after = strings.ReplaceAll(after, group, "\n")
		}
	}
	if tidy, err := format.Source([]byte(after)); err == nil {
		return string(tidy)
	}
	return after
}
