package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/hook/tasklist"
	"github.com/lingflow/lingflow/internal/testenv"
)

type object = map[string]any

const (
	view     = "import sqlite3\nfrom flask import request\n\ndef find():\n    name = request.args[\"name\"]\n    return sqlite3.connect(\"db\").execute(%s)\n"
	injected = `"SELECT * FROM users WHERE name = '" + name + "'"`
	bound    = `"SELECT * FROM users WHERE name = ?", (name,)`
	goodTest = "from cart import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n    assert total([]) == 0\n"
	cart     = "def total(prices):\n    return sum(prices)\n"
)

var unsafeView, safeView = fmt.Sprintf(view, injected), fmt.Sprintf(view, bound)

// conversation sends one session's events from a project.
type conversation struct {
	*testing.T
	dir string
}

func converse(t *testing.T, files map[string]string) conversation {
	testenv.Isolate(t)
	for _, name := range []string{"CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", tasklist.Variable} {
		t.Setenv(name, "")
	}
	return conversation{t, testenv.Repository(t, files)}
}

// send returns the answer's JSON, or {"veto": STDERR} for exit status 2.
func (c conversation) send(name string, fields object) gjson.Result {
	c.Helper()
	event := object{"hook_event_name": name, "session_id": "../one", "cwd": c.dir}
	maps.Copy(event, fields)
	raw, _ := json.Marshal(event)
	var stdout, stderr bytes.Buffer
	err := Run(c.Context(), Options{}, bytes.NewReader(raw), &stdout, &stderr)
	if errors.Is(err, ErrBlocked) {
		raw, _ = json.Marshal(object{"veto": stderr.String()})
		return gjson.ParseBytes(raw)
	} else if err != nil {
		c.Fatal(err)
	}
	return gjson.Parse(stdout.String())
}

func (c conversation) write(files map[string]string) { testenv.Write(c, c.dir, files) }

func (c conversation) git(args ...string) { testenv.Git(c, c.dir, args...) }

func (c conversation) commit(files map[string]string, flags ...string) {
	c.write(files)
	c.git("add", "-A")
	c.git(append([]string{"commit", "-qm", "Work"}, flags...)...)
}

func expect(t testing.TB, got gjson.Result, path string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got.Get(path).String(), part) {
			t.Errorf("%s lacks %q in: %s", path, part, got.Raw)
		}
	}
}

func expectSilence(t testing.TB, got gjson.Result) {
	t.Helper()
	if got.Raw != "" {
		t.Errorf("want no answer, got %s", got.Raw)
	}
}

func write(path, content string) object {
	return object{"tool_name": "Write", "tool_input": object{"file_path": path, "content": content}}
}

func replace(path, old, with string) object {
	return object{"tool_name": "Edit", "tool_input": object{"file_path": path, "old_string": old, "new_string": with}}
}

func patch(body string) object {
	return object{"turn_id": "1", "tool_name": "apply_patch", "tool_input": object{"command": "*** Begin Patch\n" + body + "\n*** End Patch\n"}}
}

func shell(command string) object {
	return object{"tool_name": "Bash", "tool_input": object{"command": command}}
}

