package secrets

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

var (
	// Folders of documents, sample data and translations.
	illustrationFolders = []string{
		"doc", "docs", "docs_src", "documentation", "examples", "_examples", "samples", "fixtures", "fixture", "mocks", "testing",
		"test-data", "test_data", "testutil", "testutils", "test-utils", "test_utils", "testsuite", "spec", "cassettes", "stories",
		"locale", "locales", "i18n", "l10n", "translations",
	}
	// Words in a file's name.
	illustrationWords = []string{"example", "examples", "sample", "fixture", "fixtures", "fake", "mock", "mocks", "test", "tests", "openapi", "swagger"}
	languageCodes     = []string{"ar", "cs", "da", "de", "en", "es", "fi", "fr", "he", "hu", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "tr", "zh"}
	// Extensions, last or not.
	illustrationExtensions = []string{"template", "dist", "stories", "md", "mdx", "markdown", "rst", "adoc", "po", "pot", "xlf", "arb", "snap", "lock"}
)

// isIllustration reports whether a file shows credentials and does not use them.
// Real projects keep throw-away keys and sample tokens in such files.
func isIllustration(file *project.Source) bool {
	folder, base := path.Split(strings.ToLower(file.Path))
	words := strings.FieldsFunc(base, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	// The policy knows the tests of subject languages only.
	isOtherTest := file.Language == "" && (strings.Contains(folder, ".tests/") || strings.Contains(file.Path, "Test."))
	// Java's messages_es.properties says "password" in another language.
	isTranslation := strings.HasSuffix(base, ".properties") && slices.ContainsFunc(languageCodes, func(code string) bool {
		return strings.Contains(base, "_"+code+".") || strings.Contains(base, "_"+code+"_")
	})
	return isOtherTest || isTranslation || overlaps(strings.Split(folder, "/"), illustrationFolders) ||
		overlaps(words, illustrationWords) || overlaps(strings.Split(base, ".")[1:], illustrationExtensions) ||
		strs.HasPrefix(base, "readme", "changelog") || base == "metadata" || base == "pkg-info"
}

// isThrowAway reports whether a file sets up containers for development or tests.
// Their credentials commonly open nothing that lasts.
func isThrowAway(file string) bool {
	folder, base := path.Split(strings.ToLower(file))
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool {
		return name == ".devcontainer" || strings.HasPrefix(name, "test-env") || (name == ".ci" && strings.Contains(base, "compose"))
	})
}

func overlaps(names, wanted []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
}
