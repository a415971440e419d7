package testmodel

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
)

// IsTestSide reports whether a file belongs to the tests and not to the product: by
// its path, or because it is a kit of helpers that is kept beside the product.
func IsTestSide(file string) bool {
	if layout.IsTest(file) {
		return true
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	return containsAny(strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(stem, "-", ""), "_", "")), "testutil", "testhelper", "testsupport", "testkit", "setuptests")
}

func (r *run) named(node ir.Node) *Term {
	variable := r.index.Variable(node)
	if variable == nil && r.language == ir.Go && isUndeclared(node, r.resolved(node)) && len(r.definitions(node)) == 0 {
		return r.referred(nil, node.Text())
	}
	if variable == nil {
		return r.imported(node)
	}
	if variable.Defs[0].Kind() == ir.Import {
		if last := variable.Defs[len(variable.Defs)-1]; last.Kind() == ir.Func && last.Parent().Kind() == ir.Module && IsTestSide(last.File().Path) {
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
		t = r.referred(r.resolved(node), node.Text())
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
	if value.Form == Symbol && value.owner == ofProduct {
		r.use(value)
	}
	if value.Form != Literal && !(value.mutable() && !value.escaped) {
		return value
	}
	// A callback runs later than we follow it, when the variable may hold something else.
	stale := r.given > r.home(variable).given && len(variable.Defs) > 1 && !r.frame.fn.Contains(variable.Scope)
	if (stale && value.Form == Literal) || (r.touched && value != r.self && r.isShared(variable)) {
		if value.Form == Literal {
			return r.libraryValue(ofTheProduct("changing"))
		}
		r.escape(value)
	}
	return value
}

// initial works out a variable that the run has not set: one from outside the test.
func (r *run) initial(variable *resolve.Variable) *Term {
	def := variable.Defs[0]
	switch {
	case !IsTestSide(def.File().Path) && !r.isFollowed(def):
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
	r.aside(func() { r.assignment(assign) })
	value := r.cellOf(variable).value
	if value == nil {
		return unknown(variable.Name)
	}
	if (value.mutable() || value.Form == Double) && r.isHandedOut(variable, value) {
		r.aside(func() { r.escape(value) })
	}
	if decorator(assign, "Rule", "RegisterExtension", "ClassRule").OK() && isCollector(value) {
		value.invoked = true
	}
	return value
}

// isFollowed reports whether a definition is in a function that the run is inside of.
func (r *run) isFollowed(def ir.Node) bool { return r.frame.fn.Contains(def) }

// aside follows code that is no part of the test's body, such as a table's declaration.
func (r *run) aside(follow func()) {
	f, guards, phase, site, dead, exit, last := r.frame, r.guards, r.phase, r.site, r.dead, r.exit, r.last
	branches, expecting, given, stubbing := r.branches, r.expecting, r.given, r.stubbing
	r.frame, r.guards, r.phase, r.dead, r.exit = r.globals, nil, inSetup, Sound, stay
	r.branches, r.expecting, r.given, r.stubbing = 0, 0, 0, false
	follow()
	r.frame, r.guards, r.phase, r.site, r.dead, r.exit, r.last = f, guards, phase, site, dead, exit, last
	r.branches, r.expecting, r.given, r.stubbing = branches, expecting, given, stubbing
}

// isHandedOut reports whether code outside the test may have filled a shared value.
func (r *run) isHandedOut(variable *resolve.Variable, value *Term) bool {
	empty := len(value.Parts) == 0 || value.Form == Invocation
	if empty && variable.Scope.File() != r.test.Node.File() {
		return true
	}
	return slices.ContainsFunc(r.index.Uses(variable), func(use ir.Node) bool {
		if r.test.Node.Contains(use) {
			return false
		}
		passed := use.Role() == ir.Arg && !oneOf(LastName(use.Parent()), "parametrize", "each", "len")
		return isMutation(use) && value.Form != Double || (empty && (passed || use.Role() == ir.Value && use.Parent().Kind() != ir.ForEach))
	})
}

// injected returns the value of a variable that a framework, or code that we did not follow, sets.
func (r *run) injected(assign ir.Node, name string) *Term {
	switch {
	case decorator(assign, "Mock", "MockBean", "MockitoBean").OK():
		return &Term{Form: Double, Text: "double", escaped: true}
	case decorator(assign, "Captor").OK():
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
		return ofTheProduct(t.Text)
	case t.Form == Symbol && isTestHandle(t):
		return t
	case t.Form == Symbol:
		return &Term{Text: t.Text, path: t.path, owner: t.owner, origin: t.origin | fromAmbient}
	}
	return unknown(name)
}

func (r *run) typeNamed(written ir.Node) *Term {
	if oneOf(written.Text(), "", "[]", "map", "chan", "|") {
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
	return r.referred(refs, lastPart(written.Text()))
}

// referred returns the term for what resolve found.
func (r *run) referred(refs resolve.Refs, name string) *Term {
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
		t := &Term{Form: Symbol, Text: name, ref: ref, origin: fromProduct, owner: ofProduct}
		if (ref.Node.OK() && IsTestSide(ref.Node.File().Path)) || (!ref.Node.OK() && IsTestSide(ref.Path+"/_")) {
			t.origin, t.owner = 0, ofUnknown
		}
		return t
	case !IsTestSide(ref.Node.File().Path) && !r.isFollowed(ref.Node):
		return r.productSymbol(ref.Node, name)
	case ref.Kind == resolve.Instance:
		return &Term{Form: object, Def: ref.Node, escaped: true, origin: fromProduct}
	case ref.Kind == resolve.Literal:
		var value *Term
		r.aside(func() { value = r.eval(ref.Node) })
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
	if !r.hasty && !slices.ContainsFunc(r.Uses, func(other *Term) bool { return other.Text == t.Text && other.Def == t.Def }) {
		r.Uses = append(r.Uses, t)
	}
}

func (r *run) external(spelling string) *Term {
	t := &Term{Form: Symbol, Text: lastPart(spelling), path: spelling, origin: fromLibrary}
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

// member returns holder.name. node is the Member, if the source has one.
func (r *run) member(node ir.Node, holder *Term, name string) *Term {
	if held := holder.held(name); held != nil && !(holder.escaped && held.Form == Literal) {
		if holder.escaped && held.mutable() {
			r.escape(held)
		}
		return held
	}
	switch {
	case r.language == ir.Java && (name == "class" || holder.Form == Closure && node.Role() != ir.Callee):
		return holder
	case r.language == ir.Go && holder.isNull() && node.Role() == ir.Callee: // a method with a nil receiver
		return r.access(node, ofTheProduct("nil"), name)
	case holder.Form == expectation:
		return r.step(node, holder, name)
	case holder.Form == Double:
		return r.doubleMember(holder, name)
	case name == "should" && r.language == ir.JavaScript && holder.path == "":
		return r.expect(holder, nil)
	case holder.Form == object || holder.Form == class:
		return r.objectMember(node, holder, name)
	case r.language == ir.Go && node.Role() == ir.Callee && holder.origin == 0 && holder.owner == ofLibrary && holder.path == "":
		return r.access(node, ofTheProduct("constant"), name) // only a named type gives a plain value methods
	case holder.Form == Closure && node.Role() != ir.Callee && r.touched: // the product may have set it
		return r.libraryValue(ofTheProduct(name))
	case name == "length" && r.language != ir.Python && r.language != ir.Go && node.Role() != ir.Callee:
		return r.length(holder)
	case holder.Form == Record && holder.listed() && (len(holder.Parts) > 0 || r.language == ir.Go) && r.language != ir.Python && node.Role() != ir.Callee:
		return zeroOf(holder, name)
	case holder.ref.Kind == resolve.Module:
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
		t := r.referred(resolve.Refs{spelling}, name)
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

func (r *run) moduleMember(node ir.Node, module *Term, name string) *Term {
	if double := r.patched[moduleName(module)+"."+name]; double != nil {
		return double
	}
	var t *Term
	if node.OK() {
		t = r.imported(node)
	}
	if (t == nil || (t.owner == ofUnknown && t.path == "")) && module.ref.Node.OK() {
		t = r.referred(r.index.Member(module.ref, name), name)
	}
	if t == nil || (module.owner == ofProduct && t.Form == Symbol && t.owner != ofProduct && !isAssertion(t.Text)) {
		t = &Term{Form: Symbol, Text: name, origin: fromProduct, owner: module.owner}
		r.use(t)
	}
	return t
}

// moduleName returns a Python module's own name, whatever it was imported as.
func moduleName(module *Term) string {
	if !module.ref.Node.OK() {
		return module.Text
	}
	return path.Base(strings.TrimSuffix(strings.TrimSuffix(module.ref.Node.File().Path, ".py"), "/__init__"))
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
	case name == "string":
		return literal(ir.String, "")
	case name == "bool":
		return boolean(false)
	case hasPrefix(name, "int", "uint", "float") && name != "interface":
		return number(0)
	case oneOf(name, "error", "func") || strings.HasPrefix(written.Source(), "*"):
		return null()
	case strings.HasPrefix(written.Source(), "[]"):
		return &Term{Form: Sequence, Text: "nil"}
	}
	return &Term{Text: "zero"}
}
