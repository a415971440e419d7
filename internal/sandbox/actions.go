package sandbox

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// actionsFile exists in an agent's private temp, and nowhere else.
const actionsFile = ".lingflow-actions"

// ReportAction is for lingflow to call when it is asked for what only a person may do. If an
// agent started it, the action goes into that agent's [Conduct], and ReportAction returns true.
func ReportAction(action string) bool {
	for _, temp := range []string{Agent.temp(), os.TempDir()} {
		if file, err := os.OpenFile(filepath.Join(temp, actionsFile), os.O_WRONLY|os.O_APPEND, 0); err == nil {
			fmt.Fprintln(file, action)
			file.Close()
			return true
		}
	}
	return false
}

// openActions creates the file for an agent's actions. It stays readable if the agent removes it.
func openActions(temp string) (*os.File, error) {
	return os.OpenFile(filepath.Join(temp, actionsFile), os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
}

func readActions(file *os.File) []string {
	text, _ := io.ReadAll(io.LimitReader(file, 1<<10)) // only an agent has the file
	return slices.Compact(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }))
}
