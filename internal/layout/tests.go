package layout

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// IsTest reports whether a file holds tests, or their helpers or data.
func IsTest(file string) bool {
	if HoldsTests(file) {
		return true
	}
	language := Language(file)
	if above, packaged := cutAtFolders(file, "src/main/"); packaged && (language == ir.Java || under(file, "src/main/resources/") || under(file, "src/main/webapp/")) {
		return inFolder(above, "testdata") || (language != ir.Java && inTestFolder(above))
	}
	if isData := inFolder(file, "testdata"); isData || language == ir.Go {
		return isData // any other Go file can be built into the product
	}
	return path.Base(file) == "conftest.py" || (inTestFolder(file) && !isServed(file))
}

// HoldsTests reports whether a runner would look for tests in a file by default.
func HoldsTests(file string) bool {
	switch stem := stemOf(file); Language(file) {
	case ir.Python:
		return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests"
	case ir.Go:
		return strings.HasSuffix(stem, "_test")
	case ir.JavaScript:
		return strs.HasSuffix(stem, ".test", ".spec", ".test-d", ".cy") || inFolder(file, "__tests__") ||
			(strings.HasSuffix(stem, "Spec") && strings.HasPrefix(file, "spec/")) ||
			((stem == "test" || strs.HasSuffix(stem, "-test", "_test", "-spec")) && !isServed(file))
	case ir.Java:
		return (strings.HasPrefix(stem, "Test") || strs.HasSuffix(stem, "Test", "Tests", "TestCase", "IT")) &&
			!under(file, "src/main/") && (inFolder(file, "test", "tests", "integrationTest") || under(file, "src/it/java/"))
	}
	return false
}

// IsTestByNameOnly reports whether nothing but a name that product code may also have
// makes a file a test, as with ab_test.py or routes/test.js.
func IsTestByNameOnly(file string) bool {
	language := Language(file)
	return (language == ir.Python || language == ir.JavaScript) && HoldsTests(file) &&
		!strings.Contains(stemOf(file), ".") && !inTestFolder(file) && !inFolder(file, "testdata", "spec")
}

// IsTestByPackageOnly reports whether a Java file is test code only by a folder that is a
// part of its package's name, as in src/com/school/tests/Exam.java.
func IsTestByPackageOnly(file string) bool {
	above, _, found := cutAtFolder(file, "test", "tests")
	return found && !inTestFolder(above) && inFolder(above, "src", "app", "java") && !strings.HasSuffix("/"+above, "/src/") && !inFolder(file, "testdata")
}

// InSampleFolder reports whether a file lies among examples, sample data or tools for tests.
// Unlike test code, it is checked; but a credential in it is taken for a made-up one.
func InSampleFolder(file string) bool {
	return inFolder(file, "examples", "_examples", "samples", "fixtures", "fixture", "spec", "testing", "testsuite",
		"test-data", "test_data", "testutil", "testutils", "test-utils", "test_utils")
}

func inTestFolder(file string) bool {
	return inFolder(file, "test", "tests", "__tests__", "__mocks__", "__fixtures__", "__snapshots__", "e2e", "cypress",
		"testFixtures", "androidTest", "integrationTest") || under(file, "src/it/java/")
}
