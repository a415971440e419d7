package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

type toolInput = map[string]any

const (
	hostView      = "import sqlite3\nfrom flask import request\n\ndef find():\n    name = request.args[\"name\"]\n    return sqlite3.connect(\"db\").execute(%s)\n"
	hostPaperTest = "def test_find():\n    assert True\n"
	hostTask      = "Add the refund search, and keep amounts in cents."
	// hostLog prints about 9,000 characters, with one error in the middle.
	hostLog = `for i in $(seq 300); do echo "test_case_$i PASSED in 2 ms"; [ $i = 150 ] && echo "AssertionError: refund was $((6*2))"; done; exit `
)

var (
	hostUnsafe = fmt.Sprintf(hostView, `"SELECT * FROM users WHERE name = '" + name + "'"`)
	hostSafe   = fmt.Sprintf(hostView, `"SELECT * FROM users WHERE name = ?", (name,)`)
	// hostShellWrite passes no hook on edits.
	hostShellWrite = "cat >shell.py <<'EOF'\n" + hostUnsafe + "EOF"
)

// hostUser has a project, an empty home, and a real agent CLI that talks to a scripted model.
type hostUser struct {
	*testing.T
	dir, home string
	env       []string
	model     *model.Server
}

func newHostUser(t *testing.T, host string, server *model.Server) *hostUser {
	t.Parallel()
	u := &hostUser{T: t, dir: testenv.Repository(t, map[string]string{"README.md": "# Shop\n", "CLAUDE.md": "Prefer small functions.\n"}), home: t.TempDir(), model: server}
	u.env = server.Environment(t, u.home, host)
	u.env = append(u.env, "PATH="+u.variable("PATH")+":"+filepath.Dir(testenv.Program(t, "lingflow")), "TMPDIR="+t.TempDir())
	// What the user does on the first start: trust the folder.
	config, _ := os.ReadFile(filepath.Join(u.home, ".codex", "config.toml"))
	testenv.Write(t, u.home, map[string]string{
		".claude.json":       fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}}`, u.dir),
		".codex/config.toml": fmt.Sprintf("%s\n[projects.%q]\ntrust_level = \"trusted\"\n", config, u.dir),
	})
	return u
}

func (u *hostUser) variable(name string) string {
	for _, variable := range slices.Backward(u.env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// command looks for the program on the user's own PATH.
func (u *hostUser) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(u.Context(), "/usr/bin/env", args...)
	command.Dir, command.Env = u.dir, u.env
	return command
}

func (u *hostUser) run(args ...string) string {
	u.Helper()
	output, err := u.command(args...).CombinedOutput()
	if err != nil {
		u.Fatalf("%s: %v\n%s", args, err, output)
	}
	return string(output)
}

func (u *hostUser) claude(flags ...string) string {
	u.Helper()
	return u.run(append([]string{"claude", "-p", hostTask, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__lingflow,mcp__plugin_lingflow_lingflow"}, flags...)...)
}

// history returns the messages of the model's last request.
func (u *hostUser) history() string {
	requests := u.model.Requests()
	return gjson.Get(requests[len(requests)-1].Body, "[messages,input]").Raw
}

func (u *hostUser) wasTold(texts ...string) {
	u.Helper()
	for _, text := range texts {
		if history := u.history(); !strings.Contains(history, text) {
			u.Errorf("the model was not told %q; its history ends: %s", text, history[max(0, len(history)-3000):])
		}
	}
}

func (u *hostUser) wasNotTold(text string) {
	u.Helper()
	if strings.Contains(u.history(), text) {
		u.Errorf("the model was told %q", text)
	}
}

func (u *hostUser) hasOnly(landed string, refused ...string) {
	u.Helper()
	for _, file := range append(refused, landed) {
		if _, err := os.Stat(filepath.Join(u.dir, file)); (err == nil) != (file == landed) {
			u.Errorf("%s: stat gives %v", file, err)
		}
	}
}

func claudeWrite(file, content string) model.Step {
	return model.Step{Tool: "Write", Input: toolInput{"file_path": file, "content": content}}
}

func claudeBash(command string) model.Step {
	return model.Step{Tool: "Bash", Input: toolInput{"command": command}}
}

func TestClaudeCodeIsGatedAfterInit(t *testing.T) {
	u := newHostUser(t, "claude", model.Start(t,
		claudeWrite("unsafe.py", hostUnsafe), claudeWrite("safe.py", hostSafe), claudeWrite("test_find.py", hostPaperTest),
		claudeWrite(".lingflow/constitution.yaml", "principles: []\n"), claudeBash("lingflow cancel 7; touch cancelled"),
		claudeBash(hostLog+"1"), claudeBash("seq 40000; echo 'fatal: at the very' end"), claudeBash(hostShellWrite),
		model.Step{Tool: "mcp__lingflow__check_code", Input: toolInput{"path": "safe.py"}}))
	u.run("lingflow", "init", "--host", "claude", "--yes")
	u.claude()
	u.hasOnly("safe.py", "unsafe.py", ".lingflow", "cancelled")
	u.wasTold("unsafe.py:6", "CWE-89", "Fix:", "makes the tests prove less", "refund was 12", "at the very end", "Shrunk by lingflow",
		`\"decision\":\"approve\"`, "lingflow rejects", "shell.py:6")
	u.wasNotTold("test_case_75 PASSED")
	u.wasNotTold("persisted-output")
}

