package strictyaml

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/lingflow/lingflow/internal/ir"
)

// An escaped backslash is matched too, so that what follows it is not taken for an escape.
var surrogatePair = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\\\|(?i:\\ud[89ab]..\\ud[c-f]..)`)
})

// joinSurrogates rewrites what JSON has and YAML lacks: one character as two escapes,
// which is how Python and many others write an emoji.
func joinSurrogates(text string) string {
	if !strings.Contains(text, `\u`) || !json.Valid([]byte(text)) {
		return text
	}
	return surrogatePair().ReplaceAllStringFunc(text, func(escapes string) string {
		var character string
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &character) // it is part of valid JSON
		return strings.Trim(strconv.QuoteToASCII(character), `"`)
	})
}

func syntaxError(file, text string, err error) error {
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		return &Error{file, 1, "the YAML stands in a Markdown code fence; delete the lines with ```"}
	}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	line := max(load.Mark.Line, 1)
	return &Error{file, line, "not valid YAML: " + load.Message + lookalike(ir.NewText(text), line)}
}

// lookalike names a character that an editor shows like the one that YAML needs.
// The parser may stumble only some lines later.
func lookalike(text *ir.Text, last int) string {
	for number := last; number > max(0, last-3); number-- {
		line, _, _ := strings.Cut(text.Line(number), "#")
		key, _, _ := strings.Cut(line, ": ")
		switch {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Sprintf("; line %d is indented with a tab, where YAML needs spaces", number)
		case strings.ContainsAny(key, "\u00a0\u3000"):
			return fmt.Sprintf("; line %d has a no-break or full-width space, where YAML needs a plain one", number)
		case strings.Contains(key, "\uff1a"):
			return fmt.Sprintf(`; line %d has a full-width colon, where YAML needs ": "`, number)
		}
	}
	return ""
}
