package compress

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress/jsontext"
)

// intactKeys name the arguments that say what a call did, and to what.
var intactKeys = []string{"command", "cmd", "path", "file_path", "filepath", "filename", "file", "notebook_path", "url", "pattern"}

// rewriteArguments passes each string of a call's arguments through rewrite, in
// order, and returns compact JSON. What is not JSON is one string.
func rewriteArguments(arguments string, rewrite func(text string, intact bool) string) string {
	if !gjson.Valid(arguments) {
		return rewrite(arguments, true)
	}
	return string(appendValue(nil, gjson.Parse(arguments), 0, false, rewrite))
}

func appendValue(out []byte, value gjson.Result, depth int, intact bool, rewrite func(string, bool) string) []byte {
	const shortValue, deepest = 60, 16
	if value.Type == gjson.String {
		return append(out, jsontext.Quote(rewrite(value.Str, intact || len(value.Str) <= shortValue))...)
	}
	if value.Type != gjson.JSON || depth == deepest {
		return append(out, value.Raw...)
	}
	opening, closing := value.Raw[0], byte(']')
	if opening == '{' {
		closing = '}'
	}
	out = append(out, opening)
	empty := len(out)
	for key, item := range value.ForEach {
		if len(out) > empty {
			out = append(out, ',')
		}
		if opening == '{' {
			out = append(append(out, key.Raw...), ':')
		}
		out = appendValue(out, item, depth+1, intact || slices.Contains(intactKeys, strings.ToLower(key.Str)), rewrite)
	}
	return append(out, closing)
}
