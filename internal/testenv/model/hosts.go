package model

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

// Environment returns a whole environment in which both agent hosts and both SDKs
// talk only to this server, with a dummy key. It writes Codex's configuration in
// home, which must be empty. PATH holds the system's programs and the hosts given,
// "claude" or "codex", from .ci/install.
func (s *Server) Environment(t testing.TB, home string, hosts ...string) []string {
	t.Helper()
	testenv.Write(t, home, map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, s.URL)})
	bin := t.TempDir()
	link := func(program string) {
		if err := os.Symlink(program, filepath.Join(bin, filepath.Base(program))); err != nil {
			t.Fatal(err)
		}
	}
	for _, host := range hosts {
		link(testenv.Tool(t, host+"/node_modules/.bin/"+host))
		if host == "codex" {
			link(testenv.Program(t, "node"))
		}
	}
	return append(testenv.Environment(home),
		"PATH="+strings.Join([]string{bin, filepath.Join(testenv.ToolsDir, "python", "bin"), "/usr/bin", "/bin"}, ":"), "SHELL=/bin/bash",
		"ANTHROPIC_BASE_URL="+s.URL, "ANTHROPIC_API_KEY=dummy-key", "OPENAI_BASE_URL="+s.URL+"/v1", "OPENAI_API_KEY=dummy-key",
		// The hosts' calls home end at this server too.
		"HTTPS_PROXY="+s.URL, "NO_PROXY=127.0.0.1,localhost",
		"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
}

// Isolate replaces the test's whole environment with [Server.Environment], so that
// none of the developer's keys or settings is left, and returns the new home.
func (s *Server) Isolate(t *testing.T, hosts ...string) string {
	t.Helper()
	home := t.TempDir()
	env := s.Environment(t, home, hosts...)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "" && name != "LINGFLOW_TEST_ALL" {
			t.Setenv(name, "") // restores it when the test ends
			os.Unsetenv(name)
		}
	}
	testenv.Setenv(t, env)
	return home
}

const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`
