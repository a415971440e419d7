package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// runProgress prints each step as it ends. On a terminal, one more line shows what is running.
type runProgress struct {
	out   *terminal.Printer
	width int

	mu       sync.Mutex
	printed  int
	active   string
	since    time.Time
	activity string
	frame    int
}

// showProgress resumes a run, and shows its progress on a stream.
func showProgress(ctx context.Context, stream io.Writer, engine *executor.Engine, id string, resume resumer) (*workflow.Run, error) {
	run, err := engine.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	p := &runProgress{
		out: terminal.NewPrinter(stream), width: nameWidth(run.Graph), printed: len(run.Records),
		active: strings.Join(run.Active, ", "), since: time.Now(),
	}
	if engine.Published == nil { // or else this goes on after a prompt
		printHeading(p.out, run.ID, run.Title())
	}
	engine.Published, engine.Activity = p.publish, p.hear
	if p.out.Live {
		defer p.out.Status("")
		defer terminal.Every(100*time.Millisecond, p.draw)()
	}
	return resume(ctx, id)
}

func (p *runProgress) publish(run *workflow.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.out.Status("")
	for _, record := range run.Records[min(p.printed, len(run.Records)):] {
		if record.Outcome != workflow.Asked { // the stop says it better
			printRecord(p.out, record, p.width)
		}
	}
	p.printed, p.active, p.since, p.activity = len(run.Records), strings.Join(run.Active, ", "), time.Now(), ""
}

func (p *runProgress) hear(_, _, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
}

func (p *runProgress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active == "" {
		return
	}
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	p.frame = (p.frame + 1) % len(frames)
	p.out.Status(fmt.Sprintf("  %s %s  %s", p.out.Paint(terminal.Cyan, string(frames[p.frame])), terminal.Pad(terminal.Safe(p.active), p.width),
		p.out.Paint(terminal.Faint, time.Since(p.since).Round(time.Second).String()+"  "+p.activity)))
}
