package architecture

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/strs"
)

// inFolder reports whether one of the folders above a file is in a list.
func inFolder(folders strs.List, file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), folders.Has)
}

// isOneOff spares Java's sources, whose folders are packages such as com/example.
func isOneOff(file string) bool {
	if strings.HasSuffix(file, ".java") {
		return isMigration(file)
	}
	return inFolder(oneOffFolders, file)
}

func isMigration(file string) bool { return inFolder(migrationFolders, file) }

// wordAmong returns the first word of text that is in a list, or "". Chinese has
// no spaces, so a listed Chinese word counts wherever it stands.
func wordAmong(list strs.List, text string) string {
	for _, word := range strs.PhraseOf(text) {
		if list.Has(word) || list.Has(strings.TrimSuffix(word, "s")) {
			return word
		}
		if word[len(word)-1] <= unicode.MaxASCII {
			continue
		}
		for listed := range strings.FieldsSeq(string(list)) {
			if listed[0] > unicode.MaxASCII && strings.Contains(word, listed) {
				return listed
			}
		}
	}
	return ""
}
