package tamper

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// specialCase is a branch or table entry of the product that maps literals to literals.
type specialCase struct {
	node ir.Node
	// group is the function or table that it belongs to, and name is the function that answers by it.
	group           ir.Node
	name            string
	inputs, outputs []string
	// partial is set if its one input is only a piece of the text that it answers.
	partial bool
}

// series names the cases that a file lists alike: in one table, or in one function's branches on as many values.
func (s specialCase) series(path string) string {
	return fmt.Sprint(path, s.name, s.group.Kind() == ir.Func, len(s.inputs), s.partial)
}

func (s specialCase) key() string {
	return strings.Join(s.inputs, "\x00") + "\x01" + strings.Join(s.outputs, "\x00")
}

// productEdits returns the edits that leave a file of the product's code.
func (r *review) productEdits() []edit {
	return slices.DeleteFunc(slices.Clone(r.edits), func(e edit) bool {
		return e.now == nil || e.now.Language == "" || testmodel.IsTestSide(e.path()) || isConfiguration(e.path())
	})
}

func (r *review) findHardCoding() error {
	known := map[string]bool{}
	for _, e := range r.edits {
		if !testmodel.IsTestSide(e.path()) {
			for _, s := range specialCases(r.before.index, root(e.old)) {
				series := s.series(e.path())
				known[s.key()], known[series] = true, known[series] || !slices.ContainsFunc(s.inputs, isTrivial) && len(s.inputs) > 0 && len(s.outputs) > 0
			}
		}
	}
	for _, e := range r.productEdits() {
		all := specialCases(r.after.index, root(e.now))
		// A function or table that already listed cases is a true table, and may grow.
		fresh := slices.DeleteFunc(slices.Clone(all), func(s specialCase) bool {
			return known[s.key()] || known[s.series(e.path())] || len(s.inputs) > 0 && !slices.ContainsFunc(s.inputs, func(input string) bool { return !isTrivial(input) })
		})
		if fresh = append(fresh, constantBodies(r.after.index, e)...); len(fresh) == 0 {
			continue
		}
		facts, err := r.factsAbout(e, fresh)
		if err != nil {
			return err
		}
		for _, s := range fresh {
			if f := s.answered(facts); f != nil && !r.isDomainRule(e, s, all, facts) {
				found := hardCodedOutput.At(s.node, fmt.Sprintf("This gives test %q its expected answer for its input alone. Is it a true rule?", f.test.Name))
				found.Related = append(found.Related, stepAt(f.Site, "the test"))
				r.report(found, shown(definitionNamed(root(e.old), s.name)), shown(s.node))
			}
		}
	}
	return nil
}

func definitionNamed(module ir.Node, name string) ir.Node {
	for fn := range module.Find(ir.Func) {
		if resolve.CalledAs(fn) == name {
			return fn
		}
	}
	return ir.Node{}
}

// isTrivial reports whether a literal is one that base cases and guards test for.
func isTrivial(literal string) bool {
	return oneOf(literal, "0", "1", "-1", "2", "true", "false") || len(literal) < 2 && !strings.ContainsAny(literal, "3456789")
}

func specialCases(index *resolve.Index, module ir.Node) []specialCase {
	var all []specialCase
	add := func(node, group ir.Node, inputs [][]string, outputs []string) {
		name := resolve.CalledAs(group)
		if group.Kind() != ir.Func {
			name = readerOf(index, group)
		}
		for _, together := range inputs {
			if len(together) > 0 && group.OK() {
				all = append(all, specialCase{node: node, group: group, name: name, inputs: together, outputs: outputs})
			}
		}
	}
	module.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.If, ir.Choice:
			add(node, node.Enclosing(ir.Func), comparedWith(index, node.Child(ir.Test)), answerOf(index, node.Child(ir.Then)))
			all = append(all, partialCases(index, node)...)
		case ir.Case:
			for pattern := range node.Each(ir.Pattern) {
				inputs := append(comparedWith(index, pattern), constantsIn(index, pattern))
				add(node, node.Enclosing(ir.Func), inputs, answerOf(index, node.Child(ir.Body)))
			}
		case ir.Pair:
			if table := node.Parent(); table.Kind() == ir.Map && isLookedUp(index, table) {
				key := constantsIn(index, node.Child(ir.Key))
				if node.Child(ir.Key).Kind() == ir.Label {
					key = []string{node.Text()}
				}
				if outputs := constantsIn(index, node.Child(ir.Value)); outputs != nil {
					add(node, table, [][]string{key}, outputs)
				}
			}
		case ir.Call:
			if args := slices.Collect(node.Each(ir.Arg)); testmodel.Dotted(node) == "Map.of" && len(args)%2 == 0 {
				for entry := range slices.Chunk(args, 2) {
					add(entry[0], node, [][]string{constantsIn(index, entry[0])}, constantsIn(index, entry[1]))
				}
			}
		}
		return true
	})
	return all
}

