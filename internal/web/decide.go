package web

import (
	"net/http"
	"strconv"

	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// decide stores a decision on what the page showed, and carries the run on.
func (s *Server) decide(w http.ResponseWriter, r *http.Request) {
	id, action := idIn(r, "run"), r.PostFormValue("action")
	if action != "resume" {
		answer := workflow.Answer{Action: workflow.Action(action), Comment: r.PostFormValue("comment"), Tree: r.PostFormValue("tree")}
		if answer.Action == workflow.Revise {
			answer.To = r.PostFormValue("to")
		}
		answer.Stop, _ = strconv.Atoi(r.PostFormValue("stop")) // anything else is no stop
		err := executor.ErrStale
		if answer.Action == workflow.Cancel || (answer.Stop > 0 && answer.Tree != "") {
			err = s.Engine.Decide(r.Context(), id, answer)
		}
		if err != nil {
			s.refuse(w, r, err, answer.Comment)
			return
		}
	}
	s.carry(id, s.resumeRun)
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
