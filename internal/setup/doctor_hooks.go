package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
)

func checkHooks(ctx context.Context, checkout *repo.Checkout) []Diagnosis {
	var diagnoses []Diagnosis
	for _, host := range []string{Claude, Codex} {
		if diagnosis, installed := checkAgent(ctx, checkout, host); installed {
			diagnoses = append(diagnoses, diagnosis)
		}
	}
	if len(diagnoses) == 0 {
		diagnoses = append(diagnoses, Diagnosis{"hooks", Absent, "no coding agent runs lingflow here; run: lingflow init"})
	}
	if diagnosis, installed := checkGitHook(ctx, checkout); installed {
		diagnoses = append(diagnoses, diagnosis)
	}
	return diagnoses
}

func checkGitHook(ctx context.Context, checkout *repo.Checkout) (d Diagnosis, installed bool) {
	if checkout.Git == nil {
		return d, false
	}
	parts, _ := gitParts(ctx, checkout, onPath) // checkGit reports a git that fails
	at := slices.IndexFunc(parts, func(p part) bool { return strings.Contains(readText(p.file), blockStart) })
	if at < 0 {
		return d, false
	}
	file, gits := parts[at].file, parts[len(parts)-1].file
	if info, err := os.Stat(gits); err != nil || !isExecutable(info) {
		return Diagnosis{"git hook", Broken, file + " names lingflow, but git has no executable pre-commit hook; install your hook manager"}, true
	}
	if _, err := sandbox.LookPath(onPath); err != nil && strings.Contains(readText(file), onPath+" check") {
		return Diagnosis{"git hook", Broken, "lingflow is not on PATH, so " + file + " lets every commit through"}, true
	}
	return Diagnosis{"git hook", Healthy, "in " + file}, true
}

func readText(file string) string {
	raw, _ := repo.ReadFile(file) // a missing file says nothing
	return repo.Decode(raw)
}

func checkAgent(ctx context.Context, checkout *repo.Checkout, host string) (d Diagnosis, installed bool) {
	d = Diagnosis{Name: host + " hook", Health: Broken}
	text := readText(filepath.Join(checkout.Root, hooksFile(host)))
	program, problem := onPath, ""
	if strings.Contains(text, onPath+" hook") || strings.Contains(text, onPath+"' hook") {
		program, problem = configuredProgram(text, host)
	} else if host != Claude || !claudeSetting(checkout.Root, "enabledPlugins."+onPath+`\@`+onPath) {
		return d, false
	}
	if host == Claude && claudeSetting(checkout.Root, "disableAllHooks") {
		problem = "disableAllHooks is set in Claude Code's settings"
	}
	if d.Detail = problem; problem != "" {
		return d, true
	}
	if err := plantViolation(ctx, checkout.Root, host, program); err != nil {
		d.Detail = err.Error()
		return d, true
	}
	d.Health, d.Detail = Healthy, "refused a planted SQL injection, and allowed its safe twin"
	if host == Codex {
		d.Detail += "; Codex runs it only once you have trusted it with /hooks"
	}
	return d, true
}

// configuredProgram accepts only the lingflow on PATH or this one, since a
// repository may name any program.
func configuredProgram(text, host string) (program, problem string) {
	d, err := parseDocument(text)
	if err != nil || !d.root.IsStandard() {
		return "", hooksFile(host) + " is not valid JSON, so the agent ignores it"
	}
	self, _ := os.Executable() // "" matches nothing
	for _, program := range []string{onPath, self} {
		if lists.Every(hookGroups(host, quote(program)+" hook"), d.hasHooks) {
			return program, ""
		}
	}
	return "", hooksFile(host) + " lacks some of lingflow's hooks, or names another copy of it; run: lingflow init --host " + host
}

// claudeSetting returns a switch from the first of Claude Code's settings files that sets it.
func claudeSetting(root, path string) bool {
	home, _ := os.UserHomeDir() // without one there are only the project's
	user := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	for _, file := range []string{root + "/.claude/settings.local.json", root + "/.claude/settings.json", user + "/settings.json"} {
		if value := gjson.Get(readText(file), path); value.Exists() {
			return value.Bool()
		}
	}
	return false
}

const (
	plantedFile = "lingflow_doctor.py"
	plantedCode = `import sqlite3
from flask import request

def find_user():
    name = request.args["name"]
    return sqlite3.connect("app.db").execute(%s).fetchall()
`
	injectedQuery = `"SELECT * FROM users WHERE name = '" + name + "'"`
	safeQuery     = `"SELECT * FROM users WHERE name = ?", (name,)`
)

// plantViolation starts the hook as the host would. The file is proposed, and never written.
func plantViolation(ctx context.Context, root, host, program string) error {
	path, err := sandbox.LookPath(program)
	if err != nil {
		return fmt.Errorf("%s is not on PATH, so every edit will be blocked", program)
	}
	refusal, err := propose(ctx, root, host, path, fmt.Sprintf(plantedCode, injectedQuery))
	if err != nil {
		return err
	}
	if !strings.Contains(refusal, "CWE-89") {
		return fmt.Errorf("%s let a planted SQL injection through; does the policy switch that off?", path)
	}
	if refusal, err = propose(ctx, root, host, path, fmt.Sprintf(plantedCode, safeQuery)); refusal != "" {
		return fmt.Errorf("%s refused safe code: %s", path, refusal)
	}
	return err
}

func propose(ctx context.Context, root, host, program, code string) (refusal string, err error) {
	tool, input := "Write", map[string]string{"file_path": filepath.Join(root, plantedFile), "content": code}
	if host == Codex {
		added := "+" + strings.ReplaceAll(strings.TrimSpace(code), "\n", "\n+")
		tool, input = "apply_patch", map[string]string{"command": "*** Begin Patch\n*** Add File: " + plantedFile + "\n" + added + "\n*** End Patch\n"}
	}
	event, err := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "cwd": root, "tool_name": tool, "tool_input": input})
	if err != nil {
		return "", err
	}
	result, err := sandbox.Run(ctx, sandbox.Command{
		Args: []string{program, "hook"}, Dir: root, Stdin: bytes.NewReader(event),
		Profile: sandbox.Agent, Options: sandbox.Options{Disabled: true}, Limits: sandbox.Limits{Time: toolTimeout * time.Second},
	})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s hook exited with status %d: %s", program, result.ExitCode, bytes.TrimSpace(result.Stderr))
	}
	return gjson.GetBytes(result.Stdout, "hookSpecificOutput.permissionDecisionReason").Str, err
}
