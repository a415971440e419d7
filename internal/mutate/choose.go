package mutate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// Mutant is one small fault: an edit within a node.
type Mutant struct {
	Node     ir.Node
	Edit     ir.Edit
	Operator string
	// statement is set when Node is one, rather than an expression.
	statement bool
}

// Line returns the line of the edit.
func (m Mutant) Line() int { return m.Node.File().LineOf(m.Edit.Start) }

// within returns the source of a span with the edit made.
func (m Mutant) within(span ir.Span) string {
	source := m.Node.File().Source
	return source[span.Start:m.Edit.Start] + m.Edit.Text + source[m.Edit.End:span.End]
}

// choose returns the mutants of a file's functions, in source order.
func choose(file *ir.File) []Mutant {
	var mutants []Mutant
	file.Root().Walk(func(node ir.Node) bool {
		if isExempt(node) {
			return false
		}
		if node.Enclosing(ir.Func).OK() && !inChain(node) {
			mutants = append(mutants, mutantsOf(node)...)
		}
		return true
	})
	slices.SortStableFunc(mutants, func(a, b Mutant) int { return cmp.Compare(a.Edit.Start, b.Edit.Start) })
	return mutants
}

func mutantsOf(node ir.Node) []Mutant {
	whole := func(operator, text string) []Mutant {
		return []Mutant{{Node: node, Edit: ir.Edit{Span: node.Span(), Text: text}, Operator: operator, statement: isStatement(node)}}
	}
	language, parent := node.File().Language, node.Parent()
	spelling := syntaxOf(language)
	switch kind := node.Kind(); {
	case kind == ir.Binary && !isStatement(node):
		return operatorMutants(node)
	case kind == ir.Assign && (isStatement(node) || language == ir.Go):
		return assignmentMutants(node)
	case kind == ir.Unary && node.Text() == "!" && !isStatement(node):
		return whole("drop not", strings.TrimSpace(strings.TrimPrefix(node.Source(), spelling.not)))
	case kind == ir.Bool && parent.Kind() != ir.Loop:
		if node.Text() == "true" {
			return whole("flip", spelling.no)
		}
		return whole("flip", spelling.yes)
	case kind == ir.Number && (parent.Kind() == ir.Return || isArithmetic(parent)):
		if value, err := strconv.Atoi(node.Source()); err == nil {
			return whole("off by one", strconv.Itoa(value+1))
		}
	case isStatement(node) && isCall(node):
		return whole("drop call", spelling.nothing)
	case node.Role() == ir.Test && (parent.Kind() == ir.If || parent.Kind() == ir.Choice) && (isCall(node) || kind == ir.Name || kind == ir.Member):
		return whole("negate", spelling.not+spelling.gap+node.Source())
	case parent.Kind() == ir.Return && !parent.Has(ir.Implicit):
		if replacement := emptyResult(node); replacement != "" {
			return whole("empty result", replacement)
		}
	}
	return nil
}

// replacements returns what an operator may become, as it is written.
func replacements(written string) (operator string, others []string) {
	for _, pair := range [][3]string{
		{"comparison", "==", "!="}, {"comparison", "===", "!=="}, {"comparison", "is", "is not"}, {"comparison", "in", "not in"},
		{"logic", "&&", "||"}, {"logic", "and", "or"}, {"arithmetic", "+", "-"}, {"arithmetic", "*", "/"},
		{"assignment", "+=", "-="}, {"assignment", "*=", "/="}, {"assignment", "++", "--"},
	} {
		if index := slices.Index(pair[1:], written); index >= 0 {
			return pair[0], []string{pair[2-index]}
		}
	}
	switch written {
	case "<":
		return "comparison", []string{"<=", ">="}
	case "<=":
		return "comparison", []string{"<", ">"}
	case ">":
		return "comparison", []string{">=", "<="}
	case ">=":
		return "comparison", []string{">", "<"}
	case "%", "//":
		return "arithmetic", []string{"*"}
	}
	return "", nil
}

func operatorMutants(node ir.Node) []Mutant {
	left, right := node.Child(ir.Left), node.Child(ir.Right)
	if (isArithmetic(node) && isText(node)) || (node.Text() == "in" && node.File().Language != ir.Python) {
		return nil
	}
	mutants := swapped(node, ir.Span{Start: left.Span().End, End: right.Span().Start})
	if node.Text() == "&&" && node.Parent().Text() == "&&" { // "or" binds less tightly than what it replaces
		for index, mutant := range mutants {
			mutants[index].Edit = ir.Edit{Span: node.Span(), Text: "(" + mutant.within(node.Span()) + ")"}
		}
	}
	return mutants
}

func assignmentMutants(node ir.Node) []Mutant {
	gap, value := ir.Span{Start: node.Child(ir.Target).Span().End, End: node.Span().End}, node.Child(ir.Value)
	if isText(value) || node.Has(ir.Declares) {
		return nil
	}
	if !strs.HasSuffix(strings.TrimSuffix(node.Source(), ";"), "++", "--") {
		gap.End = value.Span().Start
	}
	return swapped(node, gap)
}

