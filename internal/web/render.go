package web

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"html/template"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(report.Templates().Funcs(template.FuncMap{
		"usage":   workflow.DescribeUsage,
		"percent": func(share *float64) string { return fmt.Sprintf("%g%%", *share) },
		"folder":  filepath.Base,
		"short":   func(id string) string { return id[:min(len(id), 10)] },
		"when":    func(at time.Time) string { return at.Local().Format("2 Jan 15:04:05") },
		"words":   func(value any) string { return strings.ReplaceAll(fmt.Sprint(value), "_", " ") },
		"duration": func(record workflow.Record) time.Duration {
			return record.Finished.Sub(record.Started).Round(100 * time.Millisecond)
		},
	}).ParseFS(assets, "assets/*.html"))
})

func serveStyle(w http.ResponseWriter, _ *http.Request) {
	own, _ := assets.ReadFile("assets/page.css") // embedded
	w.Header().Set("Content-Type", "text/css; charset=utf-8")
	_, _ = io.WriteString(w, report.Stylesheet+string(own))
}

func serveScript(w http.ResponseWriter, r *http.Request) {
	http.ServeFileFS(w, r, assets, "assets/live.js")
}

// page is what a template is given.
type page struct {
	Template, Title, Root string
	// Version changes with what the page shows. Without one the page is not kept up to date.
	Version string
	// Pinned is set while the page asks for a decision, when it must not change under the reader.
	Pinned           bool
	Refusal, Comment string
	Data             any
}

func (s *Server) page(build func(*http.Request) (*page, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch built, err := build(r); {
		case err != nil:
			s.fail(w, err)
		case unchanged(r, built.Version):
			w.WriteHeader(http.StatusNoContent)
		default:
			s.render(w, http.StatusOK, built)
		}
	})
}

func unchanged(r *http.Request, version string) bool {
	return version != "" && r.URL.Query().Get("since") == version
}

func (s *Server) fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if errors.Is(err, executor.ErrNoRun) {
		status = http.StatusNotFound
	}
	s.render(w, status, &page{Template: "empty", Title: http.StatusText(status), Refusal: err.Error()})
}

func (s *Server) render(w http.ResponseWriter, status int, p *page) {
	p.Root = s.root()
	var body bytes.Buffer
	if err := templates().ExecuteTemplate(&body, p.Template, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a reader who has left needs no answer
}

func versionOf(shown ...any) string {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(shown) // plain data
	return fmt.Sprintf("%x", hash.Sum64())
}

// marksOf returns what changes when any of some runs does.
func marksOf(statuses ...workflow.Status) (marks []any) {
	for _, status := range statuses {
		marks = append(marks, status.Run, status.State, status.Stalled, status.Active, status.Updated, len(status.Steps))
	}
	return marks
}
