package redact

import (
	"slices"
	"strings"
)

// stockPasswords are what images and tutorials start a local service with.
const stockPasswords list = "postgres root admin mysql guest test testing dev development local user pass secret mongo redis " +
	"minio minioadmin minio123 rabbitmq docker sa changeit android"

// isReference reports whether a value stands for one that is kept elsewhere.
func isReference(value string) bool {
	const marks list = "${ {{ $( #{ <% %( %s %v %d %q {} {0} {% process.env os.environ :// arn:"
	const openings list = "ENC( ENC[ !vault !secret !Ref vault: env: file: secret: ref+ @Microsoft. projects/ AQICAH"
	const brackets list = "<> {} [] %% @@ ## () $$ __"
	byChance := len(value) >= 32 && generated(value) && !strings.ContainsAny(value, "{:") // Django's keys are full of punctuation
	if marks.in(value) && !byChance || openings.opens(value) || brackets.has(value[:1]+value[len(value)-1:]) {
		return true
	}
	variable := strings.TrimLeft(value, "$")
	return variable != value && all(variable, inName) && (!some(variable, isDigit) || !some(variable, isLower) || len(variable) < 3)
}

// isPlaceholder reports whether a value asks to be replaced, or says that it is not real.
func isPlaceholder(value string) bool {
	const marks list = "your example placeholder changeme change_me change-me changethis change-this change_this replace redacted " +
		"dummy sample xxxx **** ... … •• notreal not-a-real not_a_real not-real fixme foobar"
	const markWords list = "fake mock test testing todo tbd here insert enter unused none null nil undefined empty unset foo xxx some"
	folded := lower(value)
	if generated(value) {
		return list("example xxxxx ... *****").in(folded)
	}
	return marks.in(folded) || slices.ContainsFunc(words(value), markWords.has) || strings.Trim(value, value[:1]) == "" ||
		len(value) >= 16 && patterned(value)
}

// isHash reports whether a value is a stored password's hash or a digest.
func isHash(value string) bool {
	const openings list = "$2a$ $2b$ $2y$ $argon2 $scrypt $pbkdf2 $1$ $5$ $6$ $y$ $apr1$ pbkdf2 scrypt: argon2$ bcrypt$ " +
		"sha1- sha256- sha384- sha512- sha1: sha256: sha512: sha1$ sha256$ md5$ md5: h1: scram-sha {bcrypt} {ssha {sha"
	return openings.opens(lower(value))
}

