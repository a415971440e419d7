package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// step is one move of a datum, linked to the move before.
type step struct {
	node     ir.Node
	kind     stepKind
	query    bool // it had been built into SQL by then
	previous *step
}

type stepKind uint8

const (
	entered stepKind = iota
	assignedTo
	passed
	returned
)

// withStep returns the value with a step added to its labels' traces.
func withStep(v *value, node ir.Node, kind stepKind) *value {
	query := len(v.labels) > 0 && looksLikeSQL(v.text)
	return v.withLabels(relabel(v.labels, func(l *label) { l.trace = &step{node, kind, query, l.trace} }))
}

// firstQuery returns the move by which a datum became a part of a query, or nil.
func (s *step) firstQuery() (found *step) {
	for ; s != nil; s = s.previous {
		if s.query {
			found = s
		}
	}
	return found
}

// maxSteps bounds a shown path, which keeps its two ends.
const maxSteps = 16

// stepsOf words a trace, from its source on, and names that source.
func stepsOf(trace *step) (steps []finding.Step, source string) {
	var moves []*step
	query := trace.firstQuery()
	for ; trace != nil; trace = trace.previous {
		moves = append(moves, trace)
	}
	slices.Reverse(moves)
	moves = slices.CompactFunc(moves, func(a, b *step) bool { return a.node.File() == b.node.File() && a.node.Line() == b.node.Line() })
	if len(moves) > maxSteps {
		middle := moves[maxSteps/2 : len(moves)-maxSteps/2]
		kept := lists.Filter(middle, func(move *step) bool { return move == query })
		moves = slices.Replace(moves, maxSteps/2, len(moves)-maxSteps/2, kept...)
	}
	for _, move := range moves {
		name := nameOf(move.node)
		note := [...]string{"enters as " + name, "is held in " + name, "is passed to " + name, "is returned"}[move.kind]
		steps = append(steps, finding.Step{Place: finding.At(move.node), Note: note})
	}
	return steps, nameOf(moves[0].node)
}

// nameOf spells a node by its names alone, so that no literal, which may be a secret, is shown.
func nameOf(node ir.Node) string {
	const maxParts = 3
	var parts []string
	for node.OK() && len(parts) < maxParts {
		switch node.Kind() {
		case ir.Return:
			return "the response"
		case ir.Call, ir.Element:
			node = node.Child(ir.Callee)
		case ir.Assign:
			node = node.Child(ir.Target)
		case ir.Index:
			node = node.Child(ir.Object)
		case ir.Member:
			parts, node = append(parts, node.Text()), node.Child(ir.Object)
		case ir.Name, ir.Param, ir.This, ir.Pair, ir.TypeName, ir.Func:
			parts, node = append(parts, node.Text()), ir.Node{}
		default:
			node = ir.Node{}
		}
	}
	slices.Reverse(parts)
	if name := strings.Join(parts, "."); name == "_html" { // as package lang writes it
		return "a binding of raw HTML"
	} else if name != "" {
		return name
	}
	return "a value"
}
