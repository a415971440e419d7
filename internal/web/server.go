// Package web is the page on which a person follows runs and decides on them.
//
// server.go routes and guards requests, and render.go fills the templates in assets.
// inbox.go, run.go and teams.go each build a page; graph.go and change.go are parts of a
// run's. decide.go takes a decision, and background.go does the work that follows from it.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// Server shows the runs of one project, or all.
type Server struct {
	Engine *executor.Engine
	// Project is the checkout that is traced, or "" outside one.
	Project string
	// All shows the runs of every repository.
	All bool
	// Hosts are the names, besides localhost and addresses, by which a browser may ask.
	Hosts []string

	// The token is in every address and not in a cookie, which a browser would
	// also send to whatever else listens on localhost, an agent's code included.
	token      string
	lifetime   context.Context
	background sync.WaitGroup
	jobs       jobs
}

// Serve answers on listener until ctx ends. It calls ready with the page's address.
func (s *Server) Serve(ctx context.Context, listener net.Listener, ready func(url string)) error {
	s.token, s.lifetime, s.jobs.byID = rand.Text(), ctx, map[string]job{}
	s.Engine.Activity = func(run, step, text string) {
		s.jobs.update(run, func(j *job) { j.Activity = step + ": " + text })
	}
	server := &http.Server{Handler: s.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	ready("http://" + listener.Addr().String() + s.root())
	err := server.Serve(listener)
	s.background.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) root() string { return "/" + s.token + "/" }

func (s *Server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", s.page(s.inbox))
	routes.Handle("GET /runs/{run}", s.page(s.run))
	routes.Handle("GET /teams/{team}", s.page(s.team))
	routes.HandleFunc("POST /teams/{team}", s.postTeam)
	routes.Handle("GET /trace", s.page(s.trace))
	routes.HandleFunc("POST /runs/{run}", s.decide)
	routes.HandleFunc("GET /style.css", serveStyle)
	routes.HandleFunc("GET /live.js", serveScript)
	return routes
}

// maxForm leaves room for a log that is pasted into a comment.
const maxForm = 4 << 20

// guard lets through only requests that carry the token, name this machine, and come from this page.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(http.StripPrefix("/"+s.token, next), maxForm))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy",
			"default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !s.answersTo(r.Host):
			http.Error(w, "This server does not answer to that name; start it with --host NAME.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the address that `lingflow serve` printed; it holds the token.", http.StatusUnauthorized)
		case r.URL.Path == "/"+s.token:
			http.Redirect(w, r, s.root(), http.StatusSeeOther)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo refuses a stranger's name, which could be made to resolve to this machine.
func (s *Server) answersTo(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil || host == "localhost" || slices.ContainsFunc(s.Hosts, func(own string) bool { return strings.EqualFold(own, host) })
}

// idIn returns an id from a request's path. Ids name files, and an escaped slash survives routing.
func idIn(r *http.Request, name string) string { return filepath.Base(r.PathValue(name)) }
