package setup

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/userconfig"
)

type files = map[string]string

func project(t *testing.T, content files) string {
	t.Helper()
	testenv.Isolate(t)
	bin := t.TempDir()
	testenv.Write(t, bin, files{"lingflow": "#!/bin/sh\n"})
	t.Setenv("PATH", bin+":"+filepath.Dir(testenv.Program(t, "git")))
	return testenv.Repository(t, content)
}

func apply(t *testing.T, plan *Plan, err error) *Plan {
	t.Helper()
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func install(t *testing.T, dir string, hosts ...string) *Plan {
	t.Helper()
	plan, err := Init(t.Context(), dir, hosts)
	return apply(t, plan, err)
}

func uninstall(t *testing.T, dir string) {
	t.Helper()
	plan, err := Uninstall(t.Context(), dir, nil)
	apply(t, plan, err)
}

// contents returns the files, and the folders as "", with nothing of .git but its hooks.
func contents(dir string) files {
	found := files{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
		if !strings.HasPrefix(path, ".git/") || strings.HasPrefix(path, ".git/hooks/") {
			raw, _ := os.ReadFile(filepath.Join(dir, path))
			found[path] = string(raw)
		}
		return nil
	})
	return found
}

const usersSettings = `{
    "permissions": {"allow": ["Bash(npm test)", "中文 <&>"]},
    "big": 12345678901234567890,
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "lingflow hook | tee log"}]}
        ]
    }
}`

func TestInitTwiceChangesNothingAndUninstallRestores(t *testing.T) {
	for name, test := range map[string]struct {
		files files
		// needsReceipt is set where the text alone cannot tell what was there.
		needsReceipt bool
	}{
		"bare": {files: files{"a.py": ""}},
		"own settings": {files: files{
			".claude/settings.json": usersSettings, ".mcp.json": `{"mcpServers":{"db":{"command":"db"}}}`, ".codex/config.toml": "# Mine\nmodel = \"a\"\n",
		}},
		"BOM and CRLF": {files: files{".claude/settings.json": "\ufeff" + strings.ReplaceAll(usersSettings, "\n", "\r\n")}},
		"empty parts":  {files{".claude/settings.json": `{"hooks": {"Stop": []}}`, ".mcp.json": "", ".codex/hooks.json": "{}", ".codex/config.toml": "a = 1"}, true},
		"husky":        {files: files{".husky/pre-commit": "npm test\n"}},
		"pre-commit":   {files: files{".pre-commit-config.yaml": "repos:  # ours\n-   repo: meta\n    hooks: [{id: identity}]\nfail_fast: true\n"}},
		"lefthook":     {files: files{"lefthook.yml": "pre-commit:\n    parallel: true\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := project(t, test.files)
			before := contents(dir)
			for _, withReceipts := range []bool{true, test.needsReceipt} {
				install(t, dir, Hosts()...)
				for _, file := range []string{".claude/settings.json", ".mcp.json", ".codex/hooks.json"} {
					if text := readText(filepath.Join(dir, file)); !json.Valid([]byte(text)) || !strings.Contains(text, onPath) {
						t.Errorf("%s became:\n%s", file, text)
					}
				}
				if again := install(t, dir, Hosts()...); len(again.Changes) > 0 {
					t.Errorf("the second init changes %s", again.Changes[0].Path)
				}
				if state, _ := userconfig.StateDir(); !withReceipts {
					os.RemoveAll(state)
				}
				uninstall(t, dir)
				if diff := cmp.Diff(before, contents(dir)); diff != "" {
					t.Errorf("with receipts %v:\n%s", withReceipts, diff)
				}
			}
		})
	}
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	dir := project(t, nil)
	install(t, dir, Claude)
	file := filepath.Join(dir, ".claude", "settings.json")
	testenv.Write(t, dir, files{".claude/settings.json": strings.Replace(readText(file), `"hooks": [`, `"hooks": [{"command": "mine"},`, 1)})
	uninstall(t, dir)
	if got := gjson.Get(readText(file), "@ugly").Raw; got != `{"hooks":{"PreToolUse":[{"matcher":"Write|Edit|MultiEdit","hooks":[{"command":"mine"}]}]}}` {
		t.Errorf("left %s", got)
	}
}

