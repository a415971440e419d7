package gate

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
)

// FuzzChecks reaches the small readers behind the checks: settings, design tokens,
// styles, pages, routes and tests.
func FuzzChecks(f *testing.F) {
	var names []string
	seeds := map[string]int{} // by extension
	for _, pattern := range []string{"../check/*/testdata/*.txtar", "../check/security/construct/testdata/*.txtar", "../routes/testdata/*.txtar"} {
		fixtures, _ := filepath.Glob(pattern) // it is valid
		for _, fixture := range fixtures {
			files := checktest.Load(f, fixture)
			paths, _ := repo.Memory(files).List() // it is in memory
			for _, name := range paths {
				if seeds[path.Ext(name)]++; seeds[path.Ext(name)] <= 12 && !layout.IsPolicy(name) {
					f.Add(uint(len(names)), []byte(files[name]))
					names = append(names, name)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint, raw []byte) {
		name, text := names[which%uint(len(names))], ir.NewText(repo.Decode(raw))
		files := map[string]string{"package.json": "{}", "tokens.css": ":root { --color-a: #123456; --spacing-a: 4px }", name: string(raw)}
		for _, c := range Checks() {
			for _, found := range checktest.Judge(t, c, files).Findings {
				if found.Path == name && !standsIn(text, found.Place) {
					t.Errorf("%s lies outside %s: %+v", found.Rule, name, found.Place)
				}
			}
		}
	})
}

func standsIn(text *ir.Text, place finding.Place) bool {
	return place.Line <= strings.Count(text.Source, "\n")+strings.Count(text.Source, "\r")+1 && place.Span(text).Start <= place.Span(text).End
}
