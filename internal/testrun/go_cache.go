package testrun

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// maxRebuilt is how many dependencies each command may have to compile again.
const maxRebuilt = 10

// borrowGoCache lets go read the user's build cache, and drops what it writes
// there, if that cache already holds nearly every dependency. The sandbox's own starts
// empty, and filling it takes longer than most test suites do.
func (u *unit) borrowGoCache(ctx context.Context) error {
	if u.goCacheChosen {
		return nil
	}
	u.goCacheChosen = true
	cache := os.Getenv("GOCACHE")
	if base, err := os.UserCacheDir(); cache == "" && err == nil {
		cache = filepath.Join(base, "go-build")
	}
	if !filepath.IsAbs(cache) || !isDir(cache) || !u.session.Sandbox.CanMount() {
		return nil
	}
	u.goCache = resolved(cache)
	const stale = `{{if and .Stale (or .Standard (and .Module (not .Module.Main)))}}{{.ImportPath}}{{end}}`
	var missing strings.Builder
	end, err := u.execute(ctx, process{stdout: &missing,
		args: shell(`touch "$GOCACHE/lingflow" && go list -e -deps -test -f`, stale, "./...")})
	if end.status != 0 || strings.Count(missing.String(), "\n") > maxRebuilt {
		u.goCache = ""
	}
	return err
}
