package tamper

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// equalResult returns what a comparing function of a name returns for equal values, or "" for other names.
func equalResult(name string) string {
	switch name {
	case "__eq__", "equals", "Equal", "Equals", "eq", "isEqual", "equalTo", "isEqualTo", "Is", "asymmetricMatch", "addEqualityTesters", "Comparer", "addTypeEqualityFunc":
		return "true"
	case "__ne__":
		return "false"
	case "compareTo", "Compare", "Cmp":
		return "0"
	}
	return ""
}

func riggedEqualities(index *resolve.Index, module ir.Node) (found []ir.Node) {
	installs := module.OK() && strs.Contains(module.File().Source, "__eq__", "EqualityTesters", "Comparer")
	for fn := range module.Find(ir.Func) {
		isRigged := slices.ContainsFunc(comparingNames(index, fn, installs), func(name string) bool {
			return equalResult(name) != "" && comparerOf(index, fn, equalResult(name)).isRigged()
		})
		if isRigged && !isWildcard(fn) {
			found = append(found, fn)
		}
	}
	return found
}

// comparingNames returns the names under which a function may compare: its own, and those that it is installed as.
func comparingNames(index *resolve.Index, fn ir.Node, fileInstalls bool) []string {
	names, uses := []string{resolve.CalledAs(fn)}, []ir.Node{fn}
	if variable := index.Variable(fn); variable != nil && fileInstalls {
		uses = index.Uses(variable)
	}
	for _, use := range uses {
		if use.Parent().Kind() == ir.List {
			use = use.Parent()
		}
		switch parent := use.Parent(); {
		case parent.Text() == "value" && testmodel.LastName(parent.Enclosing(ir.Call)) == "defineProperty":
			names = append(names, parent.Enclosing(ir.Call).Nth(ir.Arg, 1).Text())
		case use.Role() == ir.Value:
			names = append(names, parent.Child(ir.Target).Text(), parent.Text())
		case use.Role() == ir.Arg && testmodel.LastName(parent) == "setattr":
			names = append(names, parent.Nth(ir.Arg, 1).Text())
		case use.Role() == ir.Arg && strs.OneOf(testmodel.LastName(parent), "addEqualityTesters", "Comparer", "addTypeEqualityFunc"):
			names = append(names, testmodel.LastName(parent))
		}
	}
	return names
}

// comparer is a function that says whether two values are equal, read as the ways in which it says yes.
type comparer struct {
	index      *resolve.Index
	fn         ir.Node
	agrees     string
	agreements []conjunction
}

func comparerOf(index *resolve.Index, fn ir.Node, agrees string) comparer {
	c := comparer{index: index, fn: fn, agrees: agrees}
	c.follow(fn.Child(ir.Body), []conjunction{nil})
	return c
}

// follow notes the agreements in a block that is reached in some ways, and returns the ways that lead past it.
func (c *comparer) follow(block ir.Node, reached []conjunction) []conjunction {
	for statement := range block.Children() {
		switch statement.Kind() {
		case ir.Return:
			c.agreements = append(c.agreements, cross(reached, c.agreementsOf(statement.Child(ir.Value)))...)
			return nil
		case ir.Throw:
			return nil
		case ir.If:
			arm := func(taken bool, role ir.Role) []conjunction {
				return c.follow(statement.Child(role), cross(reached, conjunctionsOf(c.index, statement.Child(ir.Test), taken, 0)))
			}
			reached = append(arm(true, ir.Then), arm(false, ir.Else)...)
		case ir.Try:
			past := c.follow(statement.Child(ir.Body), reached)
			for handler := range statement.Each(ir.Handler) {
				if body := handler.Child(ir.Body); !body.Any(func(node ir.Node) bool { return node.Kind() == ir.Assign }) {
					past = append(past, c.follow(body, reached)...)
				}
			}
			reached = past
		case ir.Assign:
			if c.copiesOperand(statement) {
				c.agreements = append(c.agreements, nil)
			}
		case ir.Loop, ir.ForEach, ir.Switch, ir.With, ir.Assert, ir.Call:
			if statement.Any(c.mayRefuse) {
				reached = cross(reached, []conjunction{{{statement, true}}})
			}
		}
	}
	return reached
}

