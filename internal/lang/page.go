package lang

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/javascript"
	"github.com/lingflow/lingflow/internal/strs"
)

var pageExtensions = []string{".html", ".htm", ".ejs", ".hbs", ".handlebars", ".njk", ".jinja", ".jinja2", ".j2", ".jsp", ".tmpl", ".gohtml", ".vue", ".svelte"}

var (
	// openingTag matches from "<script" on. A ">" within quotes does not end it.
	openingTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<script(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*>`) })
	scriptType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\stype\s*=\s*["']?([\w/+-]+)`) })
	// rawBinding is Vue's v-html or Svelte's @html, with its expression in one of the groups.
	rawBinding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bv-html=(?:"([^"]*)"|'([^']*)')|\{@html ([^{}]*)\}`)
	})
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
	for script := range inlineScripts(page) {
		code[script.Start-1] = ';' // for the tag's ">"
		copyScript(code[script.Start:], page[script.Start:script.End])
	}
	return javascript.Parse(file, ir.NewText(string(code)))
}

// HasScript reports whether a page has an inline script that a browser or a bundler would run.
func HasScript(page string) bool {
	for range inlineScripts(page) {
		return true
	}
	return false
}

// inlineScripts yields the content of each script element that holds code and is not commented out.
func inlineScripts(page string) iter.Seq[ir.Span] {
	return func(yield func(ir.Span) bool) {
		for rest := strs.LowerASCII(page); ; {
			at := strings.Index(rest, "<script")
			if at < 0 {
				return
			}
			if opening := strings.LastIndex(rest[:at], "<!--"); opening >= 0 && !strings.HasPrefix(rest[opening:], "<!--[if") {
				if size := strings.Index(rest[opening+len("<!"):], "-->"); opening+size > at {
					rest = rest[opening+size:]
					continue
				}
			}
			tag := openingTag().FindString(rest[at:])
			if tag == "" {
				return
			}
			start := len(page) - len(rest) + at + len(tag)
			var body string
			body, rest, _ = strings.Cut(rest[at+len(tag):], "</script")
			if holdsCode(tag) && !yield(ir.Span{Start: uint32(start), End: uint32(start + len(body))}) {
				return
			}
		}
	}
}

// holdsCode tells a script from the data and templates that other types stand for.
func holdsCode(tag string) bool {
	kind := scriptType().FindStringSubmatch(tag)
	return kind == nil || strs.HasSuffix(kind[1], "module", "javascript", "ecmascript", "typescript", "babel", "jsx")
}

// copyBindings writes each expression that a component shows as HTML as a call of _html, which the models name.
func copyBindings(code []byte, page string) {
	for _, binding := range rawBinding().FindAllStringSubmatchIndex(page, -1) {
		start, end := max(binding[2], binding[4], binding[6]), max(binding[3], binding[5], binding[7])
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