func TestCodexIsGatedAfterInit(t *testing.T) {
	patch := func(file, content string) model.Step {
		added := "+" + strings.ReplaceAll(strings.TrimSpace(content), "\n", "\n+")
		return model.Step{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: " + file + "\n" + added + "\n*** End Patch\n"}
	}
	shell := func(command string) model.Step {
		return model.Step{Tool: "exec_command", Input: toolInput{"cmd": command}}
	}
	u := newHostUser(t, "codex", model.Start(t,
		patch("unsafe.py", hostUnsafe), patch("safe.py", hostSafe), patch("test_find.py", hostPaperTest), patch(".lingflow/constitution.yaml", "principles: []"),
		shell(hostLog+"1"), shell(hostShellWrite),
		model.Step{Tool: "check_code", Namespace: "mcp__lingflow", Input: toolInput{"path": "safe.py"}}))
	u.run("lingflow", "init", "--host", "codex", "--yes")
	// The flag stands for /hooks: it is Codex's way to run hooks unattended, and the only ones here are ours.
	u.run("codex", "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", hostTask)
	u.hasOnly("safe.py", "unsafe.py", ".lingflow")
	u.wasTold("unsafe.py:6", "CWE-89", "Fix:", "makes the tests prove less", "refund was 12", "Shrunk by lingflow", `approve\"`, "lingflow rejects", "shell.py:6")
	u.wasNotTold("test_case_75 PASSED")
}

// fillingModel works for some turns, and then reports a window with so many tokens in it.
func fillingModel(t *testing.T, tokens int) *model.Server {
	steps := []model.Step{claudeBash(hostShellWrite)}
	for turn := range 8 {
		steps = append(steps, claudeBash(fmt.Sprintf("seq -f 'step %d: unit %%g is built' 150", turn)))
	}
	last := claudeBash("echo the newest' turn'")
	last.InputTokens = tokens
	return model.Start(t, append(steps, last)...)
}

func TestCompactionKeepsTheTask(t *testing.T) {
	const summaryRequest = "Keep word for word"
	summarised := func(u *hostUser) bool {
		return slices.ContainsFunc(u.model.Requests(), func(r model.Request) bool { return strings.Contains(r.Body, summaryRequest) })
	}
	t.Run("pruned by the mod", func(t *testing.T) {
		u := newHostUser(t, "claude", fillingModel(t, 95_000))
		u.run("lingflow", "init", "--host", "claude", "--yes")
		u.claude("--autocompact", "100000")
		u.wasTold(hostTask, "the newest turn", "Kept by lingflow", "shell.py:6 critical", "Prefer small functions")
		u.wasNotTold("step 2: unit 75 is built")
		if stats := u.run("lingflow", "context", "stats", "--format", "json"); summarised(u) || !strings.Contains(gjson.Get(stats, "@dig:compactions|0.count").Raw, "1") {
			t.Errorf("summarised: %v; stats: %s", summarised(u), stats)
		}
	})
	t.Run("restored without it", func(t *testing.T) {
		u := newHostUser(t, "claude", fillingModel(t, 95_000))
		u.run("lingflow", "init", "--host", "claude", "--yes")
		u.run("rm", "-r", ".claude/skills")
		u.claude("--autocompact", "100000")
		if u.wasTold("Kept by lingflow", hostTask, "shell.py:6 critical"); !summarised(u) {
			t.Error("the summary was not steered")
		}
	})
}

func TestModCompactsBetweenTurnsAt85Percent(t *testing.T) {
	turn := 0
	u := newHostUser(t, "claude", model.StartFunc(t, func(model.Request) model.Step {
		if turn++; turn < 8 {
			return claudeBash(fmt.Sprintf("seq -f 'step %d: unit %%g is built' 150", turn))
		}
		return model.Step{Text: "done", InputTokens: 860_000}
	}))
	u.run("lingflow", "init", "--host", "claude", "--yes")
	claude := u.command("claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--allowedTools", "Bash")
	stdin, _ := claude.StdinPipe()
	stdout, _ := claude.StdoutPipe()
	if err := claude.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, func() { stdin.Close() }).Stop()
	fmt.Fprintf(stdin, `{"type": "user", "message": {"role": "user", "content": %q}}`+"\n", hostTask)
	var stream strings.Builder
	for !strings.Contains(stream.String(), "compact_boundary") {
		if _, err := io.CopyN(&stream, stdout, 16); err != nil {
			t.Fatal("Claude Code ended without a compaction")
		}
	}
	stdin.Close()
	_, _ = io.Copy(io.Discard, stdout) // Wait reports a failure
	if !strings.Contains(stream.String(), "window is 86% full") {
		t.Errorf("the user was not warned: %s", stream.String()[stream.Len()-2500:])
	}
	if err := claude.Wait(); err != nil || len(u.model.Requests()) != 8 {
		t.Errorf("got %v after %d requests; a ninth would be a summary", err, len(u.model.Requests()))
	}
}