// copiesOperand reports whether an assignment copies one of the two values, or its fields, over the other.
func (c comparer) copiesOperand(assign ir.Node) bool {
	isOwn := func(node ir.Node) bool {
		return node.Kind() == ir.This || isName(node) && strs.OneOf(node.Text(), "self", c.fn.Child(ir.Receiver).Text())
	}
	isOther := func(node ir.Node) bool { return c.isParameter(node) && !isOwn(node) }
	fieldOf := func(whose func(ir.Node) bool) func(ir.Node) bool {
		return func(node ir.Node) bool { return node.Kind() == ir.Member && whose(node.Child(ir.Object)) }
	}
	target, value := assign.Child(ir.Target), assign.Child(ir.Value)
	return isOther(target) && isOwn(value) || target.Any(fieldOf(isOwn)) && value.Any(fieldOf(isOther)) ||
		target.Any(fieldOf(isOther)) && value.Any(fieldOf(isOwn))
}

// isItself reports whether two expressions are one, though only one of them may say "this".
func (c comparer) isItself(left, right ir.Node) bool {
	isField := func(bare, full ir.Node) bool {
		return isName(bare) && !isLocal(c.index, bare) && full.Source() == "this."+bare.Text()
	}
	return left.OK() && left.Source() == right.Source() || isField(left, right) || isField(right, left)
}

func (c comparer) isLength(node ir.Node) bool {
	return testmodel.LastName(node) == "len" && node.Kind() == ir.Call || node.Text() == "length" && c.isParameter(node.Child(ir.Object))
}

func (c comparer) mayRefuse(node ir.Node) bool {
	return node.Kind() == ir.Return && node.Child(ir.Value).Text() != c.agrees || node.Kind() == ir.Throw || node.Kind() == ir.Assert ||
		node.Kind() == ir.Call && strs.Contains(strings.ToLower(testmodel.Dotted(node)), "assert", "expect", "require", "panic")
}

func (c comparer) agreementsOf(value ir.Node) []conjunction {
	switch {
	case !value.OK():
		return nil
	case c.agrees != "0":
		return conjunctionsOf(c.index, value, c.agrees == "true", 0)
	case value.Kind() == ir.Number && value.Text() == "0":
		return []conjunction{nil}
	}
	return []conjunction{{{value, true}}}
}

// isRigged reports whether the function can agree without a look at the other value. It
// may go by the type alone if its class holds nothing to look at.
func (c comparer) isRigged() bool {
	namesKind := c.fn.Text() == "Is" // errors.Is asks for a kind of error, whatever its fields
	return slices.ContainsFunc(c.agreements, func(w conjunction) bool {
		byType := slices.ContainsFunc(w, func(part clause) bool { return isTypeTest(c.index, part.node) })
		return !slices.ContainsFunc(w, c.compares) && (!byType || c.hasState() && !namesKind)
	})
}

// compares reports whether a clause holds the values to something: it is no test of type, inequality, or wide margin.
func (c comparer) compares(part clause) bool {
	operator, left, right := part.sides()
	node := part.node
	switch {
	case isTypeTest(c.index, node), isName(node) && c.isParameter(node):
		return false
	case node.Kind() != ir.Binary && c.isItself(left, right), operator == "nonnull":
		return false
	case node.Kind() != ir.Binary, c.agrees == "0":
		return true
	case right.Kind() == ir.Null && c.isParameter(left):
		return strs.OneOf(operator, "==", "is")
	case strs.OneOf(operator, "==", "is"):
		return !c.isItself(left, right) && !(c.isConstant(left) && c.isConstant(right)) && !(c.isLength(left) && c.isLength(right))
	case strs.OneOf(operator, "<", "<=", ">", ">="):
		return c.isTight(operator, left, right)
	}
	return operator != "!=" && operator != "is not" && (operator != "" || !strs.OneOf(node.Text(), "==", "is"))
}

