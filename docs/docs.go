// Package docs embeds the pages that `lingflow explain` prints.
package docs

import "embed"

//go:embed rules/*.md
var rules embed.FS

// RulePage returns a rule's page, in Markdown.
func RulePage(id string) (string, error) {
	page, err := rules.ReadFile("rules/" + id + ".md")
	return string(page), err
}
