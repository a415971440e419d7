package cleanup

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/tokens"
)

// Scope says what a plan may touch.
type Scope struct {
	// Owns reports whether every line from first to last may be changed.
	Owns func(path string, first, last int) bool
	// Suppressed reports whether a comment excuses a finding.
	Suppressed func(finding.Finding) bool
	// Unreleased is set if the lines that are owned are new, so that no other project knows their names.
	Unreleased bool
}

// Plan is a set of safe edits. They belong together: one may delete the last use of what another deletes.
type Plan struct {
	Files []Rewrite `json:"files"`
	// Removed are the findings that the edits mend, and Left the others.
	Removed     []finding.Finding `json:"removed"`
	Left        []Left            `json:"left"`
	TokensSaved int               `json:"tokens_saved"`
	Figures     Figures           `json:"figures"`
}

// Rewrite is a file's bytes before and after.
type Rewrite struct {
	Path        string `json:"path"`
	Before      string `json:"-"`
	After       string `json:"-"`
	TokensSaved int    `json:"tokens_saved"`
}

// Left is a finding that only a person can mend, and why.
type Left struct {
	finding.Finding
	Reason string `json:"reason"`
}

// NewPlan returns the safe edits within a scope. It writes nothing.
func NewPlan(ctx context.Context, pass *check.Pass, scope Scope) (*Plan, error) {
	surveys, err := parallel.Map(ctx, pass.Files, func(source *project.Source) surveyed { return survey(pass, source) })
	if err != nil {
		return nil, err
	}
	paths, err := pass.Project.List()
	if err != nil {
		return nil, err
	}
	// A file whose edit fails is frozen and the plan is made again, since the others' edits may rest on it.
	for frozen := map[string]string{}; ; {
		p := &planner{
			Scope: scope, original: pass, paths: paths, surveys: slices.Clone(surveys), frozen: frozen,
			drafts: map[string]*draft{}, plan: Plan{Files: []Rewrite{}, Removed: []finding.Finding{}},
		}
		count := len(frozen)
		if err := p.run(ctx); err != nil || len(frozen) == count {
			return &p.plan, err
		}
	}
}

type planner struct {
	Scope
	original *check.Pass
	paths    []string
	// frozen says why each of some files may not be edited.
	frozen map[string]string
	drafts map[string]*draft
	plan   Plan

	// These describe the project as the drafts had it when the round began.
	pass          check.Pass
	surveys       []surveyed
	importEffects *importEffects
	changed       map[string]bool
	// throughPackage remembers the answers of [planner.reachedThroughPackage].
	throughPackage map[string]bool
}

// run cleans in rounds, because a deletion can leave something else unused.
func (p *planner) run(ctx context.Context) error {
	p.pass = *p.original
	for first := true; first || len(p.changed) > 0; first = false {
		p.resurvey()
		if err := ctx.Err(); err != nil {
			return err
		}
		p.round(first)
	}
	for _, file := range slices.Sorted(maps.Keys(p.drafts)) {
		if d := p.drafts[file]; string(d.blanked) != d.original.Source {
			p.finish(d)
		}
	}
	slices.SortFunc(p.plan.Removed, finding.WorstFirst)
	slices.SortFunc(p.plan.Left, func(a, b Left) int { return finding.WorstFirst(a.Finding, b.Finding) })
	return nil
}

func (p *planner) resurvey() {
	blanked := map[string]string{}
	for file := range p.changed {
		blanked[file] = string(p.drafts[file].blanked)
	}
	if len(blanked) > 0 {
		p.pass.Project = p.pass.Project.Before(repo.Overlay(p.pass.Project.Tree, blanked), repo.Change(nil).With(p.pass.Project, blanked))
	}
	p.pass.Files, p.pass.Facts = slices.Clone(p.pass.Files), make([][]byte, len(p.surveys))
	for index, source := range p.pass.Files {
		if p.changed[source.Path] {
			p.pass.Files[index] = p.pass.Project.Source(source.Path)
			p.surveys[index] = survey(&p.pass, p.pass.Files[index])
		}
		p.pass.Facts[index] = p.surveys[index].facts
	}
	p.importEffects, p.throughPackage = &importEffects{p.pass.Project, map[string]bool{}}, map[string]bool{}
}

