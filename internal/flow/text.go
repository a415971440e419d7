package flow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// hole stands in a text's outline for a part that is not constant.
const hole = "\x00"

// outline returns a value's constant parts, with holes for the others.
func outline(v *value) string {
	if key, known := v.key(); known {
		return key
	}
	if v.text == "" || v.kind == boolean {
		return hole
	}
	return v.text
}

// concat returns the text made of the parts, in order.
func (m *machine) concat(parts ...*value) *value {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part *value) bool { return part.exact && part.kind == textual && part.text == "" })
	result := &value{kind: textual, exact: true, fixed: true, verbatim: true}
	var text strings.Builder
	for i, part := range parts {
		part = m.flat(part)
		shown := outline(part)
		labels := part.labels
		if len(labels) > 0 && opensSQLValue(text.String()) {
			labels = flagged(labels, inQuotes)
		}
		if len(labels) > 0 && m.language == ir.Python && opensFileName(text.String()) {
			labels = flagged(labels, confined)
		}
		if len(labels) > 0 {
			labels = placed(labels, text.String())
			result.verbatim = result.verbatim && part.verbatim
			own, _, open := strings.Cut(shown, hole)
			if !open && len(shown) < maxText { // a default, which stands in place of the data and not before it
				own = ""
			}
			result.labels = joinLabels(result.labels, inText(labels, text.String()+own, i > 0, len(parts) > 1))
		}
		result.exact, result.fixed = result.exact && part.exact, result.fixed && part.fixed
		if part.truth == yes && part.kind == textual {
			result.truth = yes
		}
		if room := maxText - text.Len(); len(shown) > room {
			shown, result.exact = shown[:room], false
		}
		text.WriteString(shown)
	}
	if result.text = text.String(); result.exact {
		result.truth = truthOf(result.text != "")
	}
	return result
}

func opensSQLValue(before string) bool {
	return strs.HasSuffix(before, "'", "'%") && strings.Count(before, "'")%2 == 1 && looksLikeSQL(before)
}

// opensFileName reports whether a text ends within a name, as "report-" does. Unless the
// path is normalised, a ".." after it needs a folder of that name.
func opensFileName(before string) bool {
	return strs.HasSuffix(before, "-", "_")
}

// inText returns labels as they are once their data stands in a text, after before.
func inText(labels []label, before string, preceded, combined bool) []label {
	safe := textOnly
	if fixesHost(before) {
		safe |= destinations
	}
	return relabel(labels, func(l *label) {
		l.safe |= safe
		if l.flags&chosenByKey != 0 { // a text of what was picked is not the prototype
			l.safe |= model.Prototype
		}
		if preceded {
			l.flags &^= leading
			l.safe |= model.Prototype
		}
		if l.flags&madeNumber != 0 { // its digits are not the text that it came from
			l.flags |= uncertain
		}
		if combined {
			l.flags |= built
		}
	})
}

// fixesHost reports whether a URL that starts so goes to the same host, whatever follows.
func fixesHost(start string) bool {
	start = strings.TrimPrefix(start, redirectPrefix)
	if strings.ContainsAny(start, "?#") {
		return true
	}
	if _, rest, absolute := strings.Cut(start, "//"); absolute {
		return strings.Contains(rest, "/")
	}
	return len(start) > 1 && strings.Contains(start, "/") && !strings.HasSuffix(start, ":/")
}

// redirectPrefix makes a view's name a redirect, in Java's web frameworks.
const redirectPrefix = "redirect:"

func isIdentifier(text string) bool {
	return text != "" && !unicode.IsDigit(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// looksLikeSQL reports whether a text opens a statement or holds a clause.
func looksLikeSQL(text string) bool {
	if len(text) < len("drop x") || !strings.Contains(text, " ") {
		return false
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\r\n("+hole), " ")
	first, _, _ = strings.Cut(first, "\n")
	if len(first) > len("truncate") {
		return false
	}
	has := func(words ...string) bool {
		for word := range strings.FieldsSeq(rest) {
			if slices.ContainsFunc(words, func(wanted string) bool { return strings.EqualFold(word, wanted) }) {
				return true
			}
		}
		return false
	}
	switch upper := strings.ToUpper(first); upper {
	case "SELECT", "DELETE", "MATCH":
		return first == upper || has("from")
	case "INSERT", "REPLACE", "MERGE":
		return has("into")
	case "UPDATE":
		return first == upper || has("set")
	case "CREATE", "DROP", "ALTER", "TRUNCATE":
		return has("table", "index", "view", "database", "schema", "user")
	case "WITH":
		return has("select")
	case "FROM":
		return has("where")
	}
	return false
}

func looksLikeHTML(text string) bool {
	_, tag, found := strings.Cut(text, "<")
	return found && tag != "" && (unicode.IsLetter(rune(tag[0])) || tag[0] == '/' || tag[0] == '!')
}
