package flow

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// answers is an index that keeps what it has said for as long as one file is analysed,
// since a loop or a helper asks about the same nodes many times.
type answers struct {
	*resolve.Index
	values, targets, callees map[ir.Node]resolve.Refs
	definitions              map[ir.Node][]*resolve.Variable
	variables                map[ir.Node]*resolve.Variable
}

func newAnswers(index *resolve.Index) *answers { return &answers{Index: index} }

func (a *answers) Resolve(node ir.Node) resolve.Refs { return kept(&a.values, node, a.Index.Resolve) }

func (a *answers) Targets(call ir.Node) resolve.Refs { return kept(&a.targets, call, a.Index.Targets) }

func (a *answers) Callees(call ir.Node) resolve.Refs { return kept(&a.callees, call, a.Index.Callees) }

func (a *answers) Definitions(node ir.Node) []*resolve.Variable {
	return kept(&a.definitions, node, a.Index.Definitions)
}

func (a *answers) Variable(node ir.Node) *resolve.Variable {
	return kept(&a.variables, node, a.Index.Variable)
}

func kept[T any](table *map[ir.Node]T, node ir.Node, ask func(ir.Node) T) T {
	answer, known := (*table)[node]
	if !known {
		if *table == nil {
			*table = map[ir.Node]T{}
		}
		answer = ask(node)
		(*table)[node] = answer
	}
	return answer
}
