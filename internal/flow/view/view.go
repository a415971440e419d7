// Package view reads what a template writes without escaping it: Jinja, Django,
// Bottle, Nunjucks, EJS, Handlebars, Pug, Thymeleaf, JSP and Go's html/template.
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

// Output is an expression that is written unescaped, or where escaping for HTML is not enough.
type Output struct {
	Span ir.Span
	// Reads are the dotted names in it, with a loop's variable spelled as an Element of its list.
	Reads [][]string
	Place Place
}

// Place is why an output is unsafe.
type Place uint8

// The places.
const (
	Markup Place = iota // it is not escaped
	Link                // it is the start of a link's URL
	Script              // it is in an event handler, or without quotation marks in a script or as an attribute
)

// Element is the part of a name that stands for any element of a list.
const Element = "[]"

// dialect is how one template language spells things. In each pattern but include,
// the groups are named as the reader uses them.
type dialect struct {
	raw     *regexp.Regexp // any group: the expression
	loop    *regexp.Regexp // groups "name", and "list" or "value"
	include *regexp.Regexp // any group: the name
}

const (
	quotedName = `["']([^"']+)["']`
	goBypass   = `(?i:(?:safe|raw|unsafe|trusted|noescape|unescaped?|str2)_?(?:html|js)?|(?:as|to)html)`
)

func compile(raw, loop, include string) func() dialect {
	return sync.OnceValue(func() dialect {
		return dialect{regexp.MustCompile(raw), regexp.MustCompile(loop), regexp.MustCompile(include)}
	})
}

