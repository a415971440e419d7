package shipped

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/strs"
)

// leads returns the product's files that name a module which may be set aside.
// It runs on every re-check, so it works from notes and resolves nothing.
func (s search) leads(ctx context.Context, product, aside []string) ([]string, error) {
	named, err := parallel.Map(ctx, product, s.modulesNamedIn)
	if err != nil {
		return nil, err
	}
	c := newClues(s, aside)
	var leads []string
	for at, file := range product {
		if named[at] != "" && c.anyAmong(file, named[at]) {
			leads = append(leads, file)
		}
	}
	return leads, nil
}

// modulesNamedIn returns a line for each module that a file may load.
func (s search) modulesNamedIn(file string) string {
	source, key := s.project.Source(file), "modules"
	if len(s.tests) > 0 { // then any name may be a test's
		key = "all modules"
	}
	return source.Note(key, func() string {
		var names []string
		switch text := source.Text().Source; {
		case source.Minified():
		case source.Language == ir.JavaScript:
			names = namesAfter(text, "from", "import", "require")
		case len(s.tests) > 0 || strs.Contains(text, "test", "Test", "spec", "fixture", "bench", "ample", "e2e", "cypress", "__mocks__", "__snapshots__"):
			for _, module := range modulesIn(source.IR()) {
				names = append(names, module.name)
			}
		case source.Language == ir.Java:
			names = namesAfter(text, "import", "import static")
		}
		return strings.Join(names, "\n")
	})
}

// namesAfter returns the strings and dotted names that follow keywords, without parsing.
func namesAfter(text string, keywords ...string) (names []string) {
	for _, keyword := range keywords {
		for _, rest, found := strings.Cut(text, keyword); found; _, rest, found = strings.Cut(rest, keyword) {
			rest = pastComments(rest)
			name := strings.TrimLeft(rest, "'\"`")
			quoted := len(name) < len(rest)
			if end := strings.IndexAny(name, "'\"`;() \t\r\n"); end > 0 && (quoted || name[end] == ';') {
				names = append(names, name[:end])
			}
		}
	}
	return names
}

func pastComments(text string) string {
	for {
		switch text = strings.TrimLeft(text, "( \t\r\n"); {
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
		case strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		default:
			return text
		}
	}
}

// clues tell from a module's name whether it may be set aside.
type clues struct {
	search
	// stems are the names of files whose modules may look like any other: a class
	// under src/test/java, or what the policy names.
	stems  map[string]bool
	scopes map[string]string // see resolve.Index.AliasScope
	known  map[moduleIn]bool
}

type moduleIn struct{ scope, name string }

func newClues(s search, aside []string) clues {
	c := clues{s, map[string]bool{}, map[string]string{}, map[moduleIn]bool{}}
	for _, file := range aside {
		if layout.Language(file) == ir.Java || s.tests.Match(file) {
			stem, _, _ := strings.Cut(path.Base(file), ".")
			if c.stems[stem] = true; strs.OneOf(stem, "index", "__init__") || layout.Language(file) == ir.Go {
				c.stems[path.Base(path.Dir(file))] = true
			}
		}
	}
	return c
}

func (c clues) anyAmong(file, names string) bool {
	language := layout.Language(file)
	scope := string(language)
	if folder := path.Dir(file); language == ir.JavaScript {
		if c.scopes[folder] == "" {
			c.scopes[folder] = c.index.AliasScope(folder)
		}
		scope = c.scopes[folder]
	}
	for name := range strings.SplitSeq(names, "\n") {
		may, known := c.known[moduleIn{scope, name}]
		if !known {
			may = c.mayBeAside(language, scope, name)
			c.known[moduleIn{scope, name}] = may
		}
		if may {
			return true
		}
	}
	return false
}

func (c clues) mayBeAside(language ir.Language, scope, name string) bool {
	switch {
	case language == ir.Python:
		stem := strings.ReplaceAll(name, ".", "/")
		return c.fits(stem, ".py") || c.fits(path.Dir(stem), ".py") // the last part may be a member
	case language == ir.Java:
		stem := strings.ReplaceAll(name, ".", "/")
		return c.fits(stem, ".java") || c.fits(path.Dir(stem), ".java")
	case language == ir.Go:
		return c.stems[path.Base(name)] || (strings.Contains(name, "/") && looksAside(name+"/a.go"))
	case strings.HasPrefix(name, "."):
		return c.fits(name, ".js")
	}
	return slices.ContainsFunc(c.index.Aliased(scope, name), func(stem string) bool { return c.fits(stem, ".js") })
}

// fits reports whether a file or a folder that is written without its extension may be set aside.
func (c clues) fits(stem, extension string) bool {
	base, _, _ := strings.Cut(path.Base(stem), ".")
	return c.stems[base] || looksAside(stem+extension) || looksAside(stem+"/a"+extension) || (layout.Language(stem) != "" && looksAside(stem))
}
