package repo

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/lingflow/lingflow/internal/lists"
)

// Hunk is a run of lines that differs between two texts. Lines count from 1 and
// the ends are exclusive, so an insertion has OldStart == OldEnd.
type Hunk struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Hunks compares two texts line by line, without regard to line endings.
func Hunks(before, after string) []Hunk {
	symbols := map[string]rune{}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a deadline would make the result depend on the machine
	var hunks []Hunk
	oldLine, newLine, open := 1, 1, false
	for _, part := range differ.DiffMainRunes(lineSymbols(before, symbols), lineSymbols(after, symbols), false) {
		count := utf8.RuneCountInString(part.Text)
		if part.Type != diffmatchpatch.DiffEqual && !open {
			hunks = append(hunks, Hunk{OldStart: oldLine, NewStart: newLine})
		}
		if part.Type != diffmatchpatch.DiffInsert {
			oldLine += count
		}
		if part.Type != diffmatchpatch.DiffDelete {
			newLine += count
		}
		if open = part.Type != diffmatchpatch.DiffEqual; open {
			hunks[len(hunks)-1].OldEnd, hunks[len(hunks)-1].NewEnd = oldLine, newLine
		}
	}
	return hunks
}

// AddedLines returns the lines of after that are new or changed, in order.
func AddedLines(before, after string) []int {
	var added []int
	for _, hunk := range Hunks(before, after) {
		for line := hunk.NewStart; line < hunk.NewEnd; line++ {
			added = append(added, line)
		}
	}
	return added
}

// lineSymbols gives each distinct line a rune, above the surrogates.
func lineSymbols(text string, symbols map[string]rune) []rune {
	var all []rune
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if symbols[line] == 0 {
			symbols[line] = 0xE000 + rune(len(symbols))
		}
		all = append(all, symbols[line])
	}
	return all
}

// SameContent reports whether a file can be read in two trees, and has the same bytes in both.
func SameContent(a, b Tree, path string) bool {
	first, firstErr := a.Read(path)
	second, secondErr := b.Read(path)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// Compare finds the change between two small trees by reading all of both.
func Compare(before, after Tree) (Change, error) {
	oldPaths, err := before.List()
	if err != nil {
		return nil, err
	}
	newPaths, err := after.List()
	if err != nil {
		return nil, err
	}
	var change Change
	for _, path := range lists.Union(oldPaths, newPaths) {
		switch {
		case !before.Has(path):
			change = append(change, FileChange{New: path})
		case !after.Has(path):
			change = append(change, FileChange{Old: path})
		case !SameContent(before, after, path):
			change = append(change, FileChange{Old: path, New: path})
		}
	}
	return pairMoves(change, before, after), nil
}
