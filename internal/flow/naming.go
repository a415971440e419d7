package flow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/strs"
)

// meantToRun reports whether a datum's name says that it is the query, command or code itself.
func meantToRun(l label, class model.Class) bool {
	switch name := l.datum.name; class {
	case model.SQL:
		return strings.HasSuffix(name, "SQL") || endsIn(name, "sql", "stmt", "statement", "clause", "ddl") || (l.flags&leading != 0 && endsIn(name, "query", "q"))
	case model.Command:
		return endsIn(name, "cmd", "command", "cmdline", "commandline", "script", "program", "executable")
	case model.Code:
		return endsIn(name, "code", "source", "src", "script", "stmt", "statement", "cmd", "program")
	case model.Template:
		return l.datum.origin != model.Stored && endsIn(name, "source", "template")
	}
	return false
}

// safeByName returns the classes that a library's function, which no model names, rules out by what it is called.
func safeByName(function string) model.Class {
	lower := strings.ToLower(function)
	cleans := strs.HasPrefix(lower, "sanitiz", "sanitis", "secure", "safe", "escape")
	switch {
	case cleans && strings.HasSuffix(lower, "name"):
		return model.Path
	case endsIn(function, "template", "response", "jsonify", "redirect") || (cleans && strings.HasSuffix(lower, "html")):
		return model.XSS
	}
	return 0
}

// namesUserInput reports whether a parameter's name says that it is not to be trusted.
func namesUserInput(name string) bool {
	return strs.OneOf(name, "user_input", "userInput", "user_supplied", "userSupplied") || strings.HasPrefix(name, "untrusted")
}

// namesError reports whether a name is written as Go's error values are, such as ErrNotFound.
func namesError(name string) bool {
	return len(name) > 3 && strs.HasPrefix(name, "Err", "err") && unicode.IsUpper(rune(name[3]))
}

// namesNoText reports whether a stored field's name is that of a key, a time or a number.
func namesNoText(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "id") || endsIn(name, "id", "pk", "at", "on", "date", "time", "timestamp", "year", "count", "length", "size", "total",
		"price", "amount", "balance", "quantity", "age", "score", "rating", "slug", "hash")
}

// namesMarkup reports whether a name says that its value was made to be shown as HTML.
func namesMarkup(name string) bool {
	lower := strings.ToLower(name)
	return strs.Contains(lower, "html", "markup", "svg", "sanitiz", "purif", "escape", "render", "json", "stringify") ||
		strs.HasPrefix(lower, "safe", "clean") ||
		endsIn(name, "css", "style", "script", "code", "icon", "schema", "template", "data", "t")
}

// namesWriting reports whether a name is that of something which people type.
func namesWriting(name string) bool {
	return endsIn(name, "comment", "message", "note", "bio", "description", "review", "text", "input", "query", "param", "name", "title", "markdown", "marked")
}

// endsIn reports whether the last word of a name, in snake or camel case, is one of some, or its plural.
func endsIn(name string, words ...string) bool {
	start := strings.LastIndexFunc(name, func(r rune) bool { return !unicode.IsLower(r) })
	if start >= 0 && name[start:] == strings.ToUpper(name[start:]) { // it ends in capitals
		start = strings.LastIndexFunc(name, func(r rune) bool { return !unicode.IsUpper(r) }) + 1
	}
	word := strings.ToLower(strings.TrimPrefix(name[max(start, 0):], "_"))
	return slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s"))
}
