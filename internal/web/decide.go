package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// decide stores a decision on what the page showed, and carries the run on.
func (s *Server) decide(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		s.refuse(w, r, fmt.Errorf("nothing was decided, since the form could not be read: %w", err))
		return
	}
	id := idIn(r, "run")
	if r.PostForm.Get("action") != "resume" {
		answer, err := answerIn(r.PostForm)
		if err == nil {
			err = s.Engine.Decide(r.Context(), id, answer)
		}
		if err != nil {
			s.refuse(w, r, err)
			return
		}
	}
	s.inBackground(id, s.resumeRun)
	http.Redirect(w, r, s.root()+"runs/"+id, http.StatusSeeOther)
}

// answerIn reads a form. Any answer but a cancellation must name the stop and the tree that the page showed.
func answerIn(form url.Values) (workflow.Answer, error) {
	answer := workflow.Answer{
		Action: workflow.Action(form.Get("action")), Tree: form.Get("tree"),
		Comment: strings.ReplaceAll(form.Get("comment"), "\r\n", "\n"), // a browser sends CRLF
	}
	if answer.Action == workflow.Revise {
		answer.To = form.Get("to")
	}
	answer.Stop, _ = strconv.Atoi(form.Get("stop")) // anything else is no stop
	if answer.Action != workflow.Cancel && (answer.Stop <= 0 || answer.Tree == "") {
		return answer, executor.ErrStale
	}
	return answer, nil
}

// refuse shows the run as it is now, with the reason and what the person had typed.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, reason error) {
	page, err := s.run(r)
	if err != nil {
		s.fail(w, err)
		return
	}
	page.Refusal, page.Comment = reason.Error(), r.PostForm.Get("comment")
	s.render(w, http.StatusConflict, page)
}
