package host_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

// renewal answers as a server of logins does.
func renewal(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, "/token") {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"access_token":"dummy-renewed","refresh_token":"dummy-next","expires_in":36000,"scope":"user:inference user:profile"}`)
}

// tunnelTo is a proxy that leads every connection to one local server.
func tunnelTo(t *testing.T, server *httptest.Server) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		target, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			return
		}
		defer target.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, target) }()
		_, _ = io.Copy(target, client)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

// A renewal voids the old token, so one that is not saved would log the user out.
func checkRenewed(t *testing.T, name, file string) {
	t.Helper()
	_, err := ask(t, name, agent.Settings{}, agent.Request{Prompt: "Hello."})
	if saved, _ := os.ReadFile(file); err != nil || !strings.Contains(string(saved), "dummy-next") {
		t.Errorf("got %v, and the login is %s", err, saved)
	}
}

func TestClaudeCodeSavesARenewedLogin(t *testing.T) {
	logins := httptest.NewTLSServer(http.HandlerFunc(renewal))
	defer logins.Close()
	home := model.Start(t).Isolate(t, "claude")
	os.Unsetenv("ANTHROPIC_API_KEY")
	t.Setenv("HTTPS_PROXY", tunnelTo(t, logins))
	t.Setenv("NODE_TLS_REJECT_UNAUTHORIZED", "0")
	testenv.Write(t, home, map[string]string{".claude/.credentials.json": `{"claudeAiOauth":
		{"accessToken":"dummy-old","refreshToken":"dummy-first","expiresAt":1000,"scopes":["user:inference","user:profile"]}}`})
	checkRenewed(t, "claude", home+"/.claude/.credentials.json")
}

func TestCodexSavesARenewedLogin(t *testing.T) {
	logins := httptest.NewServer(http.HandlerFunc(renewal))
	defer logins.Close()
	home := model.Start(t).Isolate(t, "codex")
	os.Unsetenv("OPENAI_API_KEY")
	t.Setenv("CODEX_REFRESH_TOKEN_URL_OVERRIDE", logins.URL+"/token")
	config, err := os.ReadFile(home + "/.codex/config.toml")
	if err != nil {
		t.Fatal(err)
	}
	expired := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp":1}`)) + ".dummy"
	testenv.Write(t, home, map[string]string{
		".codex/config.toml": fmt.Sprintf("chatgpt_base_url = %q\n", logins.URL) +
			strings.Replace(string(config), `env_key = "OPENAI_API_KEY"`, "requires_openai_auth = true", 1),
		".codex/auth.json": fmt.Sprintf(`{"tokens":{"id_token":%q,"access_token":%[1]q,"refresh_token":"dummy-first","account_id":"a"},
			"last_refresh":"2020-01-01T00:00:00Z"}`, expired),
	})
	checkRenewed(t, "codex", home+"/.codex/auth.json")
}