func TestEditsAreJudgedAsTheyWouldLand(t *testing.T) {
	c := converse(t, map[string]string{
		"safe.py": safeView, "old.py": unsafeView, "crlf.py": strings.ReplaceAll(safeView, "\n", "\r\n"), "quoted.py": safeView + "# it’s here\n",
		"broken.py": strings.Replace(unsafeView, "find():", "find(:", 1), "cart.py": cart, "test_cart.py": goodTest, ".gitignore": "scratch/\n",
		".claude/settings.json":       `{"hooks": {"Stop": [{"hooks": [{"command": "lingflow hook"}]}]}, "model": "a"}`,
		".claude/settings.local.json": `{"disableAllHooks": false}`, "sub/safe.py": safeView,
	})
	query := "    return sqlite3.connect(\"db\").execute(%s)"
	swap := "@@ def find():\n-" + fmt.Sprintf(query, bound) + "\n+" + fmt.Sprintf(query, injected)
	for name, test := range map[string]struct {
		call           object
		decision, says string
	}{
		"new injection":            {write("新/a.py", unsafeView), "deny", "CWE-89"},
		"its fix":                  {write(filepath.Join(c.dir, "a.py"), unsafeView), "deny", "Fix:"},
		"safe twin":                {write("a.py", safeView), "", ""},
		"edit":                     {replace("safe.py", bound, injected), "deny", "safe.py:6"},
		"edit over CRLF":           {replace("crlf.py", bound+")\n", injected+")\n"), "deny", "CWE-89"},
		"edit over curly quote":    {replace("quoted.py", bound+")\n# it's", injected+")\n#"), "deny", "CWE-89"},
		"edit that cannot land":    {replace("safe.py", "nowhere", unsafeView), "", ""},
		"old finding":              {replace("old.py", "def find", "# Finds.\n\ndef find"), "", ""},
		"half written":             {write("a.py", "def find(:\n"), "", ""},
		"breaking an old file":     {replace("old.py", "def find():", "def other(:\n\ndef find():"), "", ""},
		"mending an old file":      {replace("broken.py", "find(:", "find():"), "", ""},
		"ignored file":             {write("scratch/a.py", unsafeView), "", ""},
		"outside the project":      {write(filepath.Join(t.TempDir(), "a.py"), unsafeView), "", ""},
		"paper test":               {write("test_new.py", "from cart import total\n\ndef test_it():\n    total([])\n    assert True\n"), "", "test_new.py"},
		"weakened test":            {replace("test_cart.py", "    assert total([]) == 0\n", ""), "", "test_cart.py"},
		"suppression":              {write("a.py", strings.Replace(unsafeView, "\"'\")", "\"'\")  # lingflow:ignore sql-injection fine", 1)), "ask", "suppresses"},
		"policy":                   {write(".lingflow/constitution.yaml", "principles: []"), "ask", "person"},
		"hook removed":             {replace(".claude/settings.json", "lingflow hook", "true"), "ask", "hooks off"},
		"hooks disabled":           {write(".claude/settings.local.json", `{"disableAllHooks": true}`), "ask", "hooks off"},
		"hook narrowed":            {replace(".claude/settings.json", `[{"hooks"`, `[{"matcher": "None", "hooks"`), "ask", "hooks off"},
		"settings broken":          {replace(".claude/settings.json", `"a"`, `"a",`), "ask", "hooks off"},
		"hooks left on":            {replace(".claude/settings.json", `"a"`, `"a", "disableAllHooks": false`), "", ""},
		"settings' folder removed": {shell("rm -rf .claude"), "ask", "person"},
		"ignored beside tracked":   {patch("*** Add File: notes.md\n+Hello\n*** Add File: scratch/a.py\n+" + strings.ReplaceAll(unsafeView, "\n", "\n+")), "", ""},
		"patch after cd":           {shell("cd sub && apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: safe.py\n" + swap + "\n*** End Patch\nEOF"), "deny", "sub/safe.py"},
		"patch only quoted":        {shell("cat >apply_patch.md <<'EOF'\n*** Begin Patch\n*** Update File: safe.py\n" + swap + "\n*** End Patch\nEOF"), "", ""},
		"another setting":          {replace(".claude/settings.json", `"a"`, `"b"`), "", ""},
		"patch":                    {patch("*** Add File: notes.md\n+Hello\n*** Update File: safe.py\n" + swap), "deny", "CWE-89"},
		"patch that moves":         {patch("*** Update File: old.py\n*** Move to: new.py\n@@\n import sqlite3\n+import os"), "", ""},
		"patch of the policy":      {patch("*** Delete File: .lingflow/constitution.yaml"), "deny", "Ask the user"},
		"move into the policy":     {patch("*** Update File: cart.py\n*** Move to: .lingflow/a.yaml\n@@\n+x"), "deny", "Ask the user"},
		"patch through a shell":    {shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: safe.py\n" + swap + "\n*** End Patch\nEOF"), "deny", "CWE-89"},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.send(preToolUse, test.call)
			if decision := got.Get("hookSpecificOutput.permissionDecision").Str; decision != test.decision {
				t.Errorf("decided %q, want %q: %s", decision, test.decision, got.Raw)
			}
			if expect(t, got, "hookSpecificOutput", test.says); test.says == "" {
				expectSilence(t, got)
			}
		})
	}
}

func TestBrokenPolicyFallsBackAloud(t *testing.T) {
	c := converse(t, map[string]string{".lingflow/constitution.yaml": "principles: [\n"})
	expect(t, c.send(preToolUse, write("a.py", unsafeView)), "@this", `"deny"`, "judged by the defaults")
	c.write(map[string]string{"a.py": safeView})
	got := c.send("Stop", nil)
	if expect(t, got, "systemMessage", "did NOT check"); got.Get("decision").Exists() {
		t.Errorf("a failure must not send the agent back: %s", got.Raw)
	}
	expect(t, c.send("TaskCompleted", nil), "veto", "could not check")
}

