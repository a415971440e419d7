package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// inherited names the variables that project code keeps, beside toolchainVariables. None holds a credential.
const inherited = `PATH HOME USER LOGNAME LANG LANGUAGE LC_ALL LC_CTYPE TZ CI CC CXX
	GOFLAGS GOPATH GOTOOLCHAIN GOEXPERIMENT GOPRIVATE GONOSUMDB CGO_ENABLED CGO_CFLAGS CGO_LDFLAGS
	PYENV_VERSION PKG_CONFIG_PATH LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR SDKROOT DEVELOPER_DIR`

func environment(command Command, settings Settings, temp, cache string) []string {
	var env []string
	if command.Profile == Agent {
		// At the top level, bash takes a socket on its input for a remote login, and runs the user's .bashrc.
		env = append(slices.DeleteFunc(os.Environ(), isOwnSecret), "SHLVL=1")
	} else {
		env = projectEnvironment(settings)
	}
	env = append(env, "TMPDIR="+temp, "GOCACHE="+filepath.Join(cache, "go-build"), "npm_config_cache="+filepath.Join(cache, "npm"),
		"XDG_CACHE_HOME="+cache)
	if command.Dir != "" {
		env = append(env, "PWD="+command.Dir)
	}
	return lastOfEach(append(env, command.Env...))
}

// isOwnSecret picks out the variables with which lingflow reaches its own state.
func isOwnSecret(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == "PGPASSWORD" || strings.HasPrefix(name, "LINGFLOW_") && slices.ContainsFunc([]string{"TOKEN", "DATABASE", "SECRET", "KEY"},
		func(word string) bool { return strings.Contains(name, word) })
}

func projectEnvironment(settings Settings) []string {
	env := []string{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8"}
	if !settings.AllowNetwork && !settings.Disabled {
		env = append(env, "GOPROXY=off") // a missing module is then named at once
	}
	// These tools would look for their downloads in XDG_CACHE_HOME, which is the private cache.
	if cache, err := os.UserCacheDir(); err == nil {
		for name, dir := range map[string]string{"COREPACK_HOME": "node/corepack", "PLAYWRIGHT_BROWSERS_PATH": "ms-playwright"} {
			if dir = filepath.Join(cache, dir); exists(dir) {
				env = append(env, name+"="+dir)
			}
		}
	}
	goSettings := goEnvFile()
	for _, name := range slices.Concat(strings.Fields(inherited), strings.Fields(toolchainVariables), settings.PassEnv) {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		} else if value := lookup(goSettings, name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	for name, port := range settings.Ports {
		env = append(env, portVariable(name)+"="+strconv.Itoa(int(port)))
	}
	return env
}

// goEnvFile returns what "go env -w" has stored. The file stays hidden, as GOPROXY may hold a password.
func goEnvFile() []string {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(config, "go", "env")) // most users have none
	return strings.Split(string(text), "\n")
}

func portVariable(name string) string {
	return "LINGFLOW_PORT_" + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, name)
}

func lastOfEach(env []string) []string {
	seen := map[string]bool{}
	var kept []string
	for _, variable := range slices.Backward(env) {
		if name, _, _ := strings.Cut(variable, "="); !seen[name] {
			seen[name] = true
			kept = append(kept, variable)
		}
	}
	return kept
}
