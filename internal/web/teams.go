package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/workflow"
)

// teamView is a team, arranged for reading.
type teamView struct {
	*team.Status

	// Halted is why it needs resuming, if it does.
	Halted string
}

func (s *Server) teamView(ctx context.Context, id string) (*teamView, error) {
	own := s.jobs.of(id) // before the team, which is stored before this ends
	status, err := team.Show(ctx, s.Engine, id)
	if err != nil {
		return nil, err
	}
	view := &teamView{Status: status}
	switch {
	case own.Busy > 0:
		view.Stalled = false
	case own.Fault != "" && !status.State.Finished():
		view.Halted = own.Fault
	case status.Stalled:
		view.Halted = "No process is carrying this team on."
	case status.State == workflow.Failed:
		view.Halted = "A task could not do its job. Resuming tries it again."
	}
	return view, nil
}

// teamsOf returns the teams that some runs belong to, apart from those on other machines.
func (s *Server) teamsOf(ctx context.Context, runs []workflow.Status) (teams []*teamView) {
	seen := map[string]bool{"": true}
	for _, run := range runs {
		if !seen[run.Team] {
			seen[run.Team] = true
			if view, err := s.teamView(ctx, run.Team); err == nil { // its own page says why it cannot be read
				teams = append(teams, view)
			}
		}
	}
	return teams
}

// taskStateOf says what has become of a run's task, or "" if the run's team is on another machine.
func (s *Server) taskStateOf(ctx context.Context, run *workflow.Run) string {
	status, err := team.Show(ctx, s.Engine, run.Team())
	if err != nil {
		return ""
	}
	at := slices.IndexFunc(status.Tasks, func(task team.TaskStatus) bool { return task.Run == run.ID })
	if at < 0 {
		return "Another run has taken over its task."
	}
	return "Its task is " + string(status.Tasks[at].State) + "."
}

func (s *Server) team(r *http.Request) (*page, error) {
	view, err := s.teamView(r.Context(), idIn(r, "team"))
	return &page{Template: "team", Title: idIn(r, "team"), Version: versionOf(view), Data: view}, err
}

// postTeam answers the button that resumes a team.
func (s *Server) postTeam(w http.ResponseWriter, r *http.Request) {
	s.inBackground(idIn(r, "team"), s.resumeTeam)
	http.Redirect(w, r, s.root()+"teams/"+idIn(r, "team"), http.StatusSeeOther)
}