func (p *planner) round(first bool) {
	edited := slices.Sorted(maps.Keys(p.changed))
	p.changed, p.plan.Left = map[string]bool{}, []Left{}
	for _, file := range edited {
		p.removeOrphanedGoImports(file)
	}
	if len(p.changed) > 0 {
		return
	}
	summaries := readSummaries(&p.pass)
	u := newUsage(&p.pass, summaries, p.paths)
	copies, figures := findCopies(summaries)
	if first {
		p.plan.Figures = figures
	}
	for _, found := range slices.Concat(copies, staleDocs(u)) {
		p.leave(found, "it needs rewriting, not deleting")
	}
	p.removeSymbols(u)
	for _, s := range p.surveys {
		for _, left := range s.leftovers {
			p.removeLeftover(left)
		}
	}
}

func (p *planner) inScope(found finding.Finding) bool {
	return p.Owns(found.Path, found.Line, found.Line) && !p.Suppressed(found)
}

func (p *planner) leave(found finding.Finding, reason string) {
	if p.inScope(found) {
		p.plan.Left = append(p.plan.Left, Left{found, reason})
	}
}

// whyNotEditable says why a span may not be edited, or returns "".
func (p *planner) whyNotEditable(file *ir.File, span ir.Span) string {
	if reason := p.frozen[file.Path]; reason != "" {
		return reason
	}
	if !p.Owns(file.Path, file.LineOf(span.Start), file.LineOf(span.End)) {
		return "not all of its lines are the change's own"
	}
	if strings.Contains(file.Slice(span), "lingflow:ignore") {
		return "it holds a suppression"
	}
	return ""
}

func (p *planner) draftOf(file string) *draft {
	if p.drafts[file] == nil {
		p.drafts[file] = newDraft(p.original.Project.Source(file).IR())
	}
	return p.drafts[file]
}

// edit records that a finding is mended, and returns the draft to do it in.
func (p *planner) edit(found finding.Finding) *draft {
	p.plan.Removed, p.changed[found.Path] = append(p.plan.Removed, found), true
	return p.draftOf(found.Path)
}

const byteOrderMark = "\uFEFF"

// finish turns a draft into a rewrite, or freezes its file.
func (p *planner) finish(d *draft) {
	before, after := d.original, d.text()
	if before.Language == ir.Go {
		if tidy := reformatGo(before.Source, after); p.ownsDifference(before, after, tidy) {
			after = tidy
		}
	}
	raw, err := p.original.Project.Read(before.Path)
	parsed := lang.Parse(before.Path, before.Language, ir.NewText(after))
	switch mark, same := strings.CutSuffix(string(raw), before.Source); {
	case err != nil:
		p.frozen[before.Path] = "the file could not be read again, and is not rewritten"
	case !same || (mark != "" && mark != byteOrderMark) || !utf8.Valid(raw):
		p.frozen[before.Path] = "the file is not in UTF-8, and is not rewritten until it is saved as that"
	case bytes.Count(raw, []byte("\r")) > bytes.Count(raw, []byte("\r\n")):
		p.frozen[before.Path] = "the file has lines that end in a lone carriage return, and is not rewritten"
	case len(parsed.Errors) > 0:
		p.frozen[before.Path] = "the file would not parse after its edits"
	case before.Language == ir.JavaScript && isModule(before) && !isModule(parsed) && strings.Contains(path.Ext(before.Path), "ts"):
		p.frozen[before.Path] = "the file would no longer be a module"
	default:
		saved := tokens.Count(before.Source) - tokens.Count(after)
		p.plan.Files, p.plan.TokensSaved = append(p.plan.Files, Rewrite{before.Path, string(raw), mark + after, saved}), p.plan.TokensSaved+saved
	}
}

// ownsDifference reports whether tidying changes no more lines that are not ours than cutting does.
func (p *planner) ownsDifference(before *ir.File, cut, tidy string) bool {
	foreign := func(after string) (count int) {
		for _, hunk := range repo.Hunks(before.Source, after) {
			for line := hunk.OldStart; line < hunk.OldEnd; line++ {
				if strings.TrimSpace(before.Line(line)) != "" && !p.Owns(before.Path, line, line) {
					count++
				}
			}
		}
		return count
	}
	return cut != tidy && foreign(tidy) <= foreign(cut)
}
