package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/userconfig"
)

// hiddenFolders hold other programs' sockets and files, and people's homes.
const hiddenFolders = "/tmp /var/tmp /run /home /root /Users /var/folders"

// systemSecrets matter where lingflow runs as root, who owns them.
const systemSecrets = "/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/kubernetes /etc/krb5.keytab"

// homeSecrets stay hidden even where a folder around them is shown, or a link leads to them.
const homeSecrets = `.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .yarnrc.yml .pypirc .pgpass .git-credentials .vault-token
	.password-store .claude .claude.json .codex .config/gh .config/gcloud .config/git .config/go .config/pip .config/pypoetry
	.local/share/keyrings .local/share/uv/credentials .cargo/credentials .cargo/credentials.toml .gradle/gradle.properties
	.m2/settings.xml .m2/settings-security.xml`

func (v *view) forProjectCode(settings Settings, env []string) {
	home := os.Getenv("HOME")
	for _, dir := range append(strings.Fields(hiddenFolders), home, os.Getenv("XDG_RUNTIME_DIR"), os.Getenv("XDG_CONFIG_HOME")) {
		v.hide(scratch, dir)
	}
	for _, path := range strings.Fields(systemSecrets) {
		v.secrets = append(v.secrets, resolve(path))
		if os.Geteuid() == 0 && exists(path) {
			v.add(mask, resolve(path))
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

func (v *view) forAgent(settings Settings, tools *toolPlaces) {
	// A folder that lingflow creates while the agent runs could not be hidden.
	if state, err := userconfig.StateDir(); err == nil {
		_ = os.MkdirAll(state, 0o700) // if we cannot, there will be nothing to hide
	}
	v.hide(scratch, "/run")
	if hasMounts {
		v.addScratch(tools)
	}
	for _, path := range settings.AgentWritable {
		if source := resolve(string(path)); exists(source) {
			v.add(readWrite, source)
		}
	}
}

// addScratch lets an agent write the temp folders and its tools' caches, to no effect.
func (v *view) addScratch(tools *toolPlaces) {
	v.add(scratch, Agent.temp())
	home := resolve(os.Getenv("HOME"))
	for _, temp := range slices.Compact([]string{resolve("/tmp"), resolve("/var/tmp")}) {
		if exists(temp) {
			v.mounts = append(v.mounts, mount{Kind: throwaway, Path: temp, Shared: true})
		}
		if within(home, temp) && home != temp && exists(home) {
			v.add(readOnly, home)
		}
	}
	for _, cache := range tools.Caches {
		if exists(cache) && !slices.ContainsFunc(v.own, func(own string) bool { return within(own, cache) || within(cache, own) }) {
			v.add(throwaway, cache)
		}
	}
}
