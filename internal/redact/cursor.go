package redact

import (
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// value is a literal that follows a name.
type value struct {
	start, end int
	form       Form
	quoted     bool
	arguments  int // how many a call has, up to this one
}

const longestValue = 4096

// cursor reads forwards from a name.
type cursor struct {
	*scanner
	pos int
}

func (c *cursor) peek() byte { return c.at(c.pos) }

func (c *cursor) skip(set string) {
	for strings.IndexByte(set, c.peek()) >= 0 {
		c.pos++
	}
}

// take steps over the first of the options that comes next.
func (c *cursor) take(options strs.List) bool {
	return options.Any(func(option string) bool {
		if !strings.HasPrefix(c.text[c.pos:], option) {
			return false
		}
		c.pos += len(option)
		return true
	})
}

const blanks, breaks = " \t", " \t\r\n"

// valueOf reads the literal that belongs to the name from start to end.
func (s *scanner) valueOf(start, end int) (value, bool) {
	c := &cursor{s, end}
	if strings.HasSuffix(s.text[:start], "${") && c.peek() == ':' {
		return c.substitutionDefault()
	}
	if s.at(start-1) == '<' && c.take(">") {
		return c.until("<\n", Assigned)
	}
	if s.syntax.isCode() && c.peek() == '=' && s.isInConnectionString(start) {
		c.pos++
		return c.until(";& \"'`\\\r\n<", Embedded)
	}
	if c.take("(") {
		if strs.List(".equals .equalsIgnoreCase").HasSuffixOf(s.text[start:end]) {
			return c.literal(Compared)
		}
		return c.lastArgument()
	}
	isKey := c.take(`" ' \"`)
	if isKey && !isQuote(s.at(start-1)) {
		return value{}, false // the last word of a sentence
	}
	if v, found := (&cursor{s, c.pos}).valueField(); found {
		return v, true
	}
	if isKey && c.take(">") {
		return c.until("<\n", Assigned)
	}
	return c.afterName(start, isKey)
}

func (c *cursor) afterName(start int, isKey bool) (value, bool) {
	end := c.pos
	c.skip("])")
	c.skip(blanks)
	switch {
	case c.take("=== !== == !="):
		return c.literal(Compared)
	case c.take("|| ?? or"):
		return c.literal(Fallback)
	case isKey && c.pos == end && c.opensCall(start-1) && c.take(","):
		c.skip(breaks)
		c.take("default=")
		return c.literal(Paired)
	case c.take(":= => ?= ="):
		return c.assigned(c.pos == end+1)
	case c.take(":"):
		if c.syntax.isCode() && !isKey {
			c.skipType()
		}
		return c.assigned(false)
	case c.pos == end:
		return value{}, false
	case c.syntax == parsedCode:
		if c.skipType() {
			return c.literal(Assigned)
		}
	case c.syntax == spaced && c.isDirective(start):
		return c.assigned(true)
	case strs.List("PASSWORD IDENTIFIED").Has(c.text[start:end]):
		c.take("BY")
		return c.literal(Assigned)
	}
	return value{}, false
}

// opensCall reports whether the string at an offset is a call's first argument.
func (s *scanner) opensCall(at int) bool {
	lead, opens := strings.CutSuffix(strings.TrimRight(s.text[max(0, at-80):at], breaks), "(")
	return opens && lead != "" && isAlnum(lead[len(lead)-1])
}

// isDirective reports whether the name at start opens a "name value" entry.
func (s *scanner) isDirective(start int) bool {
	lead := strings.TrimSpace(s.before(start, 200))
	return lead == "" || lead == "ENV" || strings.HasSuffix(s.path, "netrc")
}

// isInConnectionString reports whether a name is one of a string's name=value pairs.
func (s *scanner) isInConnectionString(start int) bool {
	const companions strs.List = "host= server= source= user= uid= id= dbname= database= accountname= ://"
	lead := s.before(start, 300)
	inString := strings.Count(lead, `"`)%2 == 1 || strings.Count(lead, "'")%2 == 1
	return inString && strings.IndexByte(";&? ", s.at(start-1)) >= 0 && !isQuote(s.at(start+prefixLength(s.text[start:], inName)+1)) &&
		companions.OccursIn(strs.LowerASCII(lead[strings.LastIndexAny(lead, `"'`)+1:]))
}

// skipType steps over the "str =" of a declaration with a type.
func (c *cursor) skipType() bool {
	rest := c.after(c.pos, 40)
	size := prefixLength(rest, func(b byte) bool { return isAlnum(b) || strings.IndexByte(" []|.&", b) >= 0 })
	if size == 0 || !strings.HasPrefix(rest[size:], "= ") {
		return false
	}
	c.pos += size + 1
	return true
}

// valueField reads the second half of {name: X, value: Y} in YAML, JSON or XML.
func (c *cursor) valueField() (value, bool) {
	c.skip(breaks + `,"`)
	if c.syntax == parsedCode || !c.take("value") {
		return value{}, false
	}
	c.skip(`" `)
	if !c.take(": =") {
		return value{}, false
	}
	return c.assigned(false)
}

// substitutionDefault reads the default of ${NAME:-default} or ${name:default}.
func (c *cursor) substitutionDefault() (value, bool) {
	if !c.take(":- := :") || c.peek() == '?' || c.peek() == '+' {
		return value{}, false
	}
	return c.until("}\n", Fallback)
}

// assigned reads what follows an equals sign or colon. A tight one has no space before it.
func (c *cursor) assigned(tight bool) (value, bool) {
	sign := c.pos
	if v, found := c.literal(Assigned); found || c.syntax.isCode() {
		return v, found
	}
	c.pos = sign
	if c.syntax != shell {
		c.skip(blanks)
	}
	if isQuote(c.peek()) {
		return value{}, false
	}
	if c.syntax != settings || tight && strings.Contains(strings.TrimLeft(c.before(sign, 200), " \t-"), " ") {
		if c.take("Bearer Basic") {
			c.skip(blanks)
		}
		v, found := c.until(breaks+"\"'`;&,", Assigned)
		return v, found && !strings.ContainsAny(c.text[v.start:v.end], "([") // code that a log quotes
	}
	v, found := c.until("\r\n", Assigned)
	text, _, _ := strings.Cut(c.text[v.start:v.end], " #")
	text = strings.TrimRight(text, blanks)
	if tight && isQuote(c.at(v.start+len(text)-1)) { // - "NAME=value"
		text = text[:len(text)-1]
	}
	v.end = v.start + len(text)
	return v, found
}

// literal reads a quoted string, through the wrappers that only change its type.
func (c *cursor) literal(form Form) (value, bool) {
	const wrappers strs.List = "[]byte( Buffer.from( SecretStr( Field(default= Field( b r u"
	if c.syntax == parsedCode {
		c.skip(breaks)
	}
	c.skip(blanks)
	if c.syntax == parsedCode && c.take("(") {
		opening := c.pos
		if v, found := c.lastArgument(); found && v.arguments > 1 { // auth=("user", "password")
			return v, true
		}
		c.pos = opening
		c.skip(breaks)
	}
	if c.syntax.isCode() {
		c.take(wrappers)
	}
	closing := string(c.peek())
	if c.take(`\"`) {
		closing = `\`
	} else if !c.take("\" ' `") {
		return value{}, false
	}
	v, found := c.until(closing+"\n", form)
	if c.syntax.isCode() && closing != "`" {
		v.end = c.pastEscapedQuotes(v, closing)
	}
	v.quoted = true
	return v, found && c.at(v.end) == closing[0]
}

// pastEscapedQuotes returns where a string ends that was read up to its first quote.
// Where no other quote follows, the backslash before that one was a plain character.
func (s *scanner) pastEscapedQuotes(v value, quote string) int {
	for s.at(v.end) == quote[0] && isEscaped(s.text[v.start:v.end]) && v.end-v.start < longestValue {
		size := strings.Index(s.after(v.end+1, longestValue), quote)
		if size < 0 {
			break
		}
		v.end += 1 + size
	}
	return v.end
}

// isEscaped reports whether the character after a text would be escaped.
func isEscaped(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

// lastArgument reads the string that closes a simple list of arguments.
func (c *cursor) lastArgument() (value, bool) {
	rest := c.text[c.pos:min(len(c.text), c.pos+300)]
	arguments, _, closed := strings.Cut(rest, ")")
	arguments = strings.TrimSuffix(strings.TrimRight(arguments, breaks+","), ".toCharArray(")
	if !closed || arguments == "" || !isQuote(arguments[len(arguments)-1]) {
		return value{}, false
	}
	end := len(arguments) - 1
	opening := strings.LastIndexByte(arguments[:end], arguments[end])
	lead := strings.TrimRight(arguments[:max(opening, 0)], breaks)
	if opening < 0 || lead != "" && !strings.HasSuffix(lead, ",") {
		return value{}, false
	}
	return value{start: c.pos + opening + 1, end: c.pos + end, form: Passed, quoted: true, arguments: strings.Count(lead, ",") + 1}, true
}

func (c *cursor) until(stops string, form Form) (value, bool) {
	rest := c.text[c.pos:min(len(c.text), c.pos+longestValue)]
	size := strings.IndexAny(rest, stops)
	if size < 0 {
		size = len(rest)
	}
	return value{start: c.pos, end: c.pos + size, form: form}, size > 0
}
