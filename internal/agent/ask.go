package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// maxAsks is how often a role is asked for an answer that fits its schema.
const maxAsks = 3

// Ask has a backend answer a request. An answer that does not fit the request's
// schema is asked for again, with the error. The answer holds what was spent even
// if there is an error.
func Ask(ctx context.Context, backend Backend, request Request) (Answer, error) {
	schema, err := compile(request.Schema)
	if err != nil {
		return Answer{}, fmt.Errorf("%w: the answer's schema: %w", ErrSetup, err)
	}
	var spent Usage
	for asked, next := 1, request; ; asked++ {
		next.Budget = request.Budget.Less(spent)
		answer, err := askOnce(ctx, backend, next)
		spent = spent.Add(answer.Usage)
		answer.Usage = spent
		if err != nil || schema == nil {
			return answer, err
		}
		said := answer.Text
		if len(answer.JSON) > 0 {
			said = string(answer.JSON)
		}
		if answer.JSON, err = extract(said, schema, request.Validate); err == nil {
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

func compile(raw json.RawMessage) (*jsonschema.Resolved, error) {
	if len(raw) == 0 {
		return nil, nil
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

// extract returns the last object in text that is meant as the answer, if it fits.
func extract(text string, schema *jsonschema.Resolved, validate func(json.RawMessage) error) (json.RawMessage, error) {
	found, problem := objects(text)
	longest := 0
	for _, object := range slices.Backward(found) {
		var value any
		err := json.Unmarshal(object, &value)
		if err == nil {
			err = schema.Validate(value)
		}
		if err == nil && validate != nil {
			if err := validate(object); err != nil {
				return nil, err
			}
		}
		if err == nil {
			return object, nil
		}
		// A draft or an example before the answer must not stand in for an answer that is faulty.
		if isAttempt(value, schema.Schema()) {
			return nil, err
		}
		if len(object) > longest {
			problem, longest = err, len(object)
		}
	}
	return nil, problem
}

// isAttempt reports whether an object has one of the schema's properties.
func isAttempt(value any, schema *jsonschema.Schema) bool {
	object, _ := value.(map[string]any)
	for name := range schema.Properties {
		if _, ok := object[name]; ok {
			return true
		}
	}
	return false
}

// objects returns the outermost JSON objects among prose and code fences, and what to say if there is none.
func objects(text string) (found []json.RawMessage, problem error) {
	problem = errors.New("it holds no JSON object")
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return found, problem
		}
		text = text[start:]
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text)).Decode(&object)
		if err == nil {
			found, text = append(found, object), text[len(object):]
			continue
		}
		syntax, ok := errors.AsType[*json.SyntaxError](err)
		if !ok {
			return nil, errors.New("its JSON is cut off")
		}
		// An object that breaks after its first key was meant as the answer, and voids what came before.
		if strings.Contains(text[:syntax.Offset], `":`) {
			found, problem = nil, fmt.Errorf("its JSON is not valid: %w", err)
		}
		text = text[max(syntax.Offset-1, 1):]
	}
}

// Shorten keeps the start and the end of a text that is longer than limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit/3], text[len(text)-(limit-limit/3):]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-limit, tail), "")
}
