package layout

import (
	"slices"
	"strings"
	"testing"
)

func TestConventions(t *testing.T) {
	for name, test := range map[string]struct {
		is      func(string) bool
		yes, no string
	}{
		"test": {IsTest,
			`tests/helpers.py app/test_cart.py app/conftest.py cart_test.go src/cart.spec.ts src/test/java/Totals.java spec/cartSpec.js
			e2e/site/app/api/route.ts pages/api/cart.test.ts pages/api/__mocks__/db.ts app/api/__tests__/route.ts tests/templates/a.html testdata/src/main/java/A.java packages/app/test/route.js`,
			`app/contest.py test/server.go src/main/java/test/Tester.java src/latest.js src/openApiSpec.ts
			school/templates/tests/result.html src/main/java/testdata/Seed.java src/main/webapp/test/exam.jsp
			app/api/test/route.ts web/src/app/tests/[id]/page.tsx pages/api/test.ts src/pages/api/db-test.js src/routes/test/+server.ts`},
		"vendored": {IsVendored,
			`vendor/example.com/a/service.go web/node_modules/a/b.js static/vendor/vendor.js static/vendor/backbone.router.js vendor/six.py
			vendor/django/views.py vendor/site/app/api/route.ts vendor/modules.txt vendor/example.com/ pages/vendor/node_modules/a.js
			static/js/jquery-2.1.0.js public/viewer-1.2.3/viewer.js`,
			`vendor.py vendors/a.py vendor/views.py src/vendor/vendor.controller.ts src/vendor/dto/create-vendor.dto.ts internal/vendor/store.go
			src/main/java/shop/vendor/Payout.java src/vendor/ app/api/vendor/[id]/route.ts routes/vendor/orders.js migrations/up-1.2.3.js static/app.js`},
		"manifest": {IsManifest, "requirements-dev.txt requirements/base.in web/package.json", "notes.txt package-lock.json"},
		"policy":   {IsPolicy, ".lingflow .lingflow/a.yaml sub/.LINGFLOW/a.yaml", "lingflow/a.yaml"},
		"CI": {IsCI,
			".github/workflows/ci.yml .gitea/workflows/ci.yml lefthook.yaml web/.husky/pre-commit ci/deploy.gitlab-ci.yml Jenkinsfile.prod cloudbuild.prod.yml",
			".github/dependabot.yml actions.yml Jenkinsfile.md action.json"},
		"unanalysed": {func(file string) bool { return Unanalysed(file) != "" },
			`Dockerfile.prod db/1.SQL Makefile .claude/settings.json .cursor/hooks.json App.vue docker-compose-prod.yml compose.prod.yaml
			.devcontainer/devcontainer.json app.wsgi DEPLOY.PY Main.JS form.cgi tasks/db.rake`,
			"README a.py uv.lock logo.svg Dockerfile.md .claude/commands/fix.md .cursor/rules/style.mdc compose.css"},
	} {
		for want, files := range map[bool]string{true: test.yes, false: test.no} {
			for file := range strings.FieldsSeq(files) {
				if test.is(file) != want {
					t.Errorf("%s(%s) should be %v", name, file, want)
				}
			}
		}
	}
}

func TestFolders(t *testing.T) {
	if !Within(".", "a") || !Within("a", "a") || !Within("a", "a/b") || Within("a", "ab") {
		t.Error("Within does not go by whole names")
	}
	if got := Upwards("a/b"); !slices.Equal(got, []string{"a/b", "a", "."}) {
		t.Errorf("got %q", got)
	}
}
