// Package checktest runs a check on fixtures whose lines say what it must find.
//
// A line that must get a finding ends in a comment such as "want: sql-injection"
// or "want: weak-hash(medium), weak-random". Missing and surplus findings both fail.
package checktest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel/shipped"
)

// Run runs a check on each fixture that matches glob. A fixture is a txtar
// archive or a folder, and is one project. If its files lie under before/ and
// after/, it is a change, and the wants of both sides count.
func Run(t *testing.T, c check.Check, glob string) {
	t.Helper()
	fixtures, _ := filepath.Glob(glob)
	if len(fixtures) == 0 {
		t.Fatalf("no fixture matches %s", glob)
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			files := Load(t, fixture)
			before, after := under(files, "before/"), under(files, "after/")
			if len(before) == 0 {
				compare(t, wants(files), Judge(t, c, files).Findings)
				return
			}
			compare(t, append(wants(before), wants(after)...), JudgeChange(t, c, before, after).Findings)
		})
	}
}

// Load reads a txtar archive or a folder.
func Load(t testing.TB, fixture string) map[string]string {
	t.Helper()
	files := map[string]string{}
	if filepath.Ext(fixture) == ".txtar" {
		archive, err := txtar.ParseFile(fixture)
		must(t, err)
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		return files
	}
	folder := os.DirFS(fixture)
	must(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = string(content)
		return err
	}))
	return files
}

// NewPass returns a pass over files, under the policy among them.
func NewPass(t testing.TB, files map[string]string) *check.Pass {
	t.Helper()
	tree := repo.Memory(files)
	rules, err := policy.Load(tree)
	must(t, err)
	pass := &check.Pass{Project: project.New(tree), Policy: rules}
	paths, err := tree.List()
	must(t, err)
	for _, path := range paths {
		pass.Files = append(pass.Files, pass.Project.Source(path))
	}
	pass.Shipped, err = shipped.Find(t.Context(), pass.Project, rules, paths)
	must(t, err)
	return pass
}

// Judge runs a check's File and Tree on a project.
func Judge(t testing.TB, c check.Check, files map[string]string) check.Result {
	t.Helper()
	pass := NewPass(t, files)
	var all check.Result
	for _, part := range c.Parts() {
		all.Add(judgePart(t, part, pass))
	}
	return all
}

func judgePart(t testing.TB, c check.Check, pass *check.Pass) (all check.Result) {
	t.Helper()
	if c.File != nil {
		judge, err := c.File(pass)
		must(t, err)
		for _, file := range pass.Files {
			result := judge(file)
			pass.Facts = append(pass.Facts, result.Facts)
			all.Add(result)
		}
	}
	if c.Tree != nil {
		result, err := c.Tree(t.Context(), pass)
		must(t, err)
		all.Add(result)
	}
	return all
}

// JudgeChange runs a check's Change on two versions of a project.
func JudgeChange(t testing.TB, c check.Check, before, after map[string]string) check.Result {
	t.Helper()
	old, now := NewPass(t, before), NewPass(t, after)
	change, err := repo.Compare(old.Project, now.Project)
	must(t, err)
	result, err := c.Change(t.Context(), old, now, change)
	must(t, err)
	return result
}

type want struct {
	path           string
	line           int
	rule, severity string
}

var (
	wantComment = regexp.MustCompile(`\bwant: ([a-z][a-z0-9(), -]*[a-z0-9)])`)
	wantItem    = regexp.MustCompile(`([a-z0-9-]+)(?:\((\w+)\))?`)
)

func wants(files map[string]string) []want {
	var all []want
	for path, text := range files {
		for index, line := range strings.Split(text, "\n") {
			if comment := wantComment.FindStringSubmatch(line); comment != nil {
				for _, item := range wantItem.FindAllStringSubmatch(comment[1], -1) {
					all = append(all, want{path, index + 1, item[1], item[2]})
				}
			}
		}
	}
	return all
}

func compare(t *testing.T, wanted []want, found []finding.Finding) {
	t.Helper()
	slices.SortStableFunc(found, finding.WorstFirst)
	seen := map[string]bool{}
	for _, f := range found {
		key := fmt.Sprint(f.Path, ":", f.Line, " ", f.Rule)
		if seen[key] {
			continue
		}
		seen[key] = true
		index := slices.IndexFunc(wanted, func(w want) bool {
			return w.path == f.Path && w.line == f.Line && w.rule == f.Rule && (w.severity == "" || w.severity == f.Severity.String())
		})
		if index < 0 {
			t.Errorf("surplus: %s(%s): %s", key, f.Severity, f.Message)
			continue
		}
		wanted = slices.Delete(wanted, index, index+1)
	}
	for _, w := range wanted {
		t.Errorf("missing: %s:%d %s %s", w.path, w.line, w.rule, w.severity)
	}
}

func under(files map[string]string, prefix string) map[string]string {
	inside := map[string]string{}
	for path, text := range files {
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			inside[rest] = text
		}
	}
	return inside
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
