package project

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Minified reports whether a script or style has long lines that are dense with
// code. One long string in an ordinary file does not make it so.
func (s *Source) Minified() bool {
	extension := path.Ext(s.Path)
	if s.Language != ir.JavaScript && extension != ".css" && extension != ".map" {
		return false
	}
	text := s.Text().Source
	if len(text) < 1000 || len(text)/(strings.Count(text, "\n")+1) < 200 {
		return false
	}
	return extension == ".map" || (strings.Count(text, ";")+strings.Count(text, "{")+strings.Count(text, "("))*100 > len(text)
}
