package hook

import (
	"context"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
)

const (
	// warmEvent is sent by SessionStart to a process of its own, which no host waits for.
	warmEvent     = "LingflowWarm"
	warmTimeLimit = 15 * time.Minute
	// fewSources is how many source files Stop judges quickly with no cache.
	fewSources = 200
)

// startWarming has a large project judged while the agent works, so that Stop
// judges only what the change can reach. A failure costs only time.
func (e *event) startWarming(checkout *repo.Checkout) {
	if e.background == nil || len(gate.Registered()) > 0 { // a program's own checks are never cached
		return
	}
	paths, _ := checkout.List()
	sources := 0
	for _, path := range paths {
		if layout.Language(path) != "" {
			sources++
		}
	}
	if sources > fewSources {
		raw, _ := json.Marshal(map[string]string{"hook_event_name": warmEvent, "session_id": e.session, "cwd": e.cwd})
		_ = e.background(raw)
	}
}

// warm does nothing while another conversation is warming the same project.
func warm(ctx context.Context, e *event) (answer, error) {
	s, err := e.openSession()
	if err != nil {
		return answer{}, err
	}
	start, err := e.baseline(ctx, s)
	if err != nil {
		return answer{}, err
	}
	lock, err := persist.Lock(ctx, filepath.Join(filepath.Dir(string(s)), "warming-"+nameFor(start.Root)), 0)
	if err != nil {
		return answer{}, err
	}
	defer lock.Close()
	return answer{}, gate.Warm(ctx, gate.Options{Dir: start.Root, Base: start.Tree, ExactBase: true})
}
