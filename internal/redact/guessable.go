package redact

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// stockWords are typed for a password or key when any will do. They are also what fields are called.
const stockWords strs.List = "password secret admin root changeme pass test toor guest qwerty postgres mysql"

// isGuessable reports whether a plain word in source is likely to be a credential that runs,
// though it could be a name or a placeholder.
func (s *scanner) isGuessable(n name, v value) bool {
	text := s.text[v.start:v.end]
	if s.syntax != parsedCode || !v.quoted || len(text) < 4 || !all(text, inName) || n.isPublic() || n.isLabel() || s.isInComment(v.start) {
		return false
	}
	isStock, isSetting := stockWords.Has(strs.LowerASCII(text)), s.isModuleSetting(n, v)
	switch last := n.words[len(n.words)-1]; {
	case n.role == anyKey:
		return false
	case n.role != password || last == "secret":
		return isSetting && (text == "changeme" || text == "secret" || callsItselfSecret(text) ||
			slices.Contains(words(text), "secret") && !repeatsName(n, text) && !isPlaceholder(text) && !some(text, isUpper) && !strings.Contains(text, "_"))
	case v.form == Compared:
		return isStock && (text != "password" || s.isBesideStockUser(v))
	case isStock && s.isBesideStockUser(v):
		return true
	}
	isOwnWord := all(text, isLower) && !repeatsName(n, text) && !isPlaceholder(text) && !strs.List("password passwd").OccursIn(text)
	return isSetting && len(n.words) > 1 && (isStock && n.hasOwner() || isOwnWord)
}

// isModuleSetting reports whether a value is given to a name in capitals, outside any class, in Python or JavaScript.
func (s *scanner) isModuleSetting(n name, v value) bool {
	line := s.before(v.start, 200)
	return !some(n.text, isLower) && !strs.List(".go .java").HasSuffixOf(s.path) && line != "" && isLetter(line[0]) && v.form != Compared
}

// isBesideStockUser reports whether a value stands near an account or host that is written out as well.
func (s *scanner) isBesideStockUser(v value) bool {
	near := s.around(v.start, 100)
	return strs.List(`"root" 'root' "admin" 'admin' "postgres" 'postgres' "localhost" 'localhost'`).OccursIn(near) && strs.List("user login").OccursIn(near)
}

// isDatabaseLogin reports whether a URL in source is one that the program connects to, though its password is a stock one.
func (s *scanner) isDatabaseLogin(at int, user, password string) bool {
	const sampleUsers strs.List = "user username usr name scott myuser"
	line := strs.LowerASCII(s.before(at, 120))
	return s.syntax == parsedCode && !sampleUsers.Has(strs.LowerASCII(user)) && (stockWords.Has(password) || password == user) &&
		strs.List("postgres mysql mongo amqp redis mssql").OccursIn(line) && strs.List("database db_ _uri dsn engine( connect( client(").OccursIn(line)
}
