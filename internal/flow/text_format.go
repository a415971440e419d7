package flow

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/strs"
)

// format fills a format's placeholders: those of printf, or else those in braces.
func (m *machine) format(format *value, args []*value, named *value, printf bool) *value {
	if format.text == "" {
		return m.concat(format, m.flatAll(append(slices.Clone(args), named)))
	}
	parts, next := []*value{}, 0
	if !format.exact {
		parts = append(parts, &value{labels: format.labels, fixed: format.fixed, kind: textual, exact: len(format.labels) == 0 && format.fixed})
	}
	for rest := format.text; ; {
		before, placeholder, after := cutPlaceholder(rest, printf)
		parts = append(parts, textValue(before))
		if placeholder == "" {
			break
		}
		name := strings.TrimLeft(placeholder, "{%([")
		name = name[:max(0, strings.IndexAny(name, "})]:!.[$"))]
		var arg *value
		switch position, err := strconv.Atoi(name); {
		case printf && err == nil && strings.ContainsAny(placeholder, "[$"):
			arg = nth(args, position-1)
		case !printf && err == nil:
			arg = nth(args, position)
		case isIdentifier(name):
			arg = m.property(named, name)
		default:
			arg, next = nth(args, next), next+1
		}
		if printf && strings.ContainsAny(placeholder[len(placeholder)-1:], "dfxXeg") {
			arg = &value{labels: asNumber(m.flat(arg).labels), fixed: arg.fixed}
		}
		if (printf && strs.HasSuffix(placeholder, "q", "r")) || strings.Contains(placeholder, "!r") { // it is put in quotation marks
			arg = &value{labels: flagged(m.flat(arg).labels, built), fixed: arg.fixed}
		}
		parts, rest = append(parts, arg.widened()), after
	}
	if len(format.text) >= maxText || !format.exact {
		parts = append(parts, m.flatAll(args[min(next, len(args)):]))
	}
	if len(format.text) >= maxText && !format.exact { // its later placeholders were cut off
		parts = append(parts, m.flat(named))
	}
	return m.concat(parts...).widened()
}

func cutPlaceholder(text string, printf bool) (before, placeholder, after string) {
	for at := 0; at+1 < len(text); at++ {
		opener := text[at]
		if (printf && opener != '%') || (!printf && opener != '{') {
			continue
		}
		if text[at+1] == opener || (printf && text[at+1] == 'n') {
			at++
			continue
		}
		end := strings.IndexByte(text[at:], '}')
		if printf {
			end = 0
			if text[at+1] == '(' {
				end = max(0, strings.IndexByte(text[at:], ')'))
			}
			verb := strings.IndexFunc(text[at+end:], unicode.IsLetter)
			if end += verb; verb < 0 {
				break
			}
		}
		if end > 0 {
			return text[:at], text[at : at+end+1], text[at+end+1:]
		}
	}
	return text, "", ""
}