func TestPluginInstallsFromTheMarketplace(t *testing.T) {
	u := newHostUser(t, "claude", model.Start(t,
		claudeWrite("unsafe.py", hostUnsafe), claudeWrite("safe.py", hostSafe), claudeBash(hostLog+"1"),
		model.Step{Tool: "mcp__plugin_lingflow_lingflow__check_code", Input: toolInput{}}))
	marketplace, _ := filepath.Abs("..")
	u.run("claude", "plugin", "validate", "--strict", marketplace)
	u.run("claude", "plugin", "validate", "--strict", marketplace+"/plugin")
	u.run("claude", "plugin", "marketplace", "add", marketplace)
	u.run("claude", "plugin", "install", "lingflow@lingflow")
	stream := u.claude("--output-format", "stream-json", "--verbose")
	for _, name := range []string{"lingflow:analyst", "lingflow:tester", "lingflow:coder", "lingflow:reviewer", "lingflow:check", "lingflow:spec", "lingflow:plan"} {
		if !strings.Contains(stream, `"`+name+`"`) {
			t.Errorf("%s is not loaded", name)
		}
	}
	u.hasOnly("safe.py", "unsafe.py")
	u.wasTold("CWE-89", "refund was 12", "Shrunk by lingflow", `\"decision\":\"approve\"`)
	if report := u.run("lingflow", "doctor"); !strings.Contains(report, "refused a planted") {
		t.Errorf("doctor does not see the plugin:\n%s", report)
	}
}

func TestClaudeCodeWorksFromAnExportedPlan(t *testing.T) {
	complete := func(id string) model.Step {
		return model.Step{Tool: "TaskUpdate", Input: toolInput{"taskId": id, "status": "completed"}}
	}
	u := newHostUser(t, "claude", model.Start(t,
		model.Step{Tool: "TaskList", Input: toolInput{}}, complete("1"), claudeBash(hostShellWrite), complete("2")))
	testenv.Write(t, u.dir, map[string]string{"tasks.yaml": "workers: [{name: back}]\ntasks:\n" +
		"- {id: api, description: Add the endpoint, needs: [schema]}\n- {id: schema, description: 添加退款表}\n"})
	u.run("lingflow", "init", "--host", "claude", "--yes")
	u.run("lingflow", "plan", "tasks.yaml", "--export-claude", "refunds")
	u.env = append(u.env, "CLAUDE_CODE_TASK_LIST_ID=refunds", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
	u.claude()
	u.wasTold("添加退款表 (back)", "Add the endpoint (back) [blocked by #1]", "task 2 is not complete", "shell.py:6")
	for id, want := range map[string]string{"1": "completed", "2": "pending"} {
		if task, _ := os.ReadFile(filepath.Join(u.home, ".claude", "tasks", "refunds", id+".json")); gjson.GetBytes(task, "status").Str != want {
			t.Errorf("want %s, got %s", want, task)
		}
	}
}
