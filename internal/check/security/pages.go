package security

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

// codeOf returns a file's code, which for a page is what is written inline.
func codeOf(file *project.Source) (code []*ir.File) {
	if file.Language != "" {
		return []*ir.File{file.IR()}
	}
	if !lang.IsPage(file.Path) || isBundle(file.Text().Source) {
		return nil
	}
	page := file.Text().Source
	if (strs.Contains(page, browserSinks...) && lang.HasScript(page)) || strs.Contains(page, "v-html=", "{@html ") {
		code = append(code, lang.Scripts(file.Path, page))
	}
	if path.Ext(file.Path) == ".jsp" && strs.Contains(page, "request.", "<%=", "out.print", "param.", `"false"`) {
		code = append(code, lang.Scriptlets(file.Path, page))
	}
	return code
}

// browserSinks are the words without which a page's scripts are not worth parsing.
var browserSinks = []string{"HTML", "document.write", ".html(", ".append(", "eval(", "location"}

// isBundle reports whether a page is a generated one: large, with a line that nobody wrote.
func isBundle(page string) bool {
	const maxPage, maxLine = 512 << 10, 10_000
	if len(page) > maxPage {
		for line := range strings.Lines(page) {
			if len(line) > maxLine {
				return true
			}
		}
	}
	return false
}

// dropColumns widens a flow's places to whole lines, which is all that a JSP page and its Java share.
func dropColumns(found *flow.Flow) {
	found.Column, found.EndColumn, found.Query.Column, found.Query.EndColumn = 0, 0, 0, 0
	for i := range found.Steps {
		found.Steps[i].Column, found.Steps[i].EndColumn = 0, 0
	}
}
