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

// aboveRouter returns the folders above those of Next.js or SvelteKit, for a file that is one of their routes.
func aboveRouter(file string) (above string, routed bool) {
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
