package redact

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// stockPasswords are what images and tutorials start a local service with.
const stockPasswords strs.List = "postgres root admin mysql guest test testing dev development local user pass secret mongo redis " +
	"minio minioadmin minio123 rabbitmq docker sa changeit android"

// isReference reports whether a value stands for one that is kept elsewhere.
func isReference(value string) bool {
	const marks strs.List = "${ {{ $( #{ <% %( %s %v %d %q {} {0} {% process.env os.environ :// arn:"
	const openings strs.List = "ENC( ENC[ !vault !secret !Ref vault: env: file: secret: ref+ @Microsoft. projects/ AQICAH"
	const brackets strs.List = "<> {} [] %% @@ ## () $$ __"
	byChance := len(value) >= 32 && looksGenerated(value) && !strings.ContainsAny(value, "{:") // Django's keys are full of punctuation
	if marks.OccursIn(value) && !byChance || openings.HasPrefixOf(value) || brackets.Has(value[:1]+value[len(value)-1:]) {
		return true
	}
	variable := strings.TrimLeft(value, "$")
	return variable != value && all(variable, inName) && (!some(variable, isDigit) || !some(variable, isLower) || len(variable) < 3)
}

// isPlaceholder reports whether a value asks to be replaced, or says that it is not real.
func isPlaceholder(value string) bool {
	const marks strs.List = "your example placeholder changeme change_me change-me changethis change-this change_this replace redacted " +
		"dummy sample xxxx **** ... … •• notreal not-a-real not_a_real not-real fixme foobar"
	const markWords strs.List = "fake mock test testing todo tbd here insert enter unused none null nil undefined empty unset foo xxx some"
	folded := strs.LowerASCII(value)
	if looksGenerated(value) {
		return strs.List("example xxxxx ... *****").OccursIn(folded)
	}
	return marks.OccursIn(folded) || slices.ContainsFunc(words(value), markWords.Has) || strings.Trim(value, value[:1]) == "" ||
		len(value) >= 16 && isFiller(value)
}

// isHash reports whether a value is a stored password's hash or a digest.
func isHash(value string) bool {
	const openings strs.List = "$2a$ $2b$ $2y$ $argon2 $scrypt $pbkdf2 $1$ $5$ $6$ $y$ $apr1$ pbkdf2 scrypt: argon2$ bcrypt$ " +
		"sha1- sha256- sha384- sha512- sha1: sha256: sha512: sha1$ sha256$ md5$ md5: h1: scram-sha {bcrypt} {ssha {sha"
	return openings.HasPrefixOf(strs.LowerASCII(value))
}

// isStructured reports whether a value is a path, pattern, address or piece of code.
func isStructured(value string) bool {
	const files strs.List = ".pem .key .json .txt .html .js .ts .py .yaml .yml .xml .jks .p12 .pfx .crt .png .svg .properties .env"
	const patterns strs.List = `\d \w \s \b .* .+ [a- [A- [0- [^ (? () => -> :: =" [' ["`
	if files.HasSuffixOf(value) {
		return true
	}
	if looksGenerated(value) && !strings.ContainsAny(value, `\[`) {
		return false
	}
	return strings.ContainsAny(value[:1], `/.~-#^:<[({*&\|,;=?+"'`) || strings.ContainsAny(value[len(value)-1:], `:=(,;/[{>`) ||
		patterns.OccursIn(value) || strings.ContainsAny(value, `/\`) && !some(value, isDigit)
}

// isWords reports whether a value is only words, as names and labels are.
func isWords(value string) bool {
	return all(value, func(b byte) bool { return isLetter(b) || b == '_' || b == '-' || b == '.' || b == ':' })
}

// isVersionedName reports whether a value is an identifier with a number in it,
// such as oauth2_client_secret or s3.secret-key.
func isVersionedName(text string) bool {
	parts := words(text)
	return all(text, func(b byte) bool { return inName(b) || b == ':' || b == '/' }) && countDigits(text) <= 2 && len(parts) > 1 &&
		(strings.ContainsAny(text, "_-.:/") || credentialWords.Has(parts[len(parts)-1])) ||
		strs.List("password passwd secret").Has(strings.TrimRight(text, "12"))
}

// callsItselfSecret reports whether a value calls itself a secret, as in "supersecret".
func callsItselfSecret(text string) bool {
	const phrases strs.List = "supersecret topsecret verysecret mysecret secretpass strongpass securepass letmein"
	return phrases.OccursIn(strings.Join(words(text), ""))
}

// repeatsName reports whether a value only repeats its name, as a field's constant does.
func repeatsName(n name, text string) bool {
	own, value := strings.Join(n.words, ""), strings.Join(words(text), "")
	return strings.HasSuffix(value, own) && !callsItselfSecret(text) || strings.Contains(own, value)
}
