package secrets

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/redact"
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
	return isOtherTest || isTranslation || containsAny(strings.Split(folder, "/"), illustrationFolders) ||
		containsAny(words, illustrationWords) || containsAny(strings.Split(base, ".")[1:], illustrationExtensions) ||
		strings.HasPrefix(base, "readme") || strings.HasPrefix(base, "changelog") || base == "metadata" || base == "pkg-info"
}

// isThrowAway reports whether a file sets up containers for development or tests.
// Their credentials commonly open nothing that lasts.
func isThrowAway(file string) bool {
	folder, base := path.Split(strings.ToLower(file))
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool {
		return name == ".devcontainer" || strings.HasPrefix(name, "test-env") || (name == ".ci" && strings.Contains(base, "compose"))
	})
}

func containsAny(names, wanted []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
}

// isInUse reports whether code really has what the lexical scan saw. Documentation
// within code is full of look-alikes.
func isInUse(file *project.Source, secret redact.Secret, span ir.Span) bool {
	tree := file.IR()
	if tree == nil {
		return !isListingOrTest(file.Path, file.Text().Source[:span.Start])
	}
	node := innermost(tree, span.Start)
	if node.Kind() != ir.String {
		return len(tree.Errors) > 0 && !isInComment(tree, span.Start)
	}
	if node.Role() == ir.Doc || node.Parent().Kind() == ir.Block || node.Parent().Kind() == ir.Module {
		return false
	}
	if secret.Kind == redact.PrivateKey {
		return true
	}
	if isDescription(node) || hasAny(finding.ScopeOf(node), "testingconfig", "testconfig", "testsettings") {
		return false
	}
	if secret.Kind != redact.Named || secret.Form == redact.Embedded ||
		secret.Form == redact.Fallback && strings.HasPrefix(node.Text(), "${") {
		return true
	}
	// A name and a value that both lie within one string are a sample, or a message.
	if lead := tree.Source[node.Span().Start:span.Start]; strings.Contains(lead, secret.Name) {
		return false
	}
	return !isPrefix(node) && (secret.Form != redact.Paired || isSettingCall(node.Enclosing(ir.Call)))
}

// isListingOrTest reports whether what follows lead is code that a page displays,
// or among the tests that end a Rust file.
func isListingOrTest(file, lead string) bool {
	if path.Ext(file) == ".rs" {
		return strings.Contains(lead, "\n#[cfg(test)]")
	}
	near := lead[max(0, len(lead)-4000):]
	return strings.LastIndex(near, "<pre") > strings.LastIndex(near, "</pre")
}

func innermost(tree *ir.File, offset uint32) ir.Node {
	var found ir.Node
	tree.Root().Walk(func(node ir.Node) bool {
		span := node.Span()
		holds := span.Start <= offset && offset < span.End
		if holds {
			found = node
		}
		return holds || node.Kind() == ir.Module
	})
	return found
}

func isInComment(tree *ir.File, offset uint32) bool {
	return slices.ContainsFunc(tree.Comments, func(comment ir.Span) bool { return comment.Start <= offset && offset < comment.End })
}

// isDescription reports whether a string is shown to people as help.
func isDescription(node ir.Node) bool {
	for holder := node.Enclosing(ir.Pair, ir.Assign); holder.OK(); holder = holder.Enclosing(ir.Pair, ir.Assign) {
		name := holder.Text()
		if holder.Kind() == ir.Assign {
			name = holder.Child(ir.Target).Text()
		}
		if hasAny(name, "example", "placeholder", "description", "help", "usage", "hint", "documentation", "sample") {
			return true
		}
		if holder.Kind() == ir.Assign {
			break
		}
	}
	return false
}

// isPrefix reports whether a string only opens a value that is computed.
func isPrefix(node ir.Node) bool {
	parent := node.Parent()
	return parent.Kind() == ir.Template && parent.Count(ir.Item) > 1 ||
		parent.Kind() == ir.Binary && parent.Text() == "+" && parent.Child(ir.Right).Kind() != ir.String
}

// isSettingCall reports whether a call gets or sets a value by name, as opposed
// to listing two names.
func isSettingCall(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	return hasAny(callee.Source(), "env", "config", "setting", "propert", "header", "default") ||
		slices.Contains([]string{"get", "set", "put", "add", "getstring", "string"}, strings.ToLower(callee.Text()))
}

func hasAny(name string, parts ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}
