package designtokens

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// Conflict is one token with different values in two formats.
type Conflict struct{ First, Second Token }

// Conflicts returns the tokens on which formats disagree. One format may give a
// token several values, as for a dark theme; agreeing on any is enough.
func (set Set) Conflicts() []Conflict {
	type key struct {
		kind Kind
		name string
	}
	type defined struct {
		Token
		source *Source
	}
	byName := map[key][]defined{}
	var keys []key
	for _, source := range set {
		for _, token := range source.Tokens {
			if k := (key{token.Kind, plainName(token.Name)}); !token.OfComponent {
				if byName[k] = append(byName[k], defined{token, source}); len(byName[k]) == 2 {
					keys = append(keys, k)
				}
			}
		}
	}
	var conflicts []Conflict
	for _, k := range keys {
		for _, later := range byName[k] {
			before := slices.IndexFunc(byName[k], func(d defined) bool { return d.source.Format == later.source.Format }) // they are in order of format
			earlier := lists.Filter(byName[k][:before], func(d defined) bool { return d.source.governs(later.source.Path) })
			agrees := func(own defined) bool {
				return own.source.Format == later.source.Format && slices.ContainsFunc(earlier, func(d defined) bool { return d.Value.standsFor(own.Value) })
			}
			if len(earlier) > 0 && !slices.ContainsFunc(byName[k], agrees) {
				conflicts = append(conflicts, Conflict{earlier[0].Token, later.Token})
				break
			}
		}
	}
	return conflicts
}

// kindWords are those by which each format says a token's kind.
const kindWords strs.List = "color colors colour colours spacing space rounded radius borderradius typography font fontfamily fontsize default root"

// plainName makes colors.on-primary and --color-on-primary one name.
func plainName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(slices.DeleteFunc(words, kindWords.Has), "-")
}
