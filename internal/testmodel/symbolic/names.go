package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func (r *run) variable(node ir.Node) *Term {
	variable := r.index.Variable(node)
	if variable == nil && r.language == ir.Go && isUndeclared(node, r.resolved(node)) && len(r.definitions(node)) == 0 {
		return r.termFor(nil, node.Text())
	}
	if variable == nil {
		return r.imported(node)
	}
	if variable.Defs[0].Kind() == ir.Import {
		if last := variable.Defs[len(variable.Defs)-1]; last.Kind() == ir.Func && last.Parent().Kind() == ir.Module && r.isTestSide(last.File().Path) {
			return r.definition(last, r.globals) // it takes the place of what was imported
		}
		return r.imported(node)
	}
	return r.read(variable, node)
}

// imported returns what a name or member stands for that is defined in another file.
func (r *run) imported(node ir.Node) (t *Term) {
	if found := r.definitions(node); len(found) > 0 && found[0].Defs[0].Kind() != ir.Import {
		t = r.read(found[0], node)
	} else {
		t = r.termFor(r.resolved(node), node.Text())
	}
	if t.Form == Symbol && t.owner == ofProduct && !slices.Contains(t.names, node.Source()) {
		t.names = append(t.names, node.Source())
	}
	return t
}

func (r *run) read(variable *resolve.Variable, at ir.Node) *Term {
	if variable == nil {
		return unknown(at.Text())
	}
	c := r.cellOf(variable)
	if c.value == nil {
		value := r.initial(variable)
		if c.value == nil {
			c.value = value
		}
	}
	value := c.value
	if (value.Form == Symbol || value.Form == Access) && value.owner == ofProduct {
		r.use(value)
	}
	if value.Form != Literal && !(value.mutable() && !value.escaped) {
		return value
	}
	// A callback runs later than we follow it, when the variable may hold something else.
	stale := r.callbacks > r.home(variable).callbacks && len(variable.Defs) > 1 && !r.frame.fn.Contains(variable.Scope)
	if (stale && value.Form == Literal) || (r.usedProduct && value != r.self && r.isShared(variable)) {
		if value.Form == Literal {
			return r.libraryValue(productValue("changing"))
		}
		r.escape(value)
	}
	return value
}

// initial works out a variable that the run has not set: one from outside the test.
func (r *run) initial(variable *resolve.Variable) *Term {
	def := variable.Defs[0]
	switch {
	case !r.isTestSide(def.File().Path) && !r.isFollowed(def):
		return r.productSymbol(def, variable.Name)
	case def.Kind() == ir.Class && r.language == ir.Python && variable.Defs[len(variable.Defs)-1].Kind() != ir.Class && r.home(variable) == r.globals:
		return unknown(variable.Name) // C = wrap(C)
	case def.Kind() == ir.Func || def.Kind() == ir.Class:
		return r.decorated(r.definition(def, r.home(variable)))
	case def.Kind() == ir.Param:
		return r.ofType(def.Child(ir.Type), variable.Name)
	}
	assign := def.Enclosing(ir.Assign, ir.ForEach, ir.Catch)
	for assign.Parent().Enclosing(ir.Assign).Child(ir.Target).Contains(assign) {
		assign = assign.Enclosing(ir.Assign)
	}
	switch {
	case assign.Kind() != ir.Assign, r.home(variable) != r.globals, r.evaluating[assign]:
		return unknown(variable.Name)
	case !assign.Child(ir.Value).OK(), len(variable.Defs) > 1 && variable.Scope.Kind() != ir.Class:
		return r.injected(assign, variable.Name)
	}
	r.evaluating[assign] = true
	uses := len(r.Uses)
	r.outsideBody(func() { r.assignment(assign) })
	value := r.cellOf(variable).value
	if value == nil {
		return unknown(variable.Name)
	}
	if assign.Child(ir.Target).Kind() == ir.Map { // of const {a, b} = require(...), a test uses only what it reads
		for _, t := range r.Uses[uses:] {
			delete(r.used, usedName{t.Text, t.Def})
		}
		r.Uses = r.Uses[:uses]
	}
	if (value.mutable() || value.Form == Double) && r.isHandedOut(variable, value) {
		r.outsideBody(func() { r.escape(value) })
	}
	if assign.DecoratorNamed("Rule", "RegisterExtension", "ClassRule").OK() && isCollector(value) {
		value.invoked = true
	}
	return value
}

// isFollowed reports whether a definition is in a function that the run is inside of.
func (r *run) isFollowed(def ir.Node) bool { return r.frame.fn.Contains(def) }

