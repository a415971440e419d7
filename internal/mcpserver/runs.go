package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/workflow"
)

type statusInput struct {
	Run string `json:"run,omitempty" jsonschema:"a run's id; without it, the newest runs are listed"`
}

type runSummary struct {
	Run        string              `json:"run"`
	State      workflow.State      `json:"state"`
	WaitingFor workflow.WaitingFor `json:"waiting_for,omitempty"`
	Title      string              `json:"title"`
	Branch     string              `json:"branch"`
}

func (s *Server) runStatus(ctx context.Context, in statusInput) (any, error) {
	engine, err := s.openEngine()
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	statuses, err := engine.List(ctx, s.root)
	if err != nil {
		return nil, err
	}
	var runs []runSummary
	for _, status := range statuses {
		switch {
		case status.Repository == "": // it cannot be read, and may be another project's
		case status.Run == strings.TrimPrefix(in.Run, "lingflow/"):
			return status, nil
		default:
			runs = append(runs, runSummary{status.Run, status.State, status.WaitingFor, status.Title, status.Branch})
		}
	}
	if in.Run != "" {
		return nil, fmt.Errorf("this project has no run %q", in.Run)
	}
	return map[string]any{"runs": firstFew(runs), "total": len(runs)}, nil
}
