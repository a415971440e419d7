// Package redact finds credentials in text, and masks them.
//
// [Text] and [File] mask what [Scan] (scan.go) finds. It joins four searches, none of which parses:
//
//   - keys in a provider's format (providers.go), by the rules of gitleaks (formats.go);
//   - private keys (keys.go);
//   - passwords in URLs (urls.go);
//   - values under a credential's name (named.go). names.go reads the name and cursor.go the
//     value, and judge.go and guessable.go weigh the two by the tests in values.go and randomness.go.
package redact

import (
	"strings"
	"unicode"
)

// Text masks the credentials in a log or in an agent's output.
func Text(text string) string { return File("", text) }

// File masks every credential that a file holds. Lines, and the number of code
// points on each, stay as they are.
func File(path, text string) string { return mask(text, Scan(path, text)) }

func mask(text string, secrets []Secret) string {
	if len(secrets) == 0 {
		return text
	}
	var masked strings.Builder
	masked.Grow(len(text))
	done := 0
	for _, secret := range secrets {
		start := max(secret.Start, done)
		if start >= secret.End {
			continue
		}
		masked.WriteString(text[done:start])
		for _, r := range text[start:secret.End] {
			if !unicode.IsSpace(r) {
				r = '*'
			}
			masked.WriteRune(r)
		}
		done = secret.End
	}
	masked.WriteString(text[done:])
	return masked.String()
}
