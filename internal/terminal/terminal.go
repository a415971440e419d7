// Package terminal prints for people: colour where it is wanted, lines that fit,
// and other people's text as nothing but text.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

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

	out    io.Writer
	colour bool
	err    error
}

// NewPrinter returns a printer that colours only a terminal, and honours NO_COLOR.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out}
	if IsTerminal(out) {
		p.Width, _, _ = term.GetSize(int(out.(*os.File).Fd())) // unknown is 0
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return p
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
	if p.err == nil {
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

// Err returns the first error of writing.
func (p *Printer) Err() error { return p.err }

// Safe returns one line in which nothing can move the cursor, recolour the
// screen or reorder what is shown.
func Safe(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			safe.WriteString("    ")
		case r == '\n':
			safe.WriteString(`\n`)
		case isUnsafe(r):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// SafeLines is [Safe] for each line of a text.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for index, line := range lines {
		lines[index] = Safe(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || (r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
