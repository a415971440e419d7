package routes_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
)

// A line that declares routes ends in "route: METHOD PATH HANDLER", then "+" for
// each guard of its own and "^" for each inherited one. Several are joined by "; ".
var expectation = regexp.MustCompile(`(?:#|//) route: (.*)$`)

func TestFrameworks(t *testing.T) { compare(t, "testdata/frameworks.txtar") }

func TestMountsInOtherFiles(t *testing.T) { compare(t, "testdata/mounts.txtar") }

func compare(t *testing.T, fixture string) {
	t.Helper()
	pass := checktest.NewPass(t, checktest.Load(t, fixture))
	for _, source := range pass.Files {
		if source.Language == "" {
			continue
		}
		found := map[int][]string{}
		for _, route := range routes.In(resolve.Of(pass.Project), source.IR()) {
			handler := resolve.CalledAs(route.Handler)
			if !route.Handler.OK() {
				handler = "?"
			}
			marks := strings.Repeat("+", len(route.Guards)) + strings.Repeat("^", len(route.Inherited))
			found[route.Node.Line()] = append(found[route.Node.Line()], strings.TrimSpace(route.Method+" "+route.Path+" "+handler+marks))
		}
		for at, line := range strings.Split(source.Text().Source, "\n") {
			want := ""
			if match := expectation.FindStringSubmatch(line); match != nil {
				want = match[1]
			}
			if got := strings.Join(found[at+1], "; "); got != want {
				t.Errorf("%s:%d: got %q, want %q", source.Path, at+1, got, want)
			}
		}
	}
}
