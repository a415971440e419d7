package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
)

// The reasons for which a file is skipped.
const (
	skipExcluded   = "excluded"
	skipVendored   = "vendored"
	skipGenerated  = "generated"
	skipMinified   = "minified"
	skipBinary     = "binary"
	skipLinked     = "linked"
	skipUnreadable = "unreadable"
)

// treatment is what the gate does with one file.
type treatment struct {
	skip       string // why no check sees it
	unchecked  string // why, although it is in a subject language
	unanalysed string // what it is, if it can run unread
}

// selectFiles returns the files that checks see, and records the others.
func (s *Subject) selectFiles(ctx context.Context, verdict *Verdict) ([]*project.Source, error) {
	paths, err := s.candidates()
	if err != nil {
		return nil, err
	}
	treatments, err := parallel.Map(ctx, paths, s.treat)
	if err != nil {
		return nil, err
	}
	var files []*project.Source
	for index, path := range paths {
		if treatments[index].skip == "" {
			files = append(files, s.Project.Source(path))
		}
		if s.touches(path) {
			verdict.record(s.Project.Source(path), treatments[index])
		}
	}
	if count := verdict.Files.Skipped[skipUnreadable]; count > 0 {
		verdict.NotChecked = append(verdict.NotChecked, fmt.Sprintf("%s unreadable or over %d MiB", terminal.Count(count, "file"), repo.MaxFileSize>>20))
	}
	verdict.Unanalysed = append(verdict.Unanalysed, s.deletedAutomation()...)
	return files, s.noteUnlisted(ctx, verdict)
}

// noteUnlisted names what belongs to the project and is in no list of its files.
func (s *Subject) noteUnlisted(ctx context.Context, verdict *Verdict) error {
	if s.Project.Partial {
		return nil
	}
	if modules := lists.Filter(s.Checkout.Submodules(), s.InScope); len(modules) > 0 {
		verdict.NotChecked = append(verdict.NotChecked, fmt.Sprintf("what is in %s, such as %s (run lingflow there)", terminal.Count(len(modules), "submodule"), modules[0]))
	}
	if folders := lists.Filter(s.Checkout.Unreadable(), s.InScope); len(folders) > 0 {
		verdict.NotChecked = append(verdict.NotChecked, fmt.Sprintf("what is in %s that could not be opened, such as %s", terminal.Count(len(folders), "folder"), folders[0]))
	}
	if s.Before != nil || len(s.Paths) > 0 {
		return nil
	}
	count, err := s.Checkout.Unlisted(ctx)
	if count > 0 {
		verdict.NotChecked = append(verdict.NotChecked, terminal.Count(count, "file")+" outside the sparse checkout")
	}
	return err
}

// candidates returns the files in scope, and those of the same package and
// language from which data could flow into it.
func (s *Subject) candidates() ([]string, error) {
	if s.Project.Partial {
		return s.Change.Paths(), nil
	}
	paths, err := s.Project.List()
	if err != nil || len(s.Paths) == 0 {
		return paths, err
	}
	inScope := map[ir.Language]bool{}
	for _, path := range lists.Filter(paths, s.InScope) {
		inScope[layout.Language(path)] = true
	}
	delete(inScope, "")
	var packages []string
	for _, asked := range s.Paths {
		packages = append(packages, s.packageOf(asked))
	}
	return lists.Filter(paths, func(path string) bool {
		return s.InScope(path) || (inScope[layout.Language(path)] && within(packages, path))
	}), nil
}

// packageOf returns the nearest folder with a manifest. Without one, a repository
// is one package, but a plain folder may hold anything.
func (s *Subject) packageOf(asked string) string {
	if s.Project.Has(asked) {
		asked = filepath.Dir(asked)
	}
	for folder := asked; ; folder = filepath.Dir(folder) {
		files, _ := s.Project.Dir(folder)
		switch {
		case slices.ContainsFunc(files, layout.IsManifest), folder == "." && s.Checkout.Git != nil:
			return folder
		case folder == ".":
			top, _, _ := strings.Cut(asked, "/")
			return top
		}
	}
}

