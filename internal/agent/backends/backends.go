// Package backends knows every backend. It links the model makers' SDKs, which are
// slow to build, so only faces import it; other packages take an [agent.Backend].
package backends

import (
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/anthropic"
	"github.com/lingflow/lingflow/internal/agent/claude"
	"github.com/lingflow/lingflow/internal/agent/codex"
	"github.com/lingflow/lingflow/internal/agent/command"
	"github.com/lingflow/lingflow/internal/agent/openai"
)

var registered sync.Map // of agent.Opener, by kind

// Register adds a program's own kind of backend, which users then choose as
// "kind" or "kind:ARGUMENT". It replaces one of the same name.
func Register(kind string, opener agent.Opener) { registered.Store(strings.ToLower(kind), opener) }

// Choose is [agent.Registry.Choose] over the built-in and the registered backends.
func Choose(flag string) (*agent.Roster, error) {
	registry := agent.Registry{"cmd": command.Open, "claude": claude.Open, "codex": codex.Open, "anthropic": anthropic.Open, "openai": openai.Open}
	for kind, opener := range registered.Range {
		registry[kind.(string)] = opener.(agent.Opener)
	}
	return registry.Choose(flag)
}
