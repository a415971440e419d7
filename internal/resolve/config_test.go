package resolve_test

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

func TestATSConfigIsReadHoweverTscAcceptsIt(t *testing.T) {
	const options = `"compilerOptions": {"paths": {"db": ["./lib/db"]}}`
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff{" + options + "}",
		"comments":         "/* 配置 */ {\n// a\n" + options + ",}// no newline",
		"lone CR":          "{// a\r" + options + "}",
		"repeated key":     `{"files": [], "files": [], ` + options + "}",
		"surrogate pair":   `{"display": "\ud83d\ude00", ` + options + "}",
		"mistyped field":   `{"references": 1, ` + options + "}",
		"extends itself":   `{"extends": "./tsconfig", ` + options + "}",
		"extends nothing":  `{"extends": ["./blank", "./generated/tsconfig.json", "@library/config"], ` + options + "}",
		"extends a go.mod": `{"extends": "./go.mod", ` + options + "}",
	} {
		p := project.New(repo.Memory(map[string]string{
			"tsconfig.json": text, "blank.json": "// nothing yet", "go.mod": "module a",
			"main.ts": "import {run} from 'db'\nrun()", "lib/db.ts": "export function run() {}",
		}))
		if got := (probe{path: "main.ts", question: "calls", line: 2}).ask(p); got != "db.ts:1" {
			t.Errorf("%s: calls %s", name, got)
		}
		if unread := resolve.Of(p).UnreadConfigs("tsconfig.json"); unread != nil {
			t.Errorf("%s: %v", name, unread)
		}
	}
}

func TestAConfigThatDoesNotParseIsNamed(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"tsconfig.json", "{\n\"a\": 1\n\"b\": hunter2}", "tsconfig.json: invalid JSON at line 3,"},
		{"web/jsconfig.json", "{\n\"a\": {\n", "web/jsconfig.json: invalid JSON at line 2,"},
		{"tsconfig.json", `{"extends": "./base"}`, "base.json: invalid JSON at line 1,"},
		{"tsconfig.json", `{"references": [{"path": "./base.json"}]}`, "base.json: invalid JSON at line 1,"},
		{"package.json", "{'name': 1}", "package.json: invalid JSON at line 1,"},
		{"package.json", strings.Repeat("[", 1<<20), "package.json: past the limit"},
		{"pnpm-workspace.yaml", "packages:\n\t- a", "pnpm-workspace.yaml: invalid YAML"},
		{"go.mod", "module a\nreplace b => ./b\nrequire (", "go.mod: syntax error at line 3,"},
		{"go.mod", "modul a\n", "go.mod: syntax error at line 1,"},
		{"go.work", "use (\n./a", "go.work: syntax error at line 2,"},
		{"go.mod", "module a\nnewer directive\n", ""},
		{"go.mod", "", ""},
		{"data.json", "{", ""},
	} {
		p, got := project.New(repo.Memory(map[string]string{test.file: test.text, "base.json": "{"})), ""
		for _, unread := range resolve.Of(p).UnreadConfigs(test.file) {
			got += unread.Path + ": " + unread.Reason
		}
		if !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") || strings.Contains(got, "hunter2") {
			t.Errorf("%s %.40q: got %q, want %q", test.file, test.text, got, test.want)
		}
	}
}
