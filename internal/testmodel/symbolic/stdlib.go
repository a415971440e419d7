package symbolic

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// buildsGoLibrary reports whether the test's project is the module whose packages
// are imported without a prefix: Go's standard library, or a fork of it.
func (t *Tracer) buildsGoLibrary(test testmodel.Test) bool {
	if test.Node.File().Language != ir.Go {
		return false
	}
	module := t.index.Consult("go.mod")
	return module != nil && modfile.ModulePath([]byte(module.Text().Source)) == "std"
}

// asOwnPackage makes a library's symbol the product's, where the project is that library.
// Other packages than the one under test keep their meaning, as log.Fatal must.
func (r *run) asOwnPackage(t *Term) *Term {
	switch pkg, _, qualified := strings.Cut(t.path, "."); {
	case !qualified || !isGoStandard(pkg) || strs.HasPrefix(t.path, "testing.T", "testing.B", "testing.F", "testing.Short", "testing.Verbose"):
	case pkg == path.Dir(r.test.Path):
		return r.productSymbol(ir.Node{}, t.Text)
	default:
		t.origin |= fromProduct
	}
	return t
}

// testsLanguage reports whether the project implements the test's language, whose constants and built-ins are then its subject.
func (r *run) testsLanguage() bool {
	if r.language != ir.Python {
		return r.isStd
	}
	above, _, inSuite := strings.Cut("/"+r.test.Path, "/test/")
	return inSuite && r.index.Consult(strings.TrimPrefix(above+"/test/regrtest.py", "/")) != nil
}
