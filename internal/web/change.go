package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
)

// change is a run's diff, with each finding below its line.
type change struct {
	Files []*changedFile
	// Elsewhere are the findings on lines that the diff does not show.
	Elsewhere []finding.Finding
	Fault     string
	// Added and Removed count lines, and Unseen names the files that are not shown in full.
	Added, Removed int
	Unseen         []string
}

type changedFile struct {
	Path           string
	Added, Removed int
	Lines          []diffLine
	// Hidden counts the lines past maxDiffLines.
	Hidden int
	Binary bool
}

type diffLine struct {
	Kind     string // added, removed, kept or gap
	Number   int    // in the new file
	Text     string
	Findings []finding.Finding
}

// maxDiffLines keeps a lock file from burying the page.
const maxDiffLines = 3000

// changeOf places no finding of an outdated verdict, whose lines may have moved.
func changeOf(patch string, verdict *gate.Verdict, outdated bool) *change {
	c := &change{Files: parsePatch(patch)}
	for _, file := range c.Files {
		if c.Added, c.Removed = c.Added+file.Added, c.Removed+file.Removed; file.Binary || file.Hidden > 0 {
			c.Unseen = append(c.Unseen, file.Path)
		}
	}
	if verdict == nil {
		return c
	}
	for _, f := range verdict.Findings {
		if line := c.lineAt(f.Place); line != nil && !outdated {
			line.Findings = append(line.Findings, f)
		} else {
			c.Elsewhere = append(c.Elsewhere, f)
		}
	}
	return c
}

func (c *change) lineAt(place finding.Place) *diffLine {
	for _, file := range c.Files {
		if file.Path != place.Path || place.Line == 0 {
			continue
		}
		if at := slices.IndexFunc(file.Lines, func(line diffLine) bool { return line.Number == place.Line }); at >= 0 {
			return &file.Lines[at]
		}
	}
	return nil
}

// parsePatch reads what git prints. Inside a hunk every line starts with a mark,
// so no content can pass for a header.
func parsePatch(patch string) []*changedFile {
	var files []*changedFile
	file, next, inHunk := &changedFile{}, 0, false
	for text := range strings.SplitSeq(patch, "\n") {
		line := diffLine{Kind: "gap", Text: text}
		switch {
		case strings.HasPrefix(text, "diff --git "):
			file, inHunk = &changedFile{Path: pathOfBoth(strings.TrimPrefix(text, "diff --git "))}, false
			files = append(files, file)
			continue
		case strings.HasPrefix(text, "@@ "):
			_, position, _ := strings.Cut(text, " +")
			_, _ = fmt.Sscanf(position, "%d", &next) // git wrote it
			inHunk = true
		case text == "": // after the last line
			continue
		case !inHunk:
			file.readHeader(text)
			continue
		case strings.HasPrefix(text, "-"):
			line, file.Removed = diffLine{Kind: "removed", Text: text[1:]}, file.Removed+1
		case strings.HasPrefix(text, "+"):
			line, file.Added, next = diffLine{Kind: "added", Number: next, Text: text[1:]}, file.Added+1, next+1
		case strings.HasPrefix(text, " "):
			line, next = diffLine{Kind: "kept", Number: next, Text: text[1:]}, next+1
		}
		if len(file.Lines) < maxDiffLines {
			file.Lines = append(file.Lines, line)
		} else {
			file.Hidden++
		}
	}
	return files
}

// readHeader takes the path from where it is unambiguous, and keeps what a reviewer should see.
func (f *changedFile) readHeader(text string) {
	name, value, _ := strings.Cut(text, " ")
	switch {
	case (name == "---" || name == "+++") && value != "/dev/null":
		f.Path = pathAfter(value, map[string]string{"---": "a/", "+++": "b/"}[name])
	case name == "rename", name == "Binary", name == "deleted", strings.HasPrefix(text, "new mode"), name == "new" && !strings.HasSuffix(text, "100644"):
		f.Lines, f.Binary = append(f.Lines, diffLine{Kind: "gap", Text: text}), name == "Binary"
		if renamed, found := strings.CutPrefix(text, "rename to "); found {
			f.Path = pathAfter(renamed, "")
		}
	}
}

// pathOfBoth reads "a/PATH b/PATH". The halves differ only for a rename, whose path a later line gives.
func pathOfBoth(text string) string { return pathAfter(text[len(text)/2+1:], "b/") }

func pathAfter(text, prefix string) string {
	text = strings.TrimSuffix(text, "\t")
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	return strings.TrimPrefix(text, prefix)
}
