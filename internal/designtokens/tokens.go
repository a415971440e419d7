// Package designtokens finds a project's design tokens, in any of their usual formats.
package designtokens

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/css"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
)

// Format is a way of writing tokens. An earlier one has the say over a later one.
type Format int

// The formats.
const (
	DesignMD Format = iota
	DTCG
	Tailwind
	CustomProperties
)

// Token is a named value.
type Token struct {
	Name    string
	Kind    Kind
	Written string
	Value   Value
	Place   finding.Place
	// OfComponent is set for a value that one component is given. It is allowed, but never proposed.
	OfComponent bool
	// Step is set for Tailwind's unit of spacing, which stands for its multiples.
	Step bool
}

// Source is one file's tokens.
type Source struct {
	Path   string
	Format Format
	// Folder is the part of the project that they govern.
	Folder string
	Tokens []Token
	// Verbatim is the text that defines them.
	Verbatim string
	// Defers holds the kinds of which some tokens name custom properties.
	Defers map[Kind]bool
	// Open holds the kinds of which some tokens come from code, which is never run.
	Open map[Kind]bool
	// Broken holds a sentence for each reference that leads nowhere.
	Broken []string
}

// Set is all of a project's sources, in order of their say.
type Set []*Source

// Find reads the sources among a project's files, and says which could not be read.
func Find(p *project.Project, files []*project.Source) (Set, []finding.Unchecked) {
	var set Set
	var faults []finding.Unchecked
	var documents []*document
	for _, file := range slices.DeleteFunc(slices.Clone(files), func(file *project.Source) bool { return layout.IsTest(file.Path) }) {
		d, err := readDocument(file)
		switch {
		case err != nil:
			faults = append(faults, finding.Unchecked{Path: file.Path, Reason: "its design tokens cannot be read: " + err.Error()})
		case d != nil:
			documents, set = append(documents, d), append(set, d.Source)
		case strings.HasPrefix(path.Base(file.Path), "tailwind.config.") && file.IR() != nil:
			set = append(set, readTailwind(p, file))
		case css.IsStylesheet(file.Path) && strings.Contains(file.Text().Source, "--"):
			set = append(set, readStylesheet(file)...)
		}
	}
	for _, source := range set {
		source.Folder = governed(p, source)
	}
	resolveDocuments(documents)
	set = slices.DeleteFunc(set, func(source *Source) bool { return len(source.Tokens)+len(source.Open)+len(source.Broken) == 0 })
	slices.SortStableFunc(set, func(a, b *Source) int { return cmp.Compare(a.Format, b.Format) })
	return set, faults
}

// governed returns a DESIGN.md's own folder, and for other sources their package.
func governed(p *project.Project, source *Source) string {
	folder := path.Dir(source.Path)
	if name := path.Base(folder); source.Format == DesignMD && name != "docs" && name != "design" && name[0] != '.' {
		return folder
	}
	for ; folder != "."; folder = path.Dir(folder) {
		if files, _ := p.Dir(folder); slices.ContainsFunc(files, layout.IsManifest) || slices.Contains([]string{"docs", "examples"}, path.Base(folder)) && source.Format != DesignMD {
			break
		}
	}
	return folder
}

// Governs reports whether a source's tokens apply to a file.
func (s *Source) Governs(file string) bool {
	return s.Folder == "." || strings.HasPrefix(file, s.Folder+"/")
}

// Palette is the tokens of one kind that hold for a file.
type Palette struct {
	Tokens []Token
	// Formats are those that they come from.
	Formats []Format
}

// For returns the tokens of the first format that defines the kind for a file.
// There are none where the kind is not defined, or not wholly known.
func (set Set) For(file string, kind Kind) Palette {
	var palette Palette
	deferred := false
	for _, source := range set {
		if !source.Governs(file) || (len(palette.Formats) > 0 && !slices.Contains(palette.Formats, source.Format) && !deferred) {
			continue
		}
		if source.Open[kind] {
			return Palette{}
		}
		own := slices.DeleteFunc(slices.Clone(source.Tokens), func(token Token) bool { return token.Kind != kind })
		deferred = deferred || source.Defers[kind]
		if slices.ContainsFunc(own, func(token Token) bool { return !token.OfComponent }) {
			palette.Formats = append(palette.Formats, source.Format)
		}
		palette.Tokens = append(palette.Tokens, own...)
	}
	if len(palette.Formats) == 0 {
		return Palette{}
	}
	return palette
}

// Allows reports whether a value is a token's.
func (p Palette) Allows(value Value) bool {
	for index := range p.Tokens {
		token := &p.Tokens[index]
		if halves := 2 * value.pixels / token.Value.pixels; token.Value.Stands(value) || (token.Step && halves == float64(int(halves))) {
			return true
		}
	}
	return false
}

// Nearest returns the token that looks most like a value.
func (p Palette) Nearest(value Value) Token {
	var nearest *Token
	var least float64
	for index := range p.Tokens { // by index, since a token is too large to copy for each use
		if token := &p.Tokens[index]; !token.OfComponent {
			if distance := token.Value.distance(value); nearest == nil || distance < least {
				nearest, least = token, distance
			}
		}
	}
	return *nearest
}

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
			earlier := slices.DeleteFunc(slices.Clone(byName[k]), func(d defined) bool {
				return d.source.Format >= later.source.Format || !d.source.Governs(later.source.Path)
			})
			agrees := func(own defined) bool {
				return own.source.Format == later.source.Format && slices.ContainsFunc(earlier, func(d defined) bool { return d.Value.Stands(own.Value) })
			}
			if len(earlier) > 0 && !slices.ContainsFunc(byName[k], agrees) {
				conflicts = append(conflicts, Conflict{earlier[0].Token, later.Token})
				break
			}
		}
	}
	return conflicts
}

// plainName drops the words by which each format says a token's kind, so that
// colors.on-primary and --color-on-primary are one name.
func plainName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"color", "colors", "colour", "colours", "spacing", "space", "rounded", "radius", "borderradius",
			"typography", "font", "fontfamily", "fontsize", "default", "root"}, word)
	}), "-")
}

// add records a token if its text is a literal of the kind.
func (s *Source) add(token Token) {
	if strings.Contains(token.Written, "var(") {
		s.Defers[token.Kind] = true
	}
	separators := ","
	if token.Kind != Font && token.Kind != Colour {
		separators = " /" // a component's padding may have four sides
	}
	for _, part := range css.Split(token.Written, separators) {
		var literal bool
		if token.Value, literal = Parse(token.Kind, part); literal {
			if token.Written = part; token.Kind == Font {
				token.Written = strings.Trim(part, `"'`)
			}
			s.Tokens = append(s.Tokens, token)
		}
		if token.Kind == Font {
			token.OfComponent = true // a fallback is allowed, and not proposed
		}
	}
}

func newSource(file *project.Source, format Format) *Source {
	return &Source{Path: file.Path, Format: format, Verbatim: file.Text().Source, Defers: map[Kind]bool{}, Open: map[Kind]bool{}}
}
