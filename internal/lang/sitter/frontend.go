package sitter

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// FrontEnd lowers one dialect of a language.
type FrontEnd struct {
	Language ir.Language
	// Grammars are tried in order, until one accepts the file.
	Grammars []func() *Grammar
	// Mask overwrites valid syntax that the grammar lacks with syntax that it has.
	// It is called only for a file that did not parse, whose tree is root. Spans
	// and texts still come from the file as written.
	Mask func(input []byte, root Node)
	// Misleading returns the syntax around which a tree without errors is wrongly grouped. It is blanked, and the file read again.
	Misleading func(root Node) []ir.Span
}

// maxMaskRounds bounds the reparsing of a file in which one gap hides another.
const maxMaskRounds = 3

// Parse lowers a file.
func (f FrontEnd) Parse(path string, text *ir.Text) *ir.File {
	t, fault := f.bestTree(text.Source)
	defer t.free()
	if t.refusal != nil {
		return ir.Refused(path, f.Language, text, *t.refusal)
	}
	l := &Lowerer{Builder: ir.NewBuilder(path, f.Language, text, len(t.nodes)/2), Source: text.Source, Broken: t.broken}
	if t.broken {
		l.Fail(t.describeFault(fault))
	}
	t.takeComments(l.Builder)
	if root := t.root(); root.Is("ERROR") {
		l.Children(root, ir.Item)
	} else {
		l.Lower(root, ir.Item)
	}
	return l.Finish()
}

// bestTree returns the first tree without errors, or else the one whose grammar
// got furthest, and how far that was.
func (f FrontEnd) bestTree(source string) (best *tree, fault uint32) {
	input := normalise(source)
	if noise := f.refuseNoise(source, input); noise != nil {
		return noise, 0
	}
	var broken []*tree
	defer func() {
		for _, t := range broken {
			if t != best {
				t.free()
			}
		}
	}()
	for _, grammar := range f.Grammars {
		t := f.parseMasked(grammar(), source, input)
		if !t.broken || t.refusal != nil {
			return f.regrouped(t), 0
		}
		broken = append(broken, t)
	}
	for _, t := range broken {
		if offset := t.lastGoodOffset(len(input)); best == nil || offset > fault {
			best, fault = t, offset
		}
	}
	return best, fault
}

func (f FrontEnd) parseMasked(g *Grammar, source, input string) *tree {
	t := g.parse(source, input)
	for round := 0; round < maxMaskRounds && t.worthMasking() && f.Mask != nil; round++ {
		masked := []byte(t.input)
		if f.Mask(masked, t.root()); string(masked) == t.input {
			break
		}
		t.free()
		t = g.parse(source, string(masked))
	}
	return t
}

// regrouped returns the tree of a file without its misleading syntax.
func (f FrontEnd) regrouped(t *tree) *tree {
	for round := 0; round < maxMaskRounds && f.Misleading != nil && t.refusal == nil; round++ {
		spans := f.Misleading(t.root())
		if len(spans) == 0 {
			break
		}
		masked := []byte(t.input)
		for _, span := range spans {
			Overwrite(masked[span.Start:span.End], "")
		}
		next := t.grammar.parse(t.source, string(masked))
		if next.broken || next.refusal != nil {
			next.free()
			break
		}
		t.free()
		t = next
	}
	return t
}

// maxMaskedErrors tells code with gaps from noise, on which error recovery is too
// slow to be repeated.
const maxMaskedErrors = 1000

func (t *tree) worthMasking() bool {
	return t.broken && t.refusal == nil && t.errorCount() <= maxMaskedErrors
}

// A long file whose head is full of errors is not read further: recovering from them
// takes far longer than parsing code.
const (
	longFile      = 64 << 10
	headSize      = 4 << 10
	maxHeadErrors = 16
)

// refuseNoise returns a refused tree for a long file that begins as code in no grammar, or else nil.
func (f FrontEnd) refuseNoise(source, input string) *tree {
	if len(input) < longFile {
		return nil
	}
	var fault uint32
	for _, grammar := range f.Grammars {
		head := f.parseMasked(grammar(), source, input[:headSize])
		noisy := head.errorCount() > maxHeadErrors
		if head.free(); !noisy {
			return nil
		}
		head.input += input[headSize:] // the cut may have left a comment or a string open
		if fault = max(fault, head.lastGoodOffset(2*headSize)); fault >= headSize {
			return nil
		}
	}
	return &tree{refusal: &ir.SyntaxError{Span: ir.Span{Start: fault, End: fault}, Message: "too many errors from here on to be read as code"}}
}

func (t *tree) errorCount() int {
	count := 0
	for _, r := range t.nodes {
		if r.symbol == errorSymbol {
			count++
		}
	}
	return count
}

// normalise replaces, one for one, the bytes that grammars misread: a lone CR ends a line
// in all these languages, and a NUL in a string or comment does not end the file.
func normalise(source string) string {
	if !strings.Contains(source, "\x00") && strings.Count(source, "\r") == strings.Count(source, "\r\n") {
		return source
	}
	input := []byte(source)
	for i, c := range input {
		if c == 0 {
			input[i] = 1
		} else if c == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			input[i] = '\n'
		}
	}
	return string(input)
}

// takeComments records the comments, and takes those that trail a node, as they do
// a Python block, out of its span.
func (t *tree) takeComments(b *ir.Builder) {
	for id := range uint32(len(t.nodes)) {
		n := Node{t, id}
		if n.record().flags&trivia == 0 {
			continue
		}
		end := n.Span().End
		if strings.HasSuffix(n.Type(), "comment") {
			b.Comment(ir.Span{Start: n.Span().Start, End: end - uint32(len(n.Source())-len(strings.TrimRight(n.Source(), "\r")))})
		}
		for above := n.Parent(); above.id > 1 && above.Span().End == end; above = above.Parent() {
			codeEnd := above.Span().Start
			for child := range above.All() {
				codeEnd = child.Span().End
			}
			above.record().span.End = codeEnd
		}
	}
}
