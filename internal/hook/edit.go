package hook

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/repo"
)

// edit is a file before and after a tool's call.
type edit struct {
	file          string // on disk
	before, after string
	// known is false where after is not: the file goes away, or the host will refuse the call.
	known bool
}

// edits returns what a call would write, as far as that can be told without running it.
func (e *event) edits() []edit {
	input := e.fields["tool_input"]
	switch e.text("tool_name") {
	case "Write":
		change := startEdit(e.abs(input.Get("file_path").Str))
		change.after = input.Get("content").Str
		return []edit{change}
	case "Edit":
		return []edit{replaceAll(startEdit(e.abs(input.Get("file_path").Str)), input)}
	case "MultiEdit":
		return []edit{replaceAll(startEdit(e.abs(input.Get("file_path").Str)), input.Get("edits").Array()...)}
	case "apply_patch":
		return patchEdits(e.cwd, e.command())
	case "Bash":
		return shellPatches(e.cwd, e.command())
	}
	return nil
}

// shellPatches returns the edits of the apply_patch commands in a line.
func shellPatches(cwd, line string) (edits []edit) {
	for folder, command := range commandsFrom(cwd, line) {
		if words := command.words; len(words) > 0 && isOneOf(program(words[0]), "apply_patch applypatch") {
			edits = append(edits, patchEdits(folder, strings.Join(words[1:], "\n")+command.input)...)
		} else if script := innerScript(words, command.input); script != "" {
			edits = append(edits, shellPatches(folder, script)...)
		}
	}
	return edits
}

func startEdit(file string) edit {
	change := edit{file: file, known: true}
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= repo.MaxFileSize {
		raw, _ := os.ReadFile(file) // the host cannot edit what cannot be read
		change.before = repo.Decode(raw)
	}
	change.after = change.before
	return change
}

func replaceAll(change edit, replacements ...gjson.Result) edit {
	change.after = withLF(change.after)
	for _, r := range replacements {
		count := 1
		if r.Get("replace_all").Bool() {
			count = -1
		}
		old, found := locate(change.after, withLF(r.Get("old_string").Str))
		change.after = strings.Replace(change.after, old, withLF(r.Get("new_string").Str), count)
		change.known = change.known && found
	}
	return change
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// locate returns old as the text spells it: hosts match typographic marks with plain ones.
func locate(text, old string) (string, bool) {
	if strings.Contains(text, old) {
		return old, true
	}
	before, _, found := strings.Cut(plainMarks(text), plainMarks(old))
	if !found {
		return old, false
	}
	start := len([]rune(before))
	return string([]rune(text)[start : start+len([]rune(old))]), true
}

func plainMarks(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '‘' && r <= '‛':
			return '\''
		case r >= '“' && r <= '‟':
			return '"'
		case r >= '‐' && r <= '―', r == '−':
			return '-'
		case r == '\u00a0', r >= '\u2002' && r <= '\u200a', r == '\u202f', r == '\u3000':
			return ' '
		}
		return r
	}, text)
}
