package resolve

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
)

// Consult returns another file for a check, whose result then rests on all of it.
// It is nil if there is no such file.
func (x *Index) Consult(file string) *project.Source {
	if !x.has(file) {
		return nil
	}
	x.restOn(file, wholeFile)
	return x.project.Source(file)
}

// largestFollowedBundle is the size past which minified code is taken for a library.
const largestFollowedBundle = 64 << 10

// file returns the source file at a path, if there is one in from's language.
func (x *Index) file(from ir.Node, file string) *ir.File {
	if language := layout.Language(file); language == "" || (from.OK() && language != from.File().Language) || !x.has(file) {
		return nil
	}
	if source := x.project.Source(file); source.Minified() && len(source.Text().Source) > largestFollowedBundle {
		x.Consult(file)
		return nil
	}
	return x.open(file)
}

// open parses a file, and records that it exists.
func (x *Index) open(file string) *ir.File {
	lowered := x.project.Source(file).IR()
	if x.recorder != nil {
		x.unbound(lowered).in(x).read(existence, "")
	}
	return lowered
}

func (x *Index) has(file string) bool {
	if isOutside(file) {
		return false
	}
	x.restOn(file, existence)
	return memo(x, "exists", file, func() bool { return x.project.Has(file) })
}

// isOutside reports whether a clean path leaves the project.
func isOutside(file string) bool { return strings.HasPrefix(file+"/", "../") || path.IsAbs(file) }

func folderOf(node ir.Node) string { return path.Dir(node.File().Path) }
