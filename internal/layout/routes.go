package layout

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// isServed reports whether a framework serves a file because of where it lies.
// The folders below the router's are then parts of a URL, and say nothing of the
// file: app/api/test/route.ts is in the product, and e2e/app/api/route.ts is not.
func isServed(file string) bool {
	above, routed := aboveRouter(file)
	return routed && !inTestFolder(above) && !inFolder(file, "__tests__", "__mocks__", "__fixtures__")
}

// MayBeRouted reports whether a script lies below a folder that some routers scan, and is
// not named as only a test can be. Whether it is a route then depends on what is in it.
func MayBeRouted(file string) bool {
	above, below, found := cutAtFolder(file, "routes", "pages", "api", "controllers", "functions")
	if !found && stemOf(file) == "route" {
		above, below, found = cutAtFolder(file, "app")
	}
	return found && !inTestFolder(above) && !InSampleFolder(above) && !inFolder(file, "testdata") &&
		!strs.Contains(below, "__", ".test.", ".spec.", ".cy.", ".stories.")
}

// aboveRouter returns the folders above those of Next.js or SvelteKit, for a file that is one
// of their routes; and for a template, those above the folder that views render from.
func aboveRouter(file string) (above string, routed bool) {
	if Language(file) == "" {
		above, _, routed = cutAtFolder(file, "templates", "views")
		return above, routed && !inFolder(file, "__snapshots__")
	}
	if Language(file) != ir.JavaScript {
		return "", false
	}
	switch stem := stemOf(file); {
	case stem == "route" && under(file, "app/api/"):
		return cutAtFolders(file, "app/api/")
	case strs.OneOf(stem, "page", "layout") && strs.OneOf(path.Ext(file), ".jsx", ".tsx"):
		return cutAtFolders(file, "app/")
	case strings.HasPrefix(stem, "+"):
		return cutAtFolders(file, "src/routes/")
	}
	return cutAtFolders(file, "pages/api/")
}
