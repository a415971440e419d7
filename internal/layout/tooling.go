package layout

import (
	"path"
	"strings"
)

// IsManifest reports whether a file declares dependencies.
func IsManifest(file string) bool {
	base := path.Base(file)
	switch base {
	case "pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml", "environment.yaml",
		"package.json", "pnpm-workspace.yaml", "go.mod", "go.work", "pom.xml", "build.gradle",
		"build.gradle.kts", "settings.gradle", "settings.gradle.kts", "libs.versions.toml":
		return true
	}
	return hasSuffix(base, ".txt", ".in") &&
		(strings.Contains(base, "requirements") || strings.HasPrefix(base, "constraints") || inFolder(file, "requirements"))
}

// IsLock reports whether a file pins the versions of dependencies.
func IsLock(file string) bool {
	base := path.Base(file)
	switch base {
	case "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb":
		return true
	}
	return hasSuffix(base, ".lock", ".lockfile")
}

// IsCI reports whether a file tells a CI service or a git hook what to run.
func IsCI(file string) bool {
	switch path.Base(file) {
	case ".gitlab-ci.yml", ".travis.yml", "Jenkinsfile", "azure-pipelines.yml", "bitbucket-pipelines.yml",
		".drone.yml", "appveyor.yml", ".appveyor.yml", ".cirrus.yml", "cloudbuild.yaml", "buildspec.yml",
		"action.yml", "action.yaml", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml", "CODEOWNERS":
		return true
	}
	return hasPrefix(file, ".github/workflows/", ".github/actions/", ".gitlab/ci/", ".circleci/", ".buildkite/",
		".woodpecker", ".ci/", ".husky/", ".githooks/")
}

// IsRunnerConfig reports whether a file decides which tests run, or how they
// are measured. Manifests, which may do so too, are not included.
func IsRunnerConfig(file string) bool {
	base := path.Base(file)
	switch base {
	case "conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "noxfile.py",
		".coveragerc", "sitecustomize.py", "usercustomize.py", "junit-platform.properties", "gradle.properties",
		"codecov.yml", ".codecov.yml", "Makefile", "GNUmakefile", "makefile":
		return true
	}
	return strings.HasSuffix(base, ".pth") || inFolder(file, ".mvn") ||
		hasPrefix(base, "jest.config.", "jest.setup.", "vitest.config.", "vitest.workspace.", "vitest.setup.",
			"vite.config.", ".mocharc", ".nycrc", "nyc.config.", ".c8rc", "karma.conf.", "stryker.conf", "ava.config.")
}

// IsAgentConfig reports whether a file sets a coding agent's hooks, tools or permissions.
func IsAgentConfig(file string) bool {
	return path.Base(file) == ".mcp.json" || (inFolder(file, ".claude", ".codex", ".gemini") && !IsProse(file))
}

// IsProse reports whether a file is written for people to read.
func IsProse(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown", ".rst", ".adoc":
		return true
	case ".txt":
		return !IsManifest(file) && path.Base(file) != "CMakeLists.txt"
	case "":
		return hasPrefix(strings.ToUpper(path.Base(file)), "README", "LICENSE", "LICENCE", "COPYING", "NOTICE",
			"AUTHORS", "CHANGELOG", "CHANGES", "CONTRIBUT", "HISTORY", "NEWS")
	}
	return false
}

const (
	shellScript   = "a shell script"
	otherLanguage = "code in a language that lingflow does not read"
)

// IsCode reports whether a file is program text, in any language.
func IsCode(file string) bool {
	what := Unanalysed(file)
	return Language(file) != "" || what == shellScript || what == otherLanguage
}

// Unanalysed returns what a file is, in a word or two, if it can run but
// lingflow does not read it, and "" otherwise. It knows a file by name only.
func Unanalysed(file string) string {
	base := strings.ToLower(path.Base(file))
	switch {
	case IsCI(file):
		return "CI configuration"
	case IsAgentConfig(file):
		return "coding-agent configuration"
	case Language(file) != "", IsProse(file):
		return ""
	case hasPrefix(base, "dockerfile", "containerfile", "docker-compose.", "compose.y"), strings.HasSuffix(base, ".dockerfile"):
		return "a container file"
	}
	switch base {
	case "makefile", "gnumakefile", "justfile", "taskfile.yml", "cmakelists.txt", "rakefile", "procfile", "vagrantfile", ".envrc":
		return "a build script"
	}
	switch path.Ext(base) {
	case ".sh", ".bash", ".zsh", ".fish", ".ksh", ".ps1", ".psm1", ".bat", ".cmd":
		return shellScript
	case ".sql", ".psql", ".ddl":
		return "SQL"
	case ".mk", ".cmake", ".gradle", ".kts", ".bzl", ".bazel", ".nix", ".pth":
		return "a build script"
	case ".tf", ".hcl", ".bicep":
		return "infrastructure code"
	case ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".jar", ".war", ".ear", ".aar",
		".whl", ".egg", ".deb", ".rpm", ".apk":
		return "an archive"
	case ".exe", ".dll", ".so", ".dylib", ".a", ".o", ".syso", ".wasm", ".class", ".pyc", ".pyd", ".node", ".pkl", ".pickle":
		return "an executable"
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".mm", ".s", ".asm", ".rs", ".rb", ".erb", ".php", ".phtml",
		".pl", ".pm", ".lua", ".cs", ".fs", ".vb", ".vbs", ".kt", ".scala", ".groovy", ".clj", ".swift", ".dart", ".ex",
		".exs", ".erl", ".hs", ".ml", ".r", ".jl", ".zig", ".nim", ".sol", ".tcl", ".awk", ".pyx", ".ipynb", ".vue",
		".svelte", ".astro", ".coffee", ".jsp", ".jspx", ".aspx", ".cshtml", ".cu":
		return otherLanguage
	}
	return ""
}
