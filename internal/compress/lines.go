package compress

import (
	"strings"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/strs"
)

// The most and the fewest bytes into which a line is broken.
const longestLine, shortestSentence = 240, 24

// lineSize returns the length of the first line of text, with the blank lines after it.
func lineSize(text string) int {
	size := strings.IndexByte(text[:min(len(text), longestLine)], '\n') + 1
	if size == 0 {
		if len(text) <= longestLine {
			return len(text)
		}
		return sentenceSize(text)
	}
	for {
		blank := size
		for blank < len(text) && (text[blank] == ' ' || text[blank] == '\t' || text[blank] == '\r') {
			blank++
		}
		if blank == len(text) || text[blank] != '\n' {
			return size
		}
		size = blank + 1
	}
}

func firstSentence(line string) int {
	if stop := strings.Index(line, ". "); stop >= shortestSentence {
		return stop + len(". ")
	}
	return len(line)
}

// unpadded drops the spaces that align a viewer's line number.
func unpadded(line string) string {
	number := strings.TrimLeft(line, " ")
	if code := skipDigits(number); len(code) < len(number) && strs.HasPrefix(code, "\t", "→") {
		return number
	}
	return line
}

// sentenceSize finds the best place to break a line that is too long.
func sentenceSize(text string) int {
	window := text[shortestSentence:longestLine]
	for _, stop := range [...]string{". ", "。", `\n`, "; ", "；", "},", ", ", "，", ",", " "} {
		if at := strings.LastIndex(window, stop); at >= 0 {
			return shortestSentence + at + len(stop)
		}
	}
	size := longestLine
	for size > shortestSentence && !utf8.RuneStart(text[size]) {
		size--
	}
	return size
}

// fencedSize returns the length of the fenced code block that opens text, or 0.
// Half a block would turn the rest of a Markdown file into code.
func fencedSize(text string) int {
	if !strs.HasPrefix(strings.TrimLeft(text[:min(len(text), longestLine)], " \t"), "```", "~~~") { // without finding the end of what may be one huge line
		return 0
	}
	size, fence := 0, ""
	for line := range strings.Lines(text) {
		size += len(line)
		if fence = Fence(fence, line); fence == "" {
			if size == len(line) {
				return 0
			}
			break
		}
	}
	return size
}

// Fence returns the Markdown code fence that is open after a line, given the one
// that was open before it.
func Fence(open, line string) string {
	line = strings.TrimSpace(line)
	if open != "" {
		if strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "" {
			return ""
		}
		return open
	}
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
		return line[:len(line)-len(info)]
	}
	return ""
}
