// Package designtokens finds a project's design tokens, in any of their usual formats.
//
// [Find] reads a [Set] of sources, through document.go, tailwind.go and stylesheet.go.
// value.go says how literals compare, and [Palettes] which tokens hold for a file.
package designtokens

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/css"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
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
	// OfComponent is set for a value that one component or library is given. It is allowed, but never proposed.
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
	for _, file := range lists.Filter(files, func(file *project.Source) bool { return !layout.IsTest(file.Path) }) {
		d, err := readDocument(file)
		switch {
		case err != nil:
			faults = append(faults, finding.Unchecked{Path: file.Path, Reason: "its design tokens cannot be read: " + err.Error()})
		case d != nil:
			documents, set = append(documents, d), append(set, d.Source)
		case strings.HasPrefix(path.Base(file.Path), "tailwind.config.") && file.IR() != nil:
			set = append(set, readTailwind(p, file))
		case css.IsStylesheet(file.Path) && strings.Contains(file.Text().Source, "--") && !isLibraryCopy(file.Path):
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

// governs reports whether a source's tokens apply to a file.
func (s *Source) governs(file string) bool {
	return s.Folder == "." || strings.HasPrefix(file, s.Folder+"/")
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
