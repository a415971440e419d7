package architecture

import (
	"cmp"
	"context"
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
)

// edit is one changed file.
type edit struct {
	before, after version
	hunks         []repo.Hunk
}

// version is a changed file on one side of the change, with what it offers to others.
type version struct {
	// Source has no path on the side where the file does not exist.
	*project.Source
	index *resolve.Index
	// code is nil unless the file is the product's, and in a subject language.
	code   *ir.File
	isTest bool
	// changed holds the lines that the other side lacks, in order.
	changed []int

	routes       []routes.Route
	exports      []export
	columns      []column
	alterations  []alteration
	dependencies []manifest.Dependency
	manifestErr  error
}

func judgeChange(ctx context.Context, before, after *check.Pass, change repo.Change) (check.Result, error) {
	if after.Project.Partial { // one edit of many cannot tell what is removed from what is moved
		return check.Result{}, nil
	}
	change = lists.Filter(change, func(file repo.FileChange) bool { return !layout.IsLock(file.Path()) })
	edits, err := parallel.Map(ctx, change, func(file repo.FileChange) *edit {
		e := &edit{before: readVersion(before, file.Old), after: readVersion(after, file.New)}
		e.compare()
		return e
	})
	if err != nil {
		return check.Result{}, err
	}
	compared := newComparison(edits)
	return check.Result{Findings: compared.breaks(), Details: compared.report()}, nil
}

func readVersion(pass *check.Pass, path string) version {
	v := version{Source: pass.Project.Source(path), index: resolve.Of(pass.Project), isTest: path != "" && pass.IsTest(path)}
	if path == "" || v.isTest {
		return v
	}
	if v.code = v.IR(); v.code != nil {
		v.routes = routes.In(v.index, v.code)
		v.exports = exportsOf(v)
	}
	v.columns, v.alterations = columnsOf(v), alterationsOf(v)
	v.dependencies, v.manifestErr = manifest.Parse(path, v.Text())
	return v
}

func (e *edit) compare() {
	if e.after.Language == "" && len(e.before.columns) == 0 { // a true diff of a large data file takes minutes, and only the count is needed
		e.before.changed, e.after.changed = surplusLines(e.before.Text(), e.after.Text()), surplusLines(e.after.Text(), e.before.Text())
		return
	}
	e.hunks = repo.Hunks(e.before.Text().Source, e.after.Text().Source)
	for _, hunk := range e.hunks {
		for line := hunk.OldStart; line < hunk.OldEnd; line++ {
			e.before.changed = append(e.before.changed, line)
		}
		for line := hunk.NewStart; line < hunk.NewEnd; line++ {
			e.after.changed = append(e.after.changed, line)
		}
	}
	if e.after.code != nil && len(e.after.code.Errors) > 0 { // what did not parse is not gone
		e.before.routes, e.before.exports, e.before.columns = nil, nil, nil
	}
}

// surplusLines returns the lines that text has more often than other.
func surplusLines(text, other *ir.Text) (lines []int) {
	spare := map[string]int{}
	for line := 1; line <= other.LineCount(); line++ {
		spare[other.Line(line)]++
	}
	for line := 1; line <= text.LineCount(); line++ {
		if spare[text.Line(line)]--; spare[text.Line(line)] < 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func (e *edit) path() string { return cmp.Or(e.after.Path, e.before.Path) }

// placeOf returns where a line of the old file would stand now.
func (e *edit) placeOf(oldLine int) finding.Place {
	if e.after.Path == "" {
		return finding.Place{Path: e.before.Path, Line: oldLine}
	}
	line := oldLine
	for _, hunk := range e.hunks {
		if oldLine >= hunk.OldEnd {
			line = oldLine + hunk.NewEnd - hunk.OldEnd
		} else if oldLine >= hunk.OldStart {
			line = max(min(hunk.NewStart+oldLine-hunk.OldStart, hunk.NewEnd-1), hunk.NewStart)
		}
	}
	return finding.Place{Path: e.after.Path, Line: min(line, e.after.Text().LineCount())}
}

// changesWithin reports whether a line from first to last has changed.
func (v *version) changesWithin(first, last int) bool {
	at, _ := slices.BinarySearch(v.changed, first)
	return at < len(v.changed) && v.changed[at] <= last
}

// touches reports whether one of a node's lines has changed.
func (v *version) touches(node ir.Node) bool {
	return v.changesWithin(node.Line(), node.File().LineOf(max(node.Span().End, 1)-1))
}

// touched returns the changed nodes of a kind.
func (v *version) touched(kind ir.Kind) (nodes []ir.Node) {
	if v.code == nil || len(v.changed) == 0 {
		return nil
	}
	for node := range v.code.Root().Find(kind) {
		if v.touches(node) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// breakingChange is a finding on something that the change takes away or alters. was tells apart those at one place.
func breakingChange(rule *finding.Rule, place finding.Place, message, was, is string) finding.Finding {
	f := rule.In(place, message)
	f.Before, f.After, f.Scope = was, is, was
	return f
}
