// Package jsontext edits JSON as text, so that what is not edited keeps its order,
// its numbers and the fields that we do not know.
package jsontext

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Quote returns text as a JSON string. It leaves <, > and & alone: escaped, each
// would cost a model several tokens.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// Array joins JSON values into an array.
func Array(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// Field is a member of an object.
type Field struct{ Key, Value gjson.Result }

// Fields returns an object's members in order.
func Fields(object gjson.Result) []Field {
	var fields []Field
	for key, value := range object.ForEach {
		fields = append(fields, Field{key, value})
	}
	return fields
}

// Edit returns an object with keys set to JSON values, or removed where a value is "".
func Edit(fields []Field, edits map[string]string) string {
	var members []string
	for _, field := range fields {
		value, edited := edits[field.Key.Str]
		if !edited {
			value = field.Value.Raw
		}
		if value != "" {
			members = append(members, field.Key.Raw+":"+value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(edits)) {
		if edits[key] != "" && !slices.ContainsFunc(fields, func(field Field) bool { return field.Key.Str == key }) {
			members = append(members, Quote(key)+":"+edits[key])
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Set is [Edit] for one key.
func Set(object, key, value string) string {
	return Edit(Fields(gjson.Parse(object)), map[string]string{key: value})
}
