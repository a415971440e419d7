package terminal

import (
	"fmt"
	"strings"
)

// FirstOf cuts a long list short, and says so in its last item.
func FirstOf(items []string, most int) []string {
	if len(items) <= most+1 {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// List returns the first few items, for a sentence.
func List(items []string) string { return ListOf(items, 5) }

// ListOf is [List] for so many items.
func ListOf(items []string, most int) string { return strings.Join(FirstOf(items, most), ", ") }
