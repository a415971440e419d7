package mutate

import (
	"fmt"

	"github.com/lingflow/lingflow/internal/ir"
)

// printGo gives each function a copy of its body for each of its mutants. Go has
// no conditional expression, and a copy needs no knowledge of types.
func printGo(out *printer, file *ir.File, mutants []*candidate) {
	done := uint32(0)
	for len(mutants) > 0 {
		function, count := outermostFunction(mutants[0].Node), 1
		for count < len(mutants) && function.Contains(mutants[count].Node) {
			count++
		}
		body := function.Child(ir.Body).Span()
		out.write(file.Source[done:body.Start])
		out.write(fmt.Sprintf("{ switch lingflowEnter(%d, %d) {\n", mutants[0].id, mutants[count-1].id))
		for _, mutant := range mutants[:count] {
			printGoCopy(out, function, mutant)
		}
		out.write("}\n" + goBody(function)[1:])
		done, mutants = body.End, mutants[count:]
	}
	out.write(file.Source[done:])
}

// printGoCopy puts the copy in a closure, which has labels and deferred calls of its own.
func printGoCopy(out *printer, function ir.Node, mutant *candidate) {
	results := ""
	if count := function.Count(ir.Result); count > 0 {
		results = function.File().Source[function.Child(ir.Result).Span().Start:function.Nth(ir.Result, count-1).Span().End]
	}
	closure := "func() (" + results + ") " + goBody(function, mutant.Edit) + "()"
	mutant.own.first = out.line()
	if results == "" {
		out.write(fmt.Sprintf("case %d: %s; return", mutant.id, closure))
	} else {
		out.write(fmt.Sprintf("case %d: return %s", mutant.id, closure))
	}
	mutant.own.last = out.line()
	out.write("\n")
}

// goBody returns a function's body with edits made, and with each loop counting its steps.
func goBody(function ir.Node, edits ...ir.Edit) string {
	body := function.Child(ir.Body)
	edits = append([]ir.Edit(nil), edits...)
	for loop := range body.Find(ir.Loop) {
		opened := loop.Child(ir.Body).Span().Start + 1
		if len(edits) == 0 || opened <= edits[0].Start || opened >= edits[0].End {
			edits = append(edits, ir.Edit{Span: ir.Span{Start: opened, End: opened}, Text: "lingflowStep();"})
		}
	}
	for index := range edits {
		edits[index].Start -= body.Span().Start
		edits[index].End -= body.Span().Start
	}
	text, _ := ir.NewText(body.Source()).Apply(edits) // insertions within the mutant's edit were left out
	return text
}

func outermostFunction(node ir.Node) ir.Node {
	function := node.Enclosing(ir.Func)
	for outer := function; outer.OK(); outer = outer.Enclosing(ir.Func) {
		function = outer
	}
	return function
}

// isSwitchableGo is false in a function that calls recover itself, which would do nothing from a closure.
func isSwitchableGo(mutant Mutant) bool {
	function := outermostFunction(mutant.Node)
	for call := range function.Find(ir.Call) {
		if call.Child(ir.Callee).Source() == "recover" && call.Enclosing(ir.Func) == function {
			return false
		}
	}
	return function.Child(ir.Body).Contains(mutant.Node)
}
