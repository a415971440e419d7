package proof

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// credentials are those that the project sets up for development, in its own code. They go
// nowhere but to its copy, and are never shown or saved.
type credentials struct {
	own account
	// scores say how much each pair of literals looks like an account.
	scores            map[account]int
	keys, headerNames []string
	// sessionKeys are what the code looks for in a session.
	sessionKeys map[string]any
	basic       bool
}

var credentialPatterns = sync.OnceValue(func() (p struct{ literal, session *regexp.Regexp }) {
	p.literal = regexp.MustCompile(`(\w+): *["']|["'](?:Bearer )?([^"'\s,()]{2,80})["']`)
	p.session = regexp.MustCompile(`session(?:\.get\(|\[)["'](\w+)|["'](\w+)["'] (?:not )?in session`)
	return p
})

func (a *application) writtenCredentials() *credentials {
	c := &credentials{own: a.account, scores: map[account]int{}, sessionKeys: map[string]any{"_user_id": ordinary}}
	for _, file := range a.ownFiles(a.launcher.root) {
		if source := a.Project.Source(file); source.Language == a.launcher.language || strings.HasSuffix(file, ".sql") {
			c.read(source.Text())
		}
	}
	return c
}

func (c *credentials) read(text *ir.Text) {
	const reach = 3 // literals from a name to its password
	c.basic = c.basic || strs.ContainsFold(text.Source, "basicauth", "basic ", "request.authorization", "httpbasic")
	for _, match := range credentialPatterns().session.FindAllStringSubmatch(text.Source, -1) {
		if key := match[1] + match[2]; strings.HasSuffix(key, "id") {
			c.sessionKeys[key] = 1
		} else if !strs.ContainsFold(key, "csrf") {
			c.sessionKeys[key] = "admin"
		}
	}
	var earlier []string
	for number := 1; number <= text.LineCount(); number++ {
		line := text.Line(number)
		around := text.Line(max(number-2, 1)) + text.Line(max(number-1, 1)) + line
		for _, word := range literalsOf(line) {
			c.noteKey(word, around)
			if word == strings.ToUpper(word) && strings.Contains(word, "PASS") { // a variable, which lingflow has set
				word = c.own.password
			}
			for distance, name := range earlier {
				if pair := (account{name, word}); strs.ContainsFold(around, "user", "pass", "admin", "account", "credential") {
					c.scores[pair] = max(c.scores[pair], reach-distance+2*oneIf(strs.ContainsFold(line, "pass", "hash", "users"))+oneIf(strings.ContainsAny(word, "0123456789-!")))
				}
			}
			earlier = slices.Insert(lists.Head(earlier, reach-1), 0, word)
		}
	}
}

// literalsOf returns a line's short quoted words, in code or in its SQL, and the keys that stand before them.
func literalsOf(line string) (words []string) {
	pattern := credentialPatterns().literal
	for match := pattern.FindStringSubmatchIndex(line); match != nil; match = pattern.FindStringSubmatchIndex(line) {
		word := string(pattern.ExpandString(nil, "$1$2", line, match))
		line = line[match[1]-oneIf(match[2] >= 0):] // a key leaves the quotation mark to its value
		if word[0] != '/' && word[0] != '.' && !strs.OneOf(word, "username", "name", "email", "id", "role", "password_hash", "error", "GET", "POST") {
			words = append(words, word)
		}
	}
	return words
}

func (c *credentials) noteKey(word, around string) {
	switch lower := strings.ToLower(word); {
	case strings.HasPrefix(lower, "x-") && strs.ContainsFold(word, "key", "token", "auth", "user"):
		c.headerNames = append(c.headerNames, word)
	case len(word) < 5 || word == strings.ToUpper(word) || slices.Contains(c.keys, word):
	case strs.OneOf(lower, "authorization", "token", "access_token", "session", "password", "unauthorized", "bearer"):
	case strs.ContainsFold(around, "token", "api_key", "api-key", "apikey", "bearer"):
		c.keys = append(c.keys, word)
	}
}

// accounts returns the likeliest pairs first.
func (c *credentials) accounts(most int) []account {
	all := slices.SortedFunc(maps.Keys(c.scores), func(x, y account) int {
		return cmp.Or(cmp.Compare(c.scores[y], c.scores[x]), cmp.Compare(x.name+x.password, y.name+y.password))
	})
	return lists.Head(all, most)
}

// headers returns the ways to sign a request without a login.
func (c *credentials) headers() (all []http.Header) {
	const most = 8
	for _, key := range append([]string{c.own.password}, lists.Head(c.keys, most)...) {
		header := http.Header{"Authorization": {"Bearer " + key}, "X-Api-Key": {key}, "Cookie": {"session=" + key, "token=" + key}}
		for _, name := range c.headerNames {
			header.Set(name, key)
		}
		all = append(all, header)
	}
	if c.basic {
		for _, who := range append([]account{{"admin", c.own.password}}, c.accounts(most)...) {
			all = append(all, http.Header{"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte(who.name+":"+who.password))}})
		}
	}
	return all
}
