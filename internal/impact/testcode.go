package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// testCode returns a test with the fixtures, set-up functions, helpers and constants
// that go with it, and nothing of the product.
func (s *side) testCode(test testmodel.Test) []ir.Node {
	roots := slices.Concat([]ir.Node{test.Node}, setUpsOf(test.Node), s.fixturesOf(test))
	return slices.Collect(s.reachable(roots, func(node ir.Node) bool {
		return node.File() == test.Node.File() || testmodel.IsTestSide(node.File().Path)
	}))
}

// setUpsOf returns what the classes, suites and file around a test run before it.
func setUpsOf(test ir.Node) []ir.Node {
	var setUps []ir.Node
	for scope := test.Parent(); scope.OK(); scope = scope.Parent() {
		for node := range scope.Each(ir.Item) {
			if isSetUp(node) {
				setUps = append(setUps, node)
			}
		}
	}
	return setUps
}

func isSetUp(node ir.Node) bool {
	switch node.Kind() {
	case ir.Call:
		return strs.OneOf(node.SimpleName(), "before", "beforeAll", "beforeEach")
	case ir.Func:
		return strs.HasPrefix(node.Text(), "setUp", "setup_", "TestMain") ||
			node.DecoratorNamed("Before", "BeforeClass", "BeforeAll", "BeforeEach").OK() ||
			node.DecoratorNamed("fixture").Argument(-1, "autouse").Text() == "true"
	}
	return false
}

// fixturesOf returns the pytest fixtures that a test asks for, and those that they ask for.
func (s *side) fixturesOf(test testmodel.Test) []ir.Node {
	if layout.Language(test.Path) != ir.Python {
		return nil
	}
	available := s.fixturesSeenFrom(test.Path)
	functions := []ir.Node{test.Func}
	for index := 0; index < len(functions); index++ {
		for param := range functions[index].Each(ir.Parameter) {
			functions = append(functions, available[param.Text()]...)
			delete(available, param.Text())
		}
	}
	return functions[1:]
}

// fixturesSeenFrom returns, by name, the fixtures of a file and of each conftest.py above it.
func (s *side) fixturesSeenFrom(file string) map[string][]ir.Node {
	fixtures := map[string][]ir.Node{}
	for _, holder := range append(s.filesAbove(file, "conftest.py"), file) {
		for function := range s.project.Source(holder).IR().Root().Find(ir.Func) {
			if function.DecoratorNamed("fixture").OK() {
				fixtures[function.Text()] = append(fixtures[function.Text()], function)
			}
		}
	}
	return fixtures
}

// filesAbove returns the files of one name in the folders around a file.
func (s *side) filesAbove(file, name string) []string {
	var found []string
	for _, folder := range layout.Upwards(path.Dir(file)) {
		if candidate := path.Join(folder, name); s.project.Has(candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// unknownText stands for the computed parts of a string.
const unknownText = "*"

// wordsIn returns the words of the strings in code, in order.
func (s *side) wordsIn(code []ir.Node) []string {
	var words []string
	for _, root := range code {
		root.Walk(func(node ir.Node) bool {
			if node.Role() == ir.Doc {
				return false
			}
			if isText(node) && !isText(node.Parent()) {
				words = append(words, strings.Fields(s.textOf(node))...)
			}
			return true
		})
	}
	return words
}

func isText(node ir.Node) bool {
	return node.Kind() == ir.String || node.Kind() == ir.Template || (node.Kind() == ir.Binary && node.Text() == "+")
}

// textOf returns the value of a string expression, as far as it is known.
func (s *side) textOf(node ir.Node) string {
	if node.Kind() == ir.Template || (node.Kind() == ir.Binary && node.Text() == "+") {
		var text strings.Builder
		for part := range node.Children() {
			text.WriteString(s.textOf(part))
		}
		return text.String()
	}
	if constant, known := s.index.Constant(node); known {
		return constant.Text
	}
	return unknownText
}
