package sandbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// plan is a command with every choice made. A supervisor carries it out.
type plan struct {
	Args, Env  []string
	Wrapper    []string // a program that starts the command
	Dir        string
	Limits     Limits
	Disabled   bool
	Network    bool
	Ports      []int
	Mounts     []mount
	Temp       string
	ToolPlaces *toolPlaces // set for an agent

	ownsTemp bool
	watching
}

func newPlan(command Command) (*plan, error) {
	if err := command.validate(); err != nil {
		return nil, err
	}
	settings, err := loadSettings(command.Options)
	if err != nil {
		return nil, err
	}
	if command.Sealed {
		settings.Disabled, settings.AllowNetwork, settings.Ports, settings.PassEnv = false, false, nil, nil
	}
	p := &plan{
		Args: command.Args, Dir: command.Dir, Limits: settings.limits(command.Limits),
		Disabled: settings.Disabled, Network: settings.AllowNetwork || command.Profile == Agent,
	}
	if command.Profile == Agent {
		p.ToolPlaces = findToolPlaces()
	}
	if !p.Network && !p.Disabled {
		for _, port := range slices.Compact(slices.Sorted(maps.Values(settings.Ports))) {
			p.Ports = append(p.Ports, int(port))
		}
	}
	if err := p.prepare(command, settings); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (c Command) validate() error {
	if len(c.Args) == 0 {
		return errors.New("the command is empty")
	}
	paths := slices.Concat(c.Writable, c.Readable, c.Protected, c.Throwaway)
	if c.Dir != "" {
		paths = append(paths, c.Dir)
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("the sandbox needs an absolute path, not %q", path)
		}
	}
	return nil
}

// prepare gives the plan its folders, its environment and its view of the files.
func (p *plan) prepare(command Command, settings Settings) (err error) {
	p.Temp = command.Profile.temp()
	if !hasMounts || p.Disabled {
		if p.Temp, err = os.MkdirTemp("", "lingflow-"); err != nil {
			return err
		}
		p.ownsTemp, command.Writable = true, append(slices.Clip(command.Writable), p.Temp)
	}
	p.Dir = cmp.Or(p.Dir, p.Temp)
	cache := filepath.Join(p.Temp, "cache")
	if command.Project != "" {
		if cache, err = command.Profile.cacheDir(command.Project); err != nil {
			return err
		}
		command.Writable = append(slices.Clip(command.Writable), cache)
	}
	p.Env = environment(command, settings, p.Temp, cache)
	if !p.Disabled {
		p.Mounts, err = buildView(command, settings, p)
		p.Wrapper = wrapper(p)
	}
	return err
}

// temp is where a profile's private temp is mounted. Agents still see the real /tmp.
func (p Profile) temp() string {
	if p == Agent {
		return "/run/lingflow"
	}
	return "/tmp"
}

// cacheDir returns the private cache of a project, and creates it. Agents have
// their own, so that they cannot plant what a gate's tests will use.
func (p Profile) cacheDir(project string) (string, error) {
	base, err := userconfig.CacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Append(nil, p, " ", project))
	dir := filepath.Join(base, "sandbox", hex.EncodeToString(sum[:8]))
	return dir, os.MkdirAll(dir, 0o700)
}

// release removes the temp folder that was made where none can be mounted.
func (p *plan) release() {
	if p.ownsTemp {
		_ = os.RemoveAll(p.Temp) // one that stays does no harm to the result
	}
}
