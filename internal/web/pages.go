package web

import (
	"bytes"
	"cmp"
	"embed"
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
	"github.com/lingflow/lingflow/internal/trace"
	"github.com/lingflow/lingflow/internal/workflow"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(report.Templates().Funcs(template.FuncMap{
		"usage":  workflow.DescribeUsage,
		"folder": filepath.Base,
		"short":  func(id string) string { return id[:min(len(id), 10)] },
		"when":   func(at time.Time) string { return at.Local().Format("2 Jan 15:04:05") },
		"words":  func(value any) string { return strings.ReplaceAll(fmt.Sprint(value), "_", " ") },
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
	if errors.Is(err, workflow.ErrNoRun) {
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

func versionOf(activity any, statuses ...workflow.Status) string {
	hash := fnv.New64a()
	fmt.Fprint(hash, activity)
	for _, status := range statuses {
		fmt.Fprint(hash, status.Run, status.State, status.Stalled, status.Active, status.Updated.UnixNano(), len(status.Steps))
	}
	return fmt.Sprintf("%x", hash.Sum64())
}

type group struct {
	Title string
	Runs  []workflow.Status
}

// maxFinished keeps the inbox short; `lingflow status` lists them all.
const maxFinished = 50

func (s *Server) inbox(r *http.Request) (*page, error) {
	project := s.Project
	if s.All {
		project = ""
	}
	statuses, err := s.Engine.List(r.Context(), project)
	groups := []group{{Title: "Waiting for you"}, {Title: "Running"}, {Title: "Finished"}}
	for _, status := range statuses {
		switch {
		case status.State.Finished() && len(groups[2].Runs) < maxFinished:
			groups[2].Runs = append(groups[2].Runs, status)
		case status.State == workflow.Running && !status.Stalled:
			groups[1].Runs = append(groups[1].Runs, status)
		case !status.State.Finished():
			groups[0].Runs = append(groups[0].Runs, status)
		}
	}
	return &page{Template: "inbox", Title: fmt.Sprintf("Inbox (%d)", len(groups[0].Runs)), Version: versionOf(nil, statuses...), Data: groups}, err
}

// runPage is a run, arranged for reading.
type runPage struct {
	*workflow.View
	// Activity is what this process is doing for the run, and Halted why it gave up.
	Activity, Halted string
	// Asks is set while the run waits and no decision is on its way.
	Asks   bool
	Waves  [][]stage
	Change *change
	// JournalFault says how the journal differs from what was written.
	JournalFault string
}

func (s *Server) run(r *http.Request) (*page, error) {
	ctx := r.Context()
	activity, _ := s.activity.Load(r.PathValue("run")) // before the run, which is stored before this is cleared
	run, err := s.Engine.Load(ctx, r.PathValue("run"))
	if err != nil {
		return nil, err
	}
	built := &page{Template: "run", Title: run.Title(), Version: versionOf(activity, s.Engine.StatusOf(ctx, run))}
	if r.Method == http.MethodGet && unchanged(r, built.Version) {
		return built, nil
	}
	view, err := s.Engine.View(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	if view.Tree != run.Tree { // the diff must be of the tree that a decision will name
		return s.run(r)
	}
	data := &runPage{View: view, Waves: wavesOf(view)}
	data.Activity, _ = activity.(string)
	why, _ := activity.(halted)
	if data.Halted = view.Error; view.Stalled {
		data.Halted = cmp.Or(string(why), "No process is carrying this run on.")
	}
	if data.Activity != "" {
		data.Halted = ""
	}
	data.Asks = view.State == workflow.Waiting && !view.Stalled && data.Activity == ""
	if _, err := s.Engine.Log(ctx, run.ID); err != nil {
		data.JournalFault = err.Error()
	}
	patch, err := s.Engine.Diff(ctx, run)
	if data.Change = changeOf(patch, view.Verdict); err != nil {
		data.Change.Fault = err.Error()
	}
	built.Data, built.Pinned = data, data.Asks
	return built, nil
}

func (s *Server) trace(r *http.Request) (*page, error) {
	if s.Project == "" {
		return nil, errors.New("start `lingflow serve` in a repository to see its requirements")
	}
	matrix, err := trace.Build(r.Context(), trace.Options{Dir: s.Project})
	return &page{Template: "trace", Title: "Requirements", Data: matrix}, err
}
