package lang

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
)

var corpus = flag.String("corpus", ".", "a folder of valid source files for TestCorpus")

// TestCorpus holds real code to the contract of [ir.Kind]: this package's own, unless given more.
func TestCorpus(t *testing.T) {
	files, lines := 0, 0
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || layout.Language(path) == "" ||
			strings.Contains("/"+path, "/testdata/") || strings.Contains(path, "/site-packages/") {
			return err
		}
		raw, err := os.ReadFile(path)
		file := parse(path, repo.Decode(raw))
		files, lines = files+1, lines+file.LineCount()
		requireValid(t, file)
		return err
	})
	t.Logf("%d files, %d lines", files, lines)
	if err != nil {
		t.Fatal(err)
	}
}

func parse(path, source string) *ir.File {
	return Parse(path, layout.Language(path), ir.NewText(source))
}

// requireValid checks that a file has no errors, that spans nest, and that each node
// has the children that its kind cannot be without.
func requireValid(t *testing.T, file *ir.File) {
	t.Helper()
	if len(file.Errors) > 0 {
		line := file.LineOf(file.Errors[0].Start)
		t.Errorf("%s:%d: %s: %.90q", file.Path, line, file.Errors[0].Message, file.Line(line))
		return
	}
	for id := 1; id < file.Len(); id++ {
		n := file.Node(id)
		if inner, outer := n.Span(), n.Parent().Span(); inner.Start < outer.Start || inner.End > outer.End || inner.Start > inner.End {
			t.Errorf("%s:%d: %s lies outside its %s", file.Path, n.Line(), n.Kind(), n.Parent().Kind())
			return
		}
		for _, role := range required[n.Kind()] {
			if n.Count(role) != 1 {
				t.Errorf("%s:%d: %s has %d of %s", file.Path, n.Line(), n.Kind(), n.Count(role), role)
				return
			}
		}
	}
}

var required = map[ir.Kind][]ir.Role{
	ir.Class: {ir.Body}, ir.If: {ir.Test, ir.Then}, ir.Loop: {ir.Body}, ir.Case: {ir.Body}, ir.Try: {ir.Body},
	ir.Catch: {ir.Body}, ir.With: {ir.Body}, ir.Member: {ir.Object}, ir.Index: {ir.Object, ir.Key},
	ir.Call: {ir.Callee}, ir.Pair: {ir.Key, ir.Value}, ir.Spread: {ir.Value}, ir.Binary: {ir.Left, ir.Right},
	ir.Unary: {ir.Value}, ir.Choice: {ir.Test, ir.Then, ir.Else}, ir.Cast: {ir.Value}, ir.Export: {ir.Key},
}
