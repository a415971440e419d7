package redact

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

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
	if strings.Contains(text, " ") || isPlaceholder(text) || !s.fitsRole(n, v) {
		if s.isGuessable(n, v) {
			return doubt
		}
		return ignore
	}
	const publishable strs.List = "pk_ pk. phc_ pub- sb_publishable_"
	isAddress := strings.HasPrefix(text, "0x") && len(text) == 42 // of a token's contract
	if n.isPublic() || n.role == signingKey && s.isWorkflow() || publishable.HasPrefixOf(text) || isAddress || s.isSearchKey(n, v) {
		return hide
	}
	return report
}

// fitsRole reports whether a value looks like the kind of credential that its name stands for.
func (s *scanner) fitsRole(n name, v value) bool {
	text := s.text[v.start:v.end]
	random := looksGenerated(text) && (!isWords(text) || all(text, isLetter) && oddPairs(text) >= max(5, len(text)/3))
	switch n.role {
	case anyKey:
		return random && len(text) >= 24 && len(n.words) > 1 && s.syntax == settings && !some(n.text, isLower)
	case token:
		return random && len(text) >= 16
	case apiKey:
		return random || !n.isLabel() && len(text) >= 10 && countDigits(text) >= 3 && some(text, isLetter) && !s.isInComment(v.start)
	}
	if random {
		return true
	}
	isProjectName := slices.Contains(strings.Split(s.path, "/"), text)
	if n.isLabel() || s.isInComment(v.start) || s.isWorkflow() || isProjectName || !s.syntax.isCode() && stockPasswords.Has(strs.LowerASCII(text)) {
		return false
	}
	if isWords(text) {
		return s.isChosenWord(n, v)
	}
	isNumberedName := len(n.words) > 1 && strings.TrimRight(text, "0123456789") == n.text
	return len(text) >= 5 && !isNumberedName && (some(text, isLetter) || all(text, isDigit) && s.isLogin(n, v)) && !isVersionedName(text)
}

// isChosenWord reports whether a value made only of words is a password all the
// same, and not a field's name, a label or a switch.
func (s *scanner) isChosenWord(n name, v value) bool {
	const switches strs.List = "true false yes no on off required optional string str text hidden default auto prompt always never " +
		"password passwd pwd pass secret token key value plain basic bearer env file keyring stdin boolean disabled enabled"
	text := s.text[v.start:v.end]
	if len(text) < 4 || switches.Has(strs.LowerASCII(text)) || repeatsName(n, text) || strings.ContainsAny(text, ".:") || isUpper(text[0]) && !callsItselfSecret(text) {
		return false
	}
	if s.syntax == otherCode || s.syntax == prose && !v.quoted {
		return callsItselfSecret(text) && s.syntax == otherCode
	}
	if callsItselfSecret(text) {
		return true
	}
	repeated := s.syntax != parsedCode && strings.Count(s.around(v.start, 400), text) > 1 // the user's or database's name again
	return all(text, isLower) && !repeated && !strs.List("password passwd pwd secret").OccursIn(text) && s.isLogin(n, v)
}

// isLogin reports whether a password is that of a service, or stands beside its user.
func (s *scanner) isLogin(n name, v value) bool {
	const accounts strs.List = `user= user: user" user' username= username: username" username' host= host: login`
	if strings.HasSuffix(n.words[len(n.words)-1], "secret") {
		return false
	}
	return n.hasOwner() || v.form == Passed || accounts.OccursIn(strings.ReplaceAll(s.around(v.start, 120), " ", ""))
}

// isSigningSetting reports whether a literal in code is a framework's signing key,
// or the default of one. There even a placeholder is the key that runs.
func (s *scanner) isSigningSetting(n name, v value) bool {
	text := s.text[v.start:v.end]
	if s.syntax != parsedCode && v.form != Fallback || n.isPublic() || n.isLabel() || v.form == Compared || v.form == Embedded {
		return false
	}
	if v.form == Fallback || v.form == Paired {
		return !some(n.text, isLower) || !s.syntax.isCode() || strings.Contains(n.text, ".")
	}
	if setting := strings.TrimPrefix(n.text, "app."); strings.HasSuffix(s.path, ".py") &&
		(setting == "SECRET_KEY" || setting == "JWT_SECRET_KEY" || n.text == "app.secret_key") {
		return !isWords(text) || !s.isInOrdinaryClass(v.start)
	}
	isSetting := n.words[0] != "secret" && strs.List("jwt session cookie signing hmac encryption").OccursIn(strs.LowerASCII(n.text))
	isSentence := strings.Contains(text, " ") && (!isLower(text[0]) || strings.Count(text, " ") >= 3)
	return isSetting && !isSentence && !isPlaceholder(text) && !s.namesASetting(n, v)
}

// namesASetting reports whether a value is the name, type or group of a setting, and not its content.
func (s *scanner) namesASetting(n name, v value) bool {
	text := s.text[v.start:v.end]
	isNumberedName := strings.TrimRight(text, "0123456789") == n.text
	isIdentifier := isWords(text) && (isUpper(text[0]) || strings.ContainsAny(text, ".:") || repeatsName(n, text) && strs.LowerASCII(text) != "secret")
	isInTable := strings.Count(s.around(v.start, 300), text+string(s.at(v.end))) > 2
	return isNumberedName || isIdentifier || isInTable
}

// isInOrdinaryClass reports whether Python code is a constant of a class that holds
// no settings. There SECRET_KEY is commonly the name of a field.
func (s *scanner) isInOrdinaryClass(at int) bool {
	if !strings.HasPrefix(s.before(at, 200), "    SECRET_KEY") {
		return false
	}
	class := strings.LastIndex(s.text[:at], "\nclass ")
	header := strs.LowerASCII(s.after(class+1, 200))
	name := header[:prefixLength(header, func(b byte) bool { return b != '(' && b != ':' })]
	return class >= 0 && !strs.List("conf config configuration settings dev development prod production base local").HasSuffixOf(name)
}

// isSearchKey reports whether a key is the public one by which a page searches its own index.
func (s *scanner) isSearchKey(n name, v value) bool {
	near := s.around(v.start, 200)
	return n.text == "apiKey" && strs.List("algolia docsearch").OccursIn(near) && strings.Contains(near, "indexname")
}

// isWorkflow reports whether the file runs CI, whose services and sessions are thrown away.
func (s *scanner) isWorkflow() bool {
	return strs.List(".github/workflows/ .ci/ .circleci/").HasPrefixOf(s.path)
}

func (s *scanner) isInComment(at int) bool {
	return strs.List("# // /* * ; <!--").HasPrefixOf(strings.TrimSpace(s.before(at, 200)))
}