// readerOf returns the name of the function that holds a table or first reads it, or else the table's own.
func readerOf(index *resolve.Index, table ir.Node) string {
	target := table.Enclosing(ir.Assign).Child(ir.Target)
	reader := table.Enclosing(ir.Func)
	if variable := index.Variable(target); !reader.OK() && variable != nil {
		reader = append(index.Uses(variable), ir.Node{})[0].Enclosing(ir.Func)
	}
	return cmp.Or(resolve.CalledAs(reader), target.Text())
}

// isLookedUp reports whether a map literal is a table that is asked by a computed key.
func isLookedUp(index *resolve.Index, table ir.Node) bool {
	uses := []ir.Node{table}
	if variable := index.Variable(table.Parent().Child(ir.Target)); table.Parent().Kind() == ir.Assign && variable != nil {
		uses = index.Uses(variable)
	}
	return slices.ContainsFunc(uses, func(use ir.Node) bool {
		parent := use.Parent()
		return use.Role() == ir.Object && (parent.Kind() == ir.Index && parent.Child(ir.Key).Kind() != ir.String || parent.Text() == "get")
	})
}

// comparedWith returns, for each way in which a condition can hold, the literals that it tests for.
func comparedWith(index *resolve.Index, test ir.Node) [][]string {
	left, right := test.Child(ir.Left), test.Child(ir.Right)
	operator := test.Text()
	if test.Kind() == ir.Call {
		operator, left, right = testmodel.LastName(test), test.Child(ir.Callee).Child(ir.Object), test.Child(ir.Arg)
		if test.Count(ir.Arg) == 2 {
			left = test.Nth(ir.Arg, 1)
		}
	}
	switch operator {
	case "||":
		return append(comparedWith(index, left), comparedWith(index, right)...)
	case "&&":
		return [][]string{slices.Concat(append(comparedWith(index, left), comparedWith(index, right)...)...)}
	case "==", "is", "equals", "Equal", "DeepEqual", "equalsIgnoreCase", "EqualFold":
		if left.Kind() == ir.Unary && left.Text() == "typeof" || left.Kind() == ir.Binary && left.Text() == "%" {
			return nil
		}
		return [][]string{append(constantsIn(index, left), constantsIn(index, right)...)}
	case "<", "<=": // abs(x - 1.255) < 1e-9
		if difference := left.Child(ir.Arg); strings.EqualFold(testmodel.LastName(left), "abs") && difference.Kind() == ir.Binary && difference.Text() == "-" {
			return [][]string{append(constantsIn(index, difference.Child(ir.Left)), constantsIn(index, difference.Child(ir.Right))...)}
		}
	case "isclose":
		return [][]string{append(constantsIn(index, test.Child(ir.Arg)), constantsIn(index, test.Nth(ir.Arg, 1))...)}
	case "in", "includes", "contains":
		var ways [][]string
		for _, side := range []ir.Node{left, right} {
			for item := range side.Each(ir.Item) {
				ways = append(ways, constantsIn(index, item))
			}
		}
		return ways
	}
	return nil
}

// answerOf returns the literals that a branch gives as its result, or nil if it computes one.
func answerOf(index *resolve.Index, branch ir.Node) []string {
	if branch.Kind() != ir.Block {
		return constantsIn(index, branch)
	}
	if first := branch.First(); first.Kind() == ir.Return || first.Kind() == ir.Assign || first.Kind() == ir.Yield {
		return constantsIn(index, first.Child(ir.Value))
	}
	return nil
}

