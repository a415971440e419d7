package mutate

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

var (
	//go:embed runtime/switch.go.txt
	goRuntime string
	//go:embed runtime/LingflowSwitch.java.txt
	javaRuntime string
)

// printer collects source, and counts its lines.
type printer struct {
	strings.Builder
	newlines int
}

func (p *printer) write(text string) {
	p.WriteString(text)
	p.newlines += strings.Count(text, "\n")
}

func (p *printer) line() int { return p.newlines + 1 }

// printFile returns a file with its mutants switchable, and any file that must lie
// beside it. Mutants have numbers below count.
func printFile(file *ir.File, mutants []*candidate, count int) map[string]string {
	var out printer
	runtime := strings.NewReplacer("PACKAGE", file.Root().Text(), "COUNT", strconv.Itoa(count))
	beside := func(name string) string { return path.Join(path.Dir(file.Path), name) }
	if file.Language == ir.Go {
		printGo(&out, file, mutants)
		return map[string]string{file.Path: out.String(), beside("lingflow_switch.go"): runtime.Replace(goRuntime)}
	}
	start := uint32(0)
	if strs.OneOf(path.Ext(file.Path), ".ts", ".tsx", ".mts", ".cts") {
		if strings.HasPrefix(file.Source, "#!") {
			start = file.LineSpan(2).Start
		}
		out.write(file.Source[:start] + "// @ts-nocheck\n") // the switches would defeat narrowing
	}
	mutants = slices.SortedStableFunc(slices.Values(mutants), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.Node.Span().Start, b.Node.Span().Start), cmp.Compare(a.Node.ID(), b.Node.ID()))
	})
	printSwitches(&out, file, ir.Span{Start: start, End: uint32(len(file.Source))}, mutants)
	files := map[string]string{file.Path: out.String()}
	if file.Language == ir.Java {
		files[beside("LingflowSwitch.java")] = strings.TrimPrefix(runtime.Replace(javaRuntime), "package ;")
	}
	return files
}

// printSwitches prints a span with each mutant's node as a choice between the
// mutated copy and the original. Outer nodes come before inner ones in mutants.
func printSwitches(out *printer, file *ir.File, span ir.Span, mutants []*candidate) {
	done := span.Start
	for len(mutants) > 0 {
		mutant, node := mutants[0], mutants[0].Node.Span()
		inner := 1
		for inner < len(mutants) && mutants[inner].Node.Span().Start < node.End {
			inner++
		}
		out.write(file.Source[done:node.Start])
		before, between, after := switchAround(mutant)
		mutant.around.first = out.line()
		out.write(before)
		mutant.own.first = out.line()
		out.write(mutant.within(node))
		mutant.own.last = out.line()
		out.write(between)
		printSwitches(out, file, node, mutants[1:inner])
		out.write(after)
		mutant.around.last = out.line()
		done, mutants = node.End, mutants[inner:]
	}
	out.write(file.Source[done:span.End])
}

// switchAround returns what goes before the mutated copy, between it and the original, and after that.
func switchAround(mutant *candidate) (before, between, after string) {
	file := mutant.Node.File()
	if file.Language == ir.Python {
		if mutant.statement {
			return fmt.Sprintf("if _lingflow(%d): ", mutant.id), "\n" + mutant.Node.Lead() + "else: ", ""
		}
		return "((", fmt.Sprintf(") if _lingflow(%d) else (", mutant.id), "))"
	}
	isOn := fmt.Sprintf("LingflowSwitch.on(%d)", mutant.id)
	if file.Language == ir.JavaScript {
		isOn = fmt.Sprintf("globalThis.process.lingflow(%d, globalThis)", mutant.id)
	}
	// Each copy has lines of its own, so that a compiler's error names its mutant.
	if mutant.statement {
		return "if (" + isOn + ") {\n", ";\n} else ", ""
	}
	return "(" + isOn + " ? (\n", "\n) : (", "))"
}

// switchable reports whether a language's printer can put a mutant behind a switch.
func switchable(mutant Mutant) bool {
	node := mutant.Node
	switch file := node.File(); file.Language {
	case ir.Go:
		return isSwitchableGo(mutant)
	case ir.Python: // a statement must have its lines to itself
		rest := file.Source[node.Span().End:max(node.Span().End, file.LineSpan(file.LineOf(node.Span().End)).End)]
		return !mutant.statement || (strings.TrimSpace(node.Lead()) == "" && !strings.HasPrefix(strings.TrimSpace(rest), ";"))
	case ir.JavaScript: // without semicolons, a parenthesis would join the statement to the one before
		for outer := node; !mutant.statement && outer.OK() && outer.Span().Start == node.Span().Start; outer = outer.Parent() {
			if isStatement(outer) && !outer.Has(ir.Implicit) {
				return false
			}
		}
	case ir.Java: // a pattern's variable does not outlive a choice
		for test := range node.Find(ir.Binary) {
			if test.Child(ir.Target).OK() {
				return false
			}
		}
	}
	return true
}
