package terminal

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestLinesFitAndNamesStayWhole(t *testing.T) {
	for text, want := range map[string]string{
		"accept with: approve r-0c5605cd446e": "> accept with:\n  approve\n  r-0c5605cd446e\n",
		"the tests ran; add --base":           "> the tests ran; add\n  --base\n",
		"see ruoyi-common/src/文件工具.java:49":   "> see\n  ruoyi-common/src/文件工具.java:49\n",
		"Task: 允许用户使用电子邮件和密码注册 now":           "> Task: 允许用户使用\n  电子邮件和密码注册\n  now\n",
		"one\n  two": "> one\n    two\n",
	} {
		var out strings.Builder
		if (&Printer{Width: 20, out: &out}).Wrap("> ", text); out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	}
}

func TestOnlyATerminalIsColouredAndOnlyIfWanted(t *testing.T) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	if got := NewPrinter(screen).Paint(Red, "no"); got != "\x1b[1;31mno\x1b[m" {
		t.Errorf("on a terminal: %q", got)
	}
	if got := NewPrinter(&strings.Builder{}).Paint(Red, "no"); got != "no" {
		t.Errorf("in a pipe: %q", got)
	}
	t.Setenv("NO_COLOR", "1")
	if got := NewPrinter(screen).Paint(Red, "no"); got != "no" {
		t.Errorf("with NO_COLOR: %q", got)
	}
}

func TestOthersTextCannotSteerTheTerminal(t *testing.T) {
	if got, want := Safe("a\x1b[2J\r\u202eb\n中"), `a\u001b[2J\u000d\u202eb\n中`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStatusLineGivesWay(t *testing.T) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	if err := unix.IoctlSetWinsize(int(screen.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Col: 8}); err != nil {
		t.Fatal(err)
	}
	for term, want := range map[string]string{"xterm": "\rchecki…\x1b[K\r\x1b[Kdone\n", "dumb": "done\n"} {
		t.Setenv("TERM", term)
		var shown strings.Builder
		p := NewPrinter(screen)
		p.out = &shown
		p.Status("checking 1/2")
		p.Line("done")
		if p.Status(""); shown.String() != want {
			t.Errorf("%s shows %q; want %q", term, &shown, want)
		}
	}
}
