package construct

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// texts returns the strings that a value may be. A property's value in its file
// takes the place of the default that the code gives.
func (s *scan) texts(expr ir.Node) []string {
	var texts []string
	var overridden []ir.Node
	for _, origin := range s.origins(expr) {
		if value, ok := s.property(origin); ok {
			texts, overridden = append(texts, value), append(overridden, s.origins(origin.Nth(ir.Arg, 1))...)
		} else if constant, _ := s.Constant(origin); constant.Kind == ir.String && !slices.Contains(overridden, origin) {
			texts = append(texts, constant.Text)
		}
	}
	return texts
}

// property returns what a getProperty call reads from a .properties file that its source file names.
func (s *scan) property(call ir.Node) (string, bool) {
	key, ok := s.Constant(call.Child(ir.Arg))
	if !ok || call.Kind() != ir.Call || call.File().Language != ir.Java {
		return "", false
	}
	names := remember(s, call.File().Root(), "properties", func() (names []string) {
		for text := range call.File().Root().Find(ir.String) {
			if name := strings.TrimPrefix(text.Text(), "classpath:"); strings.HasSuffix(name, ".properties") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return append(names, "application.properties")
	})
	for _, name := range names {
		for folder := call.File().Path; folder != "."; {
			folder = path.Dir(folder)
			for _, file := range []string{path.Join(folder, "resources", name), path.Join(folder, name)} {
				if source := s.Consult(file); source != nil {
					if value, ok := lookUpProperty(source.Text().Source, key.Text); ok {
						return value, true
					}
				}
			}
		}
	}
	return "", false
}

func lookUpProperty(text, key string) (value string, found bool) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), key); ok && rest != "" && strings.ContainsRune("=: \t", rune(rest[0])) {
			value, found = strings.TrimLeft(rest, "=: \t"), true
		}
	}
	return value, found
}
