package hook

import (
	"slices"
	"strings"
)

// patchEdits applies a patch in Codex's format. A moved file is judged at its old
// path, so that the findings which move with it stay old.
func patchEdits(folder, patch string) []edit {
	var edits []edit
	open := func(path string) *edit {
		file := pathFrom(folder, strings.TrimSpace(path))
		index := slices.IndexFunc(edits, func(change edit) bool { return change.file == file })
		if index < 0 {
			index, edits = len(edits), append(edits, startEdit(file))
		}
		return &edits[index]
	}
	for _, section := range patchSections(patch) {
		switch change := open(section.path); section.action {
		case "Add":
			var content strings.Builder
			for _, line := range section.lines {
				content.WriteString(strings.TrimPrefix(line, "+") + "\n")
			}
			change.after, change.known = content.String(), true
		case "Delete":
			change.known = false
		case "Update":
			change.after, change.known = applyHunks(change.after, readHunks(section.lines))
			if section.movedTo != "" {
				open(section.movedTo).known = false
			}
		}
	}
	return edits
}

type patchSection struct {
	action, path, movedTo string
	lines                 []string
}

func patchSections(patch string) []patchSection {
	var sections []patchSection
	for line := range strings.SplitSeq(withLF(patch), "\n") {
		if strings.TrimRight(line, " \t") == "*** End Patch" {
			break
		}
		last := len(sections) - 1
		header := line
		if last < 0 || sections[last].action != "Update" { // where no line of context can be taken for one
			header = strings.TrimSpace(line)
		}
		header, marked := strings.CutPrefix(header, "*** ")
		if action, path, opens := strings.Cut(header, " File: "); marked && opens {
			sections = append(sections, patchSection{action: action, path: path})
		} else if target, moves := strings.CutPrefix(header, "Move to: "); marked && moves && last >= 0 {
			sections[last].movedTo = target
		} else if last >= 0 {
			sections[last].lines = append(sections[last].lines, line)
		}
	}
	return sections
}

type hunk struct {
	// anchor is a line that comes somewhere before the hunk.
	anchor        string
	before, after []string
	atEnd         bool
}

func readHunks(lines []string) []hunk {
	hunks := []hunk{{}}
	for _, line := range lines {
		h := &hunks[len(hunks)-1]
		switch {
		case strings.HasPrefix(line, "@@"):
			hunks = append(hunks, hunk{anchor: strings.TrimPrefix(line[len("@@"):], " ")})
		case line == "*** End of File":
			h.atEnd = true
		case strings.HasPrefix(line, "+"):
			h.after = append(h.after, line[1:])
		case strings.HasPrefix(line, "-"):
			h.before = append(h.before, line[1:])
		default:
			line = strings.TrimPrefix(line, " ")
			h.before, h.after = append(h.before, line), append(h.after, line)
		}
	}
	return hunks
}

func applyHunks(text string, hunks []hunk) (string, bool) {
	lines := strings.Split(strings.TrimSuffix(withLF(text), "\n"), "\n")
	var appended []string
	from := 0
	for _, h := range hunks {
		if h.anchor != "" {
			if from = seek(lines, []string{h.anchor}, from) + 1; from == 0 {
				return text, false
			}
		}
		at := h.find(lines, from)
		if last := len(h.before) - 1; at < 0 && last >= 0 && h.before[last] == "" { // a blank line that only ends the hunk
			h.before = h.before[:last]
			at = h.find(lines, from)
		}
		switch {
		case len(h.before) == 0:
			appended = append(appended, h.after...)
		case at < 0:
			return text, false
		default:
			lines, from = slices.Replace(lines, at, at+len(h.before), h.after...), at+len(h.after)
		}
	}
	return strings.Join(append(lines, appended...), "\n") + "\n", true
}

func (h hunk) find(lines []string, from int) int {
	if h.atEnd {
		from = max(from, len(lines)-len(h.before))
	}
	return seek(lines, h.before, from)
}

// seek finds lines as Codex does: exactly, and then ever more loosely.
func seek(lines, wanted []string, from int) int {
	for _, loosen := range []func(string) string{
		func(line string) string { return line },
		func(line string) string { return strings.TrimRight(line, " \t") },
		strings.TrimSpace,
		func(line string) string { return plainMarks(strings.TrimSpace(line)) },
	} {
		for at := from; at+len(wanted) <= len(lines); at++ {
			if slices.EqualFunc(lines[at:at+len(wanted)], wanted, func(a, b string) bool { return loosen(a) == loosen(b) }) {
				return at
			}
		}
	}
	return -1
}
