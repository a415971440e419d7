package agent

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// Settings is the "agents" section of the user's configuration.
type Settings struct {
	// Default is the backend of every role that Roles leaves out.
	Default string            `yaml:"default"`
	Roles   map[string]string `yaml:"roles"`
	// Timeout is how long one request to a role may take.
	Timeout time.Duration `yaml:"timeout"`
	// IdleTimeout is how long a model or an agent host may stay silent.
	IdleTimeout time.Duration `yaml:"idle_timeout"`
	// MaxTurns is how many times a role may call its model for one request.
	MaxTurns uint16 `yaml:"max_turns"`
	// Retries is how often a failing provider is tried again.
	Retries *uint8 `yaml:"retries"`
	// Models holds what lingflow cannot know about a model, by its name.
	Models map[string]Model `yaml:"models"`
}

// Model says where a model is served and what it costs.
type Model struct {
	BaseURL string `yaml:"base_url"`
	// KeyEnv names the variable that holds the key.
	KeyEnv string `yaml:"key_env"`
	// API picks one of OpenAI's two protocols.
	API             string `yaml:"api" choices:"chat,responses"`
	MaxOutputTokens uint32 `yaml:"max_output_tokens"`
	ContextTokens   uint32 `yaml:"context_tokens"`
	Price           *Price `yaml:"price"`
}

// WithDefaults fills in what the user left out.
func (s Settings) WithDefaults() Settings {
	s.Timeout = cmp.Or(max(s.Timeout, 0), 30*time.Minute)
	s.IdleTimeout = cmp.Or(max(s.IdleTimeout, 0), 10*time.Minute)
	s.MaxTurns = cmp.Or(s.MaxTurns, 100)
	s.Retries = cmp.Or(s.Retries, new(uint8(6)))
	return s
}

// Unpriced implements [Unpriced] for a backend on this model.
func (s Settings) Unpriced(model string) error {
	if model == "" {
		return errors.New("the model is not named, so its price is unknown. Name it after a colon, as in --agent codex:MODEL, and give its price in config.yaml")
	}
	if s.Models[model].Price != nil {
		return nil
	}
	dir, err := userconfig.ConfigDir()
	if err != nil {
		return err
	}
	return fmt.Errorf("the price of %s is unknown. Merge this into %s, with each PRICE in US dollars for a million tokens:\n"+
		"agents: {models: {%[1]q: {price: {input: PRICE, output: PRICE, cache_read: PRICE, cache_write: PRICE}}}}", model, filepath.Join(dir, "config.yaml"))
}

// Endpoint returns a model's address and key. The maker's variables, such as
// OPENAI_API_KEY, apply unless the model has an address of its own: a key for one
// server is never sent to another.
func (m Model) Endpoint(maker, makersURL string) (address, key string, err error) {
	address, variable := m.BaseURL, m.KeyEnv
	if address == "" {
		address, variable = cmp.Or(os.Getenv(maker+"_BASE_URL"), makersURL), cmp.Or(variable, maker+"_API_KEY")
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", "", fmt.Errorf("the model's address must start with http:// or https://, in base_url or %s_BASE_URL", maker)
	}
	key = strings.TrimSpace(os.Getenv(variable))
	if key == "" && (address == makersURL || m.KeyEnv != "") {
		return "", "", fmt.Errorf("%s is not set", variable)
	}
	return address, key, nil
}
