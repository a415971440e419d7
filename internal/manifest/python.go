package manifest

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// requirementPattern matches the name and the version clauses of a PEP 508 requirement.
var requirementPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:\(?((?:[<>=!~]+\s*[\w.*+!]+\s*,?\s*)+)|[@;#\\]|$)`)
})

func requirement(written string, line int, development bool) []Dependency {
	match := requirementPattern().FindStringSubmatch(written)
	if match == nil {
		return nil
	}
	return []Dependency{{Name: normalise(match[1]), Version: strings.Join(strings.Fields(match[2]), ""), Line: line, Development: development}}
}

// normalise spells a name as PEP 503 does.
func normalise(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

func forDevelopment(name string) bool {
	return strs.Contains("-"+normalise(name), "-dev", "-test", "-lint", "-doc", "-typing")
}

func requirements(file string, text *ir.Text) (found []Dependency, err error) {
	for line := 1; line <= text.LineCount(); line++ {
		found = append(found, requirement(text.Line(line), line, forDevelopment(path.Base(file)))...)
	}
	return found, nil
}

// pythonTOML reads the standard tables of a pyproject.toml, Poetry's, and a Pipfile's.
func pythonTOML(_ string, text *ir.Text) (found []Dependency, err error) {
	var document map[string]any
	if err := toml.Unmarshal([]byte(text.Source), &document); err != nil {
		return nil, err
	}
	found = listed(text, "project", "dependencies", at(document, "project", "dependencies"), false)
	for extra, list := range tableAt(document, "project", "optional-dependencies") {
		found = append(found, listed(text, "project.optional-dependencies", extra, list, forDevelopment(extra))...)
	}
	for group, list := range tableAt(document, "dependency-groups") {
		found = append(found, listed(text, "dependency-groups", group, list, true)...)
	}
	tables := []string{"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "packages", "dev-packages"}
	for group := range tableAt(document, "tool", "poetry", "group") {
		tables = append(tables, "tool.poetry.group."+group+".dependencies")
	}
	for _, table := range tables {
		for name, entry := range tableAt(document, strings.Split(table, ".")...) {
			if name != "python" {
				found = append(found, Dependency{
					Name: normalise(name), Version: cmp.Or(textAt(entry), textAt(entry, "version")),
					Line: lineOfKey(text, table, name), Development: forDevelopment(table),
				})
			}
		}
	}
	return found, nil
}

// listed reads an array of requirements.
func listed(text *ir.Text, table, key string, list any, development bool) (found []Dependency) {
	items, _ := list.([]any)
	offset := int(text.LineSpan(lineOfKey(text, table, key)).Start)
	for _, item := range items {
		offset += max(strings.Index(text.Source[offset:], textAt(item)), 0)
		found = append(found, requirement(textAt(item), text.LineOf(uint32(offset)), development)...)
	}
	return found
}
