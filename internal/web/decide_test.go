package web

import (
	"errors"
	"net/url"
	"testing"

	"github.com/lingflow/lingflow/internal/workflow/executor"
)

func TestAnAnswerNamesWhatThePageShowed(t *testing.T) {
	for query, want := range map[string]error{
		"action=approve&stop=1&tree=a": nil, "action=cancel": nil,
		"action=approve&stop=1": executor.ErrStale, "action=approve&tree=a": executor.ErrStale, "action=reject&stop=x&tree=a": executor.ErrStale,
	} {
		form, _ := url.ParseQuery(query + "&to=code&comment=a%0D%0Ab")
		if answer, err := answerIn(form); !errors.Is(err, want) || answer.Comment != "a\nb" || answer.To != "" {
			t.Errorf("%s: got %+v, %v", query, answer, err)
		}
	}
}
