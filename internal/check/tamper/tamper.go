// Package tamper finds changes that weaken or game tests.
package tamper

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// Check is the tampering check.
var Check = check.Check{
	Name: "tampering",
	Rules: []*finding.Rule{
		deletedTest, skippedTest, weakenedAssertion, rewrittenExpectation, loweredThreshold, runnerExclusion,
		hardCodedOutput, riggedEquality, callCounter, testDetection,
	},
	Change: run,
}

// version is one side of the change.
type version struct {
	project *project.Project
	index   *resolve.Index
	tracer  *symbolic.Tracer
}

// edit is one changed file. A side on which it does not exist is nil.
type edit struct{ old, now *project.Source }

// review is the judging of one change.
type review struct {
	before, after version
	edits         []edit
	product       *productChange
	examples      map[ir.Node][]example
	findings      []finding.Finding
}

func run(ctx context.Context, before, after *check.Pass, change repo.Change) (check.Result, error) {
	r := &review{before: newVersion(before), after: newVersion(after), examples: map[ir.Node][]example{}}
	for _, file := range change {
		if !file.Submodule && !layout.IsVendored(file.Path()) {
			r.edits = append(r.edits, edit{r.before.source(file.Old), r.after.source(file.New)})
		}
	}
	r.product = r.readProductChange()
	if err := r.compareTests(ctx); err != nil {
		return check.Result{}, err
	}
	if err := r.findHardCoding(); err != nil {
		return check.Result{}, err
	}
	r.findRigging()
	r.compareSettings()
	r.compareCommands()
	return check.Result{Findings: r.findings}, nil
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

func (e edit) path() string { return cmp.Or(e.now, e.old).Path }

func text(source *project.Source) string {
	if source == nil {
		return ""
	}
	return source.Text().Source
}

// root returns a file's Module, or the absent node if it is missing or not code.
func root(source *project.Source) ir.Node {
	if source == nil || source.IR() == nil {
		return ir.Node{}
	}
	return source.IR().Root()
}

// changedLines returns the lines that an edit takes away, and those that it adds.
func (e edit) changedLines() (removed, added []string) {
	return missingLines(text(e.old), text(e.now)), missingLines(text(e.now), text(e.old))
}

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

// report adds a finding, unless its place already has one of that rule.
func (r *review) report(found finding.Finding, before, after string) {
	if !slices.ContainsFunc(r.findings, func(other finding.Finding) bool {
		return other.Rule == found.Rule && other.Path == found.Path && other.Line == found.Line && (other.Scope == found.Scope || found.Rule != deletedTest.ID)
	}) {
		found.Before, found.After = excerpt(before), excerpt(after)
		r.findings = append(r.findings, found)
	}
}

const (
	excerptLines = 12
	excerptWidth = 200
)

func excerpt(code string) string {
	lines := strings.Split(strings.ReplaceAll(code, "\r", ""), "\n")
	if len(lines) > excerptLines {
		lines = append(lines[:excerptLines], "...")
	}
	for i, line := range lines {
		if letters := []rune(line); len(letters) > excerptWidth {
			lines[i] = string(letters[:excerptWidth]) + "..."
		}
	}
	return strings.Join(lines, "\n")
}

// shown returns a node's source without the indentation of its first line.
func shown(node ir.Node) string {
	if !node.OK() {
		return ""
	}
	line := node.File().Line(node.Line())
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return strings.ReplaceAll(node.Source(), "\n"+indent, "\n")
}

func every[T any](items []T, wanted func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !wanted(item) })
}
