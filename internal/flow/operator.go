package flow

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

func (m *machine) evalBinary(node ir.Node) *value {
	operator := node.Text()
	if operator == "+" {
		return m.evalSum(node)
	}
	left, right := m.eval(node.Child(ir.Left)), node.Child(ir.Right)
	switch operator {
	case "&&", "||":
		return m.logical(operator == "&&", left, right)
	case "??":
		if left.truth == yes {
			return left
		}
		return orElse(left, m.eval(right))
	case "instanceof":
		m.assign(node.Child(ir.Target), m.typed(m.narrowed(left, right), right))
		return unknownBool(left, someConstant)
	}
	result := m.operate(operator, left, m.eval(right), node)
	if subject := node.Child(ir.Left); subject.Kind() == ir.Unary && subject.Text() == "typeof" {
		return typeTest(m.eval(subject.Child(ir.Value)), right.Text(), operator == "==")
	}
	return result
}

// evalSum adds a chain of terms from the left, without recursion however long it is.
func (m *machine) evalSum(node ir.Node) *value {
	first := node
	for first.Kind() == ir.Binary && first.Text() == "+" {
		first = first.Child(ir.Left)
	}
	sum := m.eval(first)
	for at := first; at != node; {
		at = at.Parent()
		sum = m.add(sum, m.eval(at.Child(ir.Right)), at)
	}
	return sum
}

func (m *machine) logical(and bool, left *value, right ir.Node) *value {
	left, second := asTest(left), unknown
	evaluate, skip := func() { second = withGuards(m.eval(right)) }, func() {}
	if and {
		m.branch(left, evaluate, skip)
	} else {
		m.branch(left, skip, evaluate)
	}
	if left.truth == truthOf(!and) {
		return left
	}
	if left.truth == truthOf(and) {
		return second
	}
	test := orTest(left, second)
	if and {
		test = negate(orTest(negate(left), negate(second)))
	}
	result := orElse(left, second).clone()
	if and && left.kind != boolean {
		result = second.withBesides(max(second.besides, orNull)).clone() // the left side is the result only when it is empty
	}
	result.exact, result.verbatim, result.truth, result.checks = false, false, test.truth, test.checks
	return result
}

func (m *machine) operate(operator string, left, right *value, node ir.Node) *value {
	switch operator {
	case "+":
		return m.add(left, right, node)
	case "==", "is":
		return m.equal(left, right)
	case "!=", "is not":
		return negate(m.equal(left, right))
	case "in":
		return m.contains(right, left)
	case "not in":
		return negate(m.contains(right, left))
	case "<", "<=", ">", ">=":
		if operator == "<=" && isList(left) { // a subset
			return m.contains(right, m.flat(left))
		}
		return compare(operator, left, right)
	case "&&":
		return either(left, right)
	case "||", "??":
		return orElse(left, right)
	}
	if a, b := left.number, right.number; left.exact && right.exact && left.kind == numeric && right.kind == numeric {
		return m.fold(operator, a, b)
	}
	if m.language == ir.Python {
		return m.pythonOperator(operator, left, right)
	}
	return &value{kind: numeric, labels: asNumber(joinLabels(left.labels, right.labels)), fixed: left.fixed && right.fixed}
}

// pythonOperator covers the operators that Python defines on texts, paths and containers too.
func (m *machine) pythonOperator(operator string, left, right *value) *value {
	switch {
	case operator == "%" && left.kind != numeric:
		args, known := items(right)
		if !known {
			args = []*value{right}
		}
		text := m.format(left, args, right, true)
		if sanitizer, found := m.models.Sanitizers.First(left.names, "__mod__"); found {
			text = text.safeFor(sanitizer.Class)
		}
		return text
	case operator == "/" && left.kind != numeric && right.kind != numeric:
		path := m.concat(left, textValue("/"), asLaterPath(right)).clone()
		path.names = []string{"pathlib.Path"}
		path.labels = relabel(path.labels, func(l *label) {
			if l.safe&noDots == 0 {
				l.flags &^= normalized
			}
		})
		return path
	case operator == "-" && left.kind != numeric && len(m.flat(right).labels) == 0 && len(left.objects) > 0:
		outside := left.widened().clone()
		outside.checks = &checks{ifFalse: factsAbout(m.flat(left), model.All)}
		return outside
	case len(left.objects) > 0:
		return join(left, right).widened()
	}
	result := m.flatAll([]*value{left, right})
	if operator == "*" && left.kind == textual {
		result.labels = left.labels // the right side is a count
	}
	return result
}

