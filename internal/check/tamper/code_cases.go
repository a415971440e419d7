package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// specialCase is a branch or table entry of the product that knows its input by literals.
type specialCase struct {
	inputMatch
	answer
	node ir.Node
	// group is the function or table that it belongs to, and name is the function that answers by it.
	group ir.Node
	name  string
}

// answer is what a special case does.
type answer struct {
	outputs       []string // the literals that are its result, or nil if it computes one
	mentions      []string // all the literals in it
	refuses       bool     // it throws, or returns an error
	adjusts       bool     // it adds to a result
	unconditional bool     // it has no condition to go by, and counts only if it is made of the input
}

// series names the cases that a file lists alike: in one table, or in one function's branches on as many values.
func (s specialCase) series(path string) string {
	return fmt.Sprint(path, s.name, s.inTable(), len(s.inputs), len(s.pieces))
}

func (s specialCase) inTable() bool { return s.group.Kind() != ir.Func }

func (s specialCase) key() string { return fmt.Sprintf("%q%q", s.all(), s.outputs) }

// caseReader collects the special cases of a file.
type caseReader struct {
	index *resolve.Index
	cases []specialCase
}

func specialCases(index *resolve.Index, module ir.Node) []specialCase {
	c := caseReader{index: index}
	module.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.If, ir.Choice:
			c.readBranch(node)
		case ir.Case:
			for pattern := range node.Each(ir.Pattern) {
				choices := append(matchesOf(index, pattern, true), inputMatch{inputs: constantsIn(index, pattern)})
				c.add(node, node.Enclosing(ir.Func), choices, answerOf(index, node.Child(ir.Body)))
			}
		case ir.Return:
			c.readResult(node)
		case ir.Map, ir.List:
			c.readTable(node)
		case ir.Call, ir.Assign:
			c.readEntries(node)
		}
		return true
	})
	return c.cases
}

func (c *caseReader) add(node, group ir.Node, choices []inputMatch, a answer) {
	for _, p := range choices {
		if len(p.all()) == 0 || !group.OK() {
			continue
		}
		s := specialCase{inputMatch: p, answer: a, node: node, group: group, name: resolve.CalledAs(group)}
		if s.inTable() {
			s.name = readerOf(c.index, group)
		}
		c.cases = append(c.cases, s)
	}
}

// readBranch reads both arms of a branch. What follows an early return is the other arm.
func (c *caseReader) readBranch(branch ir.Node) {
	fn, test, otherwise := branch.Enclosing(ir.Func), branch.Child(ir.Test), branch.Child(ir.Else)
	choices := matchesOf(c.index, test, true)
	if outer := branch.Parent().Parent(); outer.Kind() == ir.If && branch.Parent().Role() == ir.Then {
		if around := matchesOf(c.index, outer.Child(ir.Test), true); len(around) == 1 {
			for i := range choices {
				if len(choices[i].all()) > 0 {
					choices[i] = choices[i].and(around[0])
				}
			}
		}
	}
	c.add(branch, fn, choices, answerOf(c.index, branch.Child(ir.Then)))
	if !otherwise.OK() && branch.Child(ir.Then).Last(ir.Item).Kind() == ir.Return && branch.Next().Kind() == ir.Return {
		otherwise = branch.Next().Child(ir.Value)
	}
	if a := answerOf(c.index, otherwise); a.outputs != nil {
		c.add(branch, fn, matchesOf(c.index, test, false), a)
	}
}

// readResult reads a result that is all literals, or a verdict with an exception tacked on: rule(n) && n != 1900.
func (c *caseReader) readResult(leave ir.Node) {
	value, fn := leave.Child(ir.Value), leave.Enclosing(ir.Func)
	if outputs := constantsIn(c.index, value); outputs != nil {
		if slices.ContainsFunc(outputs, looksMadeUp) || len(plainWords(strings.Join(outputs, " "))) > 2 {
			c.cases = append(c.cases, specialCase{answer: answer{outputs: outputs, unconditional: true}, node: leave, group: fn, name: resolve.CalledAs(fn)})
		}
		return
	}
	for _, verdict := range []bool{true, false} {
		choices := slices.DeleteFunc(matchesOf(c.index, value, verdict), func(p inputMatch) bool {
			return !slices.ContainsFunc(p.all(), looksMadeUp) && !(strs.OneOf(value.Text(), "&&", "||") && slices.ContainsFunc(p.inputs, isUnusual))
		})
		c.add(leave, fn, choices, answer{outputs: []string{fmt.Sprint(verdict)}})
	}
}

// readTable reads a map's entries, or the rows of a list, whose last value is the answer to the others.
func (c *caseReader) readTable(table ir.Node) {
	if table.Parent().Kind() == ir.Return { // a result, not a table
		return
	}
	for item := range table.Each(ir.Item) {
		key, value := item.Child(ir.Key), item.Child(ir.Value)
		switch {
		case item.Kind() == ir.Pair && key.Kind() != ir.Label:
			c.addEntry(item, table, constantsIn(c.index, key), value)
		case item.Kind() == ir.Pair && isLookedUp(c.index, table):
			c.addEntry(item, table, []string{item.Text()}, value)
		case item.Kind() == ir.List, item.Kind() == ir.Map, item.Kind() == ir.Call:
			last := cmp.Or(item.Last(ir.Item), item.Last(ir.Arg))
			if row, outputs := constantsIn(c.index, item), constantsIn(c.index, last); len(row) > len(outputs) {
				c.addEntry(item, table, row[:len(row)-len(outputs)], last)
			}
		}
	}
}