// injected returns the value of a variable that a framework, or code that we did not follow, sets.
func (r *run) injected(assign ir.Node, name string) *Term {
	switch {
	case assign.DecoratorNamed("Mock", "MockBean", "MockitoBean").OK():
		return &Term{Form: Double, Text: "double", escaped: true}
	case assign.DecoratorNamed("Captor").OK():
		return &Term{origin: fromAmbient}
	}
	value := r.ofType(assign.Child(ir.Type), name)
	value.invoked = isCollector(value)
	return value
}

// ofType returns some value of a written type.
func (r *run) ofType(written ir.Node, name string) *Term {
	if !written.OK() {
		return unknown(name)
	}
	switch t := r.typeNamed(written); {
	case t.Form == class && !t.Def.Has(ir.Abstract):
		return &Term{Form: object, Def: t.Def, escaped: true, origin: fromProduct}
	case t.Form == Symbol && t.owner == ofProduct:
		return productValue(t.Text)
	case t.Form == Symbol && isTestHandle(t):
		return t
	case t.Form == Symbol:
		return &Term{Text: t.Text, path: t.path, owner: t.owner, origin: t.origin | fromAmbient}
	}
	return unknown(name)
}

func (r *run) typeNamed(written ir.Node) *Term {
	if strs.OneOf(written.Text(), "", "[]", "map", "chan", "|") {
		return &Term{Form: Symbol, Text: written.Text()}
	}
	refs := slices.Clone(r.resolved(written))
	if isUndeclared(written, refs) {
		refs = nil
	}
	for i, ref := range refs {
		if ref.Kind == resolve.Instance {
			refs[i] = resolve.Ref{Kind: resolve.Class, Node: ref.Node}
		}
	}
	return r.termFor(refs, ir.LastPart(written.Text()))
}

// termFor returns the term for what resolve found.
func (r *run) termFor(refs resolve.Refs, name string) *Term {
	if len(refs) == 0 || refs[0].Kind == resolve.Unknown {
		return &Term{Form: Symbol, Text: name, origin: fromProduct, owner: ofUnknown}
	}
	ref := refs[0]
	for _, other := range refs[1:] { // of the wildcard imports that may supply a name, trust the least known
		if ref.Kind == resolve.External && other.Kind == resolve.External && r.libraryKind(other.Name) > r.libraryKind(ref.Name) {
			ref = other
		}
	}
	if r.symbols[ref] == nil {
		r.symbols[ref] = r.fromRef(ref, name)
	}
	return r.symbols[ref]
}

func (r *run) fromRef(ref resolve.Ref, name string) *Term {
	switch {
	case ref.Kind == resolve.External:
		return r.external(ref.Name)
	case ref.Kind == resolve.Module:
		t := &Term{Form: Symbol, Text: name, module: new(ref), origin: fromProduct, owner: ofProduct}
		if (ref.Node.OK() && r.isTestSide(ref.Node.File().Path)) || (!ref.Node.OK() && r.isTestSide(ref.Path+"/_")) {
			t.origin, t.owner = 0, ofUnknown
		}
		return t
	case !r.isTestSide(ref.Node.File().Path) && !r.isFollowed(ref.Node):
		return r.productSymbol(ref.Node, name)
	case ref.Kind == resolve.Instance:
		return &Term{Form: object, Def: ref.Node, escaped: true, origin: fromProduct}
	case ref.Kind == resolve.Literal:
		var value *Term
		r.outsideBody(func() { value = r.eval(ref.Node) })
		return value
	}
	return r.definition(ref.Node, r.globals)
}

func (r *run) productSymbol(def ir.Node, name string) *Term {
	if named := def.Text(); named != "" && (def.Kind() == ir.Func || def.Kind() == ir.Class) {
		name = named
	}
	if double := r.mockedExport(def, name); double != nil {
		return double
	}
	t := &Term{Form: Symbol, Text: name, Def: def, origin: fromProduct, owner: ofProduct}
	r.use(t)
	return t
}

// use notes that the test takes a name from the product.
func (r *run) use(t *Term) {
	if name := (usedName{t.Text, t.Def}); !r.stopsEarly && !r.used[name] {
		r.Uses, r.used[name] = append(r.Uses, t), true
	}
}

type usedName struct {
	text string
	def  ir.Node
}

func (r *run) external(spelling string) *Term {
	t := &Term{Form: Symbol, Text: ir.LastPart(spelling), path: spelling, origin: fromLibrary}
	switch r.libraryKind(spelling) {
	case ambientLibrary:
		t.origin |= fromAmbient
	case drivingLibrary:
		t.origin |= fromProduct
	case unknownLibrary:
		t.origin, t.owner = fromProduct, ofUnknown
	}
	if strings.Contains(spelling, ".prototype") {
		t.origin |= fromAmbient // any code can add to it
	}
	if t.Text == "ANY" {
		return &Term{Form: Operation, Text: "anything"}
	}
	if r.isStd {
		return r.asOwnPackage(t)
	}
	return t
}
