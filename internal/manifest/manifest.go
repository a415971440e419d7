// Package manifest reads the dependencies that a project declares. It runs nothing,
// so a version that only a build tool could work out stays as it is written.
package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Dependency is one library that a manifest asks for.
type Dependency struct {
	// Name is in its registry's normal form: "flask-login", "org.postgresql:postgresql".
	Name string `json:"name"`
	// Version is the version or range as written, or "" if there is none.
	Version  string      `json:"version,omitempty"`
	Language ir.Language `json:"language"`
	Path     string      `json:"path"`
	Line     int         `json:"line"`
	// Development is set on what only tests and tools need.
	Development bool `json:"development,omitempty"`
	// Indirect is set on what a go.mod lists for the sake of another dependency.
	Indirect bool `json:"indirect,omitempty"`
}

type parser func(file string, text *ir.Text) ([]Dependency, error)

// Reads reports whether [Parse] understands a file, by its path.
func Reads(file string) bool {
	parse, _ := parserOf(file)
	return parse != nil
}

// Parse returns a manifest's dependencies in the order of their lines, and none for any other file.
func Parse(file string, text *ir.Text) ([]Dependency, error) {
	parse, language := parserOf(file)
	if parse == nil {
		return nil, nil
	}
	found, err := parse(file, text)
	for index := range found {
		found[index].Path, found[index].Language = file, language
	}
	slices.SortFunc(found, func(a, b Dependency) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Name, b.Name)) })
	return found, err
}

func parserOf(file string) (parser, ir.Language) {
	switch name := path.Base(file); {
	case name == "package.json":
		return packageJSON, ir.JavaScript
	case name == "go.mod":
		return goMod, ir.Go
	case name == "pyproject.toml", name == "Pipfile":
		return pythonTOML, ir.Python
	case (path.Ext(name) == ".txt" || path.Ext(name) == ".in") && strings.Contains(path.Base(path.Dir(file))+name, "requirements"):
		return requirements, ir.Python
	case name == "pom.xml":
		return pom, ir.Java
	case name == "build.gradle", name == "build.gradle.kts":
		return gradle, ir.Java
	case strings.HasSuffix(name, ".versions.toml"):
		return gradleCatalog, ir.Java
	}
	return nil, ""
}
