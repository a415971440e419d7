package trace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// always is the name of what takes effect without being mentioned.
const always = "*"

// declaration is a statement at the top of a file, a class or a suite. All of them run on
// import, so one belongs to a test only if code that the test ran mentions its name.
type declaration struct {
	node  ir.Node
	names []string
	// digest leaves out bodies, which coverage tells of, unless whole is set, as it is in test code.
	digest string
	whole  bool
	// iotaConstant is the constant with the iota, whose type and formula this one repeats.
	iotaConstant ir.Node
}

func declarationsOf(file *ir.File) []declaration {
	if file == nil {
		return nil
	}
	c := collector{tests: map[ir.Node]string{}, inTestCode: layout.IsTest(file.Path)}
	for _, test := range testmodel.Tests(file) {
		c.tests[test.Node] = nameOfTest(test)
	}
	c.block(file.Root(), "", []string{always})
	return c.all
}

// nameOfTest is the name by which a footprint mentions its own test. No identifier is like it.
func nameOfTest(test testmodel.Test) string { return "test " + test.FullName() }

// collector gathers the declarations of one file.
type collector struct {
	tests      map[ir.Node]string // their names
	inTestCode bool
	all        []declaration
}

// block adds the statements of a file, a class or a suite. Those that run unasked get the names in scope.
func (c *collector) block(block ir.Node, class string, scope []string) {
	var constants enumeration
	for node := range block.Each(ir.Item) {
		if c.tests[node] != "" {
			continue
		}
		d := declaration{node: node, names: declaredNames(node, class)}
		if slices.Contains(d.names, always) {
			d.names = scope
		}
		switch tests := c.testsIn(node); {
		case node.Kind() == ir.Imports:
			for imported := range node.Each(ir.Item) {
				c.all = append(c.all, importOf(imported))
			}
		case node.Kind() == ir.Class:
			d.digest, constants = digestOf(class, headOf(node)), enumeration{}
			c.all = append(c.all, d)
			c.block(node.Child(ir.Body), node.Text(), scope)
		case len(tests) > 0:
			c.suite(node, tests)
		case c.inTestCode:
			d.digest, d.whole = digestOf(class, sourceOf(node, nil)), true
			c.all = append(c.all, d)
		default:
			d.digest = digestOf(class, headOf(node))
			if constants.follow(node) {
				d.digest, d.iotaConstant = digestOf(constants.digest, d.digest), constants.first
			}
			c.all = append(c.all, d)
		}
	}
}

// suite adds a describe block, or a loop or a condition around tests. It and its hooks belong to those tests.
func (c *collector) suite(node ir.Node, tests []string) {
	c.all = append(c.all, declaration{node: node, names: tests, digest: digestOf(headOf(node))})
	for _, block := range blocksOf(node) {
		c.block(block, "", tests)
	}
}

// testsIn returns the names of the tests within a statement.
func (c *collector) testsIn(statement ir.Node) (names []string) {
	statement.Walk(func(node ir.Node) bool {
		if name := c.tests[node]; name != "" {
			names = append(names, name)
		}
		return len(c.tests) > 0
	})
	return names
}

// enumeration is the Go constants from an iota on. Each takes its value from those before it.
type enumeration struct {
	first  ir.Node
	digest string
}

// follow takes the next statement, and reports whether it is one of them.
func (e *enumeration) follow(node ir.Node) bool {
	switch value := node.Child(ir.Value); {
	case node.File().Language != ir.Go || node.Kind() != ir.Assign || !node.Has(ir.Constant):
		*e = enumeration{}
	case !value.OK() || strings.Contains(value.Source(), "iota"):
		if e.digest = digestOf(e.digest, headOf(node)); value.OK() {
			e.first = node
		}
		return true
	}
	return false
}

func importOf(node ir.Node) declaration {
	member, name := node.Child(ir.Key).Text(), node.Child(ir.Target).Text()
	if name == "" && node.File().Language == ir.Go {
		name = path.Base(node.Text())
	}
	if name == "" || name == "_" {
		name = always
	}
	return declaration{node: node, names: []string{name}, digest: digestOf(node.Text(), member, name)}
}

func declaredNames(node ir.Node, class string) []string {
	target := node.Child(ir.Target)
	switch kind := node.Kind(); {
	case kind == ir.Throw, kind == ir.Func && isHook(node):
		return []string{always}
	case kind == ir.Func && isImplicit(node):
		return []string{cmp.Or(class, node.Child(ir.Receiver).Child(ir.Type).Text(), always)}
	case kind == ir.Func, kind == ir.Class:
		return []string{node.Text()}
	case class != "" && (kind != ir.Assign || target.Text() != strings.ToUpper(target.Text())):
		return []string{class} // a field shapes its class even where nothing mentions it, unlike a constant
	case kind == ir.Assign && target.Kind() == ir.Name && strings.HasPrefix(target.Text(), "pytest"):
		return []string{always}
	case kind == ir.Assign && target.Kind() == ir.Name:
		return []string{target.Text()}
	case kind == ir.Call && (layout.IsTest(node.File().Path) || isHookName(testmodel.LastName(node))): // as jest.mock(…)
		return []string{always}
	}
	return slices.DeleteFunc(namesIn(node, isFunctionBody), func(name string) bool { return strs.OneOf(name, "module", "exports", "require") })
}

// isImplicit reports whether the language or its library calls a function of a type, or of a file, that no code names.
func isImplicit(function ir.Node) bool {
	name := function.Text()
	if function.Has(ir.Constructor) || function.Has(ir.Implicit) || (strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")) {
		return true
	}
	return implicitNames[function.File().Language].Has(name)
}

var implicitNames = map[ir.Language]strs.List{
	ir.Go:         "init String Error Format Is As Unwrap MarshalJSON UnmarshalJSON MarshalText UnmarshalText",
	ir.Java:       "equals hashCode toString compareTo iterator close",
	ir.JavaScript: "toString toJSON valueOf then",
}

// isHook reports whether a test runner calls a function by itself.
func isHook(function ir.Node) bool {
	for decorator := range function.Each(ir.Decorator) {
		if isHookName(testmodel.LastName(decorator)) || strings.Contains(decorator.Source(), "autouse") {
			return true
		}
	}
	if function.File().Language == ir.Go && !function.Child(ir.Receiver).OK() { // a suite's hooks are methods
		return function.Text() == "TestMain"
	}
	return isHookName(function.Text()) && layout.IsTest(function.File().Path)
}

func isHookName(name string) bool {
	return strs.HasPrefix(strings.ToLower(name), "setup", "teardown", "before", "after", "pytest_")
}
