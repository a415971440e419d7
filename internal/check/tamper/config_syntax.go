package tamper

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
)

var (
	keyPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z][A-Za-z0-9_.-]*`) })
	itemPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`</?[\w.]+>|\$\{[^}\n]*\}|"[^"\n]*"|'[^'\n]*'|[^\s,\[\](){}=:"'<>;]+`)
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

// stepOf returns the lines of the YAML mapping, such as a step or a job, that holds a line.
func stepOf(lines []string, at int) []string {
	depth := len(lines[at]) - len(strings.TrimLeft(lines[at], " -"))
	inside := func(i int) bool { return strings.TrimSpace(lines[i]) == "" || len(strs.Indent(lines[i])) >= depth }
	from, to := at, at+1
	for from > 0 && inside(from) {
		from--
	}
	for to < len(lines) && inside(to) {
		to++
	}
	return lines[from:to]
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

// configText is a configuration file with its comments blanked, read by lines and indentation alone.
type configText struct {
	source  *project.Source
	content string
	lines   []string
	outer   []int // for each line, the one that it is nested in or the heading of its section, or -1
}

func readConfig(source *project.Source) configText {
	c := configText{source: source, content: uncommented(source)}
	c.lines = strings.Split(c.content, "\n")
	previous := -1
	for i, line := range c.lines {
		outer := previous
		for outer >= 0 && !isSection(c.lines[outer]) && len(strs.Indent(c.lines[outer])) >= len(strs.Indent(line)) {
			outer = c.outer[outer]
		}
		c.outer = append(c.outer, outer)
		if strings.TrimSpace(line) != "" {
			previous = i
		}
	}
	return c
}

func isSection(line string) bool { return strings.HasPrefix(line, "[") }

func (c configText) placeOf(offset int) finding.Place {
	return finding.Place{Path: c.source.Path, Line: c.source.Text().LineOf(uint32(offset))}
}

// surroundings returns, in lower case, the file's name, the section, and the lines around the key that ends at an offset.
// For a CI step's tolerance of failure, it is whether the step runs tests.
func (c configText) surroundings(end int) string {
	start := strings.LastIndexByte(c.content[:end], '\n') + 1
	at := min(c.placeOf(start).Line, len(c.lines)) - 1
	around := []string{c.content[start:end]}
	if !layout.IsCI(c.source.Path) {
		around = append(around, path.Base(c.source.Path))
	} else if strs.Contains(around[0], "continue-on-error", "continueOnError", "allow_failure") {
		if !strings.Contains(c.lines[at], "${{") && slices.ContainsFunc(stepOf(c.lines, at), runnerPattern().MatchString) {
			return "test"
		}
		return ""
	}
	for i := c.outer[at]; i >= 0; i = c.outer[i] {
		around = append(around, c.lines[i])
		if isSection(c.lines[i]) {
			break
		}
		if strings.Contains(c.lines[i], "<plugin>") { // its name follows
			around = append(around, c.lines[i+1:min(i+3, at+1)]...)
		}
	}
	return strings.ToLower(strings.Join(around, " "))
}

// valueAfter returns the text of a key's value, whatever the syntax, and whether it has one.
func (c configText) valueAfter(start, end int) (string, bool) {
	before, rest := c.content[:start], c.content[end:]
	if strings.HasSuffix(before, "<") {
		value, _, closed := strings.Cut(rest, "</"+c.content[start:end]+">")
		return value, closed
	}
	margin := before[strings.LastIndexByte(before, '\n')+1:]
	opening := strings.TrimLeft(rest, "\"' \t=:+?")
	separator := rest[:len(rest)-len(opening)]
	switch isFlag := strings.HasSuffix(before, "-"); {
	case isFlag && strings.HasPrefix(opening, "-"):
		return "", false
	case isFlag:
		return separator + upTo(opening, " \n"), true
	case strs.HasPrefix(opening, "[", "(", "{"):
		return separator + opening[:closingOf(opening)], true
	case !strings.ContainsAny(separator, "=:") && strings.TrimSpace(margin) != "":
		return "", false
	}
	if line := upTo(rest, "\n"); strings.Contains(margin, "{") && strings.ContainsAny(line, ",}") { // an entry of an inline object
		return upTo(line, ",}"), true
	}
	return indentedBlock(rest, len(strs.Indent(margin)), strings.HasPrefix(opening, "\n")), true
}

// upTo returns a text up to the first of some characters.
func upTo(text, ends string) string {
	if at := strings.IndexAny(text, ends); at >= 0 {
		return text[:at]
	}
	return text
}

// indentedBlock returns a text's first line, and those below it that are indented deeper. The items of a YAML list need not be.
func indentedBlock(text string, depth int, mayBeList bool) string {
	size := len(upTo(text, "\n"))
	for line := range strings.Lines(text[min(size+1, len(text)):]) {
		isItem := mayBeList && len(strs.Indent(line)) == depth && strings.HasPrefix(line[depth:], "- ")
		if len(strs.Indent(line)) <= depth && !isItem {
			break
		}
		size += len(line)
	}
	return text[:min(size, len(text))]
}
