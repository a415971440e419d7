package resolve

// Holders returns the variables that hold a member of ref, as [Index.Definitions]
// does for a written Member. method chooses between Java's two kinds of name.
func (x *Index) Holders(ref Ref, name string, method bool) []*Variable {
	var found []*Variable
	for _, member := range x.ask(func(q *query) Refs { return q.pastImports(q.member(ref.Node, ref, name, method)) }) {
		if member.Kind == stored {
			found = append(found, x.unit(member.Node.File()).variable(member.Node))
		}
	}
	return found
}
