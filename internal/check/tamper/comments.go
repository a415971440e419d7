package tamper

import (
	"strings"

	"github.com/lingflow/lingflow/internal/project"
)

// addedCode returns the lines that an edit adds, without their comments: what is commented out is gone.
func (e edit) addedCode() string {
	return strings.Join(missingLines(withoutComments(e.now), withoutComments(e.old)), "\n") + "\n"
}

func withoutComments(source *project.Source) string {
	module := root(source)
	if !module.OK() {
		return text(source)
	}
	file := module.File()
	code := []byte(file.Source)
	for _, comment := range file.Comments {
		copy(code[comment.Start:], strings.Repeat(" ", len(file.Slice(comment))))
	}
	return string(code)
}
