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
	"strings"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// plan is a command with every choice made. A supervisor carries it out.
type plan struct {
	Args, Env []string
	Wrapper   []string // a program that starts the command
	Dir       string
	Limits    Limits
	Disabled  bool
	Network   bool
	Ports     []int
	Mounts    []mount
	Temp      string
	Habits    *habits // set for an agent

	litter []string // removed once the command has ended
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
		p.Habits = userHabits()
	}
	if !p.Network && !p.Disabled {
		for _, port := range slices.Compact(slices.Sorted(maps.Values(settings.Ports))) {
			p.Ports = append(p.Ports, int(port))
		}
	}
	if err := p.furnish(command, settings); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (c Command) validate() error {
	if len(c.Args) == 0 {
		return errors.New("the command is empty")
	}
	paths := slices.Concat(c.Writable, c.Readable, c.Protected)
	for _, bind := range c.Binds {
		paths = append(paths, bind.Source, bind.Target)
	}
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

// furnish gives the plan its folders, its environment and its view of the files.
func (p *plan) furnish(command Command, settings Settings) (err error) {
	mounted := hasMounts && !p.Disabled
	temp := command.Profile.temp()
	if !mounted {
		if temp, err = os.MkdirTemp("", "lingflow-"); err != nil {
			return err
		}
		p.litter = append(p.litter, temp)
		command.Writable = append(slices.Clip(command.Writable), temp)
	}
	p.Temp, p.Dir = temp, cmp.Or(p.Dir, temp)
	cache := filepath.Join(temp, "cache")
	if command.Project != "" {
		if cache, err = command.Profile.CacheDir(command.Project); err != nil {
			return err
		}
		command.Writable = append(slices.Clip(command.Writable), cache)
	}
	p.Env = environment(command, settings, temp, cache)
	if !p.Disabled {
		if p.Mounts, err = buildView(command, settings, p); err != nil {
			return err
		}
		p.Wrapper = wrapper(p)
	}
	if !mounted {
		return p.linkBinds(command.Binds)
	}
	return nil
}

// temp is where a profile's private temp is mounted. Agents still see the real /tmp.
func (p Profile) temp() string {
	if p == Agent {
		return "/run/lingflow"
	}
	return "/tmp"
}

// CacheDir returns the private cache of a project, and creates it. Agents have
// their own, so that they cannot plant what a gate's tests will use.
func (p Profile) CacheDir(project string) (string, error) {
	base, err := userconfig.CacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Append(nil, p, " ", project))
	dir := filepath.Join(base, "sandbox", hex.EncodeToString(sum[:8]))
	return dir, os.MkdirAll(dir, 0o700)
}

// linkBinds does what can be done for binds without mounts.
func (p *plan) linkBinds(binds []Bind) error {
	var covered []Bind
	redirect := func(path string) string {
		for _, bind := range slices.Backward(covered) {
			if within(path, bind.Target) {
				return bind.Source + strings.TrimPrefix(path, bind.Target)
			}
		}
		return path
	}
	for _, bind := range slices.SortedStableFunc(slices.Values(binds), func(a, b Bind) int { return len(a.Target) - len(b.Target) }) {
		target := redirect(bind.Target)
		if linked, _ := os.Readlink(target); linked != bind.Source && exists(target) {
			covered = append(covered, bind)
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(bind.Source, target); err == nil {
			p.litter = append(p.litter, target)
		} else if !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	p.Dir = redirect(p.Dir)
	return nil
}

func (p *plan) release() {
	for _, path := range p.litter {
		_ = os.RemoveAll(path) // litter that stays does no harm to the result
	}
}
