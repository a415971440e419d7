package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// mount is one change to a view in which every file is visible and read-only.
type mount struct {
	Kind mountKind
	Path string
	// Text is the content of a textFile, or the destination of a symlink.
	Text string
	// Shared marks a throwaway mount of a folder that changes while the command runs.
	Shared bool
}

type mountKind int

const (
	scratch   mountKind = iota // an empty folder that can be written
	mask                       // an empty folder or file that cannot
	readOnly                   // the real files
	readWrite                  // the real files
	throwaway                  // the real files, under a layer that takes the writes
	symlink                    // a link, in a scratch folder
	textFile                   // a file, in a scratch folder
	protect                    // what the other mounts show there, read-only
)

// shows reports whether a mount shows the real files.
func (m mount) shows() bool { return m.Kind == readOnly || m.Kind == readWrite || m.Kind == throwaway }

// view collects the mounts of one command. Its paths have their links resolved.
type view struct {
	mounts  []mount
	hidden  []string // folders that appear empty
	secrets []string // never shown
	own     []string // lingflow's folders, of which only the parts asked for are shown
}

func buildView(command Command, settings Settings, p *plan) ([]mount, error) {
	v := &view{own: ownFolders()}
	if command.Profile == Agent {
		v.forAgent(settings, p.ToolPlaces)
	} else {
		v.forProjectCode(settings, p.Env)
	}
	if p.Network {
		v.reveal("/etc/resolv.conf") // often a link into /run
	}
	for _, dir := range v.own {
		if !v.isHidden(dir) {
			v.hide(mask, dir)
		}
	}
	if err := v.addRequested(command); err != nil {
		return nil, err
	}
	v.revealPrograms(command, p.Env)
	v.maskSecrets()
	// Outer mounts come first. Protection comes last, as it copies what is then in place.
	slices.SortStableFunc(v.mounts, func(a, b mount) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	for _, path := range command.Protected {
		v.add(protect, path)
	}
	return v.mounts, nil
}

func ownFolders() []string {
	var folders []string
	for _, find := range []func() (string, error){userconfig.ConfigDir, userconfig.StateDir, userconfig.CacheDir} {
		if dir, err := find(); err == nil {
			folders = append(folders, resolve(dir))
		}
	}
	return folders
}

func (v *view) hide(kind mountKind, dir string) {
	if !filepath.IsAbs(dir) {
		return
	}
	dir = resolve(dir)
	if info, err := os.Stat(dir); err == nil && info.IsDir() && dir != "/" && !slices.Contains(v.hidden, dir) {
		v.hidden = append(v.hidden, dir)
		v.add(kind, dir)
	}
}

// cover returns the innermost mount around a path.
func cover(mounts []mount, path string) (found mount, ok bool) {
	for _, m := range mounts {
		if m.Kind != symlink && within(path, m.Path) && len(m.Path) >= len(found.Path) {
			found, ok = m, true
		}
	}
	return found, ok
}

func (v *view) isHidden(path string) bool {
	m, ok := cover(v.mounts, path)
	return ok && (m.Kind == scratch || m.Kind == mask)
}

func (v *view) isSecret(path string) bool {
	return slices.ContainsFunc(v.secrets, func(secret string) bool { return within(path, secret) })
}

// exposesHidden reports whether showing a folder would show a whole hidden one.
func (v *view) exposesHidden(path string) bool {
	return slices.ContainsFunc(v.hidden, func(dir string) bool { return within(dir, path) && !slices.Contains(v.own, dir) }) ||
		slices.Contains(v.own, path)
}

// reveal shows a path read-only if it is hidden, unless that gives too much away.
func (v *view) reveal(path string) {
	if !filepath.IsAbs(path) || !exists(path) {
		return
	}
	source := v.follow(path)
	if v.isHidden(source) && !v.isSecret(source) && !v.exposesHidden(source) {
		v.add(readOnly, source)
	}
}

// follow resolves a path, and keeps the links on the way that hiding would remove.
func (v *view) follow(path string) string {
	return followLinks(path, func(name string) (string, error) {
		destination, err := os.Readlink(name)
		if link := (mount{Kind: symlink, Path: name, Text: destination}); err == nil && v.isHidden(name) && !slices.Contains(v.mounts, link) {
			v.mounts = append(v.mounts, link)
		}
		return destination, err
	})
}

// addRequested shows the paths that the command names.
func (v *view) addRequested(command Command) error {
	var requested []mount
	for _, path := range lists.Filter(command.Readable, exists) {
		requested = append(requested, mount{Kind: readOnly, Path: path})
	}
	for _, path := range command.Writable {
		requested = append(requested, mount{Kind: readWrite, Path: path})
	}
	for _, path := range command.Throwaway {
		requested = append(requested, mount{Kind: throwaway, Path: path})
	}
	for _, m := range requested {
		if err := v.show(m.Kind, m.Path); err != nil {
			return err
		}
	}
	// Inside a workspace, Dir may be a repository's link, which must not choose what is shown.
	if _, covered := cover(requested, command.Dir); command.Dir != "" && !covered {
		if dir := v.follow(command.Dir); v.isHidden(dir) && exists(dir) && !slices.Contains(v.hidden, dir) {
			return v.show(readOnly, dir)
		}
	}
	return nil
}

func (v *view) show(kind mountKind, path string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("setting up the sandbox: %w", err)
	}
	resolved := v.follow(path)
	// A repository can make its "node_modules" a link to anywhere.
	if linked, _ := os.Readlink(path); v.isSecret(resolved) || linked != "" && v.isPrivate(resolved) {
		return fmt.Errorf("the sandbox will not show %s: it leads to %s, which may hold credentials", path, resolved)
	}
	v.add(kind, resolved)
	return nil
}

func (v *view) add(kind mountKind, path string) {
	v.mounts = append(v.mounts, mount{Kind: kind, Path: path})
}

// isPrivate reports whether a path is a whole hidden folder, or lies where programs
// keep their settings and tokens and is not a set of installed packages.
func (v *view) isPrivate(path string) bool {
	if filepath.Base(path) == "node_modules" || exists(path+"/pyvenv.cfg") || exists(path+"/conda-meta") {
		return v.exposesHidden(path)
	}
	return v.exposesHidden(path) || strings.HasPrefix(path, resolve(os.Getenv("HOME"))+"/.") ||
		slices.ContainsFunc(v.own, func(dir string) bool { return within(path, dir) })
}

// maskSecrets covers the secrets, and lingflow's own folders, wherever a mount would bring them back.
func (v *view) maskSecrets() {
	for _, m := range v.mounts {
		if !m.shows() {
			continue
		}
		for _, secret := range slices.Concat(v.secrets, v.own, toolchainSecrets(m)) {
			if secret != m.Path && within(secret, m.Path) && exists(secret) && !v.isHidden(secret) {
				v.add(mask, secret)
			}
		}
	}
}
