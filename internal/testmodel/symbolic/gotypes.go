package symbolic

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// structOf returns the declaration that lays out a Go struct, and its class if it has a name.
func (r *run) structOf(written ir.Node) (layout ir.Node, class *Term) {
	if r.language != ir.Go || strs.OneOf(written.Text(), "[]", "map") || !written.OK() {
		return ir.Node{}, nil
	}
	if written.Child(ir.Body).OK() {
		return written, nil
	}
	class = r.typeNamed(written)
	if class.Form == Symbol && class.path != "" && !strings.Contains(class.path, ".") {
		return ir.Node{}, nil
	}
	if class.Form != Symbol && len(fieldNames(class.Def)) > 0 && !strs.OneOf(class.Def.Child(ir.Base).Text(), "[]", "map") {
		return class.Def, class
	}
	return ir.Node{}, class
}

// instantiated turns a Go literal into a value of its named type.
func (r *run) instantiated(t, of *Term) *Term {
	if of == nil {
		return t
	}
	t.Text = of.Text
	switch {
	case of.Form == class && t.Form == Record:
		t.Form, t.Def = object, of.Def
	case of.Form == class:
	case of.owner == ofProduct && isDoubleName(of.Text):
		return &Term{Form: Double, Text: "double"}
	case of.owner == ofLibrary:
		t.origin, t.path, t.open = t.origin|of.origin, of.path, true
	default:
		for _, part := range t.Parts {
			if r.escape(part); part.Form == Entry && of.owner == ofProduct {
				r.use(&Term{Form: Access, Text: part.Text})
			}
		}
		t.origin, t.owner, t.constructs, t.fields = t.origin|fromProduct, of.owner, true, nil
	}
	return t
}

func fieldNames(layout ir.Node) []string {
	var names []string
	for base := range layout.Each(ir.Base) {
		names = append(names, testmodel.LastName(base))
	}
	for field := range layout.Child(ir.Body).Children() {
		for target := range field.Each(ir.Target) {
			if target.Kind() == ir.Name {
				names = append(names, target.Text())
			}
			for item := range target.Each(ir.Item) {
				names = append(names, item.Text())
			}
		}
	}
	return names
}

// zeroOf returns the value of a field that a literal leaves out.
func zeroOf(holder *Term, name string) *Term {
	for field := range holder.Def.Child(ir.Body).Children() {
		for target := range field.Child(ir.Target).Find(ir.Name) {
			if target.Text() == name {
				return zero(field.Child(ir.Type))
			}
		}
	}
	return undefined()
}

// zero returns the value of a Go variable that has not been set.
func zero(written ir.Node) *Term {
	switch name := written.Text(); {
	case strs.OneOf(name, "error", "func") || strings.HasPrefix(written.Source(), "*"):
		return null()
	case name == "string":
		return literal(ir.String, "")
	case name == "bool":
		return boolean(false)
	case strs.OneOf(strings.TrimRight(name, "123468"), "int", "uint", "float"):
		return number(0)
	case strings.HasPrefix(written.Source(), "[]"):
		return &Term{Form: Sequence, Text: "nil"}
	}
	return &Term{Text: "zero"}
}

// isUndeclared reports whether a Go name is neither the language's nor declared, as
// when a test is written before its code.
func isUndeclared(name ir.Node, refs resolve.Refs) bool {
	return name.File().Language == ir.Go && len(refs) == 1 && refs[0].Kind == resolve.External &&
		strings.TrimSuffix(refs[0].Name, "()") == name.Text() && !strings.Contains(name.Text(), ".") && !goPredeclared.Has(name.Text())
}
