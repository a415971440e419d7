// Package layout tells what a file is from its path, by the conventions of each
// ecosystem. Paths are relative to the project's root, with forward slashes.
package layout

import (
	"path"
	"slices"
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

// IsVendored reports whether a file is a copy of someone else's code.
func IsVendored(file string) bool {
	return inFolder(file, "vendor", "_vendor", "node_modules", "bower_components", "third_party",
		"third-party", "site-packages", ".venv", ".tox", ".yarn")
}

// IsTest reports whether a file holds tests, or their helpers or data.
func IsTest(file string) bool {
	if HoldsTests(file) || inFolder(file, "testdata") {
		return true
	}
	switch Language(file) {
	case ir.Go:
		return false // any other Go file can be built into the product
	case ir.Java:
		if strings.Contains("/"+file, "/src/main/") {
			return false
		}
	}
	return path.Base(file) == "conftest.py" || inFolder(file, "test", "tests", "__tests__", "__mocks__",
		"__fixtures__", "__snapshots__", "e2e", "cypress", "testFixtures", "androidTest", "integrationTest") || inMavenIT(file)
}

// HoldsTests reports whether a runner would look for tests in a file by default.
func HoldsTests(file string) bool {
	base := path.Base(file)
	stem := strings.TrimSuffix(base, path.Ext(base))
	switch Language(file) {
	case ir.Python:
		return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests"
	case ir.Go:
		return strings.HasSuffix(stem, "_test")
	case ir.JavaScript:
		return stem == "test" || hasSuffix(stem, ".test", ".spec", "-test", "_test", "-spec", ".test-d", ".cy") ||
			inFolder(file, "__tests__")
	case ir.Java:
		return !strings.Contains("/"+file, "/src/main/") && (inFolder(file, "test", "tests", "integrationTest") || inMavenIT(file)) &&
			(strings.HasPrefix(stem, "Test") || hasSuffix(stem, "Test", "Tests", "TestCase", "IT"))
	}
	return false
}

func inFolder(file string, names ...string) bool {
	for {
		folder, rest, more := strings.Cut(file, "/")
		if !more {
			return false
		}
		if slices.Contains(names, folder) {
			return true
		}
		file = rest
	}
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func inMavenIT(file string) bool { return strings.Contains("/"+file, "/src/it/java/") }
