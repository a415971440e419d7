package redact

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// findURLs reads the password of scheme://user:password@host.
func (s *scanner) findURLs() {
	forEachOffset(s.text, "://", func(at int) {
		start := at + len("://")
		rest := s.after(start, 300)
		authority := rest[:prefixLength(rest, func(b byte) bool { return b > ' ' && b != '/' && b != '\\' && !isQuote(b) })]
		if first := strings.IndexByte(authority, '@'); first >= 0 { // an address in the query is no part of the login
			authority = authority[:first+prefixLength(authority[first:], func(b byte) bool { return b != '?' })]
		}
		sign := strings.LastIndexByte(authority, '@')
		if sign < 0 {
			return
		}
		user, password, _ := strings.Cut(authority[:sign], ":")
		if len(password) < 3 || isReference(password) || strings.ContainsAny(password, "<>[](){}") {
			return
		}
		host := strs.LowerASCII(authority[sign+1:])
		host = host[:prefixLength(host, inName)]
		scheme := words(s.before(at, 24))
		if len(scheme) == 0 {
			return
		}
		sample := isPlaceholder(password) || isSampleLogin(user, password, host)
		doubtful := sample && s.isDatabaseLogin(at, user, password)
		s.add(Secret{
			Start: start + len(user) + 1, End: start + sign, Kind: InURL, Name: scheme[len(scheme)-1],
			Harmless: sample && !doubtful, Doubtful: doubtful,
		})
	})
}

// isSampleLogin reports whether a login is an illustration, or the stock one of a
// service on the developer's own machine.
func isSampleLogin(user, password, host string) bool {
	const sampleHosts strs.List = "example.com example.org example.net .example .test .invalid"
	const sampleWords strs.List = "pass passwd password pwd secret mypass mypassword bar token x-oauth-basic x-access-token key pswd"
	if looksGenerated(password) {
		return false
	}
	if sampleWords.Has(strs.LowerASCII(password)) || isWords(password) && !some(password, isLower) {
		return true
	}
	local := !strings.Contains(host, ".") || strs.List("127.0.0.1 0.0.0.0 host.docker.internal").Has(host)
	if local || sampleHosts.HasSuffixOf(host) {
		return password == user || stockPasswords.Has(strs.LowerASCII(password)) || isWords(password) || strs.List("host hostname server").Has(host)
	}
	return false
}

// findPgpass reads PostgreSQL's host:port:database:user:password.
func (s *scanner) findPgpass() {
	if base := path.Base(s.path); base != ".pgpass" && base != "pgpass.conf" {
		return
	}
	offset := 0
	for line := range strings.Lines(s.text) {
		entry := strings.TrimRight(line, "\r\n")
		if fields := strings.SplitN(entry, ":", 5); len(fields) == 5 && entry[0] != '#' && fields[4] != "" {
			end := offset + len(entry)
			s.add(Secret{Start: end - len(fields[4]), End: end, Kind: Named, Name: "password", Harmless: isPlaceholder(fields[4])})
		}
		offset += len(line)
	}
}
