package cleanup

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
)

// judgeChange reports the documents that name what a change deletes. A bare name or
// file name could be anyone's, so only a change shows that it was the project's.
func judgeChange(ctx context.Context, before, after *check.Pass, change repo.Change) (check.Result, error) {
	var result check.Result
	if after.Project.Partial {
		return result, nil
	}
	deleted := deletedNames(before.Project, after.Project, change)
	manuals := lists.Filter(after.Files, func(file *project.Source) bool { return isManual(file.Path) })
	for _, name := range deleted {
		exists := sync.OnceValue(func() bool { return stillExists(after, name) })
		for _, doc := range manuals {
			if at := strings.Index(doc.Text().Source, "`"+name+"`"); at >= 0 && !exists() {
				span := ir.Span{Start: uint32(at + 1), End: uint32(at + 1 + len(name))}
				result.Findings = append(result.Findings, staleDoc.In(finding.In(doc.Path, doc.Text(), span), "The change deletes `"+name+"`."))
			}
		}
	}
	return result, ctx.Err()
}

// deletedNames returns the files, classes and functions that the changed files had and have not.
func deletedNames(before, after *project.Project, change repo.Change) []string {
	var names []string
	for _, file := range change {
		old := before.Source(file.Old).IR()
		if old == nil {
			continue
		}
		if file.New != file.Old {
			names = append(names, path.Base(file.Old))
		}
		old.Root().Walk(func(node ir.Node) bool {
			defines := node.Kind() == ir.Func || node.Kind() == ir.Class
			if name := node.Text(); defines && (compound(name) || strs.IsCapitalised(name)) && !hasWord(after.Source(file.Path()).Text().Source, name) {
				names = append(names, name)
			}
			return node.Kind() != ir.Func
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func stillExists(pass *check.Pass, name string) bool {
	return slices.ContainsFunc(pass.Files, func(file *project.Source) bool {
		return path.Base(file.Path) == name || (!layout.IsProse(file.Path) && hasWord(file.Text().Source, name))
	})
}