func TestInputThatIsNoEventIsAnError(t *testing.T) {
	for _, input := range []string{"", "hello", "[]", `{"hook_event_name": "Stop"`} {
		if err := Run(t.Context(), Options{}, strings.NewReader(input), &bytes.Buffer{}, &bytes.Buffer{}); err == nil {
			t.Errorf("%q was taken", input)
		}
	}
}

func TestCommandsThatNeedAPerson(t *testing.T) {
	testenv.Isolate(t)
	for needs, commands := range map[bool][]string{
		true: {
			"lingflow approve 7", "cd x && ./bin/lingflow reject 7", "A=1 env -u B lingflow --format json revise 7 --to code", "bash -lc 'lingflow cancel 7'",
			`echo "$(lingflow approve 7)"`, "for r in 1 2; do lingflow approve $r; done", "lingflow resume 7 --budget=9",
			"lingflow resume 7 --token-budget 900000", "sh <<EOF\nlingflow uninstall -y\nEOF",
			"go run example.com/cmd/lingflow@latest approve 7", "echo x >>.lingflow/constitution.yaml", "sed -Ei s/a/b/ .lingflow/policies/security.yaml",
			"rm -rf .lingflow", "cp a .lingflow/", "echo {} | tee .claude/settings.json", `ling"flow" approve 7`,
			"cd .lingflow && echo x >constitution.yaml", "rm -r ~/.local/state/lingflow/sessions", `echo x >>"$HOME/.config/lingflow/config.yaml"`,
		},
		false: {
			"lingflow check --base main", "lingflow check --staged approve", "lingflow status 7", "lingflow resume 7", "lingflow approve --help", "lingflow run 'approve refunds'",
			`git commit -m "Run lingflow approve; then go"`, "grep -rn lingflow approve", "cat >README.md <<'EOF'\nlingflow approve 7\nEOF", "# lingflow approve 7",
			"cat .lingflow/constitution.yaml 2>&1", "sed -n 1p .lingflow/a.yaml", "cp .lingflow/a.yaml /tmp/", "git add .lingflow", `echo "unclosed \`,
			"cd .lingflow && cat a.yaml 2>&1 >/dev/null", "cd .lingflow && ls; cd .. && touch a",
		},
	} {
		for _, command := range commands {
			if reason := guardCommand(command, "/project"); (reason != "") != needs {
				t.Errorf("%q: got %q", command, reason)
			}
		}
	}
}

func TestHunksApplyAsInCodex(t *testing.T) {
	const text = "a\n  b\nc\nb\nd\n"
	for body, want := range map[string]string{
		"@@\n-b\n+B":                        "a\n  b\nc\nB\nd\n",
		"@@\n a\n-b\n+B":                    "a\nB\nc\nb\nd\n",
		"-a\n@@ c\n-d\n+D\n*** End of File": "  b\nc\nb\nD\n",
		"@@\n+z":                            text + "z\n",
		"@@\n-nowhere":                      "",
	} {
		if got, ok := applyHunks(text, readHunks(strings.Split(body, "\n"))); ok != (want != "") || (ok && got != want) {
			t.Errorf("%q gave %q, %v", body, got, ok)
		}
	}
}

func FuzzCommandsAndPatches(f *testing.F) {
	f.Add("sh -c \"$(a <<E\nb\nE\n)\" > 'c' # d", "@@ a\n-b\n+c\n\n*** End of File")
	f.Fuzz(func(t *testing.T, command, body string) {
		guardCommand(command, "/nowhere")
		patchSections(body)
		if got, ok := applyHunks(command, readHunks(strings.Split(body, "\n"))); !ok && got != command {
			t.Errorf("a patch that failed changed %q to %q", command, got)
		}
		locate(command, body)
	})
}

func longLog() string {
	var log strings.Builder
	for index := range 600 {
		if fmt.Fprintf(&log, "tests/test_cart.py::test_case_%d PASSED\n", index); index == 300 {
			log.WriteString("AssertionError: refund was 12, not 15\n")
		}
	}
	return log.String()
}

func TestLongOutputIsShrunk(t *testing.T) {
	c := converse(t, map[string]string{"whole.log": longLog()})
	after := func(command string, response any, turn string) gjson.Result {
		call := shell(command)
		call["tool_response"], call["turn_id"] = response, turn
		return c.send("PostToolUse", call)
	}
	for path, got := range map[string]gjson.Result{
		"hookSpecificOutput.updatedToolOutput.stdout": after("pytest", object{"stdout": longLog()}, ""),
		"hookSpecificOutput.updatedToolOutput":        after("pytest", object{"stdout": "start", "persistedOutputPath": c.dir + "/whole.log"}, ""),
		"reason":                                      after("pytest", longLog(), "1"),
		"mod.output":                                  c.send("ModOutput", object{"command": "pytest", "output": longLog()}),
	} {
		if expect(t, got, path, "refund was 12", "expand_output"); len(got.Raw) > len(longLog())/4 {
			t.Errorf("%s has %d bytes", path, len(got.Raw))
		}
	}
	expectSilence(t, after("cat whole.log", object{"stdout": longLog()}, ""))
	expectSilence(t, after("lingflow context expand abcdefghij", object{"stdout": longLog()}, ""))
	expectSilence(t, after("pytest", object{"stdout": "1 passed"}, ""))
}

func TestWindowWarnsAndCompactsOnceEachTimeItFills(t *testing.T) {
	c := converse(t, nil)
	for _, step := range []struct {
		used            int
		warns, compacts bool
	}{{740, false, false}, {750, true, false}, {850, false, true}, {900, false, false}, {300, false, false}, {860, true, true}} {
		c.write(map[string]string{"t.jsonl": fmt.Sprintf(`{"message":{"usage":{"input_tokens":10,"cache_read_input_tokens":%d}}}`+"\n{}\n", step.used-10)})
		call := shell("true")
		maps.Copy(call, object{"tool_response": object{}, "transcript_path": c.dir + "/t.jsonl", "context_window": object{"context_window_size": 1000}})
		warns := c.send("PostToolUse", call).Get("systemMessage").Exists()
		compacts := c.send("ModMeasure", object{"tokens": step.used, "window": 1000}).Get("mod.compact").Bool()
		if warns != step.warns || compacts != step.compacts {
			t.Errorf("at %d: warns %v, compacts %v", step.used, warns, compacts)
		}
	}
}

func TestCompactionRestoresWhatMatters(t *testing.T) {
	c := converse(t, map[string]string{"specs/退款.md": "# Refund\n\n- AC-1 A refund is at most the payment.\n", "specs/other.md": "# Other\n\n- AC-1 Unrelated.\n"})
	c.send("SessionStart", nil)
	c.write(map[string]string{"a.py": unsafeView})
	transcript := filepath.Join(t.TempDir(), "t.jsonl")
	var lines bytes.Buffer
	for _, text := range []string{"<system-reminder>no</system-reminder>", "Add the SQL query of specs/退款.md", "Use cents.", "Stop hook feedback: no"} {
		fmt.Fprintf(&lines, `{"type": "user", "message": {"role": "user", "content": %q}}`+"\n", text)
	}
	if err := os.WriteFile(transcript, lines.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	c.send("PreCompact", object{"transcript_path": transcript})
	got := c.send("SessionStart", object{"source": "compact"})
	expect(t, got, "hookSpecificOutput.additionalContext", "first request\nAdd the SQL", "latest request\nUse cents.", "(MUST)", "退款/AC-1 A refund", "a.py:6 critical")
	if strings.Contains(got.Raw, "Unrelated") {
		t.Errorf("it restored a spec that nobody named: %s", got.Raw)
	}
}

func TestPluginYieldsToTheProject(t *testing.T) {
	c := converse(t, nil)
	t.Setenv("CLAUDE_PROJECT_DIR", c.dir)
	answers := func() bool {
		var out bytes.Buffer
		event := `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "lingflow approve 7"}}`
		return Run(t.Context(), Options{Plugin: true}, strings.NewReader(event), &out, &out) == nil && out.Len() > 0
	}
	alone := answers()
	c.write(map[string]string{".claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [{"command": "lingflow hook"}]}]}}`})
	if !alone || answers() {
		t.Errorf("alone it answers: %v; beside the project's hooks: %v", alone, answers())
	}
}

func TestCachedTreesFollowTheirFiles(t *testing.T) {
	const helper = "import sqlite3\n\n# Looks up a user.\ndef lookup(name):\n    return sqlite3.connect(\"db\").execute(%s)\n"
	c := converse(t, nil)
	call := write("view.py", "from flask import request\nfrom users import lookup\n\ndef find():\n    return lookup(request.args[\"name\"])\n")
	for _, query := range []string{bound, bound, injected, injected, bound} {
		c.write(map[string]string{"users.py": fmt.Sprintf(helper, query)})
		if got := c.send(preToolUse, call); strings.Contains(got.Raw, "CWE-89") != (query == injected) {
			t.Errorf("with %s: %s", query, got.Raw)
		}
	}
	if entries, _ := filepath.Glob(filepath.Join(os.Getenv("HOME"), ".cache", "lingflow", "edits", "*")); len(entries) != 1 {
		t.Errorf("the cache holds %v", entries)
	}
}
