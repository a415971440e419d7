package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCheck(t *testing.T) {
	runScripts(t, "check", map[string]command{
		// review-id VARIABLE keeps the id that the last check printed.
		"review-id": func(ts *testscript.TestScript, _ bool, args []string) {
			_, rest, found := strings.Cut(ts.ReadFile("stdout"), "lingflow approve ")
			if !found {
				ts.Fatalf("no review id was printed")
			}
			ts.Setenv(args[0], strings.Fields(rest)[0])
		},
		// write FILE TEXT [TIMES] writes text that has Go's escapes.
		"write": func(ts *testscript.TestScript, _ bool, args []string) {
			text, err := strconv.Unquote(`"` + args[1] + `"`)
			ts.Check(err)
			times, err := strconv.Atoi(append(args, "1")[2])
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(text, times)), 0o644))
		},
		"mkfifo": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(syscall.Mkfifo(ts.MkAbs(args[0]), 0o644))
		},
	})
}
