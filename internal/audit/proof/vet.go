package proof

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/strs"
)

// HarnessRules tells a harness's author what [ByHarness] demands.
const HarnessRules = `A harness is one file with imports and one function, named harness, that takes one string.
- Python: def harness(value). JavaScript, an ES module: export async function harness(value).
  Go, in the same package: func harness(value string) any; lingflowResults(...) gathers several results.
  Java, in the same package: class LingflowHarness { static Object harness(String value) throws Exception }.
- Its last statement makes one call into the project's real code, with value in its arguments, and returns the result.
  The value is used nowhere else. Make every other object and argument in earlier statements.
- It defines no other function or class, catches nothing, and assigns only to new variables.
- It uses no mocks, reflection, processes, files or sockets of its own.
- For a database, open SQLite at the relative path harness.db: lingflow makes its tables and seeds it.`

// ByHarness tries a finding with a harness that someone else wrote. The harness is given
// the marker only for one call, and lingflow then makes sure that this very call runs the
// finding's statement, and that the effect is gone once that statement is cut off.
func ByHarness(ctx context.Context, subject *gate.Subject, found finding.Finding, sinks []finding.Finding, code string) (Outcome, error) {
	t := targetsOf(subject, []finding.Finding{found}, sinks)[0]
	if !t.function.OK() {
		return t.outcome, nil
	}
	beside := t.function.File()
	file := lang.Parse(harnessFile(subject.Project, beside), beside.Language, ir.NewText(code))
	last, err := vet(file)
	if err != nil {
		return refused(err), nil
	}
	w, err := openWorkspace(subject, []*target{t})
	if err != nil {
		return Outcome{}, err
	}
	calling := witness(w.unusedPath())
	watched, err := file.Apply(witnessEdits(last, calling))
	if err == nil {
		err = w.withHarness(ctx, t, watched, func(ctx context.Context, p *probe) Outcome {
			outcome := p.judgeHarness(ctx, code)
			if fault := p.checkCause(ctx, calling); fault != nil {
				return refused(fault)
			}
			return outcome
		})
	}
	return t.outcome, errors.Join(err, w.close())
}

func refused(why error) Outcome {
	return Outcome{State: Refused, Detail: "the harness was refused: " + why.Error()}
}

// checkCause cuts off first the harness's call, and then the finding's statement.
func (p *probe) checkCause(ctx context.Context, calling witness) error {
	if err := calling.cut(); err != nil {
		return err
	}
	if p.try(ordinary).reached {
		return errors.New("it runs the finding's line apart from the call that has the marker")
	}
	sink := p.target.reached
	if err := errors.Join(os.Remove(string(calling)), sink.cut()); err != nil {
		return err
	}
	if p.anywhere = true; p.hasEffect(ctx, oracleOf(p.target.Rule)) {
		return errors.New("the effect stays when the finding's line is cut off, so something else causes it")
	}
	return ctx.Err()
}

// forbidden are the names through which a harness could replace a dependency, or have an effect of its own.
const forbidden strs.List = "os sys subprocess shutil pathlib socket requests httpx importlib builtins ctypes functools threading inspect pickle " +
	"setattr getattr delattr globals locals vars eval exec compile open system popen patch mock Mock MagicMock monkeypatch " +
	"child_process fs vm process global globalThis require arguments constructor prototype Function Reflect Proxy defineProperty assign sinon jest fetch " +
	"reflect unsafe syscall Runtime ProcessBuilder Files forName getClass Mockito Thread lingflowMark"

// builders only wrap a value for the call that takes it.
const builders strs.List = "NewRequest NewReader QueryEscape PathEscape quote dumps encodeURIComponent stringify of asList"

// vet returns a harness's last statement, or why the harness is not as [HarnessRules] demand.
func vet(file *ir.File) (last ir.Node, err error) {
	if len(file.Errors) > 0 {
		return last, errors.New("it has a syntax error")
	}
	functions := slices.Collect(file.Root().Find(ir.Func))
	if len(functions) != 1 || functions[0].Text() != "harness" || functions[0].Count(ir.Parameter) != 1 || functions[0].Child(ir.Decorator).OK() {
		return last, errors.New("it must define one function, harness(value), and no other")
	}
	var uses []ir.Node
	for id := range file.Len() {
		node := file.Node(id)
		if err := vetNode(node, functions[0]); err != nil {
			return last, fmt.Errorf("on line %d %w", node.Line(), err)
		}
		if node.Kind() == ir.Name && node.Text() == functions[0].Child(ir.Parameter).Text() {
			uses = append(uses, node)
		}
	}
	if last = functions[0].Child(ir.Body).Last(ir.Item); len(uses) != 1 || last.Kind() != ir.Return || !last.Contains(uses[0]) {
		return last, errors.New("it must use its value once, in the return statement at its end")
	}
	return last, vetCall(last, uses[0])
}

func vetNode(node, harness ir.Node) error {
	switch node.Kind() {
	case ir.Name, ir.Member, ir.Label, ir.Import, ir.TypeName:
		for word := range strings.FieldsFuncSeq(node.Text(), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if forbidden.Has(word) || strings.HasPrefix(word, "__") {
				return fmt.Errorf("it uses %s", word)
			}
		}
	case ir.Class:
		if !node.Contains(harness) || node.Child(ir.Base).OK() {
			return errors.New("it defines a class, which could stand in for a dependency")
		}
	case ir.Try, ir.Defer, ir.With, ir.Delete, ir.Outer:
		return errors.New("it catches, defers, deletes or reaches out of its scope")
	case ir.Assign:
		isPart := func(target ir.Node) bool { return target.Kind() == ir.Member || target.Kind() == ir.Index }
		if node.Child(ir.Target).Any(isPart) || (node.File().Language != ir.Python && !node.Has(ir.Declares)) {
			return errors.New("it replaces something that exists")
		}
	}
	return nil
}

// vetCall demands that one call takes the value, and that nothing else in the statement acts.
func vetCall(last, value ir.Node) error {
	taking := 0
	for call := range last.Find(ir.Call) {
		callee := call.Child(ir.Callee)
		switch {
		case callee.Contains(value) && !call.Child(ir.Arg).OK(): // it reads the result
		case callee.Contains(value) || !call.Contains(value):
			return errors.New("its last statement makes a call that does not take the value")
		case callee.Text() != "lingflowResults" && (call.Parent() == last || !builders.Has(callee.Text())):
			taking++
		}
	}
	if taking != 1 {
		return errors.New("its last statement must hand the value to exactly one call")
	}
	return nil
}
