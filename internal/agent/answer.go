package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func compileSchema(raw json.RawMessage) (*jsonschema.Resolved, error) {
	if len(raw) == 0 {
		return nil, nil
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

// findAnswer returns the last object in text that is meant as the answer, if it fits.
func findAnswer(text string, schema *jsonschema.Resolved, validate func(json.RawMessage) error) (json.RawMessage, error) {
	found, problem := jsonObjects(text)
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
		if resemblesAnswer(value, schema.Schema()) {
			return nil, err
		}
		if len(object) > longest {
			problem, longest = err, len(object)
		}
	}
	return nil, problem
}

// resemblesAnswer reports whether an object has one of the schema's properties.
func resemblesAnswer(value any, schema *jsonschema.Schema) bool {
	object, _ := value.(map[string]any)
	for name := range schema.Properties {
		if _, ok := object[name]; ok {
			return true
		}
	}
	return false
}

// jsonObjects returns the outermost JSON objects among prose and code fences, and what to say if there is none.
func jsonObjects(text string) (found []json.RawMessage, problem error) {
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
