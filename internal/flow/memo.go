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
	qualifiedNames           map[ir.Node]string
	holders                  map[memberKey][]*resolve.Variable
}

type memberKey struct {
	owner resolve.Ref
	name  string
}

func (x *memoIndex) Resolve(node ir.Node) resolve.Refs {
	return memoised(&x.values, node, x.Index.Resolve)
}

func (x *memoIndex) Targets(call ir.Node) resolve.Refs {
	return memoised(&x.targets, call, x.Index.Targets)
}

func (x *memoIndex) Callees(call ir.Node) resolve.Refs {
	return memoised(&x.callees, call, x.Index.Callees)
}

func (x *memoIndex) Definitions(node ir.Node) []*resolve.Variable {
	return memoised(&x.definitions, node, x.Index.Definitions)
}

func (x *memoIndex) Variable(node ir.Node) *resolve.Variable {
	return memoised(&x.variables, node, x.Index.Variable)
}

func (x *memoIndex) QualifiedName(def ir.Node) string {
	return memoised(&x.qualifiedNames, def, x.Index.QualifiedName)
}

// holders returns the variables that hold a member, for the code of the machine's file.
func (m *machine) holders(owner resolve.Ref, name string) []*resolve.Variable {
	return memoised(&m.index.holders, memberKey{owner, name}, func(memberKey) []*resolve.Variable { return m.index.Holders(m.file.Root(), owner, name) })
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