func TestHookManagersGetAnEntryOfTheirOwnKind(t *testing.T) {
	for _, test := range []struct{ file, text, entry, kept string }{
		{"lefthook.yml", "colors: false", "pre-commit.commands.lingflow.run", "colors"},
		{"lefthook.yml", "pre-commit:\n  commands:\n    lint:\n      run: x\n", "pre-commit.commands.lingflow.run", "pre-commit.commands.lint.run"},
		{".pre-commit-config.yaml", "repos:\n  # Ours\n  - repo: meta\n", "repos.0.hooks.0.entry", "repos.1.repo"},
	} {
		dir := project(t, files{test.file: test.text})
		install(t, dir, Git)
		var config any
		if err := yaml.Unmarshal([]byte(readText(filepath.Join(dir, test.file))), &config); err != nil {
			t.Fatal(err)
		}
		raw, _ := json.Marshal(config)
		if !strings.Contains(gjson.GetBytes(raw, test.entry).Str, "lingflow check --staged") || !gjson.GetBytes(raw, test.kept).Exists() {
			t.Errorf("%s became %s", test.file, raw)
		}
	}
}

func TestWhatCannotBeMergedIsRefused(t *testing.T) {
	for _, test := range []struct{ file, text, says string }{
		{".claude/settings.json", `{"a": `, "not valid JSON"},
		{".claude/settings.json", "{\n// Mine\n}", "comment"},
		{".claude/settings.json", `{"hooks": []}`, "hooks holds the wrong kind"},
		{".claude/settings.json", "\xff\xfe{\x00}\x00", "UTF-8"},
		{".mcp.json", "[]", "not a JSON object"},
		{".codex/config.toml", "mcp_servers = {}\n", "inline table"},
		{".pre-commit-config.yaml", "repos: []\n", "indented block"},
		{".husky/pre-commit", "#!/usr/bin/env node\n", "not a shell script"},
	} {
		_, err := Init(t.Context(), project(t, files{test.file: test.text}), Hosts())
		if err == nil || !strings.Contains(err.Error(), test.says) || !strings.Contains(err.Error(), test.file) {
			t.Errorf("%q: got %v", test.text, err)
		}
	}
}

func TestLinksOutOfTheProjectAreNotFollowed(t *testing.T) {
	dir := project(t, nil)
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, ".claude")); err != nil {
		t.Fatal(err)
	}
	if _, err := Init(t.Context(), dir, []string{Claude}); err == nil || !strings.Contains(err.Error(), "out of the project") {
		t.Errorf("got %v", err)
	}
}

func TestAStalePreviewWritesNothing(t *testing.T) {
	dir := project(t, nil)
	plan, err := Init(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir, files{".mcp.json": "{}"})
	if err := plan.Apply(); err == nil || readText(filepath.Join(dir, ".claude", "settings.json")) != "" {
		t.Errorf("got %v", err)
	}
}

func TestLinesAddedAmongOursAreNotLost(t *testing.T) {
	for file, added := range (files{".codex/config.toml": "[mcp_servers.db]\ncommand = \"db\"\n", "lefthook.yml": "    lint:\n      run: make\n"}) {
		dir := project(t, files{"lefthook.yml": "colors: false\n"})
		install(t, dir, Codex, Git)
		edited := strings.Replace(contents(dir)[file], blockEnd, added+blockEnd, 1)
		testenv.Write(t, dir, files{file: edited})
		if install(t, dir, Codex, Git); contents(dir)[file] != edited {
			t.Errorf("init made %s:\n%s", file, contents(dir)[file])
		}
		if _, err := Uninstall(t.Context(), dir, nil); err == nil || !strings.Contains(err.Error(), "move what is yours") {
			t.Errorf("uninstall of %s: %v", file, err)
		}
	}
}

func TestUninstallLeavesNoServerWithoutACommand(t *testing.T) {
	dir := project(t, nil)
	install(t, dir, Codex)
	const file = ".codex/config.toml"
	testenv.Write(t, dir, files{file: contents(dir)[file] + "[mcp_servers.lingflow.env]\nA = \"b\"\n"})
	if _, err := Uninstall(t.Context(), dir, nil); err == nil || !strings.Contains(err.Error(), "no command") {
		t.Errorf("got %v", err)
	}
}

func TestAGitHookThatCannotStartLingflowIsBroken(t *testing.T) {
	dir := project(t, nil)
	install(t, dir, Git)
	checkout, err := repo.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	before, _ := checkGitHook(t.Context(), checkout)
	bin := t.TempDir()
	if err := os.Symlink(testenv.Program(t, "git"), filepath.Join(bin, "git")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	if after, _ := checkGitHook(t.Context(), checkout); before.Health != Healthy || after.Health != Broken {
		t.Errorf("got %+v, and then %+v", before, after)
	}
}
