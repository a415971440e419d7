package layout

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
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
	return strs.HasSuffix(base, ".txt", ".in") &&
		(strings.Contains(base, "requirements") || strings.HasPrefix(base, "constraints") || inFolder(file, "requirements"))
}

// IsLock reports whether a file pins the versions of dependencies.
func IsLock(file string) bool {
	base := path.Base(file)
	switch base {
	case "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb":
		return true
	}
	return strs.HasSuffix(base, ".lock", ".lockfile")
}

// IsDependencyFile reports whether a file declares dependencies, or pins their versions.
func IsDependencyFile(file string) bool { return IsManifest(file) || IsLock(file) }

// IsCI reports whether a file tells a CI service or a git hook what to run.
func IsCI(file string) bool {
	switch base := path.Base(file); {
	case base == "CODEOWNERS", strs.HasPrefix(base, "Jenkinsfile") && !IsProse(file):
		return true
	case strs.HasSuffix(base, ".yml", ".yaml") && isCIName(stemOf(file)):
		return true
	}
	return inFolder(file, ".husky", ".githooks") || strs.HasPrefix(file, ".github/workflows/", ".github/actions/", ".gitlab/ci/",
		".gitea/workflows/", ".forgejo/workflows/", ".circleci/", ".buildkite/", ".azure-pipelines/", ".semaphore/", ".woodpecker", ".ci/")
}

// isCIName knows a YAML file without its extension. Some services also read variants, such as cloudbuild.prod.
func isCIName(stem string) bool {
	return strs.OneOf(stem, ".travis", "bitbucket-pipelines", ".drone", "appveyor", ".appveyor", ".cirrus", "action", ".pre-commit-config") ||
		strs.HasPrefix(stem, "azure-pipelines", "cloudbuild", "buildspec", "lefthook", ".lefthook") || strings.Contains(stem, ".gitlab-ci")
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
		strs.HasPrefix(base, "jest.config.", "jest.setup.", "vitest.config.", "vitest.workspace.", "vitest.setup.",
			"vite.config.", ".mocharc", ".nycrc", "nyc.config.", ".c8rc", "karma.conf.", "stryker.conf", "ava.config.")
}

// IsAgentConfig reports whether a file sets a coding agent's hooks, tools or permissions.
func IsAgentConfig(file string) bool {
	return strs.OneOf(path.Base(file), ".mcp.json", "opencode.json", "opencode.jsonc") ||
		(inFolder(file, ".claude", ".codex", ".gemini") && !IsProse(file)) ||
		strs.HasSuffix("/"+file, "/.cursor/hooks.json", "/.cursor/mcp.json", "/.cursor/cli.json", "/.vscode/mcp.json")
}

// IsProse reports whether a file is written for people to read.
func IsProse(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown", ".rst", ".adoc":
		return true
	case ".txt":
		return !IsManifest(file) && path.Base(file) != "CMakeLists.txt"
	case "":
		return strs.HasPrefix(strings.ToUpper(path.Base(file)), "README", "LICENSE", "LICENCE", "COPYING", "NOTICE",
			"AUTHORS", "CHANGELOG", "CHANGES", "CONTRIBUT", "HISTORY", "NEWS")
	}
	return false
}
