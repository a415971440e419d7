package mcpserver

import (
	"context"

	"github.com/lingflow/lingflow/internal/trace"
)

type traceInput struct {
	ID string `json:"id,omitempty" jsonschema:"a requirement's id, a spec's path, or a criterion such as refund/AC-1"`
}

type requirementSummary struct {
	ID       string       `json:"id"`
	Title    string       `json:"title"`
	Status   trace.Status `json:"status"`
	Verified bool         `json:"verified"`
	Parent   string       `json:"parent,omitempty"`
}

func (s *Server) traceRequirement(ctx context.Context, in traceInput) (any, error) {
	options := trace.Options{Dir: s.root}
	if in.ID != "" {
		return trace.Find(ctx, options, in.ID)
	}
	matrix, err := trace.Build(ctx, options)
	if err != nil {
		return nil, err
	}
	requirements := []requirementSummary{}
	for _, r := range matrix.Requirements {
		requirements = append(requirements, requirementSummary{r.ID, r.Title, r.Status, r.Verified, r.Parent})
	}
	return map[string]any{"requirements": requirements, "gaps": firstFew(matrix.Gaps), "total_gaps": len(matrix.Gaps)}, nil
}
