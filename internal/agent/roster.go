package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// Opener makes a backend from what follows the colon in its name. It must spend nothing and run nothing.
type Opener func(argument string, settings Settings) (Backend, error)

// Registry holds the kinds of backend by the part of their name before any colon.
type Registry map[string]Opener

// ErrNoneChosen is the [ErrSetup] of a user who has chosen no backend.
var ErrNoneChosen = errors.New("no backend is chosen")

// Roster is a [Backend] that hands each request to the backend of its role.
type Roster struct {
	flag     string
	settings Settings
	backends map[string]Backend
}

// Choose opens the backend named by the --agent flag for every role, or without
// the flag, those of the user's configuration. It never picks one by itself.
func (r Registry) Choose(flag string) (*Roster, error) {
	roster := &Roster{flag: anchor(strings.TrimSpace(flag)), backends: map[string]Backend{}}
	if err := userconfig.Section("agents", &roster.settings); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSetup, err)
	}
	settings := &roster.settings
	if roster.flag != "" {
		settings.Default, settings.Roles = roster.flag, nil
	}
	for _, name := range append(slices.Sorted(maps.Values(settings.Roles)), settings.Default) {
		if name == "" || roster.backends[name] != nil {
			continue
		}
		backend, err := r.open(name, *settings)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrSetup, err)
		}
		roster.backends[name] = backend
	}
	if len(roster.backends) == 0 {
		return nil, noneChosen("")
	}
	return roster, nil
}

func (r Registry) open(name string, settings Settings) (Backend, error) {
	kind, argument, _ := strings.Cut(name, ":")
	opener, ok := r[strings.ToLower(kind)]
	if !ok {
		return nil, fmt.Errorf("%q is not a backend; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(r)), ", "))
	}
	// A relative path would let whichever repository the user is in supply the program.
	if strings.EqualFold(kind, "cmd") && anchor(name) != name {
		return nil, fmt.Errorf("%s: in config.yaml, the program's path must start with / or ~/", name)
	}
	return opener(strings.TrimSpace(argument), settings)
}

// anchor makes the path of a cmd: backend mean the same from any folder.
func anchor(name string) string {
	kind, path, _ := strings.Cut(name, ":")
	path = strings.TrimSpace(path)
	if !strings.EqualFold(kind, "cmd") || path == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "~/") {
		return name
	}
	if _, err := os.Stat(path); err != nil && !strings.Contains(path, "/") {
		return name // a program on PATH
	}
	absolute, _ := filepath.Abs(path) // opening it reports a lost working directory
	return "cmd:" + absolute
}

// Flag returns the --agent flag in a form that can be stored and given to [Registry.Choose] from any folder.
func (r *Roster) Flag() string { return r.flag }

// Name returns the name of a role's backend, or "" if it has none.
func (r *Roster) Name(role string) string { return cmp.Or(r.settings.Roles[role], r.settings.Default) }

// Holds returns nil, or why a budget that is only in dollars cannot stop one of the backends.
func (r *Roster) Holds(budget Budget) error {
	if budget.USD == 0 || budget.Tokens > 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(r.backends)) {
		if backend, ok := r.backends[name].(Unpriced); ok {
			if err := backend.Unpriced(); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

// Ask implements [Backend].
func (r *Roster) Ask(ctx context.Context, request Request) (Answer, error) {
	backend := r.backends[r.Name(request.Role)]
	if backend == nil {
		return Answer{}, noneChosen(" for the " + request.Role)
	}
	return backend.Ask(ctx, request)
}

// Installed returns the agent hosts that are on PATH. It runs none of them.
func Installed() []string {
	return slices.DeleteFunc([]string{"claude", "codex"}, func(name string) bool {
		_, err := sandbox.LookPath(name)
		return err != nil
	})
}

func noneChosen(role string) error {
	installed := "Neither claude nor codex is on PATH"
	if hosts := Installed(); len(hosts) > 0 {
		installed = "Installed here: " + strings.Join(hosts, ", ")
	}
	dir, _ := userconfig.ConfigDir() // without a home, the file's name alone must do
	return fmt.Errorf("%w: %w%s. %s.\nPass --agent with claude, codex, anthropic:MODEL, openai:MODEL or cmd:PATH, or set agents.default in %s",
		ErrSetup, ErrNoneChosen, role, installed, filepath.Join(dir, "config.yaml"))
}