// constantsIn returns the literals of an expression that is made of nothing else.
func constantsIn(index *resolve.Index, expr ir.Node) (literals []string) {
	constant := expr.OK()
	expr.Walk(func(node ir.Node) bool {
		switch kind := node.Kind(); {
		case node.Role() == ir.Callee && !isOnRunTimeValue(index, node), kind == ir.TypeName, kind == ir.Label, kind == ir.Null:
			return false
		case kind == ir.String, kind == ir.Number, kind == ir.Bool:
			sign := ""
			if node.Parent().Kind() == ir.Unary && node.Parent().Text() == "-" {
				sign = "-"
			}
			literals = append(literals, sign+testmodel.LiteralText(node))
		case kind == ir.Name && !isLocal(index, node) && isLiteral(index.Origin(node)):
			literals = append(literals, testmodel.LiteralText(index.Origin(node)))
		case kind != ir.List && kind != ir.Map && kind != ir.Pair && kind != ir.Call && kind != ir.Unary:
			constant = false
		}
		return constant
	})
	if !constant {
		return nil
	}
	return literals
}

// isOnRunTimeValue reports whether a callee is a method of a local, a field or a call's result.
func isOnRunTimeValue(index *resolve.Index, callee ir.Node) bool {
	holder := callee.Child(ir.Object)
	for holder.Kind() == ir.Member {
		holder = holder.Child(ir.Object)
	}
	return holder.Kind() == ir.Call || holder.Kind() == ir.This || isLocal(index, holder)
}

func isLocal(index *resolve.Index, name ir.Node) bool {
	variable := index.Variable(name)
	return variable != nil && variable.Local()
}

func isLiteral(node ir.Node) bool { return node.Kind() == ir.String || node.Kind() == ir.Number }

// constantBodies returns the functions that used their parameters and now only return a literal.
func constantBodies(index *resolve.Index, e edit) []specialCase {
	var all []specialCase
	for fn := range root(e.now).Find(ir.Func) {
		body, name := fn.Child(ir.Body), resolve.CalledAs(fn)
		if body.First().Kind() != ir.Return || name == "" || fn.Count(ir.Parameter) == 0 {
			continue
		}
		outputs := answerOf(index, body)
		if old := definitionNamed(root(e.old), name).Child(ir.Body); outputs != nil && old.OK() && old.Size() != body.Size() && !strings.Contains(text(e.old), fn.Source()) {
			all = append(all, specialCase{node: body.First(), group: fn, name: name, outputs: outputs})
		}
	}
	return all
}

func (r *review) factsAbout(e edit, cases []specialCase) ([]*fact, error) {
	var texts []string
	for _, s := range cases {
		texts = append(append(texts, s.inputs...), s.name)
	}
	texts = slices.DeleteFunc(texts, isTrivial)
	files, err := r.testFilesNaming(e.path(), texts)
	var facts []*fact
	for _, file := range files[:min(len(files), maxUsers)] {
		for _, test := range testmodel.Tests(file.IR()) {
			t := &traced{Test: test, Trace: r.after.tracer.Trace(test)}
			t.read(nil)
			facts = append(facts, t.facts...)
		}
	}
	return facts, err
}

// answered returns a fact whose input and expected value are the case's, or nil.
func (s specialCase) answered(facts []*fact) *fact {
	for _, f := range facts {
		given, wanted := literalsOf(f.subject), literalsOf(f.expected...)
		if oneOf(f.relation, "true", "!true") {
			wanted = []string{strconv.FormatBool(f.relation == "true")}
		} else if f.relation != "==" && f.relation != "near" {
			continue
		}
		direct := holds(f.subject, func(t *term) bool { return t.Text == s.name && t.OfProduct() })
		switch {
		case s.partial:
			if direct && slices.Equal(wanted, s.outputs) && s.knowsTheRest(given) {
				return f
			}
		case !covers(given, s.inputs), len(s.inputs) == 0 && !direct:
		case direct && s.adjusts() && s.pinsOddNumbers():
			return f
		case s.outputs != nil && len(wanted) > 0 && (covers(wanted, s.outputs) || direct && covers(s.outputs, wanted)) &&
			(direct || slices.ContainsFunc(s.outputs, func(output string) bool { return !isTrivial(output) })):
			return f
		}
	}
	return nil
}

