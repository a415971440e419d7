package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
)

// programOf returns the name of what a command line runs, looking past an interpreter to its script or module.
func programOf(words []string) string {
	for _, word := range words {
		name := stem(filepath.Base(word))
		if name != "" && !slices.Contains(strings.Fields("sh bash dash zsh node python python3 ruby perl"), name) {
			return name
		}
		if word == "-c" || word == "-e" {
			break
		}
	}
	return ""
}

// stem returns a name up to its first dot or dash.
func stem(name string) string {
	if end := strings.IndexAny(name, ".-"); end >= 0 {
		return name[:end]
	}
	return name
}

// isShellSnapshot picks out the login shell in which Claude Code and Codex run the user's own start-up files.
func isShellSnapshot(words []string) bool {
	isLogin := slices.Contains(words, "-l") || slices.Contains(words, "-lc")
	return isLogin && slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(word, "SNAPSHOT_FILE=") || strings.Contains(word, "# Snapshot file")
	})
}

func isInstaller(words []string) bool {
	return slices.Contains(strings.Fields("pip pip3 uv poetry pipenv pdm npm npx pnpm yarn bun go"), programOf(words))
}

// runsProjectCode picks out test runners, under which any library may keep its state, as IPython does in ~/.ipython.
func runsProjectCode(words []string) bool {
	return isInstaller(words) || slices.Contains(strings.Fields("pytest unittest manage coverage tox nox jest vitest mocha java"), programOf(words))
}
