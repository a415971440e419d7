package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// Options loosen the sandbox. They come from flags, never from a repository, and
// add to the user's configuration.
type Options struct {
	AllowNetwork bool `json:"allow_network,omitempty"`
	Disabled     bool `json:"disabled,omitempty"`
}

// With returns options that loosen the sandbox as far as either of two does.
func (o Options) With(other Options) Options {
	return Options{AllowNetwork: o.AllowNetwork || other.AllowNetwork, Disabled: o.Disabled || other.Disabled}
}

// CanMount reports whether [Command.Throwaway] can drop writes. It cannot on
// macOS, or with the sandbox off.
func (o Options) CanMount() bool { return hasMounts && o.Protects() }

// Protects reports whether neither a flag nor the user's configuration has turned the sandbox off.
func (o Options) Protects() bool {
	settings, _ := loadSettings(o) // running a command reports a faulty configuration
	return !settings.Disabled
}

// Settings is the "sandbox" section of the user's configuration.
type Settings struct {
	Disabled     bool `yaml:"disabled"`
	AllowNetwork bool `yaml:"allow_network"`
	// Ports are the local TCP ports that project code may reach, by name.
	Ports map[string]Port `yaml:"ports"`
	// Readable holds paths that project code may read, such as an unusual toolchain.
	Readable []Path `yaml:"readable"`
	// AgentWritable holds paths that agent programs may write.
	AgentWritable []Path `yaml:"agent_writable"`
	// PassEnv names variables that project code inherits.
	PassEnv []string `yaml:"pass_env"`

	Timeout   time.Duration `yaml:"timeout"`
	MemoryMB  uint32        `yaml:"memory_mb"`
	Processes uint32        `yaml:"processes"`
	OutputMB  uint32        `yaml:"output_mb"`
}

// Port is a TCP port.
type Port int

// Validate implements strictyaml.Validator.
func (p Port) Validate() error {
	if p < 1 || p > 65535 {
		return fmt.Errorf("%d is not a port; choose from 1 to 65535", p)
	}
	return nil
}

// Path is an absolute path, which users may start with "~/".
type Path string

// UnmarshalText expands the home folder.
func (p *Path) UnmarshalText(text []byte) error {
	path := string(text)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(os.Getenv("HOME"), rest)
	}
	if !filepath.IsAbs(path) {
		return fmt.Errorf("%q must start with / or ~/", text)
	}
	*p = Path(filepath.Clean(path))
	return nil
}

func loadSettings(options Options) (Settings, error) {
	var settings Settings
	err := userconfig.Section("sandbox", &settings)
	settings.Disabled = settings.Disabled || options.Disabled
	settings.AllowNetwork = settings.AllowNetwork || options.AllowNetwork
	return settings, err
}

const (
	megabyte         = 1 << 20
	defaultTime      = 30 * time.Minute
	defaultMemory    = 8192 * megabyte
	defaultProcesses = 1024
	defaultOutput    = 256 * megabyte
)

func (s Settings) limits(asked Limits) Limits {
	return Limits{
		Time:      cmp.Or(asked.Time, max(s.Timeout, 0), defaultTime),
		Memory:    cmp.Or(asked.Memory, int64(s.MemoryMB)*megabyte, defaultMemory),
		Processes: cmp.Or(asked.Processes, int(s.Processes), defaultProcesses),
		Output:    cmp.Or(asked.Output, int64(s.OutputMB)*megabyte, defaultOutput),
	}
}
