// Package view reads what a template writes without escaping it: Jinja, Django,
// Bottle, Nunjucks, EJS, Handlebars, Pug and Thymeleaf.
package view

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
)

// Template is what matters about one template file.
type Template struct {
	Outputs  []Output
	Includes []string
}

// Output is an expression that is written unescaped.
type Output struct {
	Span ir.Span
	// Reads are the dotted names in it, with a loop's variable spelled as an Element of its list.
	Reads [][]string
	// Link says that it is escaped, but is the start of a link's URL.
	Link bool
}

// Element is the part of a name that stands for any element of a list.
const Element = "[]"

// dialect is how one template language spells things. In each pattern but include,
// the groups are named as the reader uses them.
type dialect struct {
	raw     *regexp.Regexp // any group: the expression
	loop    *regexp.Regexp // groups "name" and "list"
	include *regexp.Regexp // any group: the name
}

const quotedName = `["']([^"']+)["']`

func compile(raw, loop, include string) func() dialect {
	return sync.OnceValue(func() dialect {
		return dialect{regexp.MustCompile(raw), regexp.MustCompile(loop), regexp.MustCompile(include)}
	})
}

var (
	jinja = compile(`\{\{-?([^}]*)\}\}`,
		`\{%-?\s*for\s+(?:\w+\s*,\s*)?(?P<name>\w+)\s+in\s+(?P<list>[\w.]+)`, `\{%-?\s*(?:include|extends)\s+`+quotedName)
	bottle = compile(`\{\{\s*!([^}]*)\}\}`,
		`%\s*for\s+(?:\w+\s*,\s*)?(?P<name>\w+)\s+in\s+(?P<list>[\w.]+)`, `%\s*(?:include|rebase)\(\s*`+quotedName)
	ejs = compile(`<%-((?s).*?)[-_]?%>`,
		`(?P<list>[\w.]+)\.(?:forEach|map)\(\s*(?:function\s*)?\(?\s*(?P<name>\w+)|(?P<name>\w+)\s+of\s+(?P<list>[\w.]+)`, `include\s*\(\s*`+quotedName+`|include\s+([\w./-]+)`)
	handlebars = compile(`\{\{\{([^}]*)\}\}\}|\{\{&([^}]*)\}\}`,
		`\{\{#each\s+(?P<list>[\w.]+)(?:\s+as\s+\|(?P<name>\w+))?`, `\{\{>\s*([\w./-]+)`)
	pug = compile(`!\{([^}]*)\}|(?m)^\s*[\w.#-]*(?:\(.*\))?!=(.*)$`,
		`each\s+(?P<name>\w+)(?:\s*,\s*\w+)?\s+in\s+(?P<list>[\w.]+)`, `(?m)^\s*(?:include|extends)\s+([\w./-]+)`)
	thymeleaf = compile(`th:utext="([^"]*)"|\[\((.*?)\)\]`,
		`th:each="\s*(?P<name>\w+)[^:"]*:\s*\$\{(?P<list>[\w.]+)`, `th:(?:insert|replace)="~?\{?([\w/-]+)`)

	words = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|'[^']*'|\|\s*\w+|[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_]\w*|\[[^\]]*\])*\(?`)
	})
	comments   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{#.*?#\}|\{\{!--.*?--\}\}|<%#.*?%>`) })
	autoescape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\{%-?\s*autoescape\s+(?:off|false|False)\s*-?%\}.*?(?:endautoescape|\z)`)
	})
	safeFilter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\|\s*safe(?:seq)?\b`) })
	escaping   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\|\s*(?:e|int|float|length|tojson|urlencode)\b|escape|sanitiz|bleach|purify|include\b|partial\s*\(`)
	})
)

// Read finds the unescaped outputs of a template that code in a language renders.
func Read(file, text string, language ir.Language) Template {
	d, byDefault := dialectOf(file, text, language)
	text = comments().ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat(" ", len(comment)) })
	var t Template
	for _, match := range d.include.FindAllStringSubmatch(text, -1) {
		t.Includes = append(t.Includes, strings.Join(match[1:], ""))
	}
	loops, unescaped := loopsIn(d, text), autoescape().FindAllStringIndex(text, -1)
	for _, match := range d.raw.FindAllStringSubmatchIndex(text, -1) {
		expression := firstGroup(text, match)
		raw := !byDefault || safeFilter().MatchString(expression) ||
			slices.ContainsFunc(unescaped, func(block []int) bool { return block[0] < match[0] && match[0] < block[1] })
		link := !raw && opensLink(text[:match[0]]) && !strings.ContainsAny(expression, "(|")
		if (raw || link) && !escaping().MatchString(expression) {
			start := match[1] - len(strings.TrimLeft(text[match[0]:match[1]], " \t\r\n"))
			t.Outputs = append(t.Outputs, Output{ir.Span{Start: uint32(start), End: uint32(match[1])}, reads(expression, loops, match[0]), link})
		}
	}
	return t
}

// opensLink reports whether what follows a text is the start of a URL that a browser may run.
func opensLink(before string) bool {
	tag := before[strings.LastIndexByte(before, '<')+1:]
	attribute := strings.TrimRight(tag, `"'`)
	return strings.HasSuffix(attribute, " href=") ||
		(strings.HasSuffix(attribute, " src=") && (strings.HasPrefix(tag, "iframe") || strings.HasPrefix(tag, "script")))
}

