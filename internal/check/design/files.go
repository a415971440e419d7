package design

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/lingflow/lingflow/internal/css"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

func usesIn(file *project.Source) []use {
	var g gatherer
	switch text := file.Text().Source; {
	case css.IsStylesheet(file.Path):
		g.styles(text, 0)
		g.applied(text)
	case slices.Contains([]string{".html", ".htm", ".vue", ".svelte", ".astro"}, path.Ext(file.Path)):
		g.markup(text)
	case file.Language == ir.JavaScript && slices.ContainsFunc([]string{"-[", "style", "css`", "sx=", "className"}, func(sign string) bool { return strings.Contains(text, sign) }):
		g.script(file.IR())
	}
	return g.uses
}

// applied reads the classes of Tailwind's @apply.
func (g *gatherer) applied(text string) {
	offset := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "@apply ") {
			g.classes(line, offset)
		}
		offset += len(line)
	}
}

func (g *gatherer) markup(text string) {
	tokenizer := html.NewTokenizer(strings.NewReader(text))
	inStyle := false
	for offset, kind := 0, tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
		raw := text[offset : offset+len(tokenizer.Raw())]
		if inStyle && kind == html.TextToken {
			g.styles(raw, offset)
		}
		name, more := tokenizer.TagName()
		inStyle = kind == html.StartTagToken && string(name) == "style"
		for more {
			var key, value []byte
			key, value, more = tokenizer.TagAttr()
			at := strings.Index(raw, string(value)) // absent where it has entities
			if string(key) == "style" && at >= 0 {
				g.styles(string(value), offset+at)
			} else if strings.HasSuffix(string(key), "class") && at >= 0 {
				g.classes(string(value), offset+at)
			}
		}
		offset += len(raw)
	}
}

func (g *gatherer) script(file *ir.File) {
	file.Root().Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.String:
			if source := node.Source(); strings.Contains(source, "-[") || strings.HasPrefix(node.Enclosing(ir.Pair).Text(), "class") {
				g.classes(source, int(node.Span().Start))
			}
		case ir.Template:
			tag, source := node.Child(ir.Callee).Source(), node.Source()
			if open := strings.IndexByte(source[min(len(tag), len(source)):], '`') + len(tag) + 1; tag == "css" || tag == "createGlobalStyle" || strings.HasPrefix(tag, "styled") {
				g.styles(strings.TrimSuffix(source[open:], "`"), int(node.Span().Start)+open)
				return false
			}
		case ir.Pair:
			if inStyleObject(node) {
				g.styleProperty(node)
			}
		}
		return true
	})
}

// inStyleObject reports whether a pair is in a JSX style attribute, or in an object named for styles.
func inStyleObject(pair ir.Node) bool {
	if pair.Parent().Kind() != ir.Map {
		return false
	}
	for outer := pair.Enclosing(ir.Pair, ir.Assign, ir.Func); outer.OK() && outer.Kind() != ir.Func; outer = outer.Enclosing(ir.Pair, ir.Assign, ir.Func) {
		if outer.Kind() == ir.Assign {
			name := strings.ToLower(outer.Child(ir.Target).Text())
			return strings.HasSuffix(name, "style") || strings.HasSuffix(name, "styles")
		}
		if outer.Parent().Kind() == ir.Element {
			return outer.Text() == "style" || outer.Text() == "css" || outer.Text() == "sx"
		}
	}
	return false
}

func (g *gatherer) styleProperty(pair ir.Node) {
	var property strings.Builder
	for _, r := range pair.Text() {
		if unicode.IsUpper(r) {
			property.WriteByte('-')
		}
		property.WriteRune(unicode.ToLower(r))
	}
	values := []ir.Node{pair.Child(ir.Value)}
	if values[0].Kind() == ir.Choice {
		values = []ir.Node{values[0].Child(ir.Then), values[0].Child(ir.Else)}
	}
	for _, value := range values {
		source, before := value.Source(), len(g.uses)
		switch {
		case value.Kind() == ir.String && len(source) >= 2:
			g.declaration(property.String(), source[1:len(source)-1], int(value.Span().Start)+1)
		case value.Kind() == ir.Number && pair.Enclosing(ir.Pair).Text() != "sx": // there a number counts the theme's units
			if g.declaration(property.String(), source+"px", 0); len(g.uses) > before {
				g.uses[before].span = value.Span()
			}
		}
	}
}
