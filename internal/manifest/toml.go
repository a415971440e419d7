package manifest

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// at follows keys through decoded TOML tables.
func at(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

func textAt(value any, keys ...string) string {
	text, _ := at(value, keys...).(string)
	return text
}

func tableAt(value any, keys ...string) map[string]any {
	table, _ := at(value, keys...).(map[string]any)
	return table
}

// lineOfKey returns the line that sets a key of a TOML table, or else the table's own.
func lineOfKey(text *ir.Text, table, key string) int {
	start := text.LineOf(uint32(max(strings.Index(text.Source, "["+table+"]"), 0)))
	for line := start; line <= text.LineCount(); line++ {
		if name, _, _ := strings.Cut(text.Line(line), "="); strings.Trim(name, " \t\"'") == key {
			return line
		}
	}
	return start
}
