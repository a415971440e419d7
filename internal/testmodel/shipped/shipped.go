// Package shipped finds the product's code among the files that are named like tests or samples:
// an exam application's tests/views.py, or a handler that was moved to tests/helpers.py.
//
// A path sets a file aside (aside.go). It is in the product all the same if a framework finds
// and serves it, or if a chain of imports (loads.go) leads to it from a file that is not set
// aside. leads.go says which files can start such a chain, so that the others are not parsed.
package shipped

import (
	"context"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/resolve"
)

// Files are in the product although their paths say otherwise. Each has the place
// that loads it, which is zero if a framework finds it unaided.
type Files map[string]finding.Place

// Has reports whether a file is one of them.
func (f Files) Has(file string) bool {
	_, has := f[file]
	return has
}

// Paths returns theirs, sorted.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

type search struct {
	project *project.Project
	index   *resolve.Index
	// tests are what the policy adds to the conventions.
	tests policy.Globs
}

// Find returns the files that the code among paths, which are sorted, brings into the product.
func Find(ctx context.Context, p *project.Project, rules *policy.Policy, paths []string) (Files, error) {
	s := search{p, resolve.Of(p), rules.Security.Paths.Tests}
	var product, aside []string
	for _, file := range paths {
		switch {
		case layout.Language(file) == "":
		case s.isAside(file):
			aside = append(aside, file)
		default:
			product = append(product, file)
		}
	}
	pending, err := s.leads(ctx, product, aside)
	found := Files{}
	for _, file := range lists.Filter(aside, s.isFoundByFramework) {
		found[file], pending = finding.Place{}, append(pending, file)
	}
	for len(pending) > 0 && err == nil {
		var loads [][]load
		loads, err = parallel.Map(ctx, pending, s.loadsOf)
		pending = nil
		for _, l := range slices.Concat(loads...) {
			if !found.Has(l.file) && s.isAside(l.file) && !layout.IsVendored(l.file) {
				found[l.file], pending = finding.At(l.by), append(pending, l.file)
			}
		}
	}
	return found, err
}
