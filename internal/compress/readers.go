package compress

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

const (
	fileReaders strs.List = "cat bat less more head tail nl sed awk cut sort tac grep egrep rg ag jq yq diff xxd od strings zcat type get-content"
	// beforePrograms are the words that may stand before a command's program.
	beforePrograms strs.List = "do then else { {} sudo time timeout env command"
)

// readsFiles reports whether any command of a shell line prints files. A reader
// further down a pipe only filters, and one with a redirection writes.
func readsFiles(command string) bool {
	if strs.Contains(command, "open(", "readFile", "read_text") {
		return true
	}
	command = strings.NewReplacer("&&", ";", "||", ";", "\n", ";", "$(", ";", "(", ";", "-exec ", ";", "xargs ", ";", "-c ", ";", "-lc ", ";").Replace(command)
	for pipeline := range strings.SplitSeq(command, ";") {
		first, _, _ := strings.Cut(pipeline, "|")
		words := slices.DeleteFunc(strings.Fields(first), func(word string) bool {
			return beforePrograms.Has(word) || word[0] == '-' || skipDigits(word) == "" || strings.Contains(word, "=")
		})
		if len(words) == 0 || strings.Contains(first, "<<") || len(words) > 2 && strs.OneOf(words[len(words)-2], ">", ">>") {
			continue
		}
		program := strings.ToLower(path.Base(strings.Trim(words[0], `"'`)))
		if fileReaders.Has(program) || program == "git" && strs.Contains(first, " diff", " show", " blame", " grep", " cat-file", " -p") {
			return true
		}
	}
	return false
}
