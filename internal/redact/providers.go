package redact

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

const (
	// ownFormats are left to this package's readers, which know the file's structure.
	ownFormats strs.List = "generic-api-key private-key curl-auth-header curl-auth-user freemius-secret-key " +
		"hashicorp-tf-password kubernetes-secret-yaml nuget-config-password sidekiq-sensitive-url jwt-base64"
	// identifiers end the ids of formats that name an account or are meant to be published.
	identifiers strs.List = "-client-id -access-id -api-id -pub-key -pub-api-key -public-key -browser-api-token twilio-api-key"
)

const (
	shortestKey = 15   // bytes in the shortest format
	longestKey  = 8192 // a longer run is an encoded file
	nameReach   = 80   // how far before a key its provider may be named
)

func inKey(b byte) bool { return inName(b) || b == '+' || b == '/' || b == '=' || b == '~' }

// findFormats looks for providers' keywords only beside runs that look random, so
// that most files never load a rule.
func (s *scanner) findFormats() {
	text := s.text
	for from := 0; from+shortestKey <= len(text); {
		start := from + shortestKey
		for start > from && inKey(text[start-1]) {
			start--
		}
		if start > from {
			from = start
			continue
		}
		end := start + prefixLength(text[start:], inKey)
		if end-start <= longestKey && holdsRandom(text[start:end]) {
			s.matchFormats(start, end)
		}
		from = end + 1
	}
}

// holdsRandom reports whether some stretch of a run is dense with odd pairs.
func holdsRandom(run string) bool {
	const stretch = 32
	for ; len(run) > stretch; run = run[stretch/2:] {
		if oddPairs(run[:stretch]) >= 6 {
			return true
		}
	}
	return oddPairs(run) >= 5
}

func (s *scanner) matchFormats(start, end int) {
	from := start - len(s.before(start, nameReach))
	// A few formats go on past a byte that ends a run, such as a colon or an at sign.
	to := end + prefixLength(s.after(end, 2*nameReach), func(b byte) bool { return inKey(b) || b == '@' || b == ':' || b == '%' })
	window := s.text[from:min(to+1, len(s.text))]
	if s.at(start-1) == '\\' { // the run opens with the letter of an escape, as in JSON logs
		window = s.text[from:start] + " " + window[start-from+1:]
	}
	index := keywords()
	var tried []*format
	for i := 0; i+1 < len(window); i++ {
		for _, word := range index[bucket(window[i], window[i+1])] {
			if word.standsAt(window, i) && !slices.Contains(tried, word.format) {
				tried = append(tried, word.format)
				s.matchFormat(word.format, window, from, start, end)
			}
		}
	}
}

// standsAt wants a short keyword to open a word, as it is in many by chance.
func (k keyword) standsAt(text string, at int) bool {
	if len(k.text) <= 4 && at > 0 && isAlnum(text[at-1]) && isAlnum(k.text[0]) && !strings.Contains(k.text, "~") {
		return false
	}
	return len(text)-at >= len(k.text) && strings.EqualFold(text[at:at+len(k.text)], k.text)
}

// matchFormat reports the matches in a window that touch the run from runStart to runEnd.
func (s *scanner) matchFormat(f *format, window string, offset, runStart, runEnd int) {
	m := f.matcher()
	// The patterns end a key at a quote or a space; in a URL or markup other bytes do.
	window = window[:runEnd-offset] + strings.Map(endKey, window[runEnd-offset:])
	for _, match := range m.pattern.FindAllStringSubmatchIndex(window, -1) {
		start, end := m.secretIn(window, match)
		value := window[start:end]
		if offset+end <= runStart || offset+start >= runEnd || entropy(value) <= m.entropy || !holdsRandom(value) || isFiller(value) {
			continue
		}
		secret := Secret{Start: offset + start, End: offset + end, Kind: Shaped, Name: f.id}
		rest := prefixLength(s.text[secret.End:], func(b byte) bool { return isAlnum(b) || b == '_' || b == '-' })
		_, onlyPrefix := m.pattern.LiteralPrefix()
		secret.End += rest // a key may be longer than its pattern
		switch {
		case onlyPrefix && rest == 0, s.inEncodedData(secret.Start, secret.End):
			continue
		case f.id == "jwt":
			secret.Harmless = isSampleToken(value)
		case strings.HasPrefix(value, "ASIA"): // names a session that lasts hours, and is common in recordings
			secret.Harmless = isMadeUp(value) || s.isPublishable(secret)
		case f.identifies(value):
			secret.Kind = Live
			secret.Harmless = m.isExample(value) || isMadeUp(value) || s.isPublishable(secret)
		case !namesKey(s.before(secret.Start, nameReach)) || !looksGenerated(value):
			continue
		}
		s.add(secret)
	}
}

