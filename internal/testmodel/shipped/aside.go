package shipped

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// isAside reports whether a file's path says that it is a test, a sample, or a tool for
// them. What only such files import is not in the product.
func (s search) isAside(file string) bool { return s.tests.Match(file) || looksAside(file) }

func looksAside(file string) bool {
	if layout.Language(file) == ir.Java { // its folders are packages, and a build goes by the root above them
		return layout.IsTest(file)
	}
	return testmodel.IsTestSide(file) || layout.InSampleFolder(file) || layout.IsRunnerConfig(file) || isNamedAsTool(path.Base(file)) ||
		strs.Contains("/"+file, "/__test__/", "/benchmarks/", "/.storybook/")
}

// isNamedAsTool knows runtests.py, settings/test.py, playwright.config.ts and Button.stories.tsx.
func isNamedAsTool(name string) bool {
	return strs.Contains(name, ".stories.", ".story.", ".bench.", ".setup.") || strs.HasPrefix(name, "playwright.", "cypress.", "wdio.") ||
		(strs.Contains(name, "est", "ixture") && strs.PhraseOf(name).Has("test tests testing runtests fixture fixtures"))
}

// isFoundByFramework reports whether a file answers requests with no import of it: Java's
// containers scan packages, and JavaScript's routers scan folders.
func (s search) isFoundByFramework(file string) bool {
	language := layout.Language(file)
	if s.tests.Match(file) || !(language == ir.Java && layout.IsTestByPackageOnly(file) || language == ir.JavaScript && layout.MayBeRouted(file)) {
		return false
	}
	source := s.project.Source(file)
	return source.Note("answers requests", func() string {
		if text := source.Text().Source; !testmodel.ShowsSignOfTest(text) && strs.Contains(text, signsOfHandler[language]...) {
			return "yes"
		}
		return ""
	}) != ""
}

var signsOfHandler = map[ir.Language][]string{
	ir.Java: {"@RestController", "@Controller", "@WebServlet", "@WebFilter", "@Path(", "extends HttpServlet"},
	ir.JavaScript: append(strings.Fields("EventHandler( eventHandler( Router( (req, (request, (ctx (fastify getServerSideProps"),
		"function GET", "function POST", "function PUT", "function PATCH", "function DELETE", "function loader", "function action",
		"const GET", "const POST", "const PUT", "const PATCH", "const DELETE", "const loader", "const action", "export default function"),
}
