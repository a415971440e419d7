// Package view reads what a template writes without escaping it: Jinja, Django,
// Bottle, Nunjucks, EJS, Handlebars, Pug, Thymeleaf, JSP and Go's html/template.
//
// [Read] finds those outputs by a dialect's patterns (dialect.go), and works out where in the
// page each stands (place.go) and what it reads (names.go). [Paths] finds a template's file.
package view

import (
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

var (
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
	// escaping matches an expression that is made safe, or is no data. "unescape" is not one.
	escaping = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\|\s*(?:e|int|float|length|tojson|urlencode|striptags)\b|(?:^|[^n]|[^u]n)(?:escape|sanitiz)|bleach|purify|include\b|\b(?:pageContext|initParam|param)\.|partial\s*\(`)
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
	page, loops, blocks := newCursor(text), loopsIn(d, text), autoescape().FindAllStringIndex(text, -1)
	for _, match := range d.raw.FindAllStringSubmatchIndex(text, -1) {
		expression := firstGroup(text, match)
		unsafe := !byDefault || unescaped || text[match[0]+1] == '%' || safeFilter().MatchString(expression) ||
			slices.ContainsFunc(blocks, func(block []int) bool { return block[0] < match[0] && match[0] < block[1] })
		place := Markup
		if !unsafe && !strings.ContainsAny(expression, "(|") {
			place, unsafe = page.placeAt(match[0])
		}
		if unsafe && expression != "" && !escaping().MatchString(expression) && !slices.Contains(own, expression) {
			start := match[1] - len(strings.TrimLeft(text[match[0]:match[1]], " \t\r\n"))
			t.Outputs = append(t.Outputs, Output{ir.Span{Start: uint32(start), End: uint32(match[1])}, reads(expression, loops, match[0]), place})
		}
	}
	return t
}

func firstGroup(text string, match []int) string {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return text[match[i]:match[i+1]]
		}
	}
	return ""
}
