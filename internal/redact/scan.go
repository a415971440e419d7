package redact

import (
	"regexp"
	"sync"
)

// Secret is a range of bytes that holds a credential.
type Secret struct{ Start, End int }

var assigned = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:password|secret|token|api_?key)\w*["']?\s*[:=]\s*["']([^"'\s]{6,})`)
})

// Scan returns the credentials in a file, in order.
func Scan(_, text string) []Secret {
	var secrets []Secret
	for _, match := range assigned().FindAllStringSubmatchIndex(text, -1) {
		secrets = append(secrets, Secret{match[2], match[3]})
	}
	return secrets
}
