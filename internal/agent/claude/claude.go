// Package claude is the backend that runs Claude Code headless.
package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

type backend struct {
	program, model string
	settings       agent.Settings
}

// Open is an [agent.Opener]. Without a model, Claude Code uses the user's own.
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	program, err := host.Find("claude", "@anthropic-ai/claude-code")
	return backend{program, model, settings.WithDefaults()}, err
}

func (b backend) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	session, err := host.Begin(ctx, request, b.settings)
	if err != nil {
		return agent.Answer{}, err
	}
	defer session.Close()
	command, err := b.command(session)
	if err != nil {
		return agent.Answer{}, fmt.Errorf("%w: %w", agent.ErrSetup, err)
	}
	heard := &stream{request: session.Request, messages: map[string]agent.Usage{}}
	result, err := session.Run(command, heard.hear)
	return heard.answer(), heard.failure(result, err)
}

func (b backend) command(s *host.Session) (sandbox.Command, error) {
	own := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	account := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME")), ".claude.json")
	if err := errors.Join(
		s.ShareLogin(filepath.Join(own, ".credentials.json")),
		writeJSON(s, "lingflow-settings.json", settings(s, pick(filepath.Join(own, "settings.json"), loginSettings))),
		writeJSON(s, "lingflow-mcp.json", servers(s)),
		writeJSON(s, ".claude.json", pick(account, loginAccount)),
		os.WriteFile(filepath.Join(s.Dir, "lingflow-role.md"), []byte(s.Request.System), 0o600),
	); err != nil {
		return sandbox.Command{}, err
	}
	command := s.Command(b.arguments(s))
	command.Stdin = strings.NewReader(s.Request.Prompt)
	command.Env = append(command.Env, "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		"ENABLE_TOOL_SEARCH=false", "CLAUDE_CODE_MAX_RETRIES="+strconv.Itoa(int(*b.settings.Retries)),
		"MCP_TOOL_TIMEOUT="+strconv.FormatInt(b.settings.Timeout.Milliseconds(), 10))
	// On macOS the login is in the keychain, under a name that depends on this folder.
	if runtime.GOOS != "darwin" {
		command.Env = append(command.Env, "CLAUDE_CONFIG_DIR="+s.Dir)
	}
	return command, nil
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
		b.program, "-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--disable-slash-commands",
		"--setting-sources", "", "--settings", filepath.Join(s.Dir, "lingflow-settings.json"),
		"--strict-mcp-config", "--mcp-config", filepath.Join(s.Dir, "lingflow-mcp.json"),
		"--tools", tools, "--permission-mode", "dontAsk", "--allowedTools", "Read,Glob,Grep,Bash,mcp__lingflow",
		"--max-turns", strconv.Itoa(int(b.settings.MaxTurns)), system, filepath.Join(s.Dir, "lingflow-role.md"),
	}
	if b.model != "" {
		args = append(args, "--model="+b.model)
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
	picked := object{}
	if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &picked) != nil || picked == nil {
		return object{} // Claude Code also goes on without a missing or faulty file
	}
	maps.DeleteFunc(picked, func(key string, _ any) bool { return !slices.Contains(strings.Fields(keys), key) })
	return picked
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
