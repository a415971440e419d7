package cli

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
)

// teamProgress prints each task as it moves on. On a terminal, one more line shows the step that each is at.
type teamProgress struct {
	out *terminal.Printer

	mu    sync.Mutex
	steps map[string]string
}

func newTeamProgress(stream io.Writer, id string) *teamProgress {
	p := &teamProgress{out: terminal.NewPrinter(stream), steps: map[string]string{}}
	p.out.Line("%s", p.out.Paint(terminal.Bold, "Team "+id))
	return p
}

func (p *teamProgress) changed(task team.Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.steps, task.ID)
	printTask(p.out, task, 0)
	p.draw()
}

func (p *teamProgress) stepped(task string, steps []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.steps[task] = task + ": " + strings.Join(steps, ", ")
	p.draw()
}

func (p *teamProgress) draw() {
	if len(p.steps) > 0 {
		p.out.Status(p.out.Paint(terminal.Faint, "  "+strings.Join(slices.Sorted(maps.Values(p.steps)), "  ·  ")))
	}
}
