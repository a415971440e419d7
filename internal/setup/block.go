package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Comments around lingflow's lines in a script, or in YAML or TOML.
const (
	blockStart = "# lingflow: begin"
	blockEnd   = "# lingflow: end"
)

// fixedLines are all that a block holds beside the lines that name lingflow.
var fixedLines = []string{
	"", `args = ["mcp"]`, "pre-commit:", "commands:",
	"repos:", "- repo: local", "hooks:", "language: system", "pass_filenames: false", "always_run: true", "stages: [pre-commit]",
}

// foreignLine returns a line that someone has put in the block, or "". A program that
// adds a table to a TOML file puts it there, ahead of the file's last comment.
func foreignLine(text string) string {
	if start, end, found := findBlock(text); found {
		for line := range strings.Lines(text[start:end]) {
			if line = strings.TrimSpace(line); !strings.Contains(line, onPath) && !slices.Contains(fixedLines, line) {
				return line
			}
		}
	}
	return ""
}

// putBlock inserts lines at an offset, or in place of the block that is there, unless that holds the user's too.
func putBlock(text string, at int, indent string, lines ...string) string {
	if foreignLine(text) != "" {
		return text
	}
	start, end, found := findBlock(text)
	if !found {
		start, end = at, at
	}
	before := text[:start]
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	return before + indent + blockStart + "\n" + indent + strings.Join(lines, "\n"+indent) + "\n" + indent + blockEnd + "\n" + text[end:]
}

// findBlock returns the offsets of the block's whole lines.
func findBlock(text string) (start, end int, found bool) {
	before, rest, _ := strings.Cut(text, blockStart)
	_, after, found := strings.Cut(rest, blockEnd)
	_, after, _ = strings.Cut(after, "\n")
	return strings.LastIndex(before, "\n") + 1, len(text) - len(after), found
}

func removeBlock(text string) (string, error) {
	start, end, found := findBlock(text)
	switch line := foreignLine(text); {
	case line != "":
		return "", fmt.Errorf("the line %q is not lingflow's; move what is yours below %q", line, blockEnd)
	case found:
		return text[:start] + text[end:], nil
	case strings.Contains(text, blockStart):
		return "", errors.New("the line \"" + blockEnd + "\" is gone; put it back after lingflow's lines")
	}
	return text, nil
}
