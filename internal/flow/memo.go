package flow

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// memoIndex is an index that keeps what it has said for as long as one file is analysed,
// since a loop or a helper asks about the same nodes many times.
type memoIndex struct {
	*resolve.Index
	values, targets, callees map[ir.Node]resolve.Refs
	definitions              map[ir.Node][]*resolve.Variable
	variables                map[ir.Node]*resolve.Variable
}

func (a *memoIndex) Resolve(node ir.Node) resolve.Refs {
	return memoised(&a.values, node, a.Index.Resolve)
}

func (a *memoIndex) Targets(call ir.Node) resolve.Refs {
	return memoised(&a.targets, call, a.Index.Targets)
}

func (a *memoIndex) Callees(call ir.Node) resolve.Refs {
	return memoised(&a.callees, call, a.Index.Callees)
}

func (a *memoIndex) Definitions(node ir.Node) []*resolve.Variable {
	return memoised(&a.definitions, node, a.Index.Definitions)
}

func (a *memoIndex) Variable(node ir.Node) *resolve.Variable {
	return memoised(&a.variables, node, a.Index.Variable)
}

// memoised returns a table's entry, which it computes on first use.
func memoised[K comparable, V any](table *map[K]V, key K, compute func(K) V) V {
	entry, known := (*table)[key]
	if !known {
		entry = compute(key)
		if *table == nil {
			*table = map[K]V{}
		}
		(*table)[key] = entry
	}
	return entry
}
