package construct

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/ir"
)

// words are the parts of an identifier, in lower case.
type words []string

// wordsOf splits "resetAPIToken2" or "reset_api_token" into reset, api, token.
func wordsOf(name string) words {
	var all words
	runes, start := []rune(name), 0
	for at := 0; at <= len(runes); at++ {
		letter := at < len(runes) && unicode.IsLetter(runes[at])
		hump := letter && at > start && unicode.IsUpper(runes[at]) &&
			(unicode.IsLower(runes[at-1]) || (at+1 < len(runes) && unicode.IsLower(runes[at+1])))
		if letter && !hump {
			continue
		}
		if at > start {
			all = append(all, strings.ToLower(string(runes[start:at])))
		}
		if start = at; !letter {
			start++
		}
	}
	return all
}

// any reports whether one of the words is in a list that is separated by spaces.
func (w words) any(list string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return among(word, list) })
}

// ends reports whether the last word is in the list.
func (w words) ends(list string) bool { return len(w) > 0 && among(w[len(w)-1], list) }

// pair reports whether a word of the first list stands right before one of the second.
func (w words) pair(first, second string) bool {
	for at := 1; at < len(w); at++ {
		if among(w[at], second) && among(w[at-1], first) {
			return true
		}
	}
	return false
}

// among reports whether a word is in a list that is separated by spaces.
func among(word, list string) bool {
	for offset := 0; word != ""; offset++ {
		at := strings.Index(list[offset:], word)
		if at < 0 {
			break
		}
		offset += at
		if end := offset + len(word); (offset == 0 || list[offset-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}

// mentions reports whether text holds any of a list's fragments, in any case.
func mentions(text, list string) bool {
	text = strings.ToLower(text)
	for fragment := range strings.FieldsSeq(list) {
		if strings.Contains(text, fragment) {
			return true
		}
	}
	return false
}

// holdsOne reports whether text holds any of the fragments, as they are written.
func holdsOne(text string, fragments ...string) bool {
	return slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(text, fragment) })
}

// holdsFolded reports, without allocating, whether a short text holds any of some lower-case letters, in any case.
func holdsFolded(text string, fragments ...string) bool {
	const caseBit = 'a' - 'A'
	for at := range len(text) {
		for _, fragment := range fragments {
			if text[at]|caseBit == fragment[0] && len(text)-at >= len(fragment) && strings.EqualFold(text[at:at+len(fragment)], fragment) {
				return true
			}
		}
	}
	return false
}

// nameOf returns what an expression is called: a variable, a field, a constant
// key, or the key or property that a getter asks for.
func nameOf(expr ir.Node) string {
	switch expr.Kind() {
	case ir.Name, ir.Member, ir.Param:
		return expr.Text()
	case ir.Index:
		if key := expr.Child(ir.Key); key.Kind() == ir.String {
			return key.Text()
		}
	case ir.Call:
		method, key := expr.Child(ir.Callee).Text(), expr.Child(ir.Arg)
		if method == "password" && !key.OK() { // a record's accessor
			return method
		}
		if !wordsOf(method).any("get getenv getpass form query param value") {
			return ""
		}
		if key.Kind() == ir.String && !strings.ContainsAny(key.Text(), " :") {
			return key.Text()
		}
		if !key.OK() || method == "getpass" {
			return method
		}
	}
	return ""
}

const (
	passwordWords = "password passwd passphrase pwd pw getpass userpassword newpassword 密码 口令"
	// derivedWords say that a value is made from a secret, and is not the secret.
	derivedWords = "hash hashed digest encrypted encoded crypted salted masked redacted has is use show reset forgot"
)

// namesPassword reports whether a name is that of a password as it was typed.
func namesPassword(name string) bool {
	w := wordsOf(name)
	for len(w) > 1 && w.ends("bytes str string text plain plaintext raw input value utf data") {
		w = w[:len(w)-1]
	}
	return (w.ends(passwordWords) || (w.ends("pass") && (len(w) == 1 || w.any("user new old plain raw u login admin")))) && !w.any(derivedWords)
}

// namesCredential reports whether a name is that of something that must stay secret.
// A bare "token" is more often a lexer's or a model's.
func namesCredential(name string) bool {
	w := wordsOf(name)
	if len(w) == 0 || w.any(derivedWords) {
		return false
	}
	last := w[max(0, len(w)-2):]
	return (namesPassword(name) && !w.ends("pass pw pwd")) || w.ends("secret apikey jwt authorization cvv 密钥") ||
		last.pair("api secret private signing encryption master", "key") || last.pair("access refresh auth bearer session api reset jwt", "token")
}

// namesUnguessable reports whether a name is that of a value that protects
// something only as long as nobody can guess it.
func namesUnguessable(name string) bool {
	w := wordsOf(name)
	if w.any("count len length size index idx delay jitter ttl timeout expiry expires lifetime interval next mask masked sample sampled " +
		"fake mock dummy type position pos page cancel cancellation vocab pad eos word content ctx context") {
		return false
	}
	return w.any("token secret password passwd passphrase passcode pwd otp nonce salt apikey sessionid 令牌 密码 验证码 密钥") ||
		w.ends("iv csrf xsrf sid") || w.pair("session reset", "id key link") || w.pair("api private encryption signing access auth aes hmac license", "key") ||
		w.pair("verification verify reset auth authorization confirm confirmation activation invite invitation sms recovery backup login security pin mfa fa", "code codes pin") ||
		w.pair("generate gen new", "pin")
}
