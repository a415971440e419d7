// Package claude is the backend that runs Claude Code headless.
package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// Open is an [agent.Opener].
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	return host.Kind{Name: "claude", Package: "@anthropic-ai/claude-code", Prepare: prepare}.Find(model, settings)
}

// The files that lingflow adds to the session's folder.
const (
	settingsFile = "lingflow-settings.json"
	serversFile  = "lingflow-mcp.json"
	roleFile     = "lingflow-role.md"
)

func prepare(s *host.Session) (sandbox.Command, host.Stream, error) {
	own := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	account := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME")), ".claude.json")
	if err := errors.Join(
		s.ShareLogin(filepath.Join(own, ".credentials.json")),
		s.Write(settingsFile, withWriteHook(s, readKeys(filepath.Join(own, "settings.json"), loginSettings)), json.Marshal),
		s.Write(serversFile, servers(s), json.Marshal),
		s.Write(".claude.json", readKeys(account, loginAccount), json.Marshal),
		os.WriteFile(s.Path(roleFile), []byte(s.Request.System), 0o600),
	); err != nil {
		return sandbox.Command{}, nil, err
	}
	command := s.Command(s.Request.Prompt, arguments(s)...)
	command.Env = append(command.Env, "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		"ENABLE_TOOL_SEARCH=false", "CLAUDE_CODE_MAX_RETRIES="+strconv.Itoa(int(*s.Host.Settings.Retries)),
		"MCP_TOOL_TIMEOUT="+strconv.FormatInt(s.Host.Settings.Timeout.Milliseconds(), 10))
	// On macOS the login is in the keychain, under a name that depends on this folder.
	if runtime.GOOS != "darwin" {
		command.Env = append(command.Env, "CLAUDE_CONFIG_DIR="+s.Dir)
	}
	return command, &stream{request: s.Request, messages: map[string]agent.Usage{}}, nil
}

func arguments(s *host.Session) []string {
	request := s.Request
	tools, system := "Read,Glob,Grep", "--append-system-prompt-file"
	if request.Workspace == "" {
		tools, system = "", "--system-prompt-file" // a question needs none of the host's advice on coding
	} else if request.CanWrite != nil {
		tools += ",Write,Edit,Bash"
	}
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--disable-slash-commands",
		"--setting-sources", "", "--settings", s.Path(settingsFile),
		"--strict-mcp-config", "--mcp-config", s.Path(serversFile),
		"--tools", tools, "--permission-mode", "dontAsk", "--allowedTools", "Read,Glob,Grep,Bash,mcp__lingflow",
		"--max-turns", strconv.Itoa(int(s.Host.Settings.MaxTurns)), system, s.Path(roleFile),
	}
	if s.Host.Model != "" {
		args = append(args, "--model="+s.Host.Model)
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

func readKeys(file, keys string) object {
	var all object
	text, _ := os.ReadFile(file) // Claude Code also goes on without a missing or faulty file
	_ = json.Unmarshal(text, &all)
	return host.Keep(all, keys)
}

// withWriteHook adds a hook that is the only thing to allow a write, so that a hook that fails allows none.
func withWriteHook(s *host.Session, user object) object {
	user["hooks"] = object{"PreToolUse": []object{{
		"matcher": "Write|Edit|NotebookEdit",
		"hooks":   []object{{"type": "http", "url": s.URL + "/write", "headers": s.Headers()}},
	}}}
	return user
}

func servers(s *host.Session) object {
	named := object{}
	if s.HasTools() {
		named["lingflow"] = object{"type": "http", "url": s.URL + "/mcp", "headers": s.Headers()}
	}
	return object{"mcpServers": named}
}
