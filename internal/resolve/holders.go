package resolve

import "github.com/lingflow/lingflow/internal/ir"

// Holders returns the variables that hold a member of ref, as [Index.Definitions]
// does for a written Member. from is code that uses ref: a package has no node of its own.
func (x *Index) Holders(from ir.Node, ref Ref, name string) []*Variable {
	var found []*Variable
	for _, member := range x.ask(func(q *query) Refs { return q.pastImports(q.member(asker(from, ref), ref, name, false)) }) {
		if member.Kind == stored {
			found = append(found, x.unit(member.Node.File()).variable(member.Node))
		}
	}
	return found
}

// MemberFor is [Index.Member] for the code at from, and answers for a package too.
func (x *Index) MemberFor(from ir.Node, ref Ref, name string) Refs {
	if ref.Node.OK() {
		return x.Member(ref, name)
	}
	return x.ask(func(q *query) Refs { return q.load(q.member(from, ref, name, false).known()) })
}

func asker(from ir.Node, ref Ref) ir.Node {
	if ref.Node.OK() {
		return ref.Node
	}
	return from
}
