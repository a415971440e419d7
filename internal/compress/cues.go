package compress

import (
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/strs"
)

// cues finds any of many phrases in one pass, by their first two bytes.
type cues struct {
	phrases []string
	opens   [256][256 / 8]uint8
}

func newCues(phrases ...string) func() *cues {
	return sync.OnceValue(func() *cues {
		c := &cues{phrases: phrases}
		for _, phrase := range phrases {
			c.opens[phrase[0]][phrase[1]/8] |= 1 << (phrase[1] % 8)
		}
		return c
	})
}

func (c *cues) in(text string) bool {
	for at := 0; at+1 < len(text); at++ {
		if first, second := text[at], text[at+1]; c.opens[first][second/8]&(1<<(second%8)) != 0 {
			for _, phrase := range c.phrases {
				if phrase[0] == first && strings.HasPrefix(text[at:], phrase) {
					return true
				}
			}
		}
	}
	return false
}

var (
	// "rror" serves both cases, and opens with a rarer pair than either.
	failureCues = newCues("rror:", "rror[", "rror TS", "ERROR", "Exception:", "Exception in", "FAIL", "Traceback (", "panic:", "panicked",
		"fatal", "FATAL", "CRITICAL", "AssertionError", "Segmentation fault", "DATA RACE", "not found", "No such file",
		"denied", "timed out", "failed", "Failed", "Caused by", "Killed", "npm ERR", "undefined:", "错误", "失败", "异常")
	ruleCues = newCues("must", "never", "always", "do not", "don't", "required", "important", "decided", "decision", "root cause",
		"the fix", "todo", "必须", "不要", "不得", "禁止", "务必", "决定", "根本原因", "注意")
)

// isFailure reports whether a line of output tells of something that went wrong.
func isFailure(line string) bool {
	line = strings.TrimSpace(line)
	return strs.HasPrefix(line, "E  ", "not ok", "●", "✗", "✕", "✖", "×") || failureCues().in(line) || strings.Contains(line, " error ") ||
		strings.HasSuffix(line, "Error") && !strings.Contains(line, " ")
}

// isPassing reports whether a line is a runner's word on a test that went well,
// whatever the test's name says about errors.
func isPassing(line string) bool {
	line = strings.TrimSpace(line)
	if strs.HasPrefix(line, "E  ", ">  ", "FAILED ", "ERROR ") { // pytest quotes the code, which may say PASSED
		return false
	}
	return strs.HasPrefix(line, "--- PASS", "=== RUN", "=== CONT", "=== PAUSE", "PASS ", "ok ", "✓", "✔") ||
		strings.Contains(line, " PASSED") || strings.HasSuffix(line, "... ok")
}

// isSummary reports whether a line gives a run's totals.
func isSummary(line string) bool {
	return strings.ContainsAny(line, "0123456789") &&
		strs.Contains(line, " passed", " passing", " failed", " failing", "Tests run", "Ran ", "# pass", "# fail", " problems", "TOTAL", "coverage") ||
		strs.Contains(line, "BUILD ")
}

// isDiagnostic reports whether a line opens with a place, as in "main.go:12: message".
func isDiagnostic(line string) bool {
	file, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
	return rest != "" && isDigit(rest[0]) && isPath(file) && !strings.Contains(file, " ")
}

// statesRule reports whether a line of prose lays down a rule or a decision.
func statesRule(line string) bool {
	return ruleCues().in(strings.ToLower(line))
}
