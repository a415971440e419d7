package policy

import (
	"slices"
	"strings"
)

// Applicable returns the principles that bear on a task or spec: those with a
// topic that the text mentions, and the team's own that name no topic.
func (c *Constitution) Applicable(text string) []Principle {
	text = strings.ToLower(text)
	return slices.DeleteFunc(slices.Clone(c.Principles), func(p Principle) bool {
		if len(p.Topics) == 0 {
			return p.BuiltIn
		}
		return !slices.ContainsFunc(p.Topics, func(topic string) bool { return opensWord(text, strings.ToLower(topic)) })
	})
}

// opensWord finds "password" in "passwords", but not "table" in "portable".
// Scripts that put no space between words match anywhere.
func opensWord(text, topic string) bool {
	for offset := 0; topic != ""; offset++ {
		index := strings.Index(text[offset:], topic)
		if index < 0 {
			return false
		}
		if offset += index; offset == 0 || !isLatin(text[offset-1]) || !isLatin(topic[0]) {
			return true
		}
	}
	return false
}

func isLatin(b byte) bool { return 'a' <= b && b <= 'z' }
