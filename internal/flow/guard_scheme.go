package flow

import "github.com/lingflow/lingflow/internal/strs"

// knownScheme is a fact beside the classes: as a link, the text is not a "javascript:" one.
const knownScheme = matchedRow << 1

// schemeFacts are what it shows of a URL that a datum, which may be its parsed scheme, is a known text.
func schemeFacts(d *datum) []fact {
	for ; d.parent != nil; d = d.parent {
		if (d.key == "protocol" || d.key == "scheme") && d.parent.how != "" {
			return []fact{{d.url(), knownScheme}}
		}
	}
	return nil
}

// fixesScheme reports whether a link that starts so is a web address or a path.
func fixesScheme(start string) bool { return strs.HasPrefix(start, "http", "/", "mailto:") }
