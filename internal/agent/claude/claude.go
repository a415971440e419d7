// Package claude is the backend that runs Claude Code headless.
package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

type backend struct{ host.Host }

// Open is an [agent.Opener].
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	found, err := host.Find("claude", "@anthropic-ai/claude-code", model, settings)
	return backend{found}, err
}

func (b backend) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	return b.Play(ctx, request, b.prepare)
}

func (b backend) prepare(s *host.Session) (sandbox.Command, host.Stream, error) {
	own := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	account := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME")), ".claude.json")
	if err := errors.Join(
		s.ShareLogin(filepath.Join(own, ".credentials.json")),
		writeJSON(s, "lingflow-settings.json", settings(s, pick(filepath.Join(own, "settings.json"), loginSettings))),
		writeJSON(s, "lingflow-mcp.json", servers(s)),
		writeJSON(s, ".claude.json", pick(account, loginAccount)),
		os.WriteFile(filepath.Join(s.Dir, "lingflow-role.md"), []byte(s.Request.System), 0o600),
	); err != nil {
		return sandbox.Command{}, nil, err
	}
	command := s.Command(b.arguments(s))
	command.Stdin = strings.NewReader(s.Request.Prompt)
	command.Env = append(command.Env, "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		"ENABLE_TOOL_SEARCH=false", "CLAUDE_CODE_MAX_RETRIES="+strconv.Itoa(int(*b.Settings.Retries)),
		"MCP_TOOL_TIMEOUT="+strconv.FormatInt(b.Settings.Timeout.Milliseconds(), 10))
	// On macOS the login is in the keychain, under a name that depends on this folder.
	if runtime.GOOS != "darwin" {
		command.Env = append(command.Env, "CLAUDE_CONFIG_DIR="+s.Dir)
	}
	return command, &stream{request: s.Request, messages: map[string]agent.Usage{}}, nil
}

func (b backend) arguments(s *host.Session) []string {
	request := s.Request
	tools, system := "Read,Glob,Grep", "--append-system-prompt-file"
	if request.Workspace == "" {
		tools, system = "", "--system-prompt-file" // a question needs none of the host's advice on coding
	} else if request.CanWrite != nil {
		tools += ",Write,Edit,Bash"
	}
	args := []string{
		b.Program, "-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--disable-slash-commands",
		"--setting-sources", "", "--settings", filepath.Join(s.Dir, "lingflow-settings.json"),
		"--strict-mcp-config", "--mcp-config", filepath.Join(s.Dir, "lingflow-mcp.json"),
		"--tools", tools, "--permission-mode", "dontAsk", "--allowedTools", "Read,Glob,Grep,Bash,mcp__lingflow",
		"--max-turns", strconv.Itoa(int(b.Settings.MaxTurns)), system, filepath.Join(s.Dir, "lingflow-role.md"),
	}
	if b.Model != "" {
		args = append(args, "--model="+b.Model)
	}
	if request.Budget.USD > 0 {
		args = append(args, "--max-budget-usd", strconv.FormatFloat(request.Budget.USD, 'f', -1, 64))
	}
	if len(request.Schema) > 0 {
		args = append(args, "--json-schema", string(request.Schema))
	}
	return args
}

type object = map[string]any

// Of the user's own files, only what logs in and picks a model is passed on.
const (
	loginSettings = "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh forceLoginMethod forceLoginOrgUUID env model effortLevel"
	loginAccount  = "oauthAccount primaryApiKey customApiKeyResponses userID hasCompletedOnboarding"
)

func pick(file, keys string) object {
	var all object
	text, _ := os.ReadFile(file) // Claude Code also goes on without a missing or faulty file
	_ = json.Unmarshal(text, &all)
	return host.Keep(all, keys)
}

// settings adds a hook that is the only thing to allow a write, so that a hook that fails allows none.
func settings(s *host.Session, user object) object {
	user["hooks"] = object{"PreToolUse": []object{{
		"matcher": "Write|Edit|NotebookEdit",
		"hooks":   []object{{"type": "http", "url": s.URL + "/write", "headers": authorization(s)}},
	}}}
	return user
}

func servers(s *host.Session) object {
	named := object{}
	if s.HasTools() {
		named["lingflow"] = object{"type": "http", "url": s.URL + "/mcp", "headers": authorization(s)}
	}
	return object{"mcpServers": named}
}

func authorization(s *host.Session) object { return object{"Authorization": "Bearer " + s.Token} }

func writeJSON(s *host.Session, name string, value object) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.Dir, name), text, 0o600)
}