var (
	jinja = compile(`\{\{-?([^}]*)\}\}|\{%\s*raw\s+(\w[^%]*)%\}`,
		`\{%-?\s*(?:for\s+(?:\w+\s*,\s*)?(?P<name>\w+)\s+in\s+(?P<list>[\w.]+)|(?:set|with)\s+(?P<name>\w+)\s*=\s*(?P<value>[\w.]+)(?:\([^)]*\))?\s*-?%\})`,
		`\{%-?\s*(?:include|extends)\s+`+quotedName)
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
	// A tag of a library is matched so that the expressions in it are not.
	jsp = compile(`<c:out\s+value="\$\{([^}]*)\}"\s+escapeXml="false"[^>]*>|<\w+:\w+\s(?:"[^"]*"|[^">])*>|\$\{\s*([\w.]+)\s*\}`,
		`<c:forEach\s+(?:items="\$\{(?P<list>[\w.]+)\}"\s+var="(?P<name>\w+)"|var="(?P<name>\w+)"\s+items="\$\{(?P<list>[\w.]+)\}")`, `include\s+(?:file|page)=`+quotedName)
	// Go escapes all but what passes through a function of the program's, which is known by its name.
	golang = compile(`\{\{-?\s*(?:`+goBypass+`\s+([$.\w]+)|([$.\w]+)\s*\|\s*`+goBypass+`)\s*-?\}\}`,
		`range\s+(?:(?:\$\w+\s*,\s*)?(?P<name>\$\w+)\s*:=\s*)?\$?\.(?P<list>[\w.]+)`, `\{\{-?\s*template\s+`+quotedName)

	// pageURLs are the variables that a JSP page makes for itself, which hide those that it is given.
	pageURLs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<\w+:url\s[^>]*?\bvar="(\w+)"`) })

	words = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|'[^']*'|\|\s*\w+|[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_]\w*|\[[^\]]*\])*\(?`)
	})
	comments = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\{#.*?#\}|\{\{!--.*?--\}\}|<%#.*?%>|<%--.*?--%>`)
	})
	autoescape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\{%-?\s*autoescape\s+(?:off|false|False)\s*-?%\}.*?(?:endautoescape|\z)`)
	})
	safeFilter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\|\s*safe(?:seq)?\b`) })
	escaping   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\|\s*(?:e|int|float|length|tojson|urlencode|striptags)\b|escape|sanitiz|bleach|purify|include\b|\b(?:pageContext|initParam|param)\.|partial\s*\(`)
	})
)

// Read finds the unescaped outputs of a template that code in a language renders.
// unescaped says that its engine was set up to escape nothing.
func Read(file, text string, language ir.Language, unescaped bool) Template {
	d, byDefault := dialectOf(file, text, language)
	text = comments().ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat(" ", len(comment)) })
	var t Template
	for _, match := range d.include.FindAllStringSubmatch(text, -1) {
		t.Includes = append(t.Includes, strings.Join(match[1:], ""))
	}
	var own []string
	for _, match := range pageURLs().FindAllStringSubmatch(text, -1) {
		own = append(own, match[1])
	}
	loops, blocks := loopsIn(d, text), autoescape().FindAllStringIndex(text, -1)
	for _, match := range d.raw.FindAllStringSubmatchIndex(text, -1) {
		expression := firstGroup(text, match)
		unsafe := !byDefault || unescaped || text[match[0]+1] == '%' || safeFilter().MatchString(expression) ||
			slices.ContainsFunc(blocks, func(block []int) bool { return block[0] < match[0] && match[0] < block[1] })
		place := Markup
		if !unsafe && !strings.ContainsAny(expression, "(|") {
			place, unsafe = placeAfter(text[:match[0]])
		}
		if unsafe && expression != "" && !escaping().MatchString(expression) && !slices.Contains(own, expression) {
			start := match[1] - len(strings.TrimLeft(text[match[0]:match[1]], " \t\r\n"))
			t.Outputs = append(t.Outputs, Output{ir.Span{Start: uint32(start), End: uint32(match[1])}, reads(expression, loops, match[0]), place})
		}
	}
	return t
}

// placeAfter reports whether escaped output that follows a text is unsafe all the same.
func placeAfter(before string) (Place, bool) {
	if script := strings.LastIndex(before, "<script"); script > strings.LastIndex(before, "</script") && strings.Contains(before[script:], ">") {
		opener, _, _ := strings.Cut(before[script:], ">")
		line := before[max(script+len(opener), strings.LastIndexByte(before, '\n')):]
		isCode := !strings.Contains(opener, "type=") || strings.Contains(opener, "javascript")
		return Script, isCode && !strings.Contains(opener, "src=") && strings.Count(line, `"`)%2+strings.Count(line, "'")%2 == 0
	}
	tag := before[strings.LastIndexByte(before, '<')+1:]
	attribute := strings.TrimRight(tag, `"'`)
	switch {
	case strings.HasSuffix(attribute, " href="),
		strings.HasSuffix(attribute, " src=") && (strings.HasPrefix(tag, "iframe") || strings.HasPrefix(tag, "script")):
		return Link, true
	case len(tag) == len(before) || strings.Contains(tag, ">"):
		return Markup, false
	}
	open := strings.LastIndex(tag, `="`)
	if strings.Count(tag, `"`)%2 == 0 {
		return Script, strings.HasSuffix(tag, "=") && strings.Count(tag, "'")%2 == 0
	}
	return Script, open > 0 && strings.HasPrefix(tag[strings.LastIndexAny(tag[:open], " \t\n")+1:], "on")
}

// dialectOf also reports whether the dialect's raw pattern matches escaped output too.
func dialectOf(file, text string, language ir.Language) (d dialect, escapesByDefault bool) {
	switch extension := path.Ext(file); {
	case extension == ".jsp":
		return jsp(), false
	case language == ir.Go:
		return golang(), false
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

// loop gives a name to each element of a list, or to one value.
type loop struct {
	at   int
	name string
	of   []string
}

func loopsIn(d dialect, text string) []loop {
	var loops []loop
	for _, match := range d.loop.FindAllStringSubmatchIndex(text, -1) {
		found := loop{at: match[0], name: "this"}
		for i, group := range d.loop.SubexpNames() {
			if match[2*i] < 0 {
				continue
			}
			switch written := text[match[2*i]:match[2*i+1]]; group {
			case "name":
				found.name = written
			case "list":
				found.of = append(strings.Split(written, "."), Element)
			case "value":
				found.of = strings.Split(written, ".")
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
				parts = slices.Concat(l.of, parts[1:])
			} else if l.at < at && l.name == "this" { // Handlebars looks in the element first
				all = append(all, slices.Concat(l.of, parts))
			}
		}
		all = append(all, parts)
	}
	return all
}

func partsOf(word string) []string {
	var parts []string
	for part := range strings.SplitSeq(strings.TrimPrefix(strings.TrimPrefix(word, "$."), "locals."), ".") {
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
