package construct

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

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
		if !strs.PhraseOf(method).Has("get getenv getpass form query param value") {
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
	passwordWords strs.List = "password passwd passphrase pwd pw getpass userpassword newpassword 密码 口令"
	// derivedWords say that a value is made from a secret, and is not the secret.
	derivedWords strs.List = "hash hashed digest encrypted encoded crypted salted masked redacted has is use show reset forgot"
)

// namesPassword reports whether a name is that of a password as it was typed.
func namesPassword(name string) bool {
	w := strs.PhraseOf(name)
	for len(w) > 1 && w.EndsWith("bytes str string text plain plaintext raw input value utf data") {
		w = w[:len(w)-1]
	}
	return (w.EndsWith(passwordWords) || (w.EndsWith("pass") && (len(w) == 1 || w.Has("user new old plain raw u login admin")))) && !w.Has(derivedWords)
}

// namesCredential reports whether a name is that of something that must stay secret.
// A bare "token" is more often a lexer's or a model's.
func namesCredential(name string) bool {
	w := strs.PhraseOf(name)
	if len(w) == 0 || w.Has(derivedWords) {
		return false
	}
	last := w[max(0, len(w)-2):]
	return (namesPassword(name) && !w.EndsWith("pass pw pwd")) || w.EndsWith("secret apikey jwt authorization cvv 密钥") ||
		last.HasPair("api secret private signing encryption master", "key") || last.HasPair("access refresh auth bearer session api reset jwt", "token")
}

// namesUnguessable reports whether a name is that of a value that protects
// something only as long as nobody can guess it.
func namesUnguessable(name string) bool {
	w := strs.PhraseOf(name)
	if w.Has("count len length size index idx delay jitter ttl timeout expiry expires lifetime interval next mask masked sample sampled " +
		"fake mock dummy type position pos page cancel cancellation vocab pad eos word content ctx context") {
		return false
	}
	return w.Has("token secret password passwd passphrase passcode pwd otp nonce salt apikey sessionid 令牌 密码 验证码 密钥") ||
		w.EndsWith("iv csrf xsrf sid") || w.HasPair("session reset", "id key link") || w.HasPair("api private encryption signing access auth aes hmac license", "key") ||
		w.HasPair("verification verify reset auth authorization confirm confirmation activation invite invitation sms recovery backup login security pin mfa fa", "code codes pin") ||
		w.HasPair("generate gen new", "pin")
}

const longestName = 40

// mayNamePassword is asked of every node, so it rules out most without allocating.
func mayNamePassword(text string) bool {
	return strs.Contains(text, "ass", "ASS", "pw", "Pw", "PW", "密码", "口令") && strs.PhraseOf(text).Has(passwordWords+" pass")
}

func namesStoredPassword(name string) bool {
	w := strs.PhraseOf(name)
	return namesPassword(name) && !w.Has("new confirm") || (len(w) == 2 && w.Has(passwordWords) && w.Has("hash hashed digest"))
}

// namesUser reports whether a key is that of a user's name or number.
func namesUser(w strs.Phrase) bool {
	return w.EndsWith("user username userid uid") || w.HasPair("user account customer member", "id name") && w.EndsWith("id name")
}

func namesRole(w strs.Phrase) bool {
	return w.EndsWith("admin isadmin role roles superuser staff privilege privileges authenticated") || w.HasPair("access", "level") || w.HasPair("logged", "in") ||
		w.HasPair("user account", "type") && w.EndsWith("type")
}

func namesKey(name string) bool {
	if !strs.ContainsFold(name, "id", "pk", "username", "number", "no") {
		return false
	}
	w := strs.PhraseOf(name)
	abbreviated := len(name) == len("uid") && strings.HasSuffix(name, "id")
	return abbreviated || (w.EndsWith("id pk uuid userid username") && !w.Has("remote external session")) || w.HasPair("account order invoice card", "number no")
}

// handlerWords returns those that say what a handler is for: of its name, its first decorator and the path that it is registered under.
func handlerWords(function ir.Node) strs.Phrase {
	return strs.PhraseOf(resolve.CalledAs(function) + " " + function.Child(ir.Decorator).Source() + " " + function.Parent().Child(ir.Arg).Text())
}
