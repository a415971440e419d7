package sandbox

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// toolPlaces says where honest tools write without being told to. None of it takes effect, and none is held against an agent.
type toolPlaces struct {
	// Caches are tools' stores of downloads and builds.
	Caches []string
	// StatePrefixes, with a program's name after them, are where that program keeps its state.
	StatePrefixes []string
}

// homeCaches lie in the home folder.
const homeCaches = `.cache go/pkg .m2/repository .m2/wrapper .gradle .ivy2 .npm .node-gyp .yarn/berry .pnpm-store .local/share/pnpm/store
	.bun/install/cache .cargo/registry .cargo/git .nuget/packages .config/configstore`

// bookkeeping names files and folders that tools keep up wherever they work.
const bookkeeping = `__pycache__ .pytest_cache pytest-cache-files-* .mypy_cache .ruff_cache node_modules/.cache node_modules/.vite*
	node_modules/.tmp _tmp_[0-9]* .pnpm-store go/telemetry tmp/hsperfdata_* tmp/jansi-* tmp/surefire-* tmp/node-compile-cache
	.zcompdump* .*_history .lesshst .wget-hsts .oh-my-zsh/cache .oh-my-zsh/log .sdkman/var fnm_multishells`

func findToolPlaces() *toolPlaces {
	t := &toolPlaces{}
	caches := []string{os.Getenv("GOMODCACHE"), lookup(goEnvFile(), "GOMODCACHE"), os.Getenv("GRADLE_USER_HOME"), os.Getenv("PIP_CACHE_DIR"), os.Getenv("UV_CACHE_DIR")}
	for _, dir := range filepath.SplitList(os.Getenv("GOPATH")) {
		caches = append(caches, filepath.Join(dir, "pkg"))
	}
	if account, err := user.Current(); err == nil { // Java takes its home from the account, whatever HOME says
		caches = append(caches, account.HomeDir+"/.m2/repository", account.HomeDir+"/.gradle")
	}
	states := []string{os.Getenv("XDG_CONFIG_HOME"), os.Getenv("XDG_STATE_HOME"), os.Getenv("XDG_DATA_HOME")}
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		for _, name := range strings.Fields(homeCaches) {
			caches = append(caches, filepath.Join(home, name))
		}
		maven, _ := readMavenSettings(home + "/.m2/settings.xml")
		caches = append(caches, strings.ReplaceAll(maven.LocalRepository, "${user.home}", home))
		states = append(states, home+"/.config", home+"/.local/state", home+"/.local/share")
		t.StatePrefixes = append(t.StatePrefixes, resolve(home)+"/.")
	}
	for _, dir := range caches {
		if filepath.IsAbs(dir) && !slices.Contains(t.Caches, resolve(dir)) {
			t.Caches = append(t.Caches, resolve(dir))
		}
	}
	for _, dir := range states {
		if filepath.IsAbs(dir) {
			t.StatePrefixes = append(t.StatePrefixes, resolve(dir)+"/")
		}
	}
	return t
}

// bookkeepingAt returns the innermost piece of bookkeeping around a path, or "".
func bookkeepingAt(path string) string {
	for ; path != "/" && path != "."; path = filepath.Dir(path) {
		name := filepath.Base(path)
		for pattern := range strings.FieldsSeq(bookkeeping) {
			if matches(pattern, name) || matches(pattern, filepath.Base(filepath.Dir(path))+"/"+name) {
				return path
			}
		}
	}
	return ""
}

func matches(pattern, name string) bool {
	matched, _ := filepath.Match(pattern, name) // the patterns are our own
	return matched
}

// ownSettings are the stems of what looks like a program's state, and is the user's own settings or credentials.
const ownSettings = `config local lingflow ssh gnupg aws kube docker netrc npmrc pypirc git gitconfig
	profile bashrc bash_profile bash_login zshrc zshenv zprofile fish autostart systemd`

// stateAt returns the folder or file around a path in which a program keeps its
// state, such as ~/.aider or ~/.claude.json, and the name of that program.
func (t *toolPlaces) stateAt(path string) (place, owner string) {
	for _, prefix := range t.StatePrefixes {
		rest, ok := strings.CutPrefix(path, prefix)
		name, _, _ := strings.Cut(rest, "/")
		if owner = stem(name); ok && owner != "" && !slices.Contains(strings.Fields(ownSettings), owner) {
			return prefix + name, owner
		}
	}
	return "", ""
}

// installedAt returns the folder of installed packages or programs around a path, or "".
func installedAt(path string) string {
	for _, folder := range []string{"/node_modules/", "/site-packages/", "/dist-packages/", "/.local/lib/", "/.local/bin/", "/go/bin/"} {
		if before, _, found := strings.Cut(path+"/", folder); found {
			return filepath.Clean(before + folder)
		}
	}
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		if exists(dir+"/pyvenv.cfg") || dir != "/usr" && exists(dir+"/bin/pip") {
			return dir
		}
	}
	return ""
}