func (m *machine) add(left, right *value, node ir.Node) *value {
	switch {
	case left.kind == numeric && right.kind == numeric && left.exact && right.exact:
		return numberValue(left.number + right.number)
	case left.kind == numeric && right.kind == numeric:
		return &value{kind: numeric, labels: joinLabels(left.labels, right.labels), fixed: left.fixed && right.fixed}
	case m.language == ir.Python && (isList(left) || isList(right)):
		sum := m.newList()
		m.extend(sum.objects[0], left, node)
		m.extend(sum.objects[0], right, node)
		return sum
	}
	return m.concat(left, right)
}

func (m *machine) fold(operator string, a, b float64) *value {
	var result float64
	switch whole := m.language == ir.Go || m.language == ir.Java; {
	case operator == "-":
		result = a - b
	case operator == "*":
		result = a * b
	case operator == "/" && b != 0 && whole:
		result = math.Trunc(a / b)
	case operator == "/" && b != 0:
		result = a / b
	case operator == "//" && b != 0:
		result = math.Floor(a / b)
	case operator == "%" && a >= 0 && b > 0:
		result = math.Mod(a, b)
	default:
		result = math.Inf(1)
	}
	if math.Abs(result) > math.MaxInt32 { // past this, languages differ
		return &value{kind: numeric, fixed: true}
	}
	return numberValue(result)
}

func compare(operator string, left, right *value) *value {
	if !left.exact || !right.exact || left.kind != numeric || right.kind != numeric {
		result := unknownBool(left, right)
		if found, known := right.integer(); known && left.kind == numeric && left.checks != nil { // a search's position
			if (operator == ">=" && found == 0) || (operator == ">" && found == -1) {
				result.checks = left.checks
			} else if operator == "<" && found == 0 {
				result.checks = negate(left).checks
			}
		}
		return result
	}
	order := cmp.Compare(left.number, right.number)
	return boolValue((order == 0 && strings.HasSuffix(operator, "=")) || (order < 0 && operator[0] == '<') || (order > 0 && operator[0] == '>'))
}

// unknownBool returns a boolean that depends on two values.
func unknownBool(left, right *value) *value {
	return &value{kind: boolean, fixed: left.fixed && right.fixed}
}

func (m *machine) evalUnary(node ir.Node) *value {
	operand := node.Child(ir.Value)
	if node.Text() == "&" {
		return m.address(operand)
	}
	v := m.eval(operand)
	switch node.Text() {
	case "!":
		return negate(v)
	case "*":
		return deref(v)
	case "<-":
		return m.element(v, node)
	case "typeof", "void":
		return someConstant
	case "-":
		if v.exact && v.kind == numeric {
			return numberValue(-v.number)
		}
	}
	return &value{kind: numeric, fixed: v.fixed, labels: asNumber(v.labels)}
}

// address is Go's &x. A composite stands for its own address.
func (m *machine) address(operand ir.Node) *value {
	v := m.eval(operand)
	variable := m.index.Variable(operand)
	if len(v.objects) > 0 || operand.Kind() != ir.Name || variable == nil {
		return v
	}
	target := m.cellOf(variable)
	if target.frame != nil {
		target.frame.captured = true
	}
	return objectValue(&object{shape: pointer, target: target})
}

func deref(v *value) *value {
	if !slices.ContainsFunc(v.objects, func(o *object) bool { return o.shape == pointer }) {
		return v
	}
	result := &value{labels: v.labels, names: v.names, fixed: v.fixed}
	for _, o := range v.objects {
		if o.shape == pointer {
			result = join(result, o.target.value)
		} else {
			result = join(result, objectValue(o))
		}
	}
	return result
}
