package web

import (
	"errors"
	"net/http"

	"github.com/lingflow/lingflow/internal/trace"
)

func (s *Server) trace(r *http.Request) (*page, error) {
	if s.Project == "" {
		return nil, errors.New("start `lingflow serve` in a repository to see its requirements")
	}
	matrix, err := trace.Build(r.Context(), trace.Options{Dir: s.Project})
	return &page{Template: "trace", Title: "Requirements", Data: matrix}, err
}