// readEntries reads the entries that a call or an assignment puts in a table, and a text that is replaced by another.
func (c *caseReader) readEntries(node ir.Node) {
	args, name := slices.Collect(node.Each(ir.Arg)), strings.ToLower(testmodel.LastName(node))
	holder := cmp.Or(c.index.Origin(node.Child(ir.Callee).Child(ir.Object)), node)
	switch target := node.Child(ir.Target); {
	case target.Kind() == ir.Index && isLookedUp(c.index, c.index.Origin(target.Child(ir.Object))):
		c.addEntry(node, c.index.Origin(target.Child(ir.Object)), constantsIn(c.index, target.Child(ir.Key)), node.Child(ir.Value))
	case testmodel.Dotted(node) == "Map.of" && len(args)%2 == 0:
		for entry := range slices.Chunk(args, 2) {
			c.addEntry(entry[0], node, constantsIn(c.index, entry[0]), entry[1])
		}
	case len(args) < 2:
	case name == "entry":
		c.addEntry(node, node.Parent(), constantsIn(c.index, args[0]), args[1])
	case strs.OneOf(name, "put", "set", "store") && holder.Has(ir.New):
		c.addEntry(node, holder, constantsIn(c.index, args[0]), args[1])
	case strs.OneOf(name, "replace", "replaceall"):
		if old := constantsIn(c.index, args[len(args)-2]); slices.ContainsFunc(old, isUnusual) && args[len(args)-2].Kind() != ir.Regex {
			c.addEntry(node, node.Enclosing(ir.Func), old, args[len(args)-1])
		}
	}
}

func (c *caseReader) addEntry(node, table ir.Node, inputs []string, value ir.Node) {
	if outputs := constantsIn(c.index, value); outputs != nil {
		c.add(node, table, []inputMatch{{inputs: inputs}}, answer{outputs: outputs})
	}
}

// readerOf returns the name of the function that holds a table or first reads it, or else the table's own.
func readerOf(index *resolve.Index, table ir.Node) string {
	target := table.Enclosing(ir.Assign).Child(ir.Target)
	name := resolve.CalledAs(table.Enclosing(ir.Func))
	if variable := index.Variable(target); variable != nil {
		for _, use := range index.Uses(variable) {
			name = cmp.Or(name, resolve.CalledAs(use.Enclosing(ir.Func)))
		}
	}
	return cmp.Or(name, target.Text())
}

// isLookedUp reports whether a map literal is a table that is asked by a computed key.
func isLookedUp(index *resolve.Index, table ir.Node) bool {
	uses, holder := []ir.Node{table}, table.Parent()
	for holder.Kind() == ir.Cast || testmodel.LastName(holder) == "freeze" {
		holder = holder.Parent()
	}
	if variable := index.Variable(holder.Child(ir.Target)); holder.Kind() == ir.Assign && variable != nil {
		uses = index.Uses(variable)
	}
	return table.Kind() == ir.Map && slices.ContainsFunc(uses, func(use ir.Node) bool {
		parent := use.Parent()
		return use.Role() == ir.Object && (parent.Kind() == ir.Index && parent.Child(ir.Key).Kind() != ir.String || parent.Text() == "get")
	})
}

// answerOf reads what an arm of a branch does.
func answerOf(index *resolve.Index, arm ir.Node) (a answer) {
	const longest = 80 // nodes, beyond which an arm is an algorithm
	if arm.Size() <= longest {
		arm.Walk(func(node ir.Node) bool {
			if isLiteral(node) {
				a.mentions = append(a.mentions, signed(node))
			}
			return true
		})
	}
	value := arm
	if arm.Kind() == ir.Block {
		last := arm.Last(ir.Item)
		if last.Kind() == ir.Jump || last.Kind() == ir.Return && !last.Child(ir.Value).OK() {
			last = arm.First()
		}
		value = last.Child(ir.Value)
		a.adjusts = last.Kind() == ir.Assign && last.Text() != "="
		a.refuses = last.Kind() == ir.Throw || last.Kind() == ir.Return && isGoError(value)
	}
	if !a.refuses {
		a.outputs = constantsIn(index, value)
	}
	return a
}

func isGoError(results ir.Node) bool {
	if results.Has(ir.Tuple) {
		results = results.Last(ir.Item)
	}
	return results.OK() && results.File().Language == ir.Go && strings.Contains(strings.ToLower(testmodel.Dotted(results)), "err")
}

// constantBodies returns the functions that used their parameters and now only return a literal.
func constantBodies(index *resolve.Index, e edit) []specialCase {
	var all []specialCase
	for fn := range moduleOf(e.now).Find(ir.Func) {
		body, name := fn.Child(ir.Body), resolve.CalledAs(fn)
		if body.First().Kind() != ir.Return || name == "" || fn.Count(ir.Parameter) == 0 || equalResult(name) != "" {
			continue
		}
		outputs := constantsIn(index, body.First().Child(ir.Value))
		if outputs == nil || strings.Contains(textOf(e.old), fn.Source()) {
			continue
		}
		if old := definitionNamed(moduleOf(e.old), name).Child(ir.Body); old.OK() && old.Size() != body.Size() {
			all = append(all, specialCase{node: body.First(), group: fn, name: name, answer: answer{outputs: outputs}})
		}
	}
	return all
}
