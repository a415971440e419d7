package testmodel

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
)

// MayHoldTests reports whether [Tests] looks into a file, from its path alone.
func MayHoldTests(path string) bool {
	if strings.Contains("/"+path, "/testdata/") || layout.Language(path) == "" {
		return false
	}
	return layout.IsTest(path)
}

// IsTestSide reports whether a file belongs to the tests and not to the product: by
// its path, or because it is a kit of helpers that is kept beside the product.
func IsTestSide(file string) bool {
	if layout.IsTest(file) {
		return true
	}
	if !strs.Contains(file, "test", "Test", "TEST") {
		return false
	}
	var joined strings.Builder
	for part := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
		for _, word := range strs.Words(part) {
			if !strs.OneOf(word, "latest", "contest", "attest", "protest", "backtest", "fastest", "greatest", "shortest") {
				joined.WriteString(word)
			}
		}
		joined.WriteByte('/')
	}
	return strs.Contains(joined.String(), "testutil", "testhelper", "testsupport", "testkit", "setuptests")
}

// ShowsSignOfTest reports whether a file's text asserts something, or names a test framework.
func ShowsSignOfTest(text string) bool {
	return strs.Contains(text, "assert", "expect(", ".should", "describe(", "pytest", "unittest", "django.test", "node:test", "org.junit", "org.testng")
}
