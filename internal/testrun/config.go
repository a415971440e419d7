package testrun

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/policy"
)

// ConfigFile is where a project says how it is tested, within its policy folder.
const ConfigFile = "testing.yaml"

const (
	defaultTimeout        = 10 * time.Minute
	defaultMutationBudget = 2 * time.Minute
)

// Config is testing.yaml. The zero Config detects everything.
type Config struct {
	Packages []PackageConfig `yaml:"packages"`
	// MutationBudget is how long mutants may be tried.
	MutationBudget Duration `yaml:"mutation_budget"`
}

// PackageConfig adds to, or replaces, what is detected in one folder.
type PackageConfig struct {
	Path string `yaml:"path"`
	// Runner is detected if empty. "none" runs nothing there.
	Runner string `yaml:"runner" choices:"pytest,django,go,jest,vitest,mocha,node,maven,gradle,none"`
	// Setup are shell commands that run once before the tests.
	Setup []string `yaml:"setup"`
	// Command starts the runner. With JUnit it may be any shell command.
	Command string            `yaml:"command"`
	Env     map[string]string `yaml:"env"`
	// Verify are the project's own linters and type checkers, for a run's final gate.
	Verify []string `yaml:"verify"`
	// JUnit and Coverage are patterns for the reports that Command writes.
	JUnit    policy.Globs `yaml:"junit"`
	Coverage policy.Globs `yaml:"coverage"`
	Timeout  Duration     `yaml:"timeout"`
}

// LoadConfig reads a policy's testing.yaml.
func LoadConfig(p *policy.Policy) (Config, error) {
	var config Config
	return config, p.Decode(ConfigFile, &config)
}

// Budget returns the time that mutation may take.
func (c Config) Budget() time.Duration { return c.MutationBudget.or(defaultMutationBudget) }

// Validate implements strictyaml.Validator.
func (c *PackageConfig) Validate() error {
	c.Path = path.Clean(strings.ReplaceAll(c.Path, `\`, "/"))
	switch {
	case !filepath.IsLocal(c.Path):
		return fmt.Errorf("path %q must be a folder within the project", c.Path)
	case len(c.JUnit) > 0 && c.Command == "":
		return errors.New("junit needs the command that writes it")
	case len(c.JUnit) > 0 && c.Runner != "":
		return errors.New("give runner or junit, not both: a known runner needs no report")
	case len(c.Coverage) > 0 && len(c.JUnit) == 0:
		return errors.New("coverage needs command and junit; lingflow measures a known runner itself")
	}
	for name := range c.Env {
		if name == "" || strings.ContainsAny(name, "= \x00") {
			return fmt.Errorf("%q is not a variable's name", name)
		}
	}
	return nil
}

// Duration is a positive time, written with its unit.
type Duration time.Duration

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	value, err := time.ParseDuration(strings.ReplaceAll(string(text), " ", ""))
	if err != nil || value <= 0 {
		return fmt.Errorf("%q is not a time such as 90s or 10m", text)
	}
	*d = Duration(value)
	return nil
}

func (d Duration) or(fallback time.Duration) time.Duration {
	if d == 0 {
		return fallback
	}
	return time.Duration(d)
}
