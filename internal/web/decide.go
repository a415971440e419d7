package web

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/lingflow/lingflow/internal/workflow"
)

// decide stores a decision on what the page showed, and carries the run on.
func (s *Server) decide(w http.ResponseWriter, r *http.Request) {
	id, action := r.PathValue("run"), r.PostFormValue("action")
	if action != "resume" {
		answer := workflow.Answer{Action: workflow.Action(action), Comment: r.PostFormValue("comment"), Tree: r.PostFormValue("tree")}
		if answer.Action == workflow.Revise {
			answer.To = r.PostFormValue("to")
		}
		answer.Stop, _ = strconv.Atoi(r.PostFormValue("stop")) // anything else is no stop
		err := workflow.ErrStale
		if answer.Action == workflow.Cancel || (answer.Stop > 0 && answer.Tree != "") {
			err = s.Engine.Decide(r.Context(), id, answer)
		}
		if err != nil {
			s.refuse(w, r, err, answer.Comment)
			return
		}
	}
	s.activity.Store(id, "starting")
	s.carrying.Go(func() { s.carryOn(id) })
	http.Redirect(w, r, s.root()+"runs/"+id, http.StatusSeeOther)
}

// refuse shows the run as it is now, with the reason and what the person had typed.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, reason error, comment string) {
	page, err := s.run(r)
	if err != nil {
		s.fail(w, err)
		return
	}
	page.Refusal, page.Comment = reason.Error(), comment
	s.render(w, http.StatusConflict, page)
}

func (s *Server) carryOn(id string) {
	_, err := s.Engine.Resume(s.lifetime, id)
	for errors.Is(err, workflow.ErrHeld) && s.lifetime.Err() == nil {
		time.Sleep(200 * time.Millisecond)
		_, err = s.Engine.Resume(s.lifetime, id)
	}
	if s.activity.Delete(id); err != nil {
		s.activity.Store(id, halted(err.Error()))
	}
}

// halted is why this process could not carry a run on.
type halted string
