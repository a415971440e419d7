package lang

import (
	"strings"
	"testing"
)

// A finding in a page's code is shown at the same place in the page.
func FuzzPagesKeepTheirPlaces(f *testing.F) {
	f.Add("<p v-html=\"a.b\">{@html c}</p>\n<script type=module>let x = {{ y }}; {% if z %}f(<%= 密 %>)</script>")
	f.Add("<%@ page import=\"java.sql.*, a.B\" %><%-- c --%><%! int n; %>\n<% if (a) { %><%= request.getParameter(\"q\") %>${b}<% } %>")
	f.Fuzz(func(t *testing.T, page string) {
		if code := Scripts("a.html", page).Source; len(code) != len(page) {
			t.Fatalf("the scripts have %d bytes, and the page %d", len(code), len(page))
		}
		if code := Scriptlets("a.jsp", page).Source; strings.Count(code, "\n") > strings.Count(page, "\n") {
			t.Fatalf("the scriptlets have more lines than the page: %q", code)
		}
	})
}
