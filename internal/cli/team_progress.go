package cli

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
)

// teamProgress prints each task as it moves on. On a terminal, one more line shows the step that each is at.
type teamProgress struct {
	stream io.Writer
	out    *terminal.Printer
	live   bool

	mu    sync.Mutex
	steps map[string]string
	drawn bool
}

func newTeamProgress(stream io.Writer, id string) *teamProgress {
	p := &teamProgress{stream: stream, out: terminal.NewPrinter(stream), steps: map[string]string{}}
	p.live = terminal.IsTerminal(stream) && os.Getenv("TERM") != "dumb" && p.out.Width > 0
	p.out.Line("%s", p.out.Paint(terminal.Bold, "Team "+id))
	return p
}

func (p *teamProgress) changed(task team.Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.steps, task.ID)
	p.erase()
	printTask(p.out, task, 0)
	p.draw()
}

func (p *teamProgress) stepped(task string, steps []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.steps[task] = task + ": " + strings.Join(steps, ", ")
	p.erase()
	p.draw()
}

func (p *teamProgress) draw() {
	if p.drawn = p.live && len(p.steps) > 0; p.drawn {
		p.out.Cut(p.out.Paint(terminal.Faint, "  "+strings.Join(slices.Sorted(maps.Values(p.steps)), "  ·  ")))
	}
}

func (p *teamProgress) erase() {
	if p.drawn {
		fmt.Fprint(p.stream, "\x1b[A\r\x1b[K")
	}
	p.drawn = false
}
