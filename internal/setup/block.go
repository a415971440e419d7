package setup

import (
	"errors"
	"strings"
)

// Comments around lingflow's lines in a script, or in YAML or TOML.
const (
	blockStart = "# lingflow: begin"
	blockEnd   = "# lingflow: end"
)

// putBlock inserts lines at an offset, or in place of the block that is there.
func putBlock(text string, at int, indent string, lines ...string) string {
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
	switch {
	case found:
		return text[:start] + text[end:], nil
	case strings.Contains(text, blockStart):
		return "", errors.New("the line \"" + blockEnd + "\" is gone; put it back after lingflow's lines")
	}
	return text, nil
}