// dialectOf also reports whether the dialect's raw pattern matches escaped output too.
func dialectOf(file, text string, language ir.Language) (d dialect, escapesByDefault bool) {
	switch extension := path.Ext(file); {
	case language == ir.Java:
		return thymeleaf(), false
	case language == ir.Python && strings.Contains(text, "{{!") && !strings.Contains(text, "{%"):
		return bottle(), false
	case extension == ".pug" || extension == ".jade":
		return pug(), false
	case language == ir.JavaScript && strings.Contains(text, "<%"):
		return ejs(), false
	case extension == ".hbs" || extension == ".handlebars" || (language == ir.JavaScript && strings.Contains(text, "{{{")):
		return handlebars(), false
	}
	return jinja(), true
}

func firstGroup(text string, match []int) string {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return text[match[i]:match[i+1]]
		}
	}
	return ""
}

type loop struct {
	at         int
	name, list string
}

func loopsIn(d dialect, text string) []loop {
	var loops []loop
	for _, match := range d.loop.FindAllStringSubmatchIndex(text, -1) {
		found := loop{at: match[0], name: "this"}
		for i, group := range d.loop.SubexpNames() {
			if match[2*i] >= 0 && group == "name" {
				found.name = text[match[2*i]:match[2*i+1]]
			} else if match[2*i] >= 0 && group == "list" {
				found.list = text[match[2*i]:match[2*i+1]]
			}
		}
		loops = append(loops, found)
	}
	return loops
}

func reads(expression string, loops []loop, at int) [][]string {
	var all [][]string
	for _, word := range words().FindAllString(expression, -1) {
		if strings.ContainsAny(word[:1], `"'|`) {
			continue
		}
		parts := partsOf(word)
		if len(parts) == 0 {
			continue
		}
		for _, l := range slices.Backward(loops) {
			if l.at < at && l.name == parts[0] {
				parts = slices.Concat(strings.Split(l.list, "."), []string{Element}, parts[1:])
			} else if l.at < at && l.name == "this" { // Handlebars looks in the element first
				all = append(all, slices.Concat(strings.Split(l.list, "."), []string{Element}, parts))
			}
		}
		all = append(all, parts)
	}
	return all
}

func partsOf(word string) []string {
	var parts []string
	for part := range strings.SplitSeq(strings.TrimPrefix(word, "locals."), ".") {
		name, index, indexed := strings.Cut(strings.TrimSuffix(part, "?"), "[")
		if !strings.HasSuffix(name, "(") {
			parts = append(parts, name)
		}
		if key := strings.Trim(index, `"']`); indexed && strings.ContainsAny(index, `"'`) {
			parts = append(parts, key)
		} else if indexed {
			parts = append(parts, Element)
		}
	}
	return parts
}
