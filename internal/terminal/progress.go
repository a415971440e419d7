package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Progress shows how long work is going: one line that is redrawn on a terminal,
// and elsewhere a line now and then. Quick work shows nothing.
type Progress struct {
	printer *Printer
	out     io.Writer
	started time.Time
	stop    func()

	mu    sync.Mutex
	line  string
	drawn bool
}

// How often progress is shown.
const (
	redrawEvery = 250 * time.Millisecond
	logEvery    = 20 * time.Second
)

// NewProgress starts showing progress on out. Call Done before printing there.
func NewProgress(out io.Writer) *Progress {
	p := &Progress{printer: NewPrinter(out), out: out, started: time.Now()}
	interval := logEvery
	if p.printer.Width > 0 {
		interval = redrawEvery
	}
	done, finished := make(chan struct{}), make(chan struct{})
	p.stop = sync.OnceFunc(func() { close(done); <-finished })
	go func() {
		defer close(finished)
		for {
			select {
			case <-done:
				return
			case <-time.After(interval):
				p.show()
			}
		}
	}()
	return p
}

// Update says what is being done. total is 0 if unknown.
func (p *Progress) Update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.line = stage; total > 0 {
		p.line = fmt.Sprintf("%s %d/%d", stage, done, total)
	}
}

func (p *Progress) show() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.line == "" {
		return
	}
	line := fmt.Sprintf("%s (%s)", Safe(p.line), time.Since(p.started).Truncate(time.Second))
	if p.drawn = p.printer.Width > 0; p.drawn {
		fmt.Fprint(p.out, "\r", ansi.EraseEntireLine, ansi.Truncate(line, p.printer.Width-1, "…"))
	} else {
		fmt.Fprintln(p.out, line)
	}
}

// Done stops and clears the display.
func (p *Progress) Done() {
	p.stop()
	if p.drawn {
		fmt.Fprint(p.out, "\r", ansi.EraseEntireLine)
		p.drawn = false
	}
}
