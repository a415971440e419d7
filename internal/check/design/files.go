package design

import (
	"path"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"

	"github.com/lingflow/lingflow/internal/css"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// signsOfStyles spare the parsing of a script that has none.
const signsOfStyles strs.List = "-[ style Style css` css( css= sx= className CSSProperties"

func usesIn(file *project.Source) []use {
	var g gatherer
	switch text := file.Text().Source; {
	case css.IsStylesheet(file.Path):
		g.styles(text, 0)
		g.applied(text)
	case strs.OneOf(path.Ext(file.Path), ".html", ".htm", ".vue", ".svelte", ".astro"):
		g.markup(text)
	case file.Language == ir.JavaScript && signsOfStyles.OccursIn(text):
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
			switch name := string(key); {
			case name == "style":
				written, at := asWritten(raw, name, string(value))
				g.styles(withoutEntities().Replace(written), offset+at)
			case strings.HasSuffix(name, "class"), strings.HasSuffix(name, "classname"):
				written, at := asWritten(raw, name, string(value))
				g.classes(written, offset+at)
			case name == "bgcolor":
				written, at := asWritten(raw, name, string(value))
				g.declaration("color", written, offset+at)
			}
		}
		offset += len(raw)
	}
}

// asWritten finds an attribute's value in its tag, where it may have entities and other line endings.
func asWritten(tag, name, value string) (written string, offset int) {
	if at := strings.Index(tag, value); at >= 0 {
		return value, at
	}
	before, rest, _ := strings.Cut(tag, name+"=")
	if rest == "" || (rest[0] != '"' && rest[0] != '\'') {
		return "", 0
	}
	written, _, _ = strings.Cut(rest[1:], rest[:1])
	return written, len(before) + len(name) + len(`="`)
}

// withoutEntities writes quotes as CSS does, and keeps every offset.
var withoutEntities = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&quot;", `"     `, "&#39;", "'    ", "&#x27;", "'     ", "&apos;", "'     ")
})

func (g *gatherer) script(file *ir.File) {
	file.Root().Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.String:
			if source := node.Source(); strings.Contains(source, "-[") || strings.HasPrefix(node.Enclosing(ir.Pair).Text(), "class") {
				g.classes(source, int(node.Span().Start))
			}
		case ir.Template:
			tag, source := node.Child(ir.Callee).Source(), node.Source()
			if open := strings.IndexByte(source[min(len(tag), len(source)):], '`') + len(tag) + 1; makesStyles(tag) {
				g.styles(strings.TrimSuffix(source[open:], "`"), int(node.Span().Start)+open)
				return false
			}
		case ir.Pair:
			if inStyleObject(node) {
				g.styleProperty(node.Text(), node.Child(ir.Value))
			}
		case ir.Assign: // element.style.color = "red"
			if target := node.Child(ir.Target); target.Kind() == ir.Member && target.Child(ir.Object).Kind() == ir.Member && target.Child(ir.Object).Text() == "style" {
				g.styleProperty(target.Text(), node.Child(ir.Value))
			}
		}
		return true
	})
}

func makesStyles(callee string) bool {
	return strings.HasPrefix(callee, "styled") ||
		strs.OneOf(callee, "css", "keyframes", "createGlobalStyle", "makeStyles", "createStyles", "StyleSheet.create")
}

// inStyleObject reports whether a pair is in a JSX style attribute, in an object that is
// named or typed for styles, or in one that is handed to a styling library.
func inStyleObject(pair ir.Node) bool {
	if pair.Parent().Kind() != ir.Map {
		return false
	}
	for outer := pair.Parent(); outer.OK(); outer = outer.Parent() {
		switch outer.Kind() {
		case ir.Func:
			return outer.Role() == ir.Arg && makesStyles(outer.Parent().Child(ir.Callee).Source())
		case ir.Call:
			if makesStyles(outer.Child(ir.Callee).Source()) {
				return true
			}
		case ir.Assign:
			name := strings.ToLower(outer.Child(ir.Target).Text())
			return strings.HasSuffix(name, "style") || strings.HasSuffix(name, "styles") || strings.Contains(outer.Child(ir.Type).Source(), "CSSProperties")
		case ir.Pair:
			if outer.Parent().Kind() == ir.Element {
				return outer.Text() == "style" || strings.HasSuffix(outer.Text(), "Style") || outer.Text() == "css" || outer.Text() == "sx"
			}
		}
	}
	return false
}

func (g *gatherer) styleProperty(name string, value ir.Node) {
	source, before := value.Source(), len(g.uses)
	switch value.Kind() {
	case ir.Choice:
		g.styleProperty(name, value.Child(ir.Then))
		g.styleProperty(name, value.Child(ir.Else))
	case ir.Binary:
		if strs.OneOf(value.Text(), "&&", "||", "??") {
			g.styleProperty(name, value.First().Next())
		}
	case ir.String, ir.Template:
		if len(source) >= 2 && !value.Child(ir.Callee).OK() {
			g.declaration(dashed(name), source[1:len(source)-1], int(value.Span().Start)+1)
		}
	case ir.Number:
		if !inSx(value) {
			if g.declaration(dashed(name), source+"px", 0); len(g.uses) > before {
				g.uses[before].span = value.Span()
			}
		}
	}
}

// inSx reports whether a number counts a theme's units.
func inSx(node ir.Node) bool {
	for node.OK() && node.Parent().Kind() != ir.Element {
		node = node.Parent()
	}
	return node.Text() == "sx"
}

// dashed spells backgroundColor as CSS does.
func dashed(name string) string {
	var property strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			property.WriteByte('-')
		}
		property.WriteRune(unicode.ToLower(r))
	}
	return property.String()
}
