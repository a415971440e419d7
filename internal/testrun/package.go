package testrun

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
)

// Runner is a way to run tests.
type Runner string

// The runners.
const (
	Pytest   Runner = "pytest"
	Django   Runner = "django"
	GoTest   Runner = "go"
	Jest     Runner = "jest"
	Vitest   Runner = "vitest"
	Mocha    Runner = "mocha"
	NodeTest Runner = "node"
	Maven    Runner = "maven"
	Gradle   Runner = "gradle"
	// AnyCommand is a project's own command, which writes JUnit XML.
	AnyCommand Runner = "command"
	// NoRunner is a folder in which the project wants nothing run.
	NoRunner Runner = "none"
)

// Language returns the language that a runner tests, or "" if it may be any.
func (r Runner) Language() ir.Language {
	switch r {
	case Pytest, Django:
		return ir.Python
	case GoTest:
		return ir.Go
	case Jest, Vitest, Mocha, NodeTest:
		return ir.JavaScript
	case Maven, Gradle:
		return ir.Java
	}
	return ""
}

// Package is a part of a project with a runner of its own.
type Package struct {
	Dir    string `json:"dir"`
	Runner Runner `json:"runner"`
}

// Name tells the package from every other, as in "web (vitest)".
func (p Package) Name() string { return fmt.Sprintf("%s (%s)", p.Dir, p.Runner) }

// Owner returns the package whose tests judge a file: the nearest of its language.
func Owner(packages []Package, file string) (Package, bool) {
	var owner Package
	found := false
	for _, candidate := range packages {
		language := candidate.Runner.Language()
		if layout.Within(candidate.Dir, file) && (language == "" || language == layout.Language(file)) &&
			(!found || owner.Dir == "." || len(candidate.Dir) > len(owner.Dir)) {
			owner, found = candidate, true
		}
	}
	return owner, found
}
