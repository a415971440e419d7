package papertest

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// unreadFrameworks are those whose tests or assertions package testmodel does not know, by the start of an import's path.
var unreadFrameworks = []struct{ name, path string }{
	{"Deno's assertions", "jsr:@std/assert"},
	{"Deno's assertions", "@std/assert"},
	{"Deno's assertions", "https://deno.land/std"},
	{"Ginkgo", "github.com/onsi/ginkgo"},
	{"GoConvey", "github.com/smartystreets/goconvey"},
	{"gocheck", "gopkg.in/check.v1"},
}

// unread names what a verdict cannot vouch for in a test file, so that silence is not taken for a pass.
func unread(file *ir.File) (notes []string) {
	for _, framework := range unreadFrameworks {
		imports := func(node ir.Node) bool {
			return node.Kind() == ir.Import && strings.HasPrefix(node.Text(), framework.path)
		}
		if strings.Contains(file.Whole(), framework.path) && file.Root().Any(imports) {
			notes = append(notes, "whether tests that use "+framework.name+" can fail, or were weakened")
		}
	}
	return notes
}
