package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Progress shows how long work is going: one line that is redrawn on a terminal,
// and elsewhere a line now and then. Quick work shows nothing.
type Progress struct {
	printer *Printer
	started time.Time
	stop    func()

	mu   sync.Mutex
	line string
}

// How often progress is shown.
const (
	redrawEvery = 250 * time.Millisecond
	logEvery    = 20 * time.Second
)

// NewProgress starts showing progress on out. Call Done before printing there.
func NewProgress(out io.Writer) *Progress {
	p := &Progress{printer: NewPrinter(out), started: time.Now()}
	interval := logEvery
	if p.printer.Live {
		interval = redrawEvery
	}
	p.stop = Every(interval, p.show)
	return p
}

// Every calls draw at an interval, from another goroutine, until stop has returned.
func Every(interval time.Duration, draw func()) (stop func()) {
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for ticker := time.NewTicker(interval); ; {
			select {
			case <-done:
				return
			case <-ticker.C:
				draw()
			}
		}
	})
	return sync.OnceFunc(func() { close(done); drawing.Wait() })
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
	if p.printer.Live {
		p.printer.Status(line)
	} else {
		p.printer.Line("%s", line)
	}
}

// Done stops and clears the display.
func (p *Progress) Done() {
	p.stop()
	p.printer.Status("")
}
