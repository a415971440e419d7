package agent

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

const scoreSchema = `{"type":"object","properties":{"score":{"type":"integer"}},"required":["score"]}`

var answers = map[string]string{
	`{"score": 7}`: `{"score": 7}`,
	"Here {it} is:\n```json\n{\"score\": 7}\n```\nDone {}.": `{"score": 7}`,
	`Like {"score": 10}. Mine: {"score": 2}`:                `{"score": 2}`,
	`{"score": 2, "note": "好 } {"}`:                         `{"score": 2, "note": "好 } {"}`,
	`Like {"score": 10}. Mine: {"score": "low"}`:            "",
	`Like {"score": 10}. Mine: {"score": 2,}`:               "",
	`Like {"score": 10}. Mine: {"score": 2`:                 "",
	`{"other": {"score": 10}}`:                              "",
	"Looks good.":                                           "",
}

func TestTheAnswerIsFoundAmongProse(t *testing.T) {
	for text, want := range answers {
		backend := Func(func(context.Context, Request) (Answer, error) { return Answer{Text: text}, nil })
		answer, err := Ask(t.Context(), backend, Request{Schema: []byte(scoreSchema)})
		if string(answer.JSON) != want || errors.Is(err, ErrFailed) != (want == "") {
			t.Errorf("%s: got %s, %v", text, answer.JSON, err)
		}
	}
}

func FuzzObjects(f *testing.F) {
	for text := range answers {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := jsonObjects(text)
		for _, object := range found {
			if !json.Valid(object) || !strings.Contains(text, string(object)) {
				t.Errorf("found %s", object)
			}
		}
	})
}

func TestAskingAgainCarriesTheErrorAndTheCost(t *testing.T) {
	var prompts []string
	backend := Func(func(_ context.Context, request Request) (Answer, error) {
		prompts = append(prompts, request.Prompt)
		return Answer{Text: `{"score": 7}`, Usage: Usage{Input: 50}}, nil
	})
	answer, err := Ask(t.Context(), backend, Request{
		Schema: []byte(scoreSchema), Budget: Budget{Tokens: 100}, Validate: func(json.RawMessage) error { return errors.New("TOO-KIND") },
	})
	if !errors.Is(err, ErrBudget) || UsesAttempt(err) || answer.Usage.Input != 100 || len(answer.JSON) > 0 || !strings.Contains(prompts[1], "TOO-KIND") {
		t.Errorf("got %+v, %v after %q", answer, err, prompts)
	}
}
