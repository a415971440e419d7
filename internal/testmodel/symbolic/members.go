package symbolic

import (
	"path"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// member returns holder.name. node is the Member, if the source has one.
func (r *run) member(node ir.Node, holder *Term, name string) *Term {
	if held := holder.fieldValue(name); held != nil && !(holder.escaped && held.Form == Literal) {
		if holder.escaped && held.mutable() {
			r.escape(held)
		}
		return held
	}
	switch {
	case r.language == ir.Java && (name == "class" || holder.Form == Closure && node.Role() != ir.Callee):
		return holder
	case r.language == ir.Go && holder.isNull() && node.Role() == ir.Callee: // a method with a nil receiver
		return r.access(node, productValue("nil"), name)
	case holder.path == doneHandle && node.Role() != ir.Callee && !contextMembers.Has(name):
		return productValue(name) // a hook or a fixture has put it in the test's context
	case holder.Form == expectation:
		return r.chainMember(node, holder, name)
	case holder.Form == Double:
		return r.doubleMember(holder, name)
	case name == "should" && r.language == ir.JavaScript && holder.path == "":
		return r.expect(holder, nil)
	case holder.Form == object || holder.Form == class:
		return r.objectMember(node, holder, name)
	case r.language == ir.Go && node.Role() == ir.Callee && holder.origin == 0 && holder.owner == ofLibrary && holder.path == "":
		return r.access(node, productValue("constant"), name) // only a named type gives a plain value methods
	case holder.Form == Closure && node.Role() != ir.Callee && r.usedProduct: // the product may have set it
		return r.libraryValue(productValue(name))
	case name == "length" && r.language != ir.Python && r.language != ir.Go && node.Role() != ir.Callee:
		return r.length(holder)
	case holder.Form == Record && holder.isComplete() && (len(holder.Parts) > 0 || r.language == ir.Go) && r.language != ir.Python && node.Role() != ir.Callee:
		return zeroOf(holder, name)
	case holder.module != nil:
		return r.moduleMember(node, holder, name)
	case holder.Form == Symbol && holder.owner == ofUnknown && r.language == ir.Java && holder.path == "" && node.OK():
		return r.imported(node)
	}
	return r.access(node, holder, name)
}

func (r *run) access(node ir.Node, holder *Term, name string) *Term {
	if double := r.patched[holder.Text+"."+name]; double != nil && holder.Form == Symbol {
		return double
	}
	if holder.Form == Symbol && holder.path != "" {
		if r.language == ir.Java && holder.owner == ofUnknown && node.OK() {
			return r.imported(node) // a package may turn out to hold a class of the project
		}
		spelling := resolve.Ref{Kind: resolve.External, Name: holder.path + "." + name}
		t := r.termFor(resolve.Refs{spelling}, name)
		t.within = holder
		return t
	}
	t := r.derive(Access, name, []*Term{holder})
	if holder.path != "" {
		t.path = holder.path + "." + name
	}
	if t.owner == ofProduct {
		r.use(t)
	} else if holder.Form == Record && len(holder.Parts) == 0 && node.Role() != ir.Callee {
		t.origin |= fromAmbient // an empty object has what its prototype has
	}
	return t
}

func (r *run) moduleMember(node ir.Node, holder *Term, name string) *Term {
	if double := r.patched[moduleName(holder)+"."+name]; double != nil {
		return double
	}
	var t *Term
	if node.OK() {
		t = r.imported(node)
	}
	if (t == nil || (t.owner == ofUnknown && t.path == "")) && holder.module.Node.OK() {
		t = r.termFor(r.index.Member(*holder.module, name), name)
	}
	if t == nil || (holder.owner == ofProduct && t.Form == Symbol && t.owner != ofProduct && !isAssertion(t.Text)) {
		t = &Term{Form: Symbol, Text: name, origin: fromProduct, owner: holder.owner}
		r.use(t)
	}
	return t
}

// moduleName returns a Python module's own name, whatever it was imported as.
func moduleName(holder *Term) string {
	if holder.module == nil || !holder.module.Node.OK() {
		return holder.Text
	}
	return path.Base(strings.TrimSuffix(strings.TrimSuffix(holder.module.Node.File().Path, ".py"), "/__init__"))
}

// item returns whole[key].
func (r *run) item(whole, key *Term) *Term {
	if key.Form == Literal && whole.Form != Sequence {
		if whole.fieldValue(key.Text) != nil && (whole.Form == Record || whole.Form == object) {
			return r.member(ir.Node{}, whole, key.Text)
		}
		if r.language == ir.JavaScript && key.Literal == ir.String && whole.Form != Record {
			return r.member(ir.Node{}, whole, key.Text)
		}
	}
	if index, err := strconv.Atoi(key.Text); err == nil && key.Form == Literal && whole.Form == Sequence && whole.isComplete() && index >= 0 && index < len(whole.Parts) {
		return whole.Parts[index]
	}
	t := r.operation("[]", whole, key)
	if t.owner = whole.owner; r.holdsCode(whole, 0) || whole.Form == expectation || whole.Form == Symbol && whole.owner == ofLibrary && key.Form != Literal {
		t.owner = ofUnknown
		t.origin |= fromProduct
	}
	return t
}
