// Package codex is the backend that runs Codex headless.
package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

type backend struct{ host.Host }

// Open is an [agent.Opener].
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	found, err := host.Find("codex", "@openai/codex", model, settings)
	return backend{found}, err
}

func (b backend) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	return b.Play(ctx, request, b.prepare)
}

func (b backend) prepare(s *host.Session) (sandbox.Command, host.Stream, error) {
	model, err := b.configure(s)
	command := s.Command([]string{
		b.Program, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox", sandboxMode(s.Request), "-",
	})
	command.Env = append(command.Env, "CODEX_HOME="+s.Dir)
	// The prompt carries the schema, since --output-schema takes only OpenAI's strict subset.
	command.Stdin = strings.NewReader(s.Request.PromptWithSchema())
	return command, &stream{request: s.Request, model: model, price: b.Settings.Models[model].Price}, errors.Join(err, s.ShareLogin(usersFile("auth.json")))
}

// Unpriced implements [agent.Unpriced].
func (b backend) Unpriced() error {
	_, model, _ := b.usersConfig() // asking reports a file that cannot be read
	return b.Settings.Unpriced(model)
}

func usersFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(os.Getenv("HOME"), ".codex")), name)
}

// sandboxMode leaves the walls to lingflow's sandbox, inside which Codex's own cannot mount.
func sandboxMode(request agent.Request) string {
	switch {
	case request.Sandbox.Protects():
		return "danger-full-access"
	case request.CanWrite == nil:
		return "read-only"
	}
	return "workspace-write"
}

type table = map[string]any

// loginKeys are the parts of the user's configuration that log in and pick a model.
const loginKeys = `model model_provider model_providers model_reasoning_effort model_context_window model_verbosity service_tier oss_provider
	openai_base_url chatgpt_base_url forced_login_method forced_chatgpt_workspace_id cli_auth_credentials_store analytics`

// usersConfig returns the user's loginKeys, and the model's name if it is known.
func (b backend) usersConfig() (table, string, error) {
	config, file := table{}, usersFile("config.toml")
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	if err := toml.Unmarshal(text, &config); err != nil {
		return nil, "", fmt.Errorf("%s: %w", file, err)
	}
	config = host.Keep(config, loginKeys)
	if b.Model != "" {
		config["model"] = b.Model
	}
	model, _ := config["model"].(string)
	return config, model, nil
}

// configure writes the session's config.toml, and returns the model's name if it is known.
func (b backend) configure(s *host.Session) (string, error) {
	config, model, err := b.usersConfig()
	if err != nil {
		return "", err
	}
	maps.Copy(config, table{
		"developer_instructions": s.Request.System, "approval_policy": "never", "web_search": "disabled",
		"check_for_update_on_startup": false, "project_doc_max_bytes": 0, "allow_login_shell": false,
		"features": table{"hooks": false, "plugins": false, "apps": false, "multi_agent": false, "shell_tool": s.Request.Workspace != ""},
		"skills":   table{"include_instructions": false},
		// Codex loads a project's .codex folder only if it trusts the project.
		"projects": table{cmp.Or(s.Request.Workspace, "/"): table{"trust_level": "untrusted"}},
	})
	if s.HasTools() {
		config["mcp_servers"] = table{"lingflow": table{
			"url": s.URL + "/mcp", "http_headers": table{"Authorization": "Bearer " + s.Token}, "required": true,
			"default_tools_approval_mode": "approve", "tool_timeout_sec": b.Settings.Timeout.Seconds(),
		}}
	}
	text, err := toml.Marshal(config)
	if err != nil {
		return "", err
	}
	return model, os.WriteFile(filepath.Join(s.Dir, "config.toml"), text, 0o600)
}