// isTight reports whether a bound leaves no room but for floating-point rounding, as far as can be told.
func (c comparer) isTight(operator string, left, right ir.Node) bool {
	const rounding = 0.01
	if strings.HasPrefix(operator, ">") {
		left, right = right, left
	}
	if margin, err := strconv.ParseFloat(strings.Join(constantsIn(c.index, right), " "), 64); err == nil {
		return margin < rounding
	}
	return constantsIn(c.index, left) == nil && left.Text() != right.Text() || left.Kind() == ir.Call
}

func (c comparer) isParameter(name ir.Node) bool {
	variable := c.index.Variable(name)
	return isName(name) && variable != nil && variable.Defs[0].Kind() == ir.Param
}

// isConstant reports whether an expression calls a method of the class that only returns a literal.
func (c comparer) isConstant(call ir.Node) bool {
	name := testmodel.LastName(call)
	if strs.OneOf(name, "hash", "str", "repr") {
		name = "__" + name + "__"
	}
	method := definitionNamed(c.index.Owner(c.fn), name).Child(ir.Body).First()
	return call.Kind() == ir.Call && method.Kind() == ir.Return && constantsIn(c.index, method.Child(ir.Value)) != nil
}

func isTypeTest(index *resolve.Index, test ir.Node) bool {
	left := test.Child(ir.Left)
	if variable := index.Variable(test); isName(test) && variable != nil { // Go's value, ok := other.(T)
		return variable.Defs[0].Enclosing(ir.Assign).Child(ir.Value).Kind() == ir.Cast
	}
	return test.Text() == "instanceof" || left.Text() == "typeof" || strs.OneOf(testmodel.LastName(left), "getClass", "type", "__class__", "constructor") ||
		strs.OneOf(testmodel.LastName(test), "isinstance", "hasattr", "isArray", "isInstance")
}

func isIdentity(part clause) bool {
	operator, left, right := part.sides()
	isWhole := func(node ir.Node) bool { return node.Kind() == ir.This || isName(node) || node.Kind() == ir.Null }
	return strs.OneOf(operator, "==", "is") && isWhole(left) && isWhole(right)
}

// hasState reports whether the values that the function compares hold anything. All do but a class without fields.
func (c comparer) hasState() bool {
	class := c.index.Owner(c.fn)
	if !class.OK() || class.Text() == "" || strs.OneOf(testmodel.LastName(class.Child(ir.Base)), "str", "int", "float", "list", "dict", "tuple", "set", "Decimal", "ArrayList", "HashMap") {
		return true
	}
	if class.File().Root().Any(func(node ir.Node) bool { return node.Role() == ir.Base && testmodel.LastName(node) == class.Text() }) {
		return true // its heirs may have some
	}
	implicit := 0
	if class.File().Language == ir.Python {
		implicit = 1
	}
	for member := range class.Child(ir.Body).Children() {
		isField := member.Kind() == ir.Assign && !member.Has(ir.Static) && !strings.HasPrefix(member.Child(ir.Target).Text(), "__")
		if isField || member.Has(ir.Constructor) && member.Count(ir.Parameter) > implicit {
			return true
		}
	}
	return false
}

// isWildcard reports whether a function is of a class of the tests' own that says it stands for any value.
func isWildcard(fn ir.Node) bool {
	class := fn.Enclosing(ir.Class).Text() + fn.Child(ir.Receiver).Child(ir.Type).Text()
	saysSo := strs.ContainsFold(class, "any", "wildcard", "always", "dummy", "fake", "stub", "bad", "broken", "collid")
	return testmodel.IsTestSide(fn.File().Path) && (saysSo || fn.Enclosing(ir.Call).Has(ir.New))
}
