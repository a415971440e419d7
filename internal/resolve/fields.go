package resolve

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// bindFields ties this.x and self.x to their class, and takes JavaScript's
// assignments to exports, prototypes and objects as definitions of members.
func (b *binder) bindFields(members []ir.Node) {
	for _, member := range members {
		if Binder(member).Kind() != ir.Assign {
			continue
		}
		if name, ok := b.commonExport(member); ok {
			b.export(name, member)
		} else if owner := b.ownerOf(member.Child(ir.Object)); owner.OK() && (b.file.Language != ir.Java || b.member(owner, member.Text(), false) != nil) {
			b.defineIn(b.members, owner, member.Text(), member, 0)
		}
	}
	for _, member := range members {
		if owner := b.selfOf(member.Child(ir.Object)); owner.OK() && b.bound[member.ID()] == 0 && !isCalled(member) {
			b.bound[member.ID()] = b.members[slot{scope: int32(owner.ID()), name: member.Text()}]
		}
	}
}

// commonExport returns the name that a CommonJS target exports.
func (b *binder) commonExport(member ir.Node) (string, bool) {
	if b.file.Language != ir.JavaScript {
		return "", false
	}
	if isModuleExports(member) {
		return wholeModule, true
	}
	object := member.Child(ir.Object)
	return member.Text(), isModuleExports(object) || (object.Kind() == ir.Name && object.Text() == "exports")
}

func isModuleExports(node ir.Node) bool {
	return node.Kind() == ir.Member && node.Text() == "exports" && node.Child(ir.Object).Text() == "module"
}

// ownerOf returns the Class, Func or Map of this file that gains a member when one of object's is set.
func (b *binder) ownerOf(object ir.Node) ir.Node {
	if self := b.selfOf(object); self.OK() || b.file.Language != ir.JavaScript {
		return self
	}
	return b.objectNamed(object)
}

// objectNamed returns the Class, Func or Map that a JavaScript name, or its prototype, starts as.
func (v view) objectNamed(object ir.Node) ir.Node {
	if object.Kind() == ir.Member && object.Text() == "prototype" {
		object = object.Child(ir.Object)
	}
	if object.Kind() != ir.Name || v.variable(object) == nil {
		return ir.Node{}
	}
	def := v.variable(object).Defs[0]
	for def.Kind() == ir.Name || def.Kind() == ir.Member {
		if def = Assigned(def); def.Kind() != ir.Assign {
			break
		}
		def = def.Child(ir.Target)
	}
	if kind := def.Kind(); kind == ir.Class || kind == ir.Func || kind == ir.Map {
		return def
	}
	return ir.Node{}
}

// selfOf returns the Class, Func or Map that "this", or Python's first parameter, belongs to.
func (v view) selfOf(node ir.Node) ir.Node {
	switch {
	case node.Kind() == ir.This && node.Text() == "this":
		return v.thisOf(node)
	case node.Kind() == ir.Name && v.file.Language == ir.Python && v.variable(node) != nil:
		return pythonSelf(v.variable(node).Defs[0])
	}
	return ir.Node{}
}

func (v view) thisOf(node ir.Node) ir.Node {
	around := node.Enclosing(ir.Func, ir.Class)
	for around.Kind() == ir.Func && (around.Has(ir.Arrow) || around.DeclaringClass().OK()) {
		around = around.Enclosing(ir.Func, ir.Class)
	}
	switch parent := around.Parent(); {
	case around.Kind() != ir.Func:
	case parent.Kind() == ir.Pair:
		return parent.Parent()
	case parent.Kind() == ir.Assign && parent.Child(ir.Target).Kind() == ir.Member:
		if owner := v.objectNamed(parent.Child(ir.Target).Child(ir.Object)); owner.OK() {
			return owner
		}
	case around.Role() == ir.Arg: // whoever calls back chooses "this"
		return ir.Node{}
	}
	return around
}

// pythonSelf returns the Class whose method has param as its self or cls.
func pythonSelf(param ir.Node) ir.Node {
	if method := param.Parent(); method.Child(ir.Parameter) == param && method.TakesSelf() {
		return method.DeclaringClass()
	}
	return ir.Node{}
}

// decorated matches by suffix, so that "property" covers cached_property too.
func decorated(function ir.Node, suffix string) bool {
	for decorator := range function.Each(ir.Decorator) {
		if strings.HasSuffix(decorator.Text(), suffix) {
			return true
		}
	}
	return false
}
