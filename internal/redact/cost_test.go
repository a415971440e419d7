package redact

import (
	"strings"
	"testing"
)

// BenchmarkFirstScan, with -benchtime 1x, is what a hook pays for 300 clean lines,
// one of which is a digest that makes it load the providers' keywords.
func BenchmarkFirstScan(b *testing.B) {
	text := strings.Repeat("def check_password(user, password):\n    token = make_token(user.key)\n    return verify(password, token)\n", 100) +
		"DIGEST = '" + body + "'\n"
	for b.Loop() {
		Scan("app.py", text)
	}
}
