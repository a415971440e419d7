package view

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
)

// dialect is how one template language spells things.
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
	// A tag of a library and an escaped opener are matched so that the expressions in them are not.
	jsp = compile(`<c:out\s+value="\$\{([^}]*)\}"\s+escapeXml="false"[^>]*>|<\w+:\w+\s(?:"[^"]*"|[^">])*>|\\\$\{|\$\{\s*([\w.]+)\s*\}`,
		`<c:forEach\s+(?:items="\$\{(?P<list>[\w.]+)\}"\s+var="(?P<name>\w+)"|var="(?P<name>\w+)"\s+items="\$\{(?P<list>[\w.]+)\}")`, `include\s+(?:file|page)=`+quotedName)
	// Go escapes all but what passes through a function of the program's, which is known by its name.
	golang = compile(`\{\{-?\s*(?:`+goBypass+`\s+([$.\w]+)|([$.\w]+)\s*\|\s*`+goBypass+`)\s*-?\}\}`,
		`range\s+(?:(?:\$\w+\s*,\s*)?(?P<name>\$\w+)\s*:=\s*)?\$?\.(?P<list>[\w.]+)`, `\{\{-?\s*template\s+`+quotedName)
)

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
