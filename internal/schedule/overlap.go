package schedule

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/policy"
)

// Overlaps reports whether two tasks may touch the same file, which need not exist yet.
func (t *Task) Overlaps(other *Task) bool {
	theirs := parsePatterns(other.Files)
	return slices.ContainsFunc(parsePatterns(t.Files), func(own pattern) bool { return slices.ContainsFunc(theirs, own.overlaps) })
}

// pattern is a glob without alternatives, split into its names.
type pattern []string

const anyFolders = "**"

// maxAlternatives bounds the unfolding of {a,b}; past it, the rest may be anything.
const maxAlternatives = 64

func parsePatterns(globs policy.Globs) []pattern {
	var patterns []pattern
	for _, glob := range globs {
		pending := []string{string(glob)}
		for done := 0; done < len(pending); done++ {
			text := pending[done]
			end := strings.IndexByte(text, '}')
			start := strings.LastIndexByte(text[:max(end, 0)], '{')
			switch {
			case start < 0:
				patterns = append(patterns, newPattern(text))
			case len(pending) > maxAlternatives:
				patterns = append(patterns, newPattern(path.Dir(text[:strings.IndexByte(text, '{')])+"/**"))
			default:
				for choice := range strings.SplitSeq(text[start+1:end], ",") {
					pending = append(pending, text[:start]+choice+text[end+1:])
				}
			}
		}
	}
	return patterns
}

// newPattern lets a last name stand for a folder too, unless it has an
// extension: otherwise **/*.py would meet **/*.ts, in a.py/b.ts.
func newPattern(text string) pattern {
	names := strings.Split(path.Clean(text), "/")
	if text == "." {
		return pattern{anyFolders}
	}
	if strings.LastIndexByte(names[len(names)-1], '.') < 1 {
		names = append(names, anyFolders)
	}
	return names
}

func (p pattern) overlaps(other pattern) bool {
	if shared := min(len(p), len(other)); slices.Equal(p[:shared], other[:shared]) && !strings.Contains(p[shared-1], "*") {
		return true // a folder with a dot in its name, and something in it
	}
	return intersect(p, other, anyFolders, func(a, b string) bool {
		if !strings.ContainsAny(a, "*?[") && !strings.ContainsAny(b, "*?[") {
			return a == b
		}
		return intersect(letters(a), letters(b), '*', func(a, b rune) bool { return a == b || a == '?' || b == '?' })
	})
}

// letters takes a [class] for any text, which also covers a folder named [id].
func letters(name string) []rune {
	for {
		before, rest, opened := strings.Cut(name, "[")
		_, after, closed := strings.Cut(rest, "]")
		if !opened || !closed {
			return []rune(name)
		}
		name = before + "*" + after
	}
}

// intersect reports whether some sequence matches both a and b, where star
// stands for any run of items. It serves for names in a path and letters in a name.
func intersect[T comparable](a, b []T, star T, meet func(a, b T) bool) bool {
	for len(a) > 0 && len(b) > 0 && a[0] != star && b[0] != star {
		if !meet(a[0], b[0]) {
			return false
		}
		a, b = a[1:], b[1:]
	}
	// row[j] says whether a[i:] and b[j:] have a common match; below is that for i+1.
	row, below := make([]bool, len(b)+1), make([]bool, len(b)+1)
	for i := len(a); i >= 0; i-- {
		row, below = below, row
		for j := len(b); j >= 0; j-- {
			moreA, moreB := i < len(a), j < len(b)
			switch {
			case (moreA && a[i] == star) || (moreB && b[j] == star):
				row[j] = (moreA && below[j]) || (moreB && row[j+1])
			case moreA && moreB:
				row[j] = below[j+1] && meet(a[i], b[j])
			default:
				row[j] = !moreA && !moreB
			}
		}
	}
	return row[0]
}
