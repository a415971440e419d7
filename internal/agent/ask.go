package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxAsks is how often a role is asked for an answer that fits its schema.
const maxAsks = 3

// Ask has a backend answer a request. An answer that does not fit the request's
// schema is asked for again, with the error. The answer holds what was spent even
// if there is an error.
func Ask(ctx context.Context, backend Backend, request Request) (Answer, error) {
	schema, err := compileSchema(request.Schema)
	if err != nil {
		return Answer{}, fmt.Errorf("%w: the answer's schema: %w", ErrSetup, err)
	}
	var spent Usage
	var notes []string
	for asked, next := 1, request; ; asked++ {
		next.Budget = request.Budget.Less(spent)
		answer, err := askOnce(ctx, backend, next)
		spent, notes = spent.Add(answer.Usage), slices.Compact(append(notes, answer.Notes...))
		answer.Usage, answer.Notes = spent, notes
		if err != nil || schema == nil {
			return answer, err
		}
		said := answer.Text
		if len(answer.JSON) > 0 {
			said = string(answer.JSON)
		}
		if answer.JSON, err = findAnswer(said, schema, request.Validate); err == nil {
			return answer, nil
		}
		if asked == maxAsks {
			return answer, fmt.Errorf("%w: asked %d times, it gave no usable answer: %w", ErrFailed, maxAsks, err)
		}
		request.Report(Notice, "asking again: "+err.Error())
		next.Prompt = fmt.Sprintf("%s\n\nYour last answer could not be used: %v\nIt was:\n%s\n\nAnswer again, with one JSON object that fits the schema.",
			request.Prompt, err, Shorten(said, 8000))
	}
}

func askOnce(ctx context.Context, backend Backend, request Request) (Answer, error) {
	if err := request.Budget.Check(); err != nil {
		return Answer{}, err
	}
	answer, err := backend.Ask(ctx, request)
	switch {
	case err != nil && ctx.Err() != nil:
		return answer, ctx.Err()
	case err != nil && !isClassified(err):
		return answer, fmt.Errorf("%w: %w", ErrFailed, err)
	}
	return answer, err
}

// PromptWithSchema returns the prompt for a backend that has no other way to ask for JSON.
func (r Request) PromptWithSchema() string {
	if len(r.Schema) == 0 {
		return r.Prompt
	}
	return r.Prompt + "\n\nEnd with your answer as one JSON object that fits this JSON Schema:\n" + string(r.Schema) + "\n"
}

// Shorten keeps the start and the end of a text that is longer than limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit/3], text[len(text)-(limit-limit/3):]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-limit, tail), "")
}
