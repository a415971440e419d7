package gate

import (
	"context"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/testmodel/shipped"
)

// shippedIn finds the product's code among the tests of one version of the project.
func (s *Subject) shippedIn(ctx context.Context, p *project.Project) (shipped.Files, error) {
	paths, err := s.candidates()
	if err != nil {
		return nil, err
	}
	if p == s.Before {
		touched := map[string]bool{}
		for _, path := range s.Change.Paths() {
			touched[path] = true
		}
		paths = lists.Union(lists.Filter(paths, func(path string) bool { return !touched[path] }), lists.Filter(s.Change.Paths(), p.Has))
	}
	return shipped.Find(ctx, p, s.Policy, lists.Filter(paths, func(path string) bool { return layout.Language(path) != "" && !s.foreign(path) }))
}

// explainShipped says why a finding counts, if it lies in a file that looks like a test.
func explainShipped(findings []finding.Finding, files shipped.Files) {
	for at, f := range findings {
		if by := files[f.Path]; by.Line > 0 && carriesRisk(f.Check) {
			findings[at].Related = append(slices.Clip(f.Related), finding.Step{Place: by, Note: "loads this file into the product"})
		}
	}
}
