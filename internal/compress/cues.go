package compress

import "strings"

// isFailure reports whether a line of output tells of something that went wrong.
func isFailure(line string) bool {
	line = strings.TrimSpace(line)
	return hasPrefix(line, "E  ", "not ok", "●", "✗", "✕", "✖", "×", "Caused by", "Killed", "npm ERR", "undefined:") ||
		contains(line, "Error:", "error:", "error[", "error TS", " error ", "ERROR", "Exception:", "Exception in", "FAIL", "Traceback (", "panic:",
			"panicked", "fatal", "FATAL", "CRITICAL", "AssertionError", "Segmentation fault", "DATA RACE", "not found", "No such file",
			"denied", "timed out", " failed", "Failed", "错误", "失败", "异常") ||
		strings.HasSuffix(line, "Error") && !strings.Contains(line, " ")
}

// isPassing reports whether a line is a runner's word on a test that went well,
// whatever the test's name says about errors.
func isPassing(line string) bool {
	line = strings.TrimSpace(line)
	return hasPrefix(line, "--- PASS", "=== RUN", "=== CONT", "=== PAUSE", "PASS ", "ok ", "✓", "✔") ||
		strings.Contains(line, " PASSED") || strings.HasSuffix(line, "... ok")
}

// isSummary reports whether a line gives a run's totals.
func isSummary(line string) bool {
	return strings.ContainsAny(line, "0123456789") &&
		contains(line, " passed", " passing", " failed", " failing", "Tests run", "Ran ", "# pass", "# fail", " problems", "TOTAL", "coverage") ||
		contains(line, "BUILD ")
}

// isDiagnostic reports whether a line opens with a place, as in "main.go:12: message".
func isDiagnostic(line string) bool {
	file, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
	return rest != "" && isDigit(rest[0]) && isPath(file) && !strings.Contains(file, " ")
}

// isRuling reports whether a line of prose lays down a rule or a decision.
func isRuling(line string) bool {
	return contains(strings.ToLower(line), "must", "never", "always", "do not", "don't", "required", "important", "decided",
		"decision", "root cause", "the fix", "todo", "必须", "不要", "不得", "禁止", "务必", "决定", "根本原因", "注意")
}

func contains(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
