// Package jsontext edits JSON as text, so that what is not edited keeps its order,
// its numbers and the fields that we do not know.
package jsontext

import (
	"encoding/json"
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

// Set returns an object with a key set to a JSON value, or removed if that is "".
func Set(object, key, value string) string {
	var members []string
	for name, old := range gjson.Parse(object).ForEach {
		if name.Str != key {
			members = append(members, name.Raw+":"+old.Raw)
		} else if value != "" {
			members, value = append(members, name.Raw+":"+value), ""
		}
	}
	if value != "" {
		members = append(members, Quote(key)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}"
}
