package sandbox

import (
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// homeToolchains are the places under a home folder where toolchains and their packages are kept.
const homeToolchains = `.pyenv .nvm .volta .fnm .asdf .sdkman .jenv .jdks .goenv .gvm .rustup .nix-profile sdk
	.tool-versions .python-version .nvmrc .config/mise/config.toml
	go/pkg/mod .m2/repository .m2/wrapper .m2/toolchains.xml .gradle/caches .gradle/wrapper .gradle/jdks .cargo/registry
	.local/lib .local/share/uv/python .local/share/mise .local/share/fnm .local/share/pnpm .local/share/virtualenvs
	.virtualenvs .yarn/berry/cache Library/Python Library/Java`

// toolchainVariables name folders of toolchains. Project code keeps the variables and sees the folders.
const toolchainVariables = `GOROOT GOMODCACHE JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX
	NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR PNPM_HOME COREPACK_HOME RUSTUP_HOME PLAYWRIGHT_BROWSERS_PATH`

func (v *view) revealHomeToolchains(home string) {
	for _, name := range strings.Fields(homeToolchains) {
		v.reveal(filepath.Join(home, name))
	}
	file := filepath.Join(v.follow(home), ".m2", "settings.xml")
	if settings, ok := readMavenSettings(file); ok && v.isHidden(file) {
		text, _ := xml.Marshal(settings) // strings always marshal
		v.mounts = append(v.mounts, mount{Kind: textFile, Path: file, Text: string(text)})
		v.reveal(strings.ReplaceAll(settings.LocalRepository, "${user.home}", home))
	}
}

func (v *view) revealToolchainVariables(env []string) {
	for _, name := range strings.Fields(toolchainVariables) {
		v.reveal(lookup(env, name))
	}
	for _, dir := range filepath.SplitList(lookup(env, "GOPATH")) {
		v.reveal(filepath.Join(dir, "pkg", "mod"))
	}
}

// revealPrograms shows the command's program, those on its PATH, and the
// interpreters of the virtual environments that it is given.
func (v *view) revealPrograms(command Command, env []string) {
	var folders []string
	for _, dir := range filepath.SplitList(lookup(env, "PATH")) {
		// The caller's additions to PATH may lie in a repository, whose links are not to be followed.
		if filepath.IsAbs(dir) && (command.Profile == Agent || slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir)) {
			folders = append(folders, dir)
		} else {
			v.revealInstallation(dir)
		}
	}
	hidden := slices.DeleteFunc(folders, func(dir string) bool { return !v.isHidden(resolve(dir)) && dir != "/usr/local/bin" })
	for _, dir := range hidden {
		v.revealInstallation(dir)
		entries, _ := os.ReadDir(dir) // PATH often names folders that do not exist
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				v.revealProgram(filepath.Join(dir, entry.Name()))
			}
		}
	}
	v.revealProgram(command.Args[0])
	for _, m := range v.mounts {
		if m.shows() {
			v.revealProgram(filepath.Join(m.Path, "bin", "python"))
		}
	}
}

// revealProgram shows an executable file with the installation around it.
func (v *view) revealProgram(path string) {
	if !filepath.IsAbs(path) {
		return
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	program := v.follow(path)
	if v.isHidden(program) {
		v.reveal(installation(filepath.Dir(program)))
		v.reveal(program)
	}
}

func (v *view) revealInstallation(programs string) {
	if filepath.IsAbs(programs) {
		v.reveal(installation(v.follow(programs)))
		v.reveal(programs)
	}
}

// installation returns what the programs in a folder need beside them, or nothing.
// The parent of "bin" counts only if it looks like a toolchain: ~/dotfiles/bin shows no dotfiles.
func installation(programs string) string {
	if before, _, ok := strings.Cut(programs+"/", "/node_modules/"); ok {
		return before + "/node_modules"
	}
	parent := filepath.Dir(programs)
	if !slices.Contains([]string{"bin", "sbin", "shims", "libexec", "condabin"}, filepath.Base(programs)) || filepath.Base(parent) == ".local" {
		return ""
	}
	for _, sign := range []string{"lib", "libexec", "pyvenv.cfg", "pkg/tool"} {
		if exists(filepath.Join(parent, sign)) {
			return parent
		}
	}
	return ""
}

// toolchainSecrets are the files in which an installation keeps the passwords of registries.
func toolchainSecrets(m mount) []string {
	if m.Kind != readOnly || !exists(filepath.Join(m.Path, "bin")) {
		return nil
	}
	return []string{m.Path + "/etc/npmrc", m.Path + "/pip.conf", m.Path + "/.condarc"}
}
