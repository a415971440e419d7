package workflow

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
)

// Attach stores a value as the run's latest artifact of that name. It must hold no secret.
func (s *Step) Attach(ctx context.Context, name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.artifacts[name] = digest(content)
	return s.session.lease.Attach(ctx, s.artifacts[name], content)
}

// Artifact reads the latest artifact of a name into out, which keeps its value if there is none.
func (s *Step) Artifact(ctx context.Context, name string, out any) error {
	s.mu.Lock()
	ids := maps.Clone(s.Run.Artifacts)
	maps.Copy(ids, s.artifacts)
	s.mu.Unlock()
	return s.session.engine.Artifact(ctx, s.Run.ID, ids[name], out)
}

// Artifact reads a run's artifact into out, by an id from a record. An empty id reads nothing.
func (e *Engine) Artifact(ctx context.Context, run, id string, out any) error {
	if id == "" {
		return nil
	}
	content, err := e.Store.Artifact(ctx, run, id)
	if err != nil {
		return err
	}
	if digest(content) != id {
		return fmt.Errorf("artifact %s of run %s was changed after it was stored", id, run)
	}
	return json.Unmarshal(content, out)
}
