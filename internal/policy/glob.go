package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lingflow/lingflow/internal/layout"
)

// Glob is a pattern of paths from the project's root. "*" stays within a name,
// "**" crosses folders, and a folder stands for all that is in it.
type Glob string

// UnmarshalText reads a pattern as people type it: with backslashes, or with a
// leading "./" or "/", or a trailing "/".
func (g *Glob) UnmarshalText(text []byte) error {
	pattern := strings.TrimPrefix(path.Clean(strings.ReplaceAll(string(text), `\`, "/")), "/")
	switch {
	case len(text) == 0 || !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is not a path pattern such as src/** or **/*.py", text)
	case text[0] == '!':
		return fmt.Errorf("%q would match nothing, since no pattern takes back another; for a name that starts with !, write ?", text)
	case strings.Contains(pattern, ", "):
		return fmt.Errorf("%q would be one pattern; write several as [a, b] or {a,b}, and a comma in a name as ?", text)
	}
	*g = Glob(pattern)
	return nil
}

// Globs is a set of patterns.
type Globs []Glob

// Match reports whether any pattern covers a file.
func (g Globs) Match(file string) bool {
	return slices.ContainsFunc(g, func(glob Glob) bool { return match(string(glob), file) })
}

// match reports whether a [Glob] covers a file.
func match(pattern, file string) bool {
	return layout.Within(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}
