package lang

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/java"
)

// servletHead declares the names that a JSP page is given.
const servletHead = "class Page { void serve(javax.servlet.http.HttpServletRequest request, javax.servlet.http.HttpServletResponse response, " +
	"javax.servlet.http.HttpSession session, javax.servlet.jsp.JspWriter out) {"

var (
	jspTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<%--.*?--%>|<%([=@!]?)(.*?)%>`) })
	// A tag of a library and an escaped opener are matched so that the expressions in them are not.
	jspOutput = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<%.*?%>|<\w+:\w+\s(?:"[^"]*"|[^">])*>|\\\$\{|\$\{\s*param\.\w+\s*\}`)
	})
	jspImport = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bimport\s*=\s*"([^"]*)"`) })
)

// Scriptlets lowers the Java of a JSP page as the one method that serves it. Lines
// are the page's, and columns are not. The page's own declarations are left out.
func Scriptlets(file, page string) *ir.File {
	var imports, body strings.Builder
	page, done := jspOutput().ReplaceAllStringFunc(page, asScriptlet), 0
	for _, tag := range jspTag().FindAllStringSubmatchIndex(page, -1) {
		if tag[2] < 0 {
			continue
		}
		kind, code := page[tag[2]:tag[3]], page[tag[4]:tag[5]]
		switch kind {
		case "@":
			for _, list := range jspImport().FindAllStringSubmatch(code, -1) {
				for name := range strings.SplitSeq(list[1], ",") {
					imports.WriteString("import " + strings.Join(strings.Fields(name), " ") + "; ")
				}
			}
		case "", "=":
			body.WriteString(strings.Repeat("\n", strings.Count(page[done:tag[0]], "\n")))
			if done = tag[1]; kind == "=" {
				code = "out.print(" + code + ");"
			}
			body.WriteString(withoutLastComment(code))
		}
	}
	return java.Parse(file, ir.NewText(imports.String()+servletHead+body.String()+"}}"))
}

// asScriptlet returns the Java for an expression or tag that writes a parameter or a bean's property unescaped.
func asScriptlet(tag string) string {
	lines := strings.Repeat("\n", strings.Count(tag, "\n"))
	holds := func(text string) bool { return strings.Contains(tag, text) }
	switch {
	case strings.HasPrefix(tag, "<%"):
	case tag[0] == '$', holds(`escapeXml="false"`) && holds("${param."):
		return `<%= request.getParameter("") %>` + lines
	case holds(":property ") && (holds(`escape="false"`) || holds(`escapeHtml="false"`)), holds(":write ") && holds(`filter="false"`):
		return `<%= session.getAttribute("") %>` + lines
	}
	return tag
}

// withoutLastComment drops a line comment that the tag ends, which would hide the next tag's code.
func withoutLastComment(code string) string {
	start := strings.LastIndexByte(code, '\n') + 1
	if line, _, found := strings.Cut(code[start:], "//"); found && strings.Count(line, `"`)%2 == 0 {
		return code[:start] + line
	}
	return code
}
