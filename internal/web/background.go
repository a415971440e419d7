package web

import (
	"errors"
	"sync"

	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// job is what this process is doing for a run or a team.
type job struct {
	// Busy counts the goroutines that carry it on.
	Busy int
	// Activity is what its step last did, and Fault why the last attempt gave up.
	Activity, Fault string
}

// jobs holds them by id.
type jobs struct {
	mutex sync.Mutex
	byID  map[string]job
}

func (j *jobs) of(id string) job {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.byID[id]
}

func (j *jobs) update(id string, change func(*job)) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	own := j.byID[id]
	change(&own)
	j.byID[id] = own
}

// inBackground does some work for a run or a team, beyond the request that asked for it.
func (s *Server) inBackground(id string, work func(id string) error) {
	s.jobs.update(id, func(j *job) { *j = job{Busy: j.Busy + 1} })
	s.background.Go(func() {
		err := work(id)
		s.jobs.update(id, func(j *job) {
			if j.Busy--; err != nil {
				j.Fault = err.Error()
			}
		})
	})
}

// resumeRun takes a run to its next stop. If that ends a team's task, the team goes on too.
func (s *Server) resumeRun(id string) error {
	run, err := s.Engine.ResumePatiently(s.lifetime, id)
	if err == nil && run.State == workflow.Approved && run.Team() != "" && team.IsHere(s.Engine, run.Team()) {
		s.inBackground(run.Team(), s.resumeTeam)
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
