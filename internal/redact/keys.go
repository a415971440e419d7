package redact

import "strings"

// findPrivateKeys reads armoured keys as files hold them, and as source code does:
// with escaped newlines, or in pieces that are joined.
func (s *scanner) findPrivateKeys() {
	const opening, reach = "-----BEGIN ", 16 << 10
	done := 0
	forEachOffset(s.text, opening, func(at int) {
		label, _, closed := strings.Cut(s.after(at+len(opening), 48), "-----")
		if !closed || !strings.Contains(label, "PRIVATE KEY") || at < done {
			return
		}
		start := at + len(opening) + len(label) + len("-----")
		body, _, _ := strings.Cut(s.text[start:min(len(s.text), start+reach)], "-----")
		if first, last := encodedPart(body); last > first {
			done = start + last
			encrypted := strings.Contains(label+body[:first], "ENCRYPTED")
			s.add(Secret{Start: start + first, End: done, Kind: PrivateKey, Harmless: encrypted})
		}
	})
	forEachOffset(s.text, "\nPrivate-Lines: ", func(at int) {
		body, _, closed := strings.Cut(s.text[at:min(len(s.text), at+reach)], "Private-MAC:")
		if first, last := encodedPart(body); closed && last > first {
			s.add(Secret{Start: at + first, End: at + last, Kind: PrivateKey, Harmless: !strings.Contains(s.text, "Encryption: none")})
		}
	})
}

// encodedPart returns the range of a key's base64 lines, which is empty where code
// only mentions the armour or a placeholder stands within it.
func encodedPart(body string) (first, last int) {
	const fullLine, longestHeaders, longestJoint = 40, 200, 40
	for at := 0; at < len(body); at++ {
		if body[at] == '\\' {
			at++
			continue
		}
		size := prefixLength(body[at:], isBase64)
		full := size >= fullLine && holdsRandom(body[at:at+size])
		switch {
		case last == 0 && at > longestHeaders, last > 0 && at-last > longestJoint:
			return first, last
		case last == 0 && full:
			first, last = at, at+size
		case last > 0 && size > 1:
			last = at + size
		}
		at += max(size-1, 0)
	}
	return first, last
}