// swapped returns the mutants of the operator that stands in a gap between operands.
func swapped(node ir.Node, gap ir.Span) []Mutant {
	if gap.Start >= gap.End {
		return nil
	}
	between := node.File().Slice(gap)
	written := strings.Trim(between, "();\\ \t\r\n")
	start := gap.Start + uint32(strings.Index(between, written))
	operator, others := replacements(written)
	var mutants []Mutant
	for _, other := range others {
		if strs.HasPrefix(node.File().Source[start+uint32(len(written)):], "-", "+", "*") {
			other += " " // or the two would read as one token
		}
		edit := ir.Edit{Span: ir.Span{Start: start, End: start + uint32(len(written))}, Text: other}
		mutants = append(mutants, Mutant{Node: node, Edit: edit, Operator: operator, statement: node.Kind() == ir.Assign})
	}
	return mutants
}

// emptyResult returns what a function could return instead, or "".
func emptyResult(value ir.Node) string {
	switch kind := value.Kind(); {
	case kind == ir.String && value.Text() != "" && !value.Has(ir.Bytes):
		return `""`
	case kind == ir.Null, kind == ir.String, kind == ir.Number, kind == ir.Yield, value.Has(ir.Tuple):
		return ""
	}
	return syntaxOf(value.File().Language).null
}

// syntax is the little that the mutants need of a language. null is "" where results are left alone.
type syntax struct{ not, gap, nothing, null, yes, no string }

func syntaxOf(language ir.Language) syntax {
	switch language {
	case ir.Python:
		return syntax{not: "not", gap: " ", nothing: "pass", null: "None", yes: "True", no: "False"}
	case ir.Go: // "return nil" for "return err" mostly changes nothing that a test could see
		return syntax{not: "!", yes: "true", no: "false"}
	}
	return syntax{not: "!", null: "null", yes: "true", no: "false"}
}

func isStatement(node ir.Node) bool {
	return node.Role() == ir.Item && node.Parent().Kind() == ir.Block
}

func isCall(node ir.Node) bool {
	if node.Kind() == ir.Await {
		node = node.Child(ir.Value)
	}
	return node.Kind() == ir.Call && node.Child(ir.Callee).Kind() != ir.This
}

func isArithmetic(node ir.Node) bool {
	return node.Kind() == ir.Binary && strs.OneOf(node.Text(), "+", "-", "*", "/", "//", "%")
}

// isText reports whether a value is a string, or is joined or formatted from one.
func isText(node ir.Node) bool {
	if isArithmetic(node) {
		return isText(node.Child(ir.Left)) || isText(node.Child(ir.Right))
	}
	quotedCharacter := strings.HasPrefix(node.Source(), "'") && (node.File().Language == ir.Go || node.File().Language == ir.Java)
	return node.Kind() == ir.Template || (node.Kind() == ir.String && !quotedCharacter)
}

// inChain reports whether a node is one link of Python's a < b < c, which cannot stand alone.
func inChain(node ir.Node) bool {
	for parent := node.Parent(); parent.Kind() == ir.Binary && parent.Text() == "&&"; parent = parent.Parent() {
		if parent.Child(ir.Left).Span().End > parent.Child(ir.Right).Span().Start {
			return true
		}
	}
	return false
}

// isExempt reports whether faults within a node are none of a test's business, or cannot be switched.
func isExempt(node ir.Node) bool {
	switch node.Role() {
	case ir.Decorator, ir.Parameter, ir.Type, ir.Pattern, ir.Doc, ir.Result, ir.Base:
		return true
	}
	switch node.Kind() {
	case ir.Throw, ir.Assert, ir.Defer, ir.Error, ir.Other, ir.TypeName:
		return true
	case ir.Template:
		return node.Parent().Kind() != ir.Return
	case ir.Await:
		return isExempt(node.Child(ir.Value))
	case ir.Call:
		return isHousekeeping(strings.Split(strings.ToLower(testmodel.Dotted(node.Child(ir.Callee))), "."))
	}
	return node.Parent().Kind() == ir.Template
}

// The objects and functions for logging, metrics, waiting and releasing, in lower case.
const (
	housekeepingObjects   strs.List = "log logger logging slog console warnings metrics statsd tracer span klog zap"
	housekeepingFunctions strs.List = "print println printf printstacktrace debug debugf logf sleep panic errorf close lock unlock rlock runlock cancel grow"
)

// isHousekeeping is given the parts of a callee's dotted name.
func isHousekeeping(names []string) bool {
	objects, function := names[:len(names)-1], names[len(names)-1]
	return housekeepingFunctions.Has(function) ||
		slices.ContainsFunc(objects, func(name string) bool { return housekeepingObjects.Has(strings.Trim(name, "_")) })
}
