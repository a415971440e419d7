package testrun

import (
	"cmp"
	"path/filepath"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
)

// unit is a package within a session. One with no runner only has commands to verify with.
type unit struct {
	Package
	session *Session
	config  PackageConfig
	isSetUp bool

	// goCache is the user's build cache if it is lent; see [unit.borrowGoCache].
	goCache       string
	goCacheChosen bool
	goTests       map[string]map[string]string // see [unit.goTestsIn]
}

// owns reports whether the package's tests judge a file.
func (u *unit) owns(file string) bool {
	if !layout.Within(u.Dir, file) {
		return false // which spares asking every package of a monorepo
	}
	owner, _ := Owner(u.session.packages, file)
	return owner == u.Package
}

// runs reports whether the tests in a file are the package's to run. Its runner
// may find tests in files of no subject language, such as doctests or Kotlin.
func (u *unit) runs(file string) bool {
	if layout.Language(file) == "" {
		return layout.Within(u.Dir, file)
	}
	owner, owned := Owner(u.session.packages, file)
	return owner == u.Package || !owned
}

// testFiles returns the package's tests with their helpers.
func (u *unit) testFiles() []string {
	return lists.Filter(u.session.files, func(file string) bool { return u.owns(file) && layout.IsTest(file) })
}

// hasTests is false where starting the runner could only fail. Most projects have
// a pyproject.toml or go.mod somewhere for the sake of a tool.
func (u *unit) hasTests() bool {
	switch {
	case u.Runner == NoRunner, u.Runner == "":
		return false
	case u.config.Command != "", u.config.Runner != "", u.Runner.Language() == ir.JavaScript:
		return true
	}
	return len(u.testFiles()) > 0
}

// dir returns the package's folder on disk.
func (u *unit) dir() string { return filepath.Join(u.session.Dir, u.Dir) }

// relative turns a path that a runner printed into one within the project.
func (u *unit) relative(file string) (string, bool) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(u.dir(), file)
	}
	rel, err := filepath.Rel(u.session.Dir, file)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// local turns a path within the project into one within the package.
func (u *unit) local(file string) string {
	if u.Dir == "." {
		return file
	}
	return cmp.Or(file[min(len(u.Dir)+1, len(file)):], ".")
}
