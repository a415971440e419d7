package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Constant is a value that is known without running anything.
type Constant struct {
	Kind ir.Kind // String, Number, Bool or Null
	Text string  // as the literal of that kind would have it
}

// Int returns the value of an integer.
func (c Constant) Int() (int64, bool) {
	number, err := strconv.ParseInt(strings.TrimRight(c.Text, "lLn"), 0, 64)
	return number, err == nil && c.Kind == ir.Number
}

// Limits on a constant.
const (
	maxConstantSteps = 200
	maxConstantSize  = 1 << 16
)

// Constant returns the value of a literal, of a variable that is set only once and is
// not open to change from elsewhere, or of sums, products and templates of such.
func (x *Index) Constant(expr ir.Node) (Constant, bool) {
	folder := folder{Index: x}
	value := folder.fold(expr)
	return value, value.Kind != ir.None
}

// Origin follows an expression through variables and fields that are set only once,
// across files, and returns the last expression that it reaches.
func (x *Index) Origin(expr ir.Node) ir.Node {
	for range maxConstantSteps {
		next := x.onlyValue(expr)
		if !next.OK() {
			break
		}
		expr = next
	}
	return expr
}

// onlyValue returns the one expression that a Name or Member is ever given.
func (x *Index) onlyValue(expr ir.Node) ir.Node {
	if expr.Kind() != ir.Name && expr.Kind() != ir.Member {
		return ir.Node{}
	}
	refs := x.ask(func(q *query) Refs { return q.pastImports(q.denote(expr)) })
	if len(refs) != 1 || refs[0].Kind == External {
		return ir.Node{}
	}
	if refs[0].Kind == Literal {
		return refs[0].Node
	}
	var only ir.Node
	if refs[0].Kind == stored {
		for _, def := range x.unit(refs[0].Node.File()).variable(refs[0].Node).Defs {
			if by := Binder(def); by.Kind() == ir.Assign && !by.Child(ir.Value).OK() && def.File().Language != ir.Go {
				continue // declared, and set later
			}
			if only.OK() || !Assigned(def).OK() || Binder(def) != def.Enclosing(ir.Assign) {
				return ir.Node{}
			}
			only = Assigned(def)
		}
	}
	return only
}

// folder works out one constant. Its zero Constant means that there is none.
type folder struct {
	*Index
	steps int
}

func (f *folder) fold(expr ir.Node) Constant {
	if f.steps++; f.steps > maxConstantSteps {
		return Constant{}
	}
	switch expr.Kind() {
	case ir.String, ir.Number, ir.Bool, ir.Null:
		return Constant{expr.Kind(), expr.Text()}
	case ir.Name, ir.Member:
		if !slices.ContainsFunc(f.Definitions(expr), f.mayChangeUnseen) {
			return f.fold(f.onlyValue(expr))
		}
	case ir.Cast:
		return f.fold(expr.Child(ir.Value))
	case ir.Unary:
		return unary(expr.Text(), f.fold(expr.Child(ir.Value)))
	case ir.Binary:
		if left := f.fold(expr.Child(ir.Left)); left.Kind != ir.None {
			return binary(expr.Text(), left, f.fold(expr.Child(ir.Right)))
		}
	case ir.Template:
		joined := Constant{Kind: ir.String}
		for part := range expr.Children() {
			if joined = binary("+", joined, f.fold(part)); joined.Kind == ir.None {
				break
			}
		}
		return joined
	}
	return Constant{}
}

// mayChangeUnseen reports whether code could set a variable without being among its
// definitions: from another file, through an instance, or through a pointer.
func (x *Index) mayChangeUnseen(variable *Variable) bool {
	def := variable.Defs[0]
	switch {
	case Binder(def).Has(ir.Constant):
		return false
	case def.File().Language == ir.Go:
		return !variable.Local() || slices.ContainsFunc(x.Uses(variable), func(use ir.Node) bool {
			return use.Parent().Kind() == ir.Unary && use.Parent().Text() == "&"
		})
	}
	return variable.Scope.Kind() == ir.Class && !Binder(def).Has(ir.Private) && variable.Name != strings.ToUpper(variable.Name)
}

func unary(operator string, operand Constant) Constant {
	if operator == "!" && operand.Kind == ir.Bool {
		return Constant{ir.Bool, strconv.FormatBool(operand.Text != "true")}
	}
	if operator == "-" {
		return binary("-", Constant{ir.Number, "0"}, operand)
	}
	return Constant{}
}

func binary(operator string, left, right Constant) Constant {
	printable := func(c Constant) bool { return c.Kind == ir.String || c.Kind == ir.Number }
	if operator == "+" && (left.Kind == ir.String || right.Kind == ir.String) && printable(left) && printable(right) &&
		len(left.Text)+len(right.Text) <= maxConstantSize {
		return Constant{ir.String, left.Text + right.Text}
	}
	a, leftOK := left.Int()
	b, rightOK := right.Int()
	if !leftOK || !rightOK {
		return Constant{}
	}
	switch operator {
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "|":
		a |= b
	case "<<":
		a <<= uint64(b)
	default:
		return Constant{}
	}
	return Constant{ir.Number, strconv.FormatInt(a, 10)}
}
