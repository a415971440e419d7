package architecture

import (
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/ir"
)

// anyOf reports whether test(text, word) holds for a word of a list that spaces separate.
func anyOf(list, text string, test func(text, word string) bool) bool {
	for word := range strings.SplitSeq(list, " ") {
		if word != "" && test(text, word) {
			return true
		}
	}
	return false
}

func among(list, text string) bool {
	return text != "" && strings.Contains(list, text) && anyOf(list, text, func(text, word string) bool { return text == word })
}

func containsAny(list, text string) bool { return anyOf(list, strings.ToLower(text), strings.Contains) }

// lastName returns the last name of a callee, decorator or type.
func lastName(node ir.Node) string {
	if node.Kind() == ir.Call {
		node = node.Child(ir.Callee)
	}
	text := node.Text()
	return text[strings.LastIndexByte(text, '.')+1:]
}

func decorator(node ir.Node, names string) ir.Node {
	for own := range node.Each(ir.Decorator) {
		if among(names, lastName(own)) {
			return own
		}
	}
	return ir.Node{}
}

func inFolder(folders, file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if among(folders, folder) {
			return true
		}
	}
	return false
}

// isOneOff spares Java's sources, whose folders are packages such as com/example.
func isOneOff(file string) bool {
	if strings.HasSuffix(file, ".java") {
		return isMigration(file)
	}
	return inFolder(oneOffFolders, file)
}

func isMigration(file string) bool { return inFolder(migrationFolders, file) }

// wordsOf yields the words of identifiers, paths and prose, in lower case.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			start := 0
			for at := 1; at <= len(run); at++ {
				if at < len(run) && !opensWord(run, at) {
					continue
				}
				if !yield(strings.ToLower(run[start:at])) {
					return
				}
				start = at
			}
		}
	}
}

func opensWord(run string, at int) bool {
	upper := func(at int) bool { return 'A' <= run[at] && run[at] <= 'Z' }
	return upper(at) && (!upper(at-1) || (at+1 < len(run) && !upper(at+1)))
}

// wordAmong returns the first word of text that is in a list, or "". Chinese has
// no spaces, so a listed Chinese word counts wherever it stands.
func wordAmong(list, text string) string {
	for word := range wordsOf(text) {
		if among(list, word) || among(list, strings.TrimSuffix(word, "s")) {
			return word
		}
		if word[len(word)-1] <= unicode.MaxASCII {
			continue
		}
		for listed := range strings.FieldsSeq(list) {
			if listed[0] > unicode.MaxASCII && strings.Contains(word, listed) {
				return listed
			}
		}
	}
	return ""
}
