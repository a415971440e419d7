package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// versions are the project at two trees. Close them when done.
type versions struct {
	before, after *project.Project
	change        repo.Change
	commits       [2]*repo.Commit
}

func (s *Step) compare(ctx context.Context, from, to string) (versions, error) {
	change, err := s.Git.Diff(ctx, from, to)
	if err != nil {
		return versions{}, err
	}
	before, err := s.Git.Commit(ctx, from)
	if err != nil {
		return versions{}, err
	}
	after, err := s.Git.Commit(ctx, to)
	if err != nil {
		before.Close()
		return versions{}, err
	}
	now := project.New(after)
	return versions{before: now.Before(before, change), after: now, change: change, commits: [2]*repo.Commit{before, after}}, nil
}

func (v versions) close() {
	for _, commit := range v.commits {
		commit.Close()
	}
}

// fresh returns the tests that after has and before lacks. With claims, a test
// that only claims something new counts too.
func (v versions) fresh(claims bool) []testmodel.Test {
	identify := func(test testmodel.Test) string {
		if claims {
			return fmt.Sprint(test.Digest(), test.Claims())
		}
		return test.Digest()
	}
	known := map[string]bool{}
	var tests []testmodel.Test
	for _, file := range v.change {
		for _, test := range testmodel.TestsIn(v.before, file.Old) {
			known[identify(test)] = true
		}
		tests = append(tests, testmodel.TestsIn(v.after, file.New)...)
	}
	return slices.DeleteFunc(tests, func(test testmodel.Test) bool { return known[identify(test)] })
}

// sameCode reports whether the two versions of a file differ only in comments, docstrings and layout.
func (v versions) sameCode(file string) bool {
	if !v.before.Has(file) || !v.after.Has(file) {
		return false
	}
	before, after := v.before.Source(file).IR(), v.after.Source(file).IR()
	// The words hold the names and types, and the digest holds the nesting.
	return before != nil && after != nil && slices.Equal(wordsOf(before), wordsOf(after)) &&
		testmodel.Digest(before.Root(), "") == testmodel.Digest(after.Root(), "")
}

// wordsOf returns a file's text without its prose. Directives are kept.
func wordsOf(file *ir.File) []string {
	prose := lists.Filter(file.Comments, func(span ir.Span) bool { return !strs.Contains(file.Source[span.Start:span.End], directives...) })
	file.Root().Walk(func(node ir.Node) bool {
		if node.Role() == ir.Doc {
			prose = append(prose, node.Span())
		}
		return true
	})
	text := []byte(file.Source)
	for _, span := range prose {
		copy(text[span.Start:], strings.Repeat(" ", int(span.End-span.Start)))
	}
	return strings.Fields(string(text))
}

// directives mark a comment that instructs a compiler or an interpreter.
var directives = []string{"//go:", "// +build", "//export ", "#cgo", "#include", "#!", "coding:", "coding=", "@ts-", "@jsx", "/// <"}
