package testrun

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/policy"
)

func TestDetection(t *testing.T) {
	s, err := configured(t, workspace(t, files{
		"go.mod": "", "tools/go.mod": "", "tools/testdata/go.mod": "", "examples/demo/pyproject.toml": "",
		"package.json":     `{"workspaces": ["web"], "devDependencies": {"jest": "30"}, "scripts": {"test": "turbo test"}}`,
		"web/package.json": `{"scripts": {"test": "vitest run"}}`,
		"java/pom.xml":     "", "java/core/pom.xml": "", "scripts/test_release.py": "", "legacy/app/setup.cfg": "",
	}), "packages: [{path: ./legacy/, runner: none}, {path: scripts, verify: 'true'}]").detectPackages()
	if err != nil {
		t.Fatal(err)
	}
	want := []Package{{".", GoTest}, {".", Pytest}, {"java", Maven}, {"legacy", NoRunner}, {"tools", GoTest}, {"web", Vitest}}
	if diff := cmp.Diff(want, s.Packages()); diff != "" {
		t.Error(diff)
	}
	for file, want := range map[string]Package{"tools/a/b.go": {"tools", GoTest}, "toolset/b.go": {".", GoTest}, "tools/b.py": {".", Pytest}, "a.js": {}} {
		if got, _ := Owner(s.Packages(), file); got != want {
			t.Errorf("%s belongs to %v, want %v", file, got, want)
		}
	}
}

func TestTheRunnerInATestScript(t *testing.T) {
	for script, want := range map[string]string{
		"eslint . && NODE_ENV=test jest -c 'a && b.js'":                "jest: NODE_ENV=test jest -c 'a && b.js'",
		"c8 --reporter lcov mocha --recursive":                         "mocha: mocha --recursive",
		"node --import tsx --test 'src/**/*.ts'":                       "node: node --import tsx --test 'src/**/*.ts'",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js": "jest: node --experimental-vm-modules node_modules/jest/bin/jest.js",
		"echo 'Error: no test specified' && exit 1":                    ": ",
		"npm test": ": ",
	} {
		runner, command := nodeManifest{Scripts: map[string]string{"test": script}}.runner()
		if got := string(runner) + ": " + command; got != want {
			t.Errorf("%s gives %q, want %q", script, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for want, content := range map[string]files{
		"has no tests yet. lingflow will find": {"README.md": ""},
		"in api is tested with pytest":         {"api/pyproject.toml": ""},
		"Follow the style of a_test.go":        {"go.mod": "", "a_test.go": ""},
	} {
		t.Run(want, func(t *testing.T) {
			if got, err := workspace(t, content).Describe(); err != nil || !strings.Contains(got, want) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestBadConfiguration(t *testing.T) {
	for text, want := range map[string]string{
		"packages: [{path: ../other}]":   "within the project",
		"packages: [{junit: out.xml}]":   "needs the command",
		"packages: [{timeout: 30}]":      "such as 90s",
		"packages: [{coverage: a.info}]": "needs command and junit",
	} {
		p, err := policy.New(map[string]string{ConfigFile: text})
		if err == nil {
			_, err = LoadConfig(p)
		}
		if err == nil || !strings.Contains(err.Error(), "testing.yaml:1:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestNeedsTests(t *testing.T) {
	for _, c := range []struct {
		file, source string
		want         bool
	}{
		{"src/main/java/com/example/App.java", "", true},
		{"examples/demo/src/main/java/App.java", "", false},
		{"a_plan9.go", "package a", false},
		{"gen.go", "//go:build ignore\n\npackage main", false},
		{"paid.go", "//go:build enterprise\n\npackage a", true},
		{"types.d.ts", "", false},
		{"next.config.js", "", false},
		{"src/config.js", "", true},
	} {
		if NeedsTests(c.file, c.source) != c.want {
			t.Errorf("NeedsTests(%s) is not %t", c.file, c.want)
		}
	}
}
