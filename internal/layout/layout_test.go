package layout

import "testing"

func TestConventions(t *testing.T) {
	for name, test := range map[string]struct {
		is      func(string) bool
		yes, no []string
	}{
		"test": {IsTest,
			[]string{"tests/helpers.py", "app/test_cart.py", "app/conftest.py", "cart_test.go", "src/cart.spec.ts", "src/test/java/Totals.java"},
			[]string{"app/contest.py", "test/server.go", "src/main/java/test/Tester.java", "src/latest.js"}},
		"manifest": {IsManifest, []string{"requirements-dev.txt", "requirements/base.in", "web/package.json"}, []string{"notes.txt", "package-lock.json"}},
		"policy":   {IsPolicy, []string{".lingflow", ".lingflow/a.yaml", "sub/.LINGFLOW/a.yaml"}, []string{"lingflow/a.yaml"}},
		"vendored": {IsVendored, []string{"vendor/a.go", "web/node_modules/a/b.js"}, []string{"vendor.py", "vendors/a.py"}},
		"unanalysed": {func(file string) bool { return Unanalysed(file) != "" },
			[]string{".github/workflows/ci.yml", "Dockerfile.prod", "db/1.SQL", "Makefile", ".claude/settings.json", "App.vue"},
			[]string{"README", "a.py", "uv.lock", "logo.svg", "Dockerfile.md", ".claude/commands/fix.md"}},
	} {
		for want, files := range map[bool][]string{true: test.yes, false: test.no} {
			for _, file := range files {
				if test.is(file) != want {
					t.Errorf("%s(%s) should be %v", name, file, want)
				}
			}
		}
	}
}