func (v *Verdict) record(source *project.Source, t treatment) {
	switch {
	case t.unchecked != "":
		v.Unchecked = append(v.Unchecked, finding.Unchecked{Path: source.Path, Reason: t.unchecked})
	case t.skip != "":
		v.Files.Skipped[t.skip]++
	default:
		v.Files.Checked++
		if source.Language != "" {
			v.Files.Lines += traitsOf(source).lines
		}
	}
	if t.unanalysed != "" {
		v.Unanalysed = append(v.Unanalysed, finding.Unchecked{Path: source.Path, Reason: t.unanalysed})
	}
}

func (s *Subject) treat(path string) treatment {
	classes := s.Policy.Security.Paths
	if classes.Exclude.Match(path) {
		return treatment{skip: skipExcluded}
	}
	t := s.treatByContent(s.Project.Source(path))
	switch {
	case classes.Unanalysed.Match(path):
		t.unanalysed = "a file that the policy keeps for review"
	case classes.Inert.Match(path):
		t.unanalysed = ""
	}
	return t
}

func (s *Subject) treatByContent(source *project.Source) treatment {
	path := source.Path
	change, changed := s.changed[path]
	named := slices.Contains(s.Paths, path)
	if change.Submodule {
		return treatment{skip: skipVendored, unanalysed: "a submodule"}
	}
	if s.vendored(path) && !named {
		if changed && (source.Language != "" || runnable(source, true) != "") {
			return treatment{skip: skipVendored, unanalysed: "vendored code"}
		}
		return treatment{skip: skipVendored}
	}
	if source.Err() != nil {
		return s.treatUnread(source, changed)
	}
	t := treatment{unanalysed: runnable(source, changed)}
	switch {
	case source.Binary():
		t.skip = skipBinary
	case named && !changed:
	case traitsOf(source).minified:
		if t.skip = skipMinified; changed && source.Language != "" {
			t.unanalysed = "minified code"
		}
	case s.generated(source) && !changed:
		t.skip = skipGenerated
	case s.generated(source) && (change.Old == "" || !s.generated(s.Before.Source(change.Old))):
		t.unanalysed = "newly marked as generated, so later checks will skip it"
	case changed && t.unanalysed == "":
		t.unanalysed = s.changedInstallScript(change)
	}
	return t
}

// vendored does not hold for a folder that was asked for: someone who names
// vendor/lib wants it read.
func (s *Subject) vendored(path string) bool {
	if s.Policy.Security.Paths.Vendored.Match(path) {
		return true
	}
	for _, asked := range s.Paths {
		if rest, inside := strings.CutPrefix(path, asked+"/"); inside {
			return layout.IsVendored(rest)
		}
	}
	return layout.IsVendored(path)
}

// foreign reports whether a file is left out by its path alone.
func (s *Subject) foreign(path string) bool {
	return s.vendored(path) || s.Policy.Security.Paths.Exclude.Match(path)
}

func (s *Subject) generated(source *project.Source) bool {
	return s.Policy.Security.Paths.Generated.Match(source.Path) || traitsOf(source).generated
}

func (s *Subject) treatUnread(source *project.Source, changed bool) treatment {
	linked := errors.Is(source.Err(), repo.ErrLink)
	switch {
	case linked && s.linksToItsLike(source):
		return treatment{skip: skipLinked}
	case source.Language != "":
		return treatment{skip: skipUnreadable, unchecked: reasonOf(source.Err())}
	case linked && changed && !layout.IsProse(source.Path):
		return treatment{skip: skipLinked, unanalysed: "a symbolic link"}
	case linked:
		return treatment{skip: skipLinked}
	}
	return treatment{skip: skipUnreadable, unanalysed: layout.Unanalysed(source.Path)}
}

// linksToItsLike reports whether a source file is another name for one that is checked.
func (s *Subject) linksToItsLike(source *project.Source) bool {
	target, inside := s.Checkout.Rel(filepath.Join(s.Checkout.Root, source.Path))
	return inside && source.Language != "" && target != source.Path && layout.Language(target) == source.Language &&
		s.Project.Has(target) && !s.foreign(target) && s.Policy.IsTest(target) == s.Policy.IsTest(source.Path)
}

// reasonOf leaves out the path that an error of the system repeats.
func reasonOf(err error) string {
	if cause := errors.Unwrap(err); cause != nil {
		return cause.Error()
	}
	return err.Error()
}
