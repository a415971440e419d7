package flow

import (
	"github.com/lingflow/lingflow/internal/ir"
)

// A file often keeps its one database client on JavaScript's global object, so that it outlives a reload.
// Such a member is what the file assigns to it, and not one of the platform's modules.

// keepsOnGlobal reports whether the file that reads a member of the global object also assigns it.
func (m *machine) keepsOnGlobal(member ir.Node) bool {
	name, file := member.Text(), member.File()
	if _, assignable := m.models.Assignments.First([]string{"", "window"}, name); assignable || m.models.Mentions(name) {
		return false
	}
	return m.fileHolds(file, "."+name+" = ") || m.fileHolds(file, "."+name+" ??= ") || m.fileHolds(file, "."+name+" ||= ")
}

// keptOnGlobal returns all that its file assigns to such a member.
func (m *machine) keptOnGlobal(member ir.Node) *value {
	key := fileText{member.File(), member.Text()}
	if kept := m.globalMembers[key]; kept != nil {
		return kept
	}
	memoised(&m.globalMembers, key, func(fileText) *value { return unknown }) // for one that is defined by itself
	kept := unknown
	for assignment := range key.file.Root().Find(ir.Assign) {
		if target := assignment.Child(ir.Target); target.Kind() == ir.Member && target.Text() == key.text {
			assigned := assignment.Child(ir.Value)
			v := m.detach(func() *value { return m.withConstantsForgotten(m.eval(assigned)) })
			if len(v.names)+len(v.objects) == 0 { // a call that was not worth following
				v = join(v, asInstance(m.static(m.index.Resolve(assigned))))
			}
			kept = join(kept, v)
		}
	}
	m.globalMembers[key] = kept
	return kept
}
