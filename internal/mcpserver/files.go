package mcpserver

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/repo"
)

// open returns the project as it is now: a checkout remembers what it has listed.
func (s *Server) open() (*repo.Checkout, error) { return repo.Open(s.root) }

// projectPath returns a path from the project's root. It refuses one that leads out of it,
// by a link too, and what git would not commit, such as .env.
func projectPath(ctx context.Context, checkout *repo.Checkout, given string) (string, error) {
	file := given
	if !filepath.IsAbs(file) {
		file = filepath.Join(checkout.Root, file)
	}
	path, inside := checkout.Rel(file)
	if !inside {
		return "", fmt.Errorf("%s lies outside the project", given)
	}
	if strings.Contains("/"+strings.ToLower(path)+"/", "/.git/") || checkout.Ignores(ctx, path) {
		return "", fmt.Errorf("%s is git's own or ignored by it, so it is no part of the project", given)
	}
	return path, nil
}

func (s *Server) readFile(ctx context.Context, given string) ([]byte, error) {
	checkout, err := s.open()
	if err != nil {
		return nil, err
	}
	path, err := projectPath(ctx, checkout, given)
	if err != nil {
		return nil, err
	}
	return checkout.Read(path)
}
