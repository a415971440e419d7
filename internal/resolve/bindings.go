package resolve

import "github.com/lingflow/lingflow/internal/ir"

// Bindings ties one file's names to that file's variables. It looks at no other
// file, so what rests on it holds until the file itself changes.
type Bindings struct{ unit names }

// Bindings returns those of a file.
func (x *Index) Bindings(file *ir.File) Bindings {
	u := x.unit(file)
	u.read(wholeFile, "")
	return Bindings{names{unit: u.unit}}
}

// Of returns the variable that a node is bound to, or nil if the file has none for it.
func (b Bindings) Of(node ir.Node) *Variable { return b.unit.variable(node) }

// All returns every variable of the file.
func (b Bindings) All() []*Variable { return b.unit.variables }

// Binder returns the construct that binds a target, or the absent node if the
// node is neither a target nor a part of one's pattern.
func Binder(node ir.Node) ir.Node { return binderOf(node) }

// ImportedName returns the name that an Import binds, or "". For a Go import
// without an alias it is the one that the path suggests.
func ImportedName(node ir.Node) string {
	if target := node.Child(ir.Target); target.OK() || node.File().Language != ir.Go {
		return target.Text()
	}
	return goPackageName(node.Text())
}
