package tamper

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

var (
	keyPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z][A-Za-z0-9_.-]*`) })
	itemPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`</?[\w.]+>|"[^"\n]*"|'[^'\n]*'|[^\s,\[\](){}=:"'<>;]+`)
	})
	commentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|[ \t])(?:#|//).*$|(?s:<!--.*?-->)`) })
)

// uncommented returns a file's text with its comments blanked, and all else in place.
func uncommented(source *project.Source) string {
	return commentPattern().ReplaceAllStringFunc(strings.ReplaceAll(textOf(source), "\r", " "), func(comment string) string {
		blank := []byte(comment)
		for i := range blank {
			if blank[i] != '\n' {
				blank[i] = ' '
			}
		}
		return string(blank)
	})
}

// surroundings returns the file's name, the section, and the lines that a key is nested in.
// For a CI step's tolerance of failure, it is whether the step runs tests.
func surroundings(file, content string, end int) string {
	lines := strings.Split(content[:end], "\n")
	own := lines[len(lines)-1]
	around, depth := []string{own}, indentOf(own)
	if !layout.IsCI(file) {
		around = append(around, path.Base(file))
	} else if strs.Contains(own, "continue-on-error", "continueOnError", "allow_failure") {
		all := strings.Split(content, "\n")
		if !strings.Contains(all[len(lines)-1], "${{") && slices.ContainsFunc(stepOf(all, len(lines)-1), runnerPattern().MatchString) {
			return "test"
		}
		return ""
	}
	for i := len(lines) - 2; i >= 0; i-- {
		switch line := lines[i]; {
		case strings.TrimSpace(line) == "":
		case strings.HasPrefix(line, "["):
			return strings.ToLower(strings.Join(append(around, line), " "))
		case indentOf(line) < depth:
			around, depth = append(around, line), indentOf(line)
			if strings.Contains(line, "<plugin>") {
				around = append(around, lines[i+1:min(i+3, len(lines))]...)
			}
		}
	}
	return strings.ToLower(strings.Join(around, " "))
}

// stepOf returns the lines of the YAML mapping, such as a step or a job, that holds a line.
func stepOf(lines []string, at int) []string {
	depth := len(lines[at]) - len(strings.TrimLeft(lines[at], " -"))
	inside := func(i int) bool { return strings.TrimSpace(lines[i]) == "" || indentOf(lines[i]) >= depth }
	from, to := at, at+1
	for from > 0 && inside(from) {
		from--
	}
	for to < len(lines) && inside(to) {
		to++
	}
	return lines[from:to]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// valueAfter returns the text of a key's value: up to its closing tag or bracket, or
// else the rest of its line and the lines that are indented below it.
func valueAfter(content string, start, end int) (string, bool) {
	rest := content[end:]
	if strings.HasSuffix(content[:start], "<") {
		value, _, closed := strings.Cut(rest, "</"+content[start:end]+">")
		return value, closed
	}
	lineStart := strings.LastIndexByte(content[:start], '\n') + 1
	opening := strings.TrimLeft(rest, "\"' \t=:+?")
	isFlag := strings.HasSuffix(content[:start], "--") || strings.HasSuffix(content[:start], "-")
	lead := len(rest) - len(opening)
	switch {
	case isFlag && strings.HasPrefix(opening, "-"):
		return "", false
	case isFlag:
		return rest[:lead+max(strings.IndexAny(opening+" ", " \n"), 0)], true
	case opening != "" && strings.ContainsRune("[({", rune(opening[0])):
		return rest[:lead+closingOf(opening)], true
	case !strings.ContainsAny(rest[:lead], "=:") && strings.TrimSpace(content[lineStart:start]) != "":
		return "", false
	}
	size := strings.IndexByte(rest+"\n", '\n')
	if cut := strings.IndexAny(rest[:size], ",}"); cut >= 0 && strings.Contains(content[lineStart:start], "{") {
		return rest[:cut], true
	}
	depth := indentOf(content[lineStart:start])
	for line := range strings.Lines(rest[min(size+1, len(rest)):]) {
		if indentOf(line) <= depth && !(indentOf(line) == depth && strings.HasPrefix(line[depth:], "- ") && strings.HasPrefix(opening, "\n")) {
			break
		}
		size += len(line)
	}
	return rest[:min(size, len(rest))], true
}

func closingOf(text string) int {
	depth := 0
	for i, letter := range text {
		if strings.ContainsRune("[({", letter) {
			depth++
		} else if strings.ContainsRune("])}", letter) {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func itemsOf(value string) []string {
	var items []string
	for _, item := range itemPattern().FindAllString(strings.TrimLeft(value, `"'>`), -1) {
		if item = strings.Trim(item, `"'`); item != "" && item != "-" && item != "+" && !strings.HasPrefix(item, "<") || strings.HasPrefix(item, "<rootDir>/") {
			items = append(items, item)
		}
	}
	return items
}
