package web

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/workflow"
)

// group is a section of the inbox.
type group struct {
	Title string
	Teams []*teamView
	Runs  []workflow.Status
}

// Size counts its cards.
func (g *group) Size() int { return len(g.Teams) + len(g.Runs) }

// maxFinished keeps the inbox short; `lingflow status` lists them all.
const maxFinished = 50

func (s *Server) inbox(r *http.Request) (*page, error) {
	project := s.Project
	if s.All {
		project = ""
	}
	statuses, err := s.Engine.List(r.Context(), project)
	if err != nil {
		return nil, err
	}
	waiting, underWay, finished := &group{Title: "Waiting for you"}, &group{Title: "Under way"}, &group{Title: "Finished"}
	for _, status := range statuses {
		switch {
		case status.State.Finished():
			finished.Runs = append(finished.Runs, status)
		case status.State == workflow.Running && !status.Stalled:
			underWay.Runs = append(underWay.Runs, status)
		default:
			waiting.Runs = append(waiting.Runs, status)
		}
	}
	finished.Runs = lists.Head(finished.Runs, maxFinished)
	teams := s.teamsOf(r.Context(), slices.Concat(waiting.Runs, underWay.Runs, finished.Runs))
	for _, view := range teams {
		switch {
		case view.Halted != "":
			waiting.Teams = append(waiting.Teams, view)
		case view.State.Finished():
			finished.Teams = append(finished.Teams, view)
		default:
			underWay.Teams = append(underWay.Teams, view)
		}
	}
	return &page{
		Template: "inbox", Title: fmt.Sprintf("Inbox (%d)", waiting.Size()), Version: versionOf(marksOf(statuses...), teams),
		Data: []*group{waiting, underWay, finished},
	}, nil
}
