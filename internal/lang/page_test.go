package lang

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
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

func TestWhichOfAPagesCodeIsRead(t *testing.T) {
	for page, want := range map[string]bool{
		`<SCRIPT TYPE="text/JavaScript">run()</SCRIPT>`:          true,
		`<script type="text/babel">run()</script>`:               true,
		`<script setup generic="T extends A<B>">run()</script>`:  true,
		`<!-- <script src=old> --> it's <script>run()</script>`:  true,
		`<!--[if IE]><script>run()</script><![endif]-->`:         true,
		`<!--><script><!--` + "\nrun()\n" + `//--></script>`:     true,
		`<p v-html='run()'>`:                                     true,
		`<!-- <script>a()</script> <script>run()</script> -->`:   false,
		`<script type="application/json">run()</script><p>run()`: false,
	} {
		got := Scripts("a.html", page).Root().Any(func(n ir.Node) bool { return n.Role() == ir.Callee && n.Text() == "run" })
		if got != want {
			t.Errorf("%s: read %v", page, got)
		}
	}
}
