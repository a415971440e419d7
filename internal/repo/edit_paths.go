package repo

import "github.com/lingflow/lingflow/internal/lists"

// PathsOf returns the path of each edit.
func PathsOf(edits []Edit) []string {
	return lists.Map(edits, func(edit Edit) string { return edit.Path })
}
