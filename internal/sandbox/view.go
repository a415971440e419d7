package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// mount is one change to a view in which every file is visible and read-only.
type mount struct {
	Kind           mountKind
	Source, Target string
	Text           string
	// Shared marks a throwaway mount of a folder that changes while the command runs.
	Shared bool
}

type mountKind int

const (
	scratch   mountKind = iota // an empty folder that can be written
	mask                       // an empty folder that cannot, or an empty file if Source is a file
	readOnly                   // Source
	readWrite                  // Source
	throwaway                  // Source, under a layer that takes the writes
	symlink                    // a link to Source, in a scratch folder
	textFile                   // a file with Text, in a scratch folder
	protect                    // what the other mounts show at Target, read-only
)

// shows reports whether a mount shows the files of its source.
func (m mount) shows() bool { return m.Kind == readOnly || m.Kind == readWrite || m.Kind == throwaway }

// sharedFolders hold other programs' sockets and files, and people's homes.
const sharedFolders = "/tmp /var/tmp /run /home /root /Users /var/folders"

// systemSecrets matter where lingflow runs as root, who owns them.
const systemSecrets = "/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/kubernetes /etc/krb5.keytab"

// homeSecrets stay hidden even where a folder around them is shown, or a link leads to them.
const homeSecrets = `.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .yarnrc.yml .pypirc .pgpass .git-credentials .vault-token
	.password-store .claude .claude.json .codex .config/gh .config/gcloud .config/git .config/go .config/pip .config/pypoetry
	.local/share/keyrings .local/share/uv/credentials .cargo/credentials .cargo/credentials.toml .gradle/gradle.properties
	.m2/settings.xml .m2/settings-security.xml`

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
		v.forAgent(settings, p.Habits)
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
	slices.SortStableFunc(v.mounts, func(a, b mount) int { return strings.Count(a.Target, "/") - strings.Count(b.Target, "/") })
	for _, path := range command.Protected {
		v.mounts = append(v.mounts, mount{Kind: protect, Target: path})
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

func (v *view) forAgent(settings Settings, usual *habits) {
	// A folder that lingflow creates while the agent runs could not be hidden.
	if state, err := userconfig.StateDir(); err == nil {
		_ = os.MkdirAll(state, 0o700) // if we cannot, there will be nothing to hide
	}
	v.hide(scratch, "/run")
	if hasMounts {
		v.addScratch(usual)
	}
	for _, path := range settings.AgentWritable {
		if source := resolve(string(path)); exists(source) {
			v.mounts = append(v.mounts, mount{Kind: readWrite, Source: source, Target: source})
		}
	}
}

// addScratch lets an agent write the temp folders and its tools' caches, to no effect.
func (v *view) addScratch(usual *habits) {
	v.mounts = append(v.mounts, mount{Kind: scratch, Target: Agent.temp()})
	home := resolve(os.Getenv("HOME"))
	for _, temp := range slices.Compact([]string{resolve("/tmp"), resolve("/var/tmp")}) {
		if exists(temp) {
			v.mounts = append(v.mounts, mount{Kind: throwaway, Source: temp, Target: temp, Shared: true})
		}
		if within(home, temp) && home != temp && exists(home) {
			v.mounts = append(v.mounts, mount{Kind: readOnly, Source: home, Target: home})
		}
	}
	for _, cache := range usual.Caches {
		if exists(cache) && !slices.ContainsFunc(v.own, func(own string) bool { return within(own, cache) || within(cache, own) }) {
			v.mounts = append(v.mounts, mount{Kind: throwaway, Source: cache, Target: cache})
		}
	}
}

func (v *view) forProjectCode(settings Settings, env []string) {
	home := os.Getenv("HOME")
	for _, dir := range append(strings.Fields(sharedFolders), home, os.Getenv("XDG_RUNTIME_DIR"), os.Getenv("XDG_CONFIG_HOME")) {
		v.hide(scratch, dir)
	}
	for _, path := range strings.Fields(systemSecrets) {
		v.secrets = append(v.secrets, resolve(path))
		if os.Geteuid() == 0 && exists(path) {
			v.mounts = append(v.mounts, mount{Kind: mask, Source: path, Target: resolve(path)})
		}
	}
	if filepath.IsAbs(home) {
		for _, name := range strings.Fields(homeSecrets) {
			v.secrets = append(v.secrets, resolve(filepath.Join(home, name)))
		}
		v.revealHomeToolchains(home)
	}
	for _, path := range settings.Readable {
		source := resolve(string(path))
		v.secrets = slices.DeleteFunc(v.secrets, func(secret string) bool { return within(source, secret) })
		v.reveal(string(path))
	}
	v.revealToolchainVariables(env)
}

func (v *view) hide(kind mountKind, dir string) {
	if !filepath.IsAbs(dir) {
		return
	}
	dir = resolve(dir)
	if info, err := os.Stat(dir); err == nil && info.IsDir() && dir != "/" && !slices.Contains(v.hidden, dir) {
		v.hidden = append(v.hidden, dir)
		v.mounts = append(v.mounts, mount{Kind: kind, Target: dir})
	}
}

// cover returns the innermost mount around a path.
func cover(mounts []mount, path string) (found mount, ok bool) {
	for _, m := range mounts {
		if m.Kind != symlink && within(path, m.Target) && len(m.Target) >= len(found.Target) {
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
		v.mounts = append(v.mounts, mount{Kind: readOnly, Source: source, Target: source})
	}
}

// follow resolves a path, and keeps the links on the way that hiding would remove.
func (v *view) follow(path string) string {
	return followLinks(path, func(name string) (string, error) {
		destination, err := os.Readlink(name)
		if link := (mount{Kind: symlink, Source: destination, Target: name}); err == nil && v.isHidden(name) && !slices.Contains(v.mounts, link) {
			v.mounts = append(v.mounts, link)
		}
		return destination, err
	})
}

func (v *view) addRequested(command Command) error {
	var binds []Bind
	for _, path := range command.Readable {
		if exists(path) {
			binds = append(binds, Bind{Source: path, Target: path})
		}
	}
	for _, path := range command.Writable {
		binds = append(binds, Bind{Source: path, Target: path, Writable: true})
	}
	binds = append(binds, command.Binds...)
	for _, bind := range binds {
		if err := v.bind(bind); err != nil {
			return err
		}
	}
	// Inside a workspace, Dir may be a repository's link, which must not choose what is shown.
	if command.Dir != "" && !slices.ContainsFunc(binds, func(bind Bind) bool { return within(command.Dir, bind.Target) }) {
		if dir := v.follow(command.Dir); v.isHidden(dir) && exists(dir) && !slices.Contains(v.hidden, dir) {
			return v.bind(Bind{Source: dir, Target: dir})
		}
	}
	return nil
}

func (v *view) bind(bind Bind) error {
	if _, err := os.Stat(bind.Source); err != nil {
		return fmt.Errorf("setting up the sandbox: %w", err)
	}
	m := mount{Kind: readOnly, Source: resolve(bind.Source), Target: v.target(bind.Target)}
	// A repository can make its "node_modules" a link to anywhere.
	if linked, _ := os.Readlink(bind.Source); v.isSecret(m.Source) || linked != "" && v.isPrivate(m.Source) {
		return fmt.Errorf("the sandbox will not show %s: it leads to %s, which may hold credentials", bind.Source, m.Source)
	}
	if bind.Writable {
		m.Kind = readWrite
	} else if bind.Throwaway {
		m.Kind = throwaway
	}
	v.mounts = append(v.mounts, m)
	return nil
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

// target resolves a mount point. Below a folder that shows another, the links on the real disk do not apply.
func (v *view) target(path string) string {
	if parent := filepath.Dir(path); parent != path {
		path = filepath.Join(v.target(parent), filepath.Base(path))
	}
	if m, ok := cover(v.mounts, filepath.Dir(path)); ok && m.shows() && m.Source != m.Target {
		return path
	}
	return v.follow(path)
}

// maskSecrets covers the secrets, and lingflow's own folders, wherever a mount would bring them back.
func (v *view) maskSecrets() {
	for _, m := range v.mounts {
		if !m.shows() {
			continue
		}
		for _, secret := range slices.Concat(v.secrets, v.own, toolchainSecrets(m)) {
			if secret == m.Source || !within(secret, m.Source) || !exists(secret) {
				continue
			}
			if target := filepath.Join(m.Target, strings.TrimPrefix(secret, m.Source)); !v.isHidden(target) {
				v.mounts = append(v.mounts, mount{Kind: mask, Source: secret, Target: target})
			}
		}
	}
}
