package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/javascript"
)

var pageExtensions = []string{".html", ".htm", ".ejs", ".hbs", ".handlebars", ".njk", ".jinja", ".jinja2", ".j2", ".jsp", ".tmpl", ".gohtml", ".vue", ".svelte"}

var (
	scriptType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\stype\s*=\s*["']?([\w/+-]+)`) })
	// rawBinding is Vue's v-html or Svelte's @html, with its expression in a group.
	rawBinding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bv-html="([^"]*)"|\{@html ([^{}]*)\}`) })
	// The first group is a template's output, which stands for a value; the rest are its statements.
	templateTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\{\{\{.*?\}\}\}|\{\{.*?\}\}|<%[=-].*?%>)|\{%.*?%\}|(?s:<%.*?%>)`)
	})
)

// IsPage reports whether a path is that of an HTML file or a template of one.
func IsPage(file string) bool { return slices.Contains(pageExtensions, path.Ext(file)) }

// Scripts lowers the inline scripts of a page as one JavaScript file, in which each
// stands where it does in the page. What a template's tags break is left among its Errors.
func Scripts(file, page string) *ir.File {
	code := []byte(page)
	blank(code)
	copyBindings(code, page)
	for rest := page; ; {
		_, tag, found := strings.Cut(rest, "<script")
		attributes, after, _ := strings.Cut(tag, ">")
		body, _, _ := strings.Cut(after, "</script")
		if !found {
			return javascript.Parse(file, ir.NewText(string(code)))
		}
		if kind := scriptType().FindStringSubmatch(attributes); kind == nil || kind[1] == "module" || strings.HasSuffix(kind[1], "javascript") {
			start := len(page) - len(after)
			code[start-1] = ';' // for the tag's ">"
			copyScript(code[start:], body)
		}
		rest = after[len(body):]
	}
}

// copyBindings writes each expression that a component shows as HTML as a call of _html, which the models name.
func copyBindings(code []byte, page string) {
	for _, binding := range rawBinding().FindAllStringSubmatchIndex(page, -1) {
		start, end := max(binding[2], binding[4]), max(binding[3], binding[5])
		const opener = ";_html("
		copy(code[start-len(opener):], opener+page[start:end]+")")
	}
}

func copyScript(code []byte, script string) {
	copy(code, script)
	for _, tag := range templateTag().FindAllStringSubmatchIndex(script, -1) {
		if blank(code[tag[0]:tag[1]]); tag[2] >= 0 {
			code[tag[0]] = '_'
		}
	}
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' && c != '\r' {
			text[i] = ' '
		}
	}
}
