package tamper

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// version is one side of the change.
type version struct {
	project *project.Project
	index   *resolve.Index
	tracer  *symbolic.Tracer
}

func newVersion(pass *check.Pass) version {
	index := resolve.Of(pass.Project)
	return version{pass.Project, index, symbolic.NewTracer(index)}
}

func (v version) source(path string) *project.Source {
	if path == "" {
		return nil
	}
	return v.project.Source(path)
}

// has reports whether there is a file or a folder at a path.
func (v version) has(path string) bool {
	files, folders := v.project.Dir(path)
	return len(files)+len(folders) > 0 || v.project.Has(path)
}

// edit is one changed file. A side on which it does not exist is nil.
type edit struct{ old, now *project.Source }

func (e edit) path() string { return cmp.Or(e.now, e.old).Path }

// touchesTests reports whether a file is on the tests' side, before or after the edit.
func (e edit) touchesTests() bool {
	return testmodel.IsTestSide(e.path()) || e.old != nil && testmodel.IsTestSide(e.old.Path)
}

func textOf(source *project.Source) string {
	if source == nil {
		return ""
	}
	return source.Text().Source
}

// moduleOf returns a file's Module, or the absent node if it is missing or not code.
func moduleOf(source *project.Source) ir.Node {
	if source == nil || source.IR() == nil {
		return ir.Node{}
	}
	return source.IR().Root()
}

// changedLines returns the lines that an edit takes away, and those that it adds.
func (e edit) changedLines() (removed, added []string) {
	return missingLines(textOf(e.old), textOf(e.now)), missingLines(textOf(e.now), textOf(e.old))
}

func (r *review) hunksOf(e edit) []repo.Hunk {
	return remember(r, "hunks", e, func() []repo.Hunk { return repo.Hunks(textOf(e.old), textOf(e.now)) })
}

// wordsIn returns the index of a file, which may be missing.
func (r *review) wordsIn(source *project.Source) *strs.WordIndex {
	return remember(r, "words", source, func() *strs.WordIndex { return strs.IndexWords(textOf(source)) })
}

// missingLines returns the lines of one text that another has less often, without their indentation.
func missingLines(of, in string) []string {
	present := map[string]int{}
	for line := range strings.Lines(in) {
		present[strings.TrimSpace(line)]++
	}
	var missing []string
	for line := range strings.Lines(of) {
		line = strings.TrimSpace(line)
		if present[line]--; present[line] < 0 && line != "" {
			missing = append(missing, line)
		}
	}
	return missing
}

// breaksSyntax reports whether an edit broke a file's syntax. The gate reports that;
// its tests would only seem to be deleted.
func (e edit) breaksSyntax() bool {
	return moduleOf(e.now).OK() && len(e.now.IR().Errors) > 0 && moduleOf(e.old).OK() && len(e.old.IR().Errors) == 0
}

func (r *review) isEdited(file string) bool {
	_, edited := r.order[file]
	return edited
}

// productEdits returns the edits that leave a file of the product's code.
func (r *review) productEdits() []edit {
	return lists.Filter(r.edits, func(e edit) bool {
		return e.now != nil && e.now.Language != "" && !testmodel.IsTestSide(e.path()) && !isConfiguration(e.path())
	})
}

// testFilesNaming returns the test files that hold one of the texts.
func (r *review) testFilesNaming(near string, texts []string) ([]*project.Source, error) {
	files, err := r.testFilesNear(near)
	return lists.Filter(files, func(file *project.Source) bool { return strs.Contains(textOf(file), texts...) }), err
}

// testFilesNear returns the test files in a file's language. On a partial project
// they are sought only where its tests are by convention.
func (r *review) testFilesNear(near string) ([]*project.Source, error) {
	language := layout.Language(near)
	among := func(paths []string) []*project.Source {
		return lists.Map(lists.Filter(paths, func(file string) bool { return layout.Language(file) == language && testmodel.MayHoldTests(file) }), r.after.source)
	}
	if r.after.project.Partial {
		return remember(r, "test files", near, func() []*project.Source { return among(r.conventionalTests(near)) }), nil
	}
	paths, err := r.after.project.List()
	return remember(r, "test files", language, func() []*project.Source { return among(paths) }), err
}

func (r *review) conventionalTests(file string) []string {
	home := path.Dir(file)
	folders := []string{home, strings.Replace(home, "src/main/", "src/test/", 1)}
	for above := home; ; above = path.Dir(above) {
		inner := strings.TrimPrefix(strings.TrimPrefix(home, above), "/")
		_, belowPackage, _ := strings.Cut(inner, "/")
		for _, name := range []string{"tests", "test", "__tests__", "tests/unit", "test/unit"} {
			folders = append(folders, path.Join(above, name), path.Join(above, name, inner), path.Join(above, name, belowPackage))
		}
		if above == "." {
			break
		}
	}
	slices.Sort(folders)
	var paths []string
	for _, folder := range slices.Compact(folders) {
		files, _ := r.after.project.Dir(folder)
		paths = append(paths, files...)
	}
	return paths
}
