// Package codex is the backend that runs Codex headless.
package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/host"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// backend is a host that counts tokens but does not price them.
type backend struct{ host.Host }

// Open is an [agent.Opener].
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	found, err := host.Kind{Name: "codex", Package: "@openai/codex", Prepare: prepare}.Find(model, settings)
	return backend{found}, err
}

func prepare(s *host.Session) (sandbox.Command, host.Stream, error) {
	config, model, err := usersConfig(s.Host.Model)
	if err != nil {
		return sandbox.Command{}, nil, err
	}
	maps.Copy(config, sessionConfig(s))
	// The prompt carries the schema, since --output-schema takes only OpenAI's strict subset.
	command := s.Command(s.Request.PromptWithSchema(),
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox", sandboxMode(s.Request), "-")
	command.Env = append(command.Env, "CODEX_HOME="+s.Dir)
	return command, &stream{request: s.Request, model: model, price: s.Host.Settings.Models[model].Price},
		errors.Join(s.Write("config.toml", config, toml.Marshal), s.ShareLogin(usersFile("auth.json")))
}

// Unpriced implements [agent.Unpriced].
func (b backend) Unpriced() error {
	_, model, _ := usersConfig(b.Model) // asking reports a file that cannot be read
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

// usersConfig returns the user's loginKeys with any model chosen for lingflow, and the model's name if it is known.
func usersConfig(chosen string) (table, string, error) {
	config, file := table{}, usersFile("config.toml")
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	if err := toml.Unmarshal(text, &config); err != nil {
		return nil, "", fmt.Errorf("%s: %w", file, err)
	}
	config = host.Keep(config, loginKeys)
	if chosen != "" {
		config["model"] = chosen
	}
	model, _ := config["model"].(string)
	return config, model, nil
}

// sessionConfig gives Codex the role and lingflow's tool, and turns off all that it would load by itself.
func sessionConfig(s *host.Session) table {
	config := table{
		"developer_instructions": s.Request.System, "approval_policy": "never", "web_search": "disabled",
		"check_for_update_on_startup": false, "project_doc_max_bytes": 0, "allow_login_shell": false,
		"features": table{"hooks": false, "plugins": false, "apps": false, "multi_agent": false, "shell_tool": s.Request.Workspace != ""},
		"skills":   table{"include_instructions": false},
		// Codex loads a project's .codex folder only if it trusts the project.
		"projects": table{cmp.Or(s.Request.Workspace, "/"): table{"trust_level": "untrusted"}},
	}
	if s.HasTools() {
		config["mcp_servers"] = table{"lingflow": table{
			"url": s.URL + "/mcp", "http_headers": s.Headers(), "required": true,
			"default_tools_approval_mode": "approve", "tool_timeout_sec": s.Host.Settings.Timeout.Seconds(),
		}}
	}
	return config
}
