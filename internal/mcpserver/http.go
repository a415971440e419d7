package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
)

const (
	// Endpoint is the path of the streamable HTTP transport.
	Endpoint = "/mcp"
	// TokenVariable replaces the stored token.
	TokenVariable = "LINGFLOW_MCP_TOKEN"

	shortestToken  = 16
	largestRequest = 64 << 20
)

// Token returns the user's token and where it is kept, and makes one on first use.
func Token() (token, source string, err error) {
	token, source = os.Getenv(TokenVariable), "$"+TokenVariable
	if token == "" {
		if token, source, err = storedToken(); err != nil {
			return "", "", err
		}
	}
	if len(token) < shortestToken {
		return "", "", fmt.Errorf("the token in %s must have at least %d characters", source, shortestToken)
	}
	return token, source, nil
}

func storedToken() (token, file string, err error) {
	state, err := userconfig.StateDir()
	if err != nil {
		return "", "", err
	}
	file = filepath.Join(state, "mcp-token")
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		// Of servers that start together, all must take the one token that is stored.
		if err = persist.CreateSynced(file, []byte(rand.Text())); err == nil || errors.Is(err, fs.ErrExist) {
			raw, err = os.ReadFile(file)
		}
	}
	return strings.TrimSpace(string(raw)), file, err
}

// Listen opens PORT or HOST:PORT, and refuses any host but loopback.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if host = cmp.Or(host, "127.0.0.1"); !isLoopback(host) {
		return nil, fmt.Errorf("%s is not a loopback address; lingflow serves MCP only to this machine", host)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives the zero address
	return host == "localhost" || address.IsLoopback()
}

// Serve answers streamable HTTP until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener, token string) error {
	transport := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{Stateless: true})
	mux := http.NewServeMux()
	mux.Handle(Endpoint, guard(token, http.MaxBytesHandler(transport, largestRequest)))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports how it ended
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard turns away web pages, and anyone without the token. The SDK checks Host.
// A client that cannot set a header may put the token in the query.
func guard(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.URL.Query().Get("token"))
		origin, err := url.Parse(cmp.Or(r.Header.Get("Origin"), "//localhost"))
		switch {
		case err != nil || !isLoopback(origin.Hostname()):
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
