// Package terminal prints for people: colour where it is wanted, lines that fit,
// and other people's text as nothing but text.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Style is a set of SGR parameters.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// Printer writes lines to a terminal, a pipe or a file. It remembers the first
// error, so that callers check once, with Err.
type Printer struct {
	// Width is the terminal's, or 0 where lines need not fit.
	Width int
	// Live is set where a [Printer.Status] line can be redrawn.
	Live bool

	out io.Writer
	// screen is out, if that is a terminal.
	screen *os.File
	colour bool
	// status is set while a status line is on the screen.
	status bool
	err    error
}

// NewPrinter returns a printer that colours only a terminal, and honours NO_COLOR.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out}
	if IsTerminal(out) {
		dumb := os.Getenv("TERM") == "dumb"
		p.screen = out.(*os.File)
		p.Width = p.widthNow()
		p.Live, p.colour = p.Width > 0 && !dumb, os.Getenv("NO_COLOR") == "" && !dumb
	}
	return p
}

// widthNow returns the terminal's width, or 0 if it is unknown.
func (p *Printer) widthNow() int {
	width, _, _ := term.GetSize(int(p.screen.Fd()))
	return width
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Paint returns text, made [Safe], in a style.
func (p *Printer) Paint(style Style, text string) string {
	if !p.colour || style == Plain {
		return Safe(text)
	}
	return "\x1b[" + string(style) + "m" + Safe(text) + "\x1b[m"
}

// Line prints one line as it is. Text from outside must have passed Paint or Safe.
func (p *Printer) Line(format string, args ...any) {
	if p.Status(""); p.err == nil {
		_, p.err = fmt.Fprintf(p.out, format+"\n", args...)
	}
}

// Wrap prints lead and text, and goes on below the start of text where the line
// is full.
func (p *Printer) Wrap(lead, text string) {
	indent := ansi.StringWidth(lead)
	if room := p.Width - indent; p.Width > 0 && room >= 16 {
		text = wrap(text, room)
	}
	p.Line("%s%s", lead, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent)))
}

// Cut prints one line, shortened to the terminal's width.
func (p *Printer) Cut(line string) {
	if p.Width > 0 {
		line = ansi.Truncate(line, p.Width, "…")
	}
	p.Line("%s", line)
}

// Status shows a line that stays until the next is printed or shown, and with ""
// erases it. It does nothing unless the printer is Live.
func (p *Printer) Status(line string) {
	if p.Live && (p.status || line != "") {
		p.status = line != ""
		fmt.Fprint(p.out, "\r", ansi.Truncate(line, p.widthNow()-1, "…"), ansi.EraseLineRight) // the window may have been resized
	}
}

// Err returns the first error of writing.
func (p *Printer) Err() error { return p.err }
