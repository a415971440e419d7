// Package layout tells what a file is from its path, by the conventions of each
// ecosystem. Paths are relative to the project's root, with forward slashes.
//
// The answers decide what the gate skips, so a doubtful name counts as the project's
// own code. tests.go knows test code, vendored.go other people's, routes.go what a
// framework serves, tooling.go configuration, and unanalysed.go what can run unread.
// folders.go has the arithmetic of paths.
package layout

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// PolicyDir holds a project's lingflow configuration.
const PolicyDir = ".lingflow"

// Language returns the subject language of a file, or "".
func Language(file string) ir.Language {
	switch path.Ext(file) {
	case ".py", ".pyw", ".pyi":
		return ir.Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return ir.JavaScript
	case ".go":
		return ir.Go
	case ".java":
		return ir.Java
	}
	return ""
}

// IsPolicy reports whether a file configures lingflow.
func IsPolicy(file string) bool {
	return strings.EqualFold(file, PolicyDir) || inFolder(strings.ToLower(file), PolicyDir)
}
