package layout

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// IsVendored reports whether a file is a copy of someone else's code.
func IsVendored(file string) bool {
	if inFolder(file, "_vendor", "node_modules", "bower_components", "third_party", "third-party", "site-packages", ".venv", ".tox", ".yarn") {
		return true
	}
	if IsBrowserAsset(file) && namedForRelease().MatchString(file) {
		return true
	}
	above, below, found := cutAtFolder(file, "vendor")
	return found && !isAboutVendors(above, below)
}

// IsBrowserAsset reports whether a file is a script that is served to browsers as it is.
func IsBrowserAsset(file string) bool {
	return Language(file) == ir.JavaScript && inFolder(file, "static", "public", "assets", "dist", "webapp")
}

// namedForRelease matches a copied library's file or folder, such as jquery-2.1.0.js.
var namedForRelease = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z][-@]v?\d+\.\d+\.\d+(/|\.js$)`) })

// isAboutVendors reports whether a folder named vendor is a part of the product, as
// in a shop, going by the path above and below it.
func isAboutVendors(above, below string) bool {
	if below == "" {
		return true // the folder itself, which a walk must enter to tell
	}
	if under(above, "src/main/java/") || under(above, "src/test/java/") || strs.HasSuffix("/"+above, "/routes/", "/controllers/", "/pages/") {
		return true
	}
	if aboveRoutes, routed := aboveRouter(above + "vendor/" + below); routed && len(aboveRoutes) < len(above) {
		return true
	}
	const roles strs.List = "admin controller controllers dto entity forms handler handlers model models module repository " +
		"router routes schema schemas serializers service services tests urls views"
	switch depth, language := strings.Count(below, "/"), Language(below); {
	case depth > 1 || language == "":
		return false
	case depth == 0 && language == ir.Go:
		return true // go mod vendor puts each package below its module's path
	case depth == 0 && language == ir.Python && roles.Has(stemOf(below)):
		return true
	}
	name := strs.PhraseOf(stemOf(below))
	return name.Has("vendor vendors") && name.Has(roles)
}
