// Package expression reads the conditions that users write, such as
// "risk >= 20 or paper_tests > 0". A condition can only compare and compute.
package expression

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// Values are what a condition can name.
type Values map[string]any

// Condition is a compiled condition.
type Condition struct {
	program *vm.Program
	names   []string
}

// Compile checks a condition against example values, which give the names and their types.
func Compile(source string, example Values) (*Condition, error) {
	program, err := expr.Compile(source, expr.Env(map[string]any(example)), expr.AsBool(), expr.DisableBuiltin("now"), expr.Optimize(false))
	if err != nil {
		reason := explain(err)
		if strings.HasPrefix(reason, "unknown name") {
			reason += "; choose from " + strings.Join(slices.Sorted(maps.Keys(example)), ", ")
		}
		return nil, fmt.Errorf("%q is not a condition: %s", source, reason)
	}
	names := &nameCollector{known: example}
	root := program.Node()
	ast.Walk(&root, names)
	return &Condition{program, names.found}, nil
}

// Names returns the values that the condition reads, in order of first use.
func (c *Condition) Names() []string { return c.names }

// Missing returns the names that the condition reads and values lacks.
func (c *Condition) Missing(values Values) []string {
	return slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return values[name] != nil })
}

// Holds evaluates the condition. A [Condition.Missing] value is an error.
func (c *Condition) Holds(values Values) (bool, error) {
	if missing := c.Missing(values); len(missing) > 0 {
		return false, fmt.Errorf("%s was not measured", strings.Join(missing, " and "))
	}
	result, err := expr.Run(c.program, map[string]any(values))
	if err != nil {
		return false, errors.New(explain(err))
	}
	return result == true, nil
}

// explain drops the library's drawing of the source, which spans lines.
func explain(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return located.Message
	}
	return err.Error()
}

type nameCollector struct {
	known Values
	found []string
}

func (n *nameCollector) Visit(node *ast.Node) {
	if name, ok := (*node).(*ast.IdentifierNode); ok && n.known[name.Value] != nil && !slices.Contains(n.found, name.Value) {
		n.found = append(n.found, name.Value)
	}
}