// isStructured reports whether a value is a path, pattern, address or piece of code.
func isStructured(value string) bool {
	const files list = ".pem .key .json .txt .html .js .ts .py .yaml .yml .xml .jks .p12 .pfx .crt .png .svg .properties .env"
	const patterns list = `\d \w \s \b .* .+ [a- [A- [0- [^ (? () => -> :: =" [' ["`
	if files.closes(value) {
		return true
	}
	if generated(value) && !strings.ContainsAny(value, `\[`) {
		return false
	}
	return strings.ContainsAny(value[:1], `/.~-#^:<[({*&\|,;=?+"'`) || strings.ContainsAny(value[len(value)-1:], `:=(,;/[{>`) ||
		patterns.in(value) || strings.ContainsAny(value, `/\`) && !some(value, isDigit)
}

// isWords reports whether a value is only words, as names and labels are.
func isWords(value string) bool {
	return all(value, func(b byte) bool { return isLetter(b) || b == '_' || b == '-' || b == '.' || b == ':' })
}

// verdict is what to do about a value.
type verdict uint8

const (
	ignore verdict = iota
	hide           // mask it, but do not report it
	doubt          // report it as less than sure
	report
)

// judge decides whether a value is the credential that its name promises.
func (s *scanner) judge(n name, v value) verdict {
	text := s.text[v.start:v.end]
	if len(text) < 3 || isReference(text) || isHash(text) || isStructured(text) || some(text, func(b byte) bool { return b > '~' || b < ' ' }) {
		return ignore
	}
	if n.role == signingKey && s.isSigningSetting(n, v) {
		return report
	}
	if strings.Contains(text, " ") || isPlaceholder(text) || !s.fits(n, v) {
		if s.isGuessable(n, v) {
			return doubt
		}
		return ignore
	}
	const publishable list = "pk_ pk. phc_ pub- sb_publishable_"
	isAddress := strings.HasPrefix(text, "0x") && len(text) == 42 // of a token's contract
	if n.isPublic() || n.role == signingKey && s.isWorkflow() || publishable.opens(text) || isAddress || s.isSearchKey(n, v) {
		return hide
	}
	return report
}

func (s *scanner) fits(n name, v value) bool {
	text := s.text[v.start:v.end]
	random := generated(text) && (!isWords(text) || all(text, isLetter) && oddPairs(text) >= max(5, len(text)/3))
	switch n.role {
	case anyKey:
		return random && len(text) >= 24 && len(n.words) > 1 && s.syntax == settings && !some(n.text, isLower)
	case token:
		return random && len(text) >= 16
	case apiKey:
		return random || !n.isLabel() && len(text) >= 10 && digits(text) >= 3 && some(text, isLetter) && !s.isInComment(v.start)
	}
	if random {
		return true
	}
	isProjectName := slices.Contains(strings.Split(s.path, "/"), text)
	if n.isLabel() || s.isInComment(v.start) || s.isWorkflow() || isProjectName || !s.syntax.isCode() && stockPasswords.has(lower(text)) {
		return false
	}
	if isWords(text) {
		return s.isChosenWord(n, v)
	}
	isNumberedName := len(n.words) > 1 && strings.TrimRight(text, "0123456789") == n.text
	return len(text) >= 5 && !isNumberedName && (some(text, isLetter) || all(text, isDigit) && s.isLogin(n, v)) && !isVersionedName(text)
}

func digits(text string) int {
	count := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			count++
		}
	}
	return count
}

// isVersionedName reports whether a value is an identifier with a number in it,
// such as oauth2_client_secret or s3.secret-key.
func isVersionedName(text string) bool {
	parts := words(text)
	return all(text, func(b byte) bool { return inName(b) || b == ':' || b == '/' }) && digits(text) <= 2 && len(parts) > 1 &&
		(strings.ContainsAny(text, "_-.:/") || credentialWords.has(parts[len(parts)-1])) ||
		list("password passwd secret").has(strings.TrimRight(text, "12"))
}

// isChosenWord reports whether a value made only of words is a password all the
// same, and not a field's name, a label or a switch.
func (s *scanner) isChosenWord(n name, v value) bool {
	const switches list = "true false yes no on off required optional string str text hidden default auto prompt always never " +
		"password passwd pwd pass secret token key value plain basic bearer env file keyring stdin boolean disabled enabled"
	text := s.text[v.start:v.end]
	if len(text) < 4 || switches.has(lower(text)) || isEcho(n, text) || strings.ContainsAny(text, ".:") || isUpper(text[0]) && !isBoastful(text) {
		return false
	}
	if s.syntax == quoted || s.syntax == prose && !v.quoted {
		return isBoastful(text) && s.syntax == quoted
	}
	if isBoastful(text) {
		return true
	}
	repeated := s.syntax != subject && strings.Count(s.around(v.start, 400), text) > 1 // the user's or database's name again
	return all(text, isLower) && !repeated && !list("password passwd pwd secret").in(text) && s.isLogin(n, v)
}

// isBoastful reports whether a value calls itself a secret, as in "supersecret".
func isBoastful(text string) bool {
	const boasts list = "supersecret topsecret verysecret mysecret secretpass strongpass securepass letmein"
	return boasts.in(strings.Join(words(text), ""))
}

// isEcho reports whether a value only repeats its name, as a field's constant does.
func isEcho(n name, text string) bool {
	own, value := strings.Join(n.words, ""), strings.Join(words(text), "")
	return strings.HasSuffix(value, own) && !isBoastful(text) || strings.Contains(own, value)
}

// isLogin reports whether a password is that of a service, or stands beside its user.
func (s *scanner) isLogin(n name, v value) bool {
	const accounts list = `user= user: user" user' username= username: username" username' host= host: login`
	if strings.HasSuffix(n.words[len(n.words)-1], "secret") {
		return false
	}
	return n.hasOwner() || v.form == Passed || accounts.in(strings.ReplaceAll(s.around(v.start, 120), " ", ""))
}

// isSigningSetting reports whether a literal in code is a framework's signing key,
// or the default of one. There even a placeholder is the key that runs.
func (s *scanner) isSigningSetting(n name, v value) bool {
	text := s.text[v.start:v.end]
	if s.syntax != subject && v.form != Fallback || n.isPublic() || n.isLabel() || v.form == Compared || v.form == Embedded {
		return false
	}
	if v.form == Fallback || v.form == Paired {
		return !some(n.text, isLower) || !s.syntax.isCode() || strings.Contains(n.text, ".")
	}
	if setting := strings.TrimPrefix(n.text, "app."); strings.HasSuffix(s.path, ".py") &&
		(setting == "SECRET_KEY" || setting == "JWT_SECRET_KEY" || n.text == "app.secret_key") {
		return !isWords(text) || !s.isInOrdinaryClass(v.start)
	}
	isName := strings.TrimRight(text, "0123456789") == n.text || isWords(text) && (isUpper(text[0]) || strings.ContainsAny(text, ".:") || isEcho(n, text) && lower(text) != "secret")
	isSetting := n.words[0] != "secret" && list("jwt session cookie signing hmac encryption").in(lower(n.text))
	isName = isName || strings.Count(s.around(v.start, 300), text+string(s.at(v.end))) > 2 // a table of settings' types or groups
	return isSetting && !isName && !isPlaceholder(text) && (!strings.Contains(text, " ") || isLower(text[0]) && strings.Count(text, " ") < 3)
}

// isInOrdinaryClass reports whether Python code is a constant of a class that holds
// no settings. There SECRET_KEY is commonly the name of a field.
func (s *scanner) isInOrdinaryClass(at int) bool {
	if !strings.HasPrefix(s.before(at, 200), "    SECRET_KEY") {
		return false
	}
	class := strings.LastIndex(s.text[:at], "\nclass ")
	header := lower(s.after(class+1, 200))
	name := header[:span(header, func(b byte) bool { return b != '(' && b != ':' })]
	return class >= 0 && !list("conf config configuration settings dev development prod production base local").closes(name)
}

// isSearchKey reports whether a key is the public one by which a page searches its own index.
func (s *scanner) isSearchKey(n name, v value) bool {
	near := s.around(v.start, 200)
	return n.text == "apiKey" && list("algolia docsearch").in(near) && strings.Contains(near, "indexname")
}

// isWorkflow reports whether the file runs CI, whose services and sessions are thrown away.
func (s *scanner) isWorkflow() bool { return list(".github/workflows/ .ci/ .circleci/").opens(s.path) }

func (s *scanner) isInComment(at int) bool {
	return list("# // /* * ; <!--").opens(strings.TrimSpace(s.before(at, 200)))
}
