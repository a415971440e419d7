package testrun

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
)

// Describe tells an agent how the project is tested. It runs nothing.
func (w Workspace) Describe() (string, error) {
	s, err := w.detectPackages()
	if err != nil {
		return "", err
	}
	var lines []string
	for _, u := range s.units {
		if u.Runner != NoRunner && u.Runner != "" {
			lines = append(lines, u.describe())
		}
	}
	if len(lines) > 0 {
		return strings.Join(lines, "\n"), nil
	}
	lines = []string{"The project has no tests yet. lingflow will find and run any of these:"}
	for _, runner := range []Runner{Pytest, GoTest, NodeTest, Vitest, Jest, Maven} {
		lines = append(lines, "- "+runner.conventions())
	}
	return strings.Join(lines, "\n"), nil
}

const examplesShown = 3

func (u *unit) describe() string {
	text := "The project is tested with " + u.Runner.conventions()
	if u.Dir != "." {
		text = fmt.Sprintf("The package in %s is tested with %s", u.Dir, u.Runner.conventions())
	}
	if u.config.Command != "" {
		text += fmt.Sprintf(" Its command is `%s`.", u.config.Command)
	}
	files := lists.Filter(u.testFiles(), layout.HoldsTests)
	if len(files) == 0 {
		return text + " It has no tests yet."
	}
	return text + " Follow the style of " + strings.Join(lists.Head(files, examplesShown), ", ") + "."
}

func (r Runner) conventions() string {
	switch r {
	case Pytest:
		return "pytest: test_* functions in tests/test_*.py; unittest classes work too."
	case Django:
		return "manage.py test: django.test.TestCase classes in each app's tests.py or tests/test_*.py; pytest is not used."
	case GoTest:
		return "go test: Test* functions in *_test.go beside the code, in a module with a go.mod."
	case Jest:
		return "Jest: *.test.js or *.test.ts files, with jest in package.json."
	case Vitest:
		return "Vitest: *.test.js or *.test.ts files that import from \"vitest\", with vitest in package.json."
	case Mocha:
		return "Mocha: describe and it, in test/."
	case NodeTest:
		return "node:test: *.test.js files that import node:test and node:assert; nothing needs installing."
	case Maven:
		return "Maven: JUnit classes named *Test in src/test/java, with a pom.xml."
	case Gradle:
		return "Gradle: JUnit classes in src/test/java."
	}
	return "its own command, which writes JUnit XML."
}