func endKey(r rune) rune {
	if strings.ContainsRune(`&<>),]}\?#`, r) || r > '~' {
		return ' '
	}
	return r
}

// identifies reports whether a key carries its provider's mark in itself.
func (f *format) identifies(value string) bool {
	value = strs.LowerASCII(value)
	return !all(value, isHex) && slices.ContainsFunc(f.keywords, func(word string) bool { return strings.Contains(value, word) })
}

// namesKey reports whether the text before a value ends in the name of a key,
// and not in that of a commit, a project or a digest.
func namesKey(lead string) bool {
	names := words(lead)
	return len(names) > 0 && credentialWords.HasSuffixOf(names[len(names)-1]) && !slices.ContainsFunc(names, publicWords.Has)
}

// inEncodedData reports whether a match is a chance piece of base64 or of a longer word.
func (s *scanner) inEncodedData(start, end int) bool {
	lead, tail := s.before(start, 48), s.after(end, 48)
	if len(lead) >= 12 && all(lead[len(lead)-12:], isAlnum) {
		return true
	}
	if !all(s.text[start:end], isBase64) {
		return false
	}
	if (s.at(start-1) == '+' || s.at(start-1) == '/') && all(lead[max(0, len(lead)-24):], isBase64) && oddPairs(lead) >= len(lead)/4 {
		return true
	}
	if tail != "" && (tail[0] == '+' || tail[0] == '/') && prefixLength(tail, isBase64) >= min(24, len(tail)) && some(tail, isUpper) {
		return true
	}
	above := strings.TrimSpace(s.before(max(0, start-len(lead)-1), 60))
	return strings.TrimSpace(lead) == "" && len(above) >= 56 && all(above, isBase64)
}

// isMadeUp reports whether a key in a live format says of itself that it is not one.
func isMadeUp(value string) bool {
	const marks strs.List = "example xxxxx dummy sample placeholder redacted notreal not_real not-real changeme _test_ _test- -test- sandbox"
	const shortMarks strs.List = "FAKE fake Fake TEST YOUR your Your" // long keys hold these by chance
	return marks.OccursIn(strs.LowerASCII(value)) || len(value) <= 64 && shortMarks.OccursIn(value) ||
		strings.HasPrefix(value, "test_") || strings.HasPrefix(value, "EZTK")
}

// isPublishable reports whether a key is of a kind that is shipped to browsers and apps.
func (s *scanner) isPublishable(secret Secret) bool {
	const clientUses strs.List = "authdomain firebaseapp.com messagingsenderid firebaseconfig maps.googleapis.com/maps/api/js " +
		"com.google.android.geo next_public_ vite_ react_app_ expo_public_"
	const clientFiles strs.List = "google-services.json GoogleService-Info.plist firebase_options.dart"
	if secret.Name == "aws-access-token" && endsInKeyIDParameter(s.text[:secret.Start]) {
		return true
	}
	return secret.Name == "gcp-api-key" && (clientFiles.Has(path.Base(s.path)) || clientUses.OccursIn(s.around(secret.Start, 300)))
}

// endsInKeyIDParameter reports whether what follows is the id of an AWS key in a link, signed or to a product, which is made to be handed out.
func endsInKeyIDParameter(lead string) bool {
	for _, parameter := range []string{"AWSAccessKeyId=", "SubscriptionId="} {
		if before, found := strings.CutSuffix(lead, parameter); found {
			return strs.List(`? & &amp; \u0026`).HasSuffixOf(before)
		}
	}
	return strings.HasSuffix(lead, "X-Amz-Credential=")
}

// isSampleToken reports whether a JWT is a well-known sample, unsigned, or grants only public access.
func isSampleToken(token string) bool {
	const samples strs.List = `john 1234567890 example "anon" supabase-demo "joe"`
	parts := strings.Split(token, ".")
	if len(parts) < 3 || len(parts[2]) < 20 {
		return true
	}
	claims, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	return samples.OccursIn(strs.LowerASCII(string(claims)))
}
