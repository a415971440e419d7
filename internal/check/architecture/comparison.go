package architecture

import (
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/routes"
)

// comparison is a whole change, compared with its base.
type comparison struct {
	edits []*edit

	brokenRoutes, brokenExports, brokenColumns []finding.Finding

	addedRoutes  []routes.Route
	addedColumns []column
	dependencies []manifest.Dependency
	// unreadManifests may add a dependency, for all that is known.
	unreadManifests []string
	// outside and queries are the calls on changed lines.
	outside, queries []ir.Node
}

func newComparison(edits []*edit) *comparison {
	c := &comparison{edits: edits, brokenExports: compareExports(edits)}
	c.brokenRoutes, c.addedRoutes = compareRoutes(edits)
	c.brokenColumns, c.addedColumns = compareColumns(edits)
	c.newDependencies()
	for _, e := range edits {
		if e.after.code == nil {
			continue
		}
		file := newScan(e.after.index, e.after.code)
		for _, call := range e.after.touched(ir.Call) {
			switch file.effectOf(call) {
			case callsOutside:
				c.outside = append(c.outside, call)
			case readsRows, writesRows:
				c.queries = append(c.queries, call)
			}
		}
	}
	return c
}

func (c *comparison) breaks() []finding.Finding {
	return slices.Concat(c.brokenRoutes, c.brokenExports, c.brokenColumns)
}

func (c *comparison) newDependencies() {
	known := map[string]bool{}
	for _, e := range c.edits {
		for _, old := range e.before.dependencies {
			known[old.Name] = known[old.Name] || !old.Indirect
		}
	}
	for _, e := range c.edits {
		if e.after.manifestErr != nil {
			c.unreadManifests = append(c.unreadManifests, e.after.Path)
		}
		for _, dependency := range e.after.dependencies {
			if !dependency.Indirect && !known[dependency.Name] {
				c.dependencies, known[dependency.Name] = append(c.dependencies, dependency), true
			}
		}
	}
}
