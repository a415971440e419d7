package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/flow/view"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// Facts beside the classes that say what a protection rests on. Most hold only in some places of a text.
const (
	noApostrophe = tagsChecked << (iota + 1)
	noDoubleQuote
	noTag
	noDots    // it has no ".."
	noKeyword // it cannot spell a second word of SQL
	relative  // as a path, it does not start at the root
	jsonText

	partial = noApostrophe | noTag | noDots
)

// asCalled returns a sanitizer as a call sets it up. Python's escape functions are told whether to take quotation marks.
func (m *machine) asCalled(s model.Sanitizer, c *call) model.Sanitizer {
	if m.language != ir.Python || c.name != "escape" || s.Only == "" {
		return s
	}
	switch option := c.node.Argument(1, "quote"); {
	case option.Text() == "false":
		s.Only = model.BetweenTags
	case option.OK(), c.node.Argument(1, "entities").OK():
		s.Only = model.InQuotes
	}
	return s
}

// protect records in a label what a sanitizer has done to its data.
func protect(l *label, s model.Sanitizer) {
	gained := s.Class &^ l.safe
	l.safe, l.flags = l.safe|s.Class, l.flags&^madeNumber
	switch s.Only {
	case model.OutsideQuotes:
		if gained&model.Command != 0 {
			l.flags |= shellQuoted
		}
		if gained&model.SQL != 0 {
			l.flags |= sqlQuoted
		}
	case model.InQuotes, model.BetweenTags:
		if gained&model.XSS != 0 {
			l.safe |= noTag
		}
		if s.Only == model.InQuotes && gained != 0 {
			l.safe |= noApostrophe | noDoubleQuote
		}
	default:
		if s.Class&model.Path != 0 {
			l.safe |= relative
		}
		if s.Class&model.SQL != 0 {
			l.safe |= noKeyword | noDoubleQuote
		}
		if s.Class&model.XSS != 0 {
			l.safe &^= noTag
		}
	}
}

// placed returns the labels of a part that is written after some text, less the protections that fail there.
// A protection is taken away only where the text shows that it fails.
func placed(labels []label, before string) []label {
	isPartial := func(l label) bool { return l.flags&(shellQuoted|sqlQuoted) != 0 || l.safe&partial != 0 }
	if before == "" || len(before) >= maxText || !slices.ContainsFunc(labels, isPartial) {
		return labels
	}
	return relabel(labels, func(l *label) {
		if l.flags&shellQuoted != 0 && opensShellQuote(before) {
			l.safe, l.flags = l.safe&^model.Command, l.flags&^shellQuoted
		}
		if l.flags&built != 0 || l.datum.origin != model.Request { // it may bring quotation marks of its own
			return
		}
		if failsInSQL(*l, before) {
			l.expose(model.SQL)
		}
		if failsInPage(*l, before) {
			l.expose(model.XSS)
		}
	})
}

// expose makes a label dangerous again for some classes.
func (l *label) expose(classes model.Class) {
	if l.safe&model.All == model.All {
		return
	}
	if l.safe &^= classes; l.datum.safe()&classes != 0 { // or the guard would vouch for it again
		l.datum = newDatum(l.datum.origin, l.datum.name, nil)
	}
}

func failsInSQL(l label, before string) bool {
	if l.flags&sqlQuoted != 0 {
		return opensSQLValue(before)
	}
	if l.safe&noApostrophe == 0 || strings.Count(before, "'")%2 == 1 {
		return false
	}
	words := strings.Fields(strings.ToLower(before))
	if !looksLikeSQL(before) && !strs.OneOf(first(words), "where", "and", "or", "order", "limit") {
		return false
	}
	if strings.Count(before, `"`)%2 == 1 {
		return l.safe&noDoubleQuote == 0
	}
	switch last := words[len(words)-1]; {
	case l.safe&noKeyword != 0:
		return false
	case last == "by": // a list of columns has spaces; to do harm there takes a subquery
		return l.safe&model.Code == 0
	default:
		return strs.HasSuffix(last, "=", "<", ">") || strs.OneOf(last, "select", "from", "where", "and", "or", "limit", "offset", "like", "ilike", "between", "having", "join", "update", "into")
	}
}

func failsInPage(l label, before string) bool {
	if l.safe&noTag == 0 || !looksLikeHTML(before[max(0, strings.LastIndexByte(before, '<')):]) {
		return false
	}
	place, unprotected, quote := view.After(before)
	switch {
	case quote == '"' && l.safe&noDoubleQuote == 0, quote == '\'' && l.safe&noApostrophe == 0:
		return l.safe&model.Code == 0
	case !unprotected || l.safe&model.Code != 0:
		return false
	case place == view.Link: // a URL that was picked out of a text is mostly found by its scheme
		return l.flags&foundLink == 0 && !l.datum.cutOut() && l.safe&(model.Redirect|knownScheme) == 0
	}
	return l.safe&(jsonText|model.Header) == 0 // Python's JSON is known by having no line break
}

// cutOut reports whether a datum is a piece of a text, so that how it starts is not the sender's choice.
func (d *datum) cutOut() bool {
	for ; d != nil; d = d.parent {
		cuts := strs.HasPrefix(strings.ToLower(d.key), "split", "rsplit", "partition", "rpartition", "slice", "substr", "find", "match", "search", "exec", "group")
		if (cuts && strings.Contains(d.key, "(")) || strings.HasPrefix(d.key, sliceKey) {
			return true
		}
	}
	return false
}

// takesRoot reports whether a call that joins paths drops all before an absolute one.
func (m *machine) takesRoot(o operation) bool {
	return m.language == ir.Python || strings.HasPrefix(o.name, "resolve")
}

// asLaterPath returns a part of a path in such a join. That it has no ".." does not keep it in the folder.
func asLaterPath(part *value) *value {
	return part.withLabels(relabel(part.labels, func(l *label) {
		safe := l.safe | l.datum.safe()
		if safe&(noDots|relative) == noDots && l.flags&(leading|confined) == leading && l.datum.origin == model.Request && !l.datum.cutOut() {
			l.safe, l.flags = safe, l.flags|normalized
			l.expose(model.Path)
		}
	}))
}

func opensShellQuote(before string) bool {
	var open byte
	for at := 0; at < len(before); at++ {
		switch c := before[at]; {
		case c == '\\' && open != '\'':
			at++
		case c == open:
			open = 0
		case open == 0 && (c == '\'' || c == '"'):
			open = c
		case open == '"' && strings.HasPrefix(before[at:], "$("): // quoting starts anew in there
			return false
		}
	}
	return open != 0
}
