package web

import (
	"errors"
	"sync"

	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// effort is what this process is doing for a run or a team.
type effort struct {
	// Busy counts the goroutines that carry it on.
	Busy int
	// Activity is what its step last did, and Fault why the last attempt gave up.
	Activity, Fault string
}

// efforts holds them by id.
type efforts struct {
	mutex sync.Mutex
	byID  map[string]effort
}

func (e *efforts) of(id string) effort {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.byID[id]
}

func (e *efforts) update(id string, change func(*effort)) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	own := e.byID[id]
	change(&own)
	e.byID[id] = own
}

// carry does some work for a run or a team, beyond the request that asked for it.
func (s *Server) carry(id string, work func(id string) error) {
	s.efforts.update(id, func(e *effort) { *e = effort{Busy: e.Busy + 1} })
	s.carrying.Go(func() {
		err := work(id)
		s.efforts.update(id, func(e *effort) {
			if e.Busy--; err != nil {
				e.Fault = err.Error()
			}
		})
	})
}

// resumeRun takes a run to its next stop. If that ends a team's task, the team goes on too.
func (s *Server) resumeRun(id string) error {
	run, err := s.Engine.ResumePatiently(s.lifetime, id)
	if err == nil && run.State == workflow.Approved && run.Team() != "" && team.IsHere(s.Engine, run.Team()) {
		s.carry(run.Team(), s.resumeTeam)
	}
	return err
}

func (s *Server) resumeTeam(id string) error {
	_, err := team.Resume(s.lifetime, s.Engine, id, team.Resumption{})
	if errors.Is(err, executor.ErrHeld) {
		return nil // whoever leads it notices decisions
	}
	return err
}
