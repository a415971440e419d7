// Package userconfig finds what belongs to the user and not to a repository:
// their configuration, and the folders for lingflow's state and cache.
package userconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/strictyaml"
)

// ConfigDir returns the folder of config.yaml.
func ConfigDir() (string, error) { return folder("XDG_CONFIG_HOME", ".config") }

// StateDir returns the folder of runs, approvals and tokens.
func StateDir() (string, error) { return folder("XDG_STATE_HOME", ".local/state") }

// CacheDir returns the folder of what can be deleted without loss.
func CacheDir() (string, error) { return folder("XDG_CACHE_HOME", ".cache") }

func folder(variable, underHome string) (string, error) {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "lingflow"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("set HOME or %s: %w", variable, err)
	}
	return filepath.Join(home, underHome, "lingflow"), nil
}

// Section decodes one top-level key of the user's config.yaml into out, which
// keeps its value where the file or the key is missing.
func Section(key string, out any) error {
	dir, err := ConfigDir()
	if err != nil {
		return nil //nolint:nilerr // without a home there is no configuration
	}
	file := filepath.Join(dir, "config.yaml")
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var document struct {
		Agents   yaml.Node `yaml:"agents"`
		Sandbox  yaml.Node `yaml:"sandbox"`
		Database yaml.Node `yaml:"database"`
	}
	if err := strictyaml.Decode(file, raw, &document); err != nil {
		return err
	}
	sections := map[string]*yaml.Node{"agents": &document.Agents, "sandbox": &document.Sandbox, "database": &document.Database}
	return strictyaml.DecodeNode(file, sections[key], out)
}
