package cleanup

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// text notes the words of a string that may be names: all of one that looks like
// code, and of a sentence those that are no words of prose.
func (m *mentionWalker) text(node ir.Node) {
	text := node.Text()
	if node.Role() == ir.Doc || node.Parent().Kind() == ir.Block {
		if _, examples, found := strings.Cut(text, ">>>"); found {
			m.code(examples)
		}
		return
	}
	if m.file.Language == ir.Python && strings.HasPrefix(statementOf(node).Source(), "__all__") {
		m.code(text)
	}
	codeLike := !strings.Contains(text, " ") || strings.ContainsAny(text, "([{|")
	previous := ""
	for offset, word := range words(text) {
		if !codeLike && !compound(word) {
			continue
		}
		m.add(inText.key(word))
		rest := text[offset+len(word):]
		if (rest == "" || rest[0] == '%' || rest[0] == '{') && len(word) > 1 && (rest != "" && word[len(word)-1] == '_' || offset == 0 && startsComputedName(node)) {
			m.add(asPrefix.key(word))
		}
		if m.file.Language == ir.Python && codeLike {
			if offset > 0 && text[offset-1] == '.' { // as in patch("shop.cart.time")
				m.add(moduleSpace(previous).key(word))
			} else if (strs.IsCapitalised(word) || strings.HasPrefix(rest, ".")) && mayBeType(node) {
				m.ownWord(word, asName)
			}
		}
		previous = word
	}
}

// startsComputedName reports whether a string is the start of a name that is put together.
func startsComputedName(node ir.Node) bool {
	parent := node.Parent()
	if (parent.Kind() != ir.Template && parent.Kind() != ir.Binary) || !node.Next().OK() {
		return false
	}
	user := parent.Parent()
	return strings.HasSuffix(node.Text(), "_") || (user.Kind() == ir.Index && parent.Role() == ir.Key) ||
		strs.OneOf(user.Child(ir.Callee).Text(), "getattr", "hasattr", "getMethod", "getDeclaredMethod", "getDeclaredField", "MethodByName")
}

// mayBeType reports whether a Python string stands where a quoted type can.
func mayBeType(node ir.Node) bool {
	if node.Enclosing(ir.Index, ir.TypeName).OK() || (node.Parent().Kind() == ir.Assign && node.Parent().Child(ir.Type).OK()) {
		return true
	}
	return strs.OneOf(node.Enclosing(ir.Call).Child(ir.Callee).Text(), "cast", "TypeVar", "NewType", "ForwardRef", "NamedTuple", "TypedDict", "assert_type", "relationship")
}

// code notes each word of text that a tool reads as code.
func (m *mentionWalker) code(text string) {
	for _, word := range words(text) {
		m.word(word, asName|asMember)
		m.ownWord(word, asName)
	}
}

// comment notes the names in a directive, and the types and links of a documentation comment.
func (m *mentionWalker) comment(text string) {
	if names, links := strings.CutPrefix(text, "//go:linkname "); links {
		_, remote, _ := strings.Cut(strings.TrimSpace(names), " ")
		m.add(linkedSpace(stemOf(remote)).key(ir.LastPart(remote)))
	}
	if strs.HasPrefix(text, "//go:", "//export") || strings.HasPrefix(text, "# type:") {
		m.code(text)
		return
	}
	if !strings.HasPrefix(text, "/*") {
		return
	}
	for _, tagged := range strings.Split(text, "@")[1:] {
		tag := tagged[:len(tagged)-len(strings.TrimLeft(tagged, "abcdefghijklmnopqrstuvwxyz"))]
		line, _, _ := strings.Cut(strings.TrimLeft(tagged[len(tag):], " \t\r\n*"), "\n") // a formatter may wrap the line after the tag
		if strs.OneOf(tag, "link", "linkplain", "linkcode", "see", "throws", "exception", "value", "jsx", "extends", "implements", "augments") {
			line, _, _ = strings.Cut(line, "}")
			m.code(line)
		} else if typed := strings.TrimSpace(tagged[len(tag):]); strings.HasPrefix(typed, "{") && m.file.Language == ir.JavaScript {
			m.code(typed[:strings.LastIndexByte(typed, '}')+1])
		}
	}
}

// dataFiles hold no names of code.
const dataFiles strs.List = ".css .scss .less .svg .csv .tsv .po .pot .map .snap .log .jsonl .ndjson .sum .pem .diff .patch"

// besideGo are the files that can use a Go package's unexported names.
const besideGo strs.List = ".go .s .c .h .y .tmpl .templ .qtpl"

// textMentions takes each word of a file that is not read as code for a mention.
func textMentions(source *project.Source) packed {
	if dataFiles.HasSuffixOf(source.Path) || layout.IsLock(source.Path) {
		return nil
	}
	var keys []key
	seen, inPackage, own := newKeySet(256), besideGo.HasSuffixOf(source.Path), packageSpace(source.Path)
	for _, word := range words(source.Text().Source) {
		hash := hashOf(word)
		if k := inText.keyOf(hash); !seen.has(k) {
			seen.add(k)
			if keys = append(keys, k); inPackage {
				keys = append(keys, own.keyOf(hash))
			}
		}
	}
	return pack(keys)
}
