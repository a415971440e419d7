package secrets

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

var (
	// Folders of documents, recordings and translations.
	illustrationFolders = []string{
		"doc", "docs", "docs_src", "documentation", "mocks", "cassettes", "stories", "locale", "locales", "i18n", "l10n", "translations",
	}
	// Words in a file's name.
	illustrationWords = []string{"example", "examples", "sample", "fake", "mock", "mocks", "openapi", "swagger"}
	languageCodes     = []string{"ar", "cs", "da", "de", "en", "es", "fi", "fr", "he", "hu", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "tr", "zh"}
	// Extensions, last or not.
	illustrationExtensions = []string{"template", "dist", "stories", "md", "mdx", "markdown", "rst", "adoc", "po", "pot", "xlf", "arb", "snap", "lock"}
)

// isSample reports whether a file's path says that it holds data for tests or examples.
// That does not count if the product loads it.
func isSample(file *project.Source) bool {
	lower := strings.ToLower(file.Path)
	return layout.InSampleFolder(lower) || overlaps(wordsOf(path.Base(lower)), []string{"test", "tests", "fixture", "fixtures"})
}

// isIllustration reports whether a file shows credentials and does not use them.
// Real projects keep throw-away keys and sample tokens in such files.
func isIllustration(file *project.Source) bool {
	folder, base := path.Split(strings.ToLower(file.Path))
	// The policy knows the tests of subject languages only.
	isOtherTest := file.Language == "" && (strings.Contains(folder, ".tests/") || strings.Contains(file.Path, "Test."))
	// Java's messages_es.properties says "password" in another language.
	isTranslation := strings.HasSuffix(base, ".properties") && slices.ContainsFunc(languageCodes, func(code string) bool {
		return strings.Contains(base, "_"+code+".") || strings.Contains(base, "_"+code+"_")
	})
	return isOtherTest || isTranslation || overlaps(strings.Split(folder, "/"), illustrationFolders) ||
		overlaps(wordsOf(base), illustrationWords) || overlaps(strings.Split(base, ".")[1:], illustrationExtensions) ||
		strs.HasPrefix(base, "readme", "changelog") || base == "metadata" || base == "pkg-info"
}

// isThrowAway reports whether a file sets up containers for development or tests, or a benchmark.
// Their credentials commonly open nothing that lasts.
func isThrowAway(file string) bool {
	folder, base := path.Split(strings.ToLower(file))
	folders := strings.Split(folder, "/")
	if strings.Contains(base, "compose") && overlaps(append(wordsOf(base), folders...), []string{"dev", "development", "local", "e2e", "ci", ".ci"}) {
		return true
	}
	return overlaps(folders, []string{".devcontainer", "benchmarks"}) ||
		slices.ContainsFunc(folders, func(name string) bool { return strings.HasPrefix(name, "test-env") })
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
}

func overlaps(names, wanted []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
}
