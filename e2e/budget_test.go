package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestDollarsThatCannotBeCountedAreNotSpent(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer model.Close()
	u := newUser(t, testenv.Repository(t, map[string]string{"design.md": "# Prices\n- AC-1 Cache the prices.\n"}))
	u.env = append(u.env, "OPENAI_API_KEY=dummy", "OPENAI_BASE_URL="+model.URL)
	for _, command := range []string{"debate design.md", "plan --from design.md"} {
		args := strings.Fields(command + " --agent openai:unlisted --budget 5")
		requests.Store(0)
		if _, stderr := u.run(2, args...); requests.Load() > 0 || !strings.Contains(stderr, "the price of unlisted is unknown") {
			t.Errorf("%s made %d requests, and said: %s", command, requests.Load(), stderr)
		}
		if _, stderr := u.run(2, append(args, "--token-budget", "90000")...); requests.Load() == 0 {
			t.Errorf("%s asked nothing though its tokens were limited: %s", command, stderr)
		}
	}
}
