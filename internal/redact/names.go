package redact

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// role is what a name says of its value.
type role uint8

const (
	noRole     role = iota
	anyKey          // "key" alone names far more than credentials
	token           // made by a machine, though lexers and parsers have tokens too
	apiKey          // made by a machine
	password        // may be chosen by a person
	signingKey      // whoever knows it forges sessions, however it reads
)

const (
	credentialWords strs.List = "key token secret password pat"
	// publicWords, anywhere in a name, say that the value is not kept secret.
	publicWords strs.List = "public pub publishable anon site example sample fake dummy mock test testing demo placeholder " +
		"hash hashed encrypted sha digest checksum fingerprint search algolia docsearch invalid wrong redacted masked existing " +
		"page pagination continuation cursor idempotency"
	// labelWords open the name of a message, field or switch that concerns a credential.
	labelWords strs.List = "is has use show hide enter confirm forgot forgotten reset change edit update missing require required " +
		"label msg message err error prop property param field header attr column col key pref action type kind event " +
		"url path route icon prompt allow enable disable no bad incorrect weak empty generate create delete get list env option opt flag"
	// suffixWords follow a credential's name without changing what it is.
	suffixWords strs.List = "value val str string text plain plaintext raw hex base b bytes prod production live dev staging default fallback"
	ownerWords  strs.List = "db database mysql postgres postgresql pg mongo mongodb redis smtp mail email ftp sftp ssh ldap admin root " +
		"master rabbitmq amqp mqtt oracle sql jdbc datasource proxy keystore truststore bind superuser"
)

// name is an identifier or a setting's key.
type name struct {
	text  string
	words []string
	role  role
}

func readName(text string) name {
	parts := words(text)
	for len(parts) > 1 && suffixWords.Has(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	n := name{text: text, words: parts}
	if len(parts) > 0 {
		n.role = roleOf(parts)
	}
	return n
}

func roleOf(parts []string) role {
	const (
		signers   strs.List = "jwt session cookie signing sign hmac csrf encryption encrypt aes cipher crypto flask django app token auth nextauth"
		keyOwners strs.List = "api access private auth client consumer account master admin app application license subscription service shared storage webhook"
	)
	last, previous := parts[len(parts)-1], ""
	if len(parts) > 1 {
		previous = parts[len(parts)-2]
	}
	switch {
	case last == "secretkey", last == "jwtsecret", last == "key" && previous == "secret",
		last == "secret" && signers.Has(previous), last == "key" && strs.List("jwt signing hmac encryption aes").Has(previous):
		return signingKey
	case strs.List("password passwd passphrase secret").HasSuffixOf(last), last == "requirepass":
		return password
	case last == "pass" || last == "pwd":
		if previous == "" || ownerWords.Has(previous) || strs.List("user auth store key default").Has(previous) {
			return password
		}
	case strs.List("dbpass dbpwd storepass keypass").Has(last):
		return password
	case strs.List("apikey accesskey privatekey authkey").HasSuffixOf(last), last == "key" && keyOwners.Has(previous),
		last == "token" && strs.List("api auth access bot bearer refresh admin secret").Has(previous):
		return apiKey
	case strings.HasSuffix(last, "token"), strs.List("auth authorization credential credentials").Has(last):
		return token
	case last == "key":
		return anyKey
	}
	return noRole
}

func (n name) isPublic() bool {
	const products strs.List = "onepassword 1password"
	return slices.ContainsFunc(n.words, publicWords.Has) || products.HasSuffixOf(strs.LowerASCII(n.text))
}

func (n name) isLabel() bool {
	own := words(ir.LastPart(n.text))
	return len(own) > 1 && labelWords.Has(own[0]) && own[1] != "store"
}

func (n name) hasOwner() bool { return slices.ContainsFunc(n.words, ownerWords.Has) }
