package terminal

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// wrap breaks lines at spaces. A path, a flag or an id stays whole, so that it can be
// clicked or copied; only text in wide characters, which has no spaces, is cut anywhere.
func wrap(text string, width int) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line, started := "", false
		for word := range strings.SplitSeq(paragraph, " ") {
			switch {
			case !started:
				line, started = word, true
			case ansi.StringWidth(line)+1+ansi.StringWidth(word) <= width || isWide(word):
				line += " " + word
			case word != "":
				lines, line = append(lines, strings.TrimRight(line, " ")), word
			}
			if isWide(word) {
				parts := strings.Split(ansi.Hardwrap(line, width, false), "\n")
				lines, line = append(lines, parts[:len(parts)-1]...), parts[len(parts)-1]
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func isWide(word string) bool {
	return !strings.Contains(word, "/") && ansi.StringWidth(word) > utf8.RuneCountInString(ansi.Strip(word))
}
