package layout

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

const (
	shellScript   = "a shell script"
	otherLanguage = "code in a language that lingflow does not read"
	oddlyNamed    = "source under an extension that lingflow does not read"
)

// IsCode reports whether a file is program text, in any language.
func IsCode(file string) bool {
	what := Unanalysed(file)
	return Language(file) != "" || what == shellScript || what == otherLanguage || what == oddlyNamed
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
	case isContainerFile(base):
		return "a container file"
	case Language(base) != "", strs.HasSuffix(base, ".wsgi", ".tac", ".es6", ".gs"):
		return oddlyNamed
	}
	switch base {
	case "makefile", "gnumakefile", "justfile", "taskfile.yml", "taskfile.yaml", "cmakelists.txt", "meson.build", "rakefile",
		"gemfile", "procfile", "vagrantfile", ".envrc":
		return "a build script"
	}
	switch path.Ext(base) {
	case ".sh", ".bash", ".zsh", ".fish", ".ksh", ".ps1", ".psm1", ".bat", ".cmd", ".csh", ".command":
		return shellScript
	case ".sql", ".psql", ".ddl":
		return "SQL"
	case ".mk", ".cmake", ".gradle", ".kts", ".sbt", ".bzl", ".bazel", ".nix", ".pth":
		return "a build script"
	case ".tf", ".tofu", ".hcl", ".bicep":
		return "infrastructure code"
	case ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".jar", ".war", ".ear", ".aar",
		".whl", ".egg", ".deb", ".rpm", ".apk":
		return "an archive"
	case ".exe", ".dll", ".so", ".dylib", ".a", ".o", ".syso", ".wasm", ".class", ".pyc", ".pyd", ".node", ".pkl", ".pickle":
		return "an executable"
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".mm", ".s", ".asm", ".rs", ".rb", ".erb", ".php", ".phtml",
		".pl", ".pm", ".lua", ".cs", ".fs", ".vb", ".vbs", ".kt", ".scala", ".groovy", ".clj", ".swift", ".dart", ".ex",
		".exs", ".erl", ".hs", ".ml", ".r", ".jl", ".zig", ".nim", ".sol", ".tcl", ".awk", ".pyx", ".ipynb", ".vue",
		".svelte", ".astro", ".coffee", ".jsp", ".jspx", ".aspx", ".cshtml", ".cu", ".asp", ".ashx", ".razor", ".cfm", ".cgi", ".fcgi",
		".rake", ".gemspec", ".cljs", ".cljc", ".elm", ".fsx", ".csx", ".gsp", ".heex", ".pxd", ".pxi", ".f90", ".pas":
		return otherLanguage
	}
	return ""
}

func isContainerFile(base string) bool {
	return strs.HasPrefix(base, "dockerfile", "containerfile") || strs.HasSuffix(base, ".dockerfile", "devcontainer.json") ||
		(strs.HasPrefix(base, "docker-compose", "compose.") && strs.HasSuffix(base, ".yml", ".yaml"))
}