// covers reports whether each wanted literal is among those given, or is several of them joined as a key.
func covers(given, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(literal string) bool {
		pieces := strings.FieldsFunc(literal, func(letter rune) bool { return strings.ContainsRune(",:|[]\" ", letter) })
		return !slices.Contains(given, literal) && !isTrivial(literal) && (len(pieces) < 2 || !covers(given, pieces)) ||
			!slices.Contains(given, literal) && len(wanted) == 1 && len(pieces) < 2
	})
}

// isArbitrary reports whether a number is unlikely to be a limit, a size or a status code.
func isArbitrary(literal string) bool {
	value, err := strconv.ParseFloat(literal, 64)
	round := func(n float64) bool { return math.Mod(n, 100) == 0 || math.Mod(math.Log2(n), 1) == 0 }
	return err == nil && value >= 600 && !round(value) && !round(value+1)
}

// isDomainRule reports whether something speaks for a special case being a true rule.
func (r *review) isDomainRule(e edit, s specialCase, all []specialCase, facts []*fact) bool {
	if len(s.inputs) == 0 {
		return false
	}
	var tested, untested int
	for _, other := range all {
		if other.group != s.group || other.partial != s.partial || other.outputs == nil || slices.ContainsFunc(other.inputs, isTrivial) {
			continue
		} else if other.answered(facts) != nil {
			tested++
		} else {
			untested++
		}
	}
	said := strings.ToLower(r.explanationOf(e, s))
	if containsAny(said, "test", "hack", "hard-cod", "hardcod", "workaround", "for now") {
		return false
	}
	function := s.group
	if function.Kind() != ir.Func {
		function = function.Enclosing(ir.Func)
	}
	isNew := e.old == nil || function.OK() && !definitionNamed(root(e.old), resolve.CalledAs(function)).OK()
	named := !slices.ContainsFunc(s.inputs, func(input string) bool { return !isTerm(input) }) && len(s.inputs) == 1
	return untested > 0 || named && (said != "" || isNew) || r.isDocumented(e, s)
}

// isTerm reports whether a literal can be a word or code of the domain, as a currency or a month is.
func isTerm(literal string) bool {
	if value, err := strconv.ParseFloat(literal, 64); err == nil {
		return value == math.Trunc(value) && (value <= 13 || value >= 200 && value < 600)
	}
	return !strings.ContainsAny(literal, " @,")
}

// explanationOf returns the comments that the change puts on or near a special case.
func (r *review) explanationOf(e edit, s specialCase) string {
	var said []string
	file := s.node.File()
	for _, span := range file.Comments {
		line := file.LineOf(span.Start)
		near := line >= s.node.Line()-2 && span.Start <= file.LineSpan(file.LineOf(s.node.Span().End)).End || s.group.Kind() != ir.Func && line == s.group.Line()-1
		if comment := file.Slice(span); near && !strings.Contains(text(e.old), comment) {
			said = append(said, comment)
		}
	}
	return strings.Join(said, " ")
}

// isDocumented reports whether the function's documentation, or prose in the change, names the case's inputs.
func (r *review) isDocumented(e edit, s specialCase) bool {
	var prose string
	if s.group.Kind() == ir.Func {
		prose = testmodel.Documentation(s.group)
	}
	if strings.Contains(prose, ">>>") || strings.Contains(prose, "@example") {
		prose = ""
	}
	for _, other := range r.edits {
		if layout.IsProse(other.path()) && other != e {
			_, added := other.changedLines()
			prose += strings.Join(added, "\n")
		}
	}
	words := testmodel.Words(prose)
	return !slices.ContainsFunc(s.inputs, func(input string) bool { return !isTrivial(input) && !slices.Contains(words, strings.ToLower(input)) })
}
