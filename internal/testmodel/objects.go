package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// define follows the declaration of a function or class inside another.
func (r *run) define(node ir.Node) {
	if variable := r.index.Variable(node); variable != nil {
		t := r.definition(node, r.frame)
		if t.Form == class && r.language == ir.Python {
			r.runClassBody(t)
		}
		r.set(r.cellOf(variable), r.decorated(t))
	}
}

func (r *run) definition(node ir.Node, home *frame) *Term {
	if node.Kind() == ir.Class {
		t := &Term{Form: class, Text: node.Text(), Def: node, frame: home}
		if home.fn.OK() && r.inheritsProduct(node) { // the product may act when it is subclassed
			r.touched, r.last, t.origin = true, ofTheProduct(node.Text()), fromProduct
		}
		return t
	}
	t := &Term{Form: Closure, Text: node.Text(), Def: node, frame: home, this: home.this}
	if r.phase == inBody && r.dead == Sound && home != r.globals && len(r.closures) < maxRows {
		r.closures = append(r.closures, t)
	}
	return t
}

// decorated applies the decorators that may change or register a definition.
func (r *run) decorated(t *Term) *Term {
	for d := range t.Def.Each(ir.Decorator) {
		if r.language == ir.Java || oneOf(LastName(d), "staticmethod", "classmethod", "contextmanager", "asynccontextmanager",
			"dataclass", "fixture", "wraps", "cache", "lru_cache") && !r.isOwnDecorator(d) {
			continue
		}
		if r.evaluating[d] { // a function with the name of its decorator
			return unknown(t.Text)
		}
		r.evaluating[d] = true
		decorate := r.eval(d)
		delete(r.evaluating, d)
		t = r.dispatch(d, decorate, []*Term{t})
	}
	return t
}

func (r *run) thisValue(node ir.Node) *Term {
	switch this := r.frame.this; {
	case this == nil:
		return unknown("this")
	case node.Text() == "super":
		return r.superOf(node)
	default:
		return this
	}
}

// superOf returns "this" as the parent of the class around node sees it.
func (r *run) superOf(node ir.Node) *Term {
	parents := r.supertypes(node.Enclosing(ir.Class))
	switch {
	case len(parents) == 0 || r.frame.this == nil:
		return unknown("super")
	case parents[0].Kind == resolve.Class && IsTestSide(parents[0].Node.File().Path):
		r.frame.this.field("")
		return &Term{Form: object, Def: parents[0].Node, fields: r.frame.this.fields, this: r.frame.this}
	}
	return r.referred(parents[:1], "super")
}

// lineage returns a class and those of its ancestors that the tests define.
func (r *run) lineage(class ir.Node) []ir.Node {
	classes := []ir.Node{class}
	if class.Child(ir.Base).OK() {
		for _, parent := range r.supertypes(class).Nodes(resolve.Class) {
			if IsTestSide(parent.File().Path) {
				classes = append(classes, parent)
			}
		}
	}
	return classes
}

func (r *run) inheritsProduct(class ir.Node) bool {
	if !class.Child(ir.Base).OK() {
		return false
	}
	parents := r.supertypes(class)
	return len(parents) == 0 && r.language != ir.Go || slices.ContainsFunc(parents, func(parent resolve.Ref) bool {
		if parent.Kind == resolve.Class {
			return !IsTestSide(parent.Node.File().Path) && !parent.Node.Has(ir.Abstract)
		}
		return r.language != ir.Go && r.libraryKind(parent.Name) == unknownLibrary
	})
}

func (r *run) objectMember(node ir.Node, holder *Term, name string) *Term {
	if !holder.Def.OK() && holder.held(name) == nil || holder == r.self && r.isTemplate() && !isAssertion(name) {
		return unknown(name)
	}
	if holder.held(name) != nil {
		return r.libraryValue(r.derive(Access, name, []*Term{holder}))
	}
	if r.language == ir.Java && node.OK() && node.Role() != ir.Callee && !strings.Contains(node.Source(), "::") {
		if found := r.definitions(node); len(found) > 0 && (holder == r.self || holder.Form == class) {
			return r.read(found[0], node)
		}
	}
	for _, class := range r.lineage(holder.Def) {
		for member := range class.Child(ir.Body).Children() {
			if member.Kind() == ir.Func && member.Text() == name && (r.language != ir.Java || !node.OK() || node.Role() == ir.Callee || strings.Contains(node.Source(), "::")) {
				return r.method(holder, member)
			}
			if member.Kind() == ir.Assign && member.Child(ir.Target).Text() == name {
				return r.fieldValue(holder, member)
			}
		}
	}
	return r.inheritedMember(holder, name)
}

// isTemplate reports whether the test's class is written to be extended, so that
// its fields and methods may be other than they seem.
func (r *run) isTemplate() bool {
	class := r.self.Def
	return r.language == ir.Python && class.OK() && (containsAny(class.Text(), "Mixin", "Base", "Abstract") || r.inherited(class))
}

func (r *run) method(holder *Term, fn ir.Node) *Term {
	if holder.this != nil {
		holder = holder.this
	}
	if holder != r.self && slices.ContainsFunc(slices.Collect(fn.Each(ir.Decorator)), r.isOwnDecorator) {
		return unknown(fn.Text())
	}
	home := holder.frame
	if home == nil {
		home = r.globals
	}
	t := &Term{Form: Closure, Text: fn.Text(), Def: fn, frame: home, this: holder}
	if fn.Has(ir.Accessor) || decorator(fn, "property", "cached_property").OK() {
		return r.invoke(t, nil)
	}
	return t
}

func (r *run) fieldValue(holder *Term, field ir.Node) *Term {
	name := field.Child(ir.Target).Text()
	variable := r.index.Variable(field.Child(ir.Target))
	switch {
	case r.language == ir.Go && !holder.escaped && holder != r.self:
		holder.field(name).value = zero(field.Child(ir.Type))
		return holder.held(name)
	case !field.Child(ir.Value).OK() || variable == nil:
		return r.ofType(field.Child(ir.Type), name)
	}
	value := r.read(variable, field)
	if holder == r.self && r.language == ir.Python && (value.isNull() || value.path == "NotImplemented") {
		return unknown(name) // a placeholder, which a subclass in another file fills
	}
	if holder.Form == object && r.language == ir.Python && value.Form == Closure {
		return unknown(name) // it becomes a method, and takes the object first
	}
	if len(variable.Defs) > 1 || holder.escaped || holder.Form == class && r.touched {
		if r.escape(value); value.Form == Literal {
			return r.libraryValue(ofTheProduct(name))
		}
	}
	return value
}

func (r *run) inheritedMember(holder *Term, name string) *Term {
	refs := r.index.Member(resolve.Ref{Kind: resolve.Instance, Node: holder.Def}, name)
	if functions := refs.Nodes(resolve.Function); len(functions) > 0 && IsTestSide(functions[0].File().Path) {
		return r.method(holder, functions[0])
	}
	if len(refs) > 0 && refs[0].Kind == resolve.External && !refs[0].Value {
		if strings.Contains(refs[0].Name, "testify/mock.") {
			return r.doubleMember(r.doubleOf(holder), name)
		}
		if holder != r.self {
			r.escape(holder) // the inherited method may call the overriding ones
		}
		// A library's base class has the methods that we know. Anything else was set by code that we did not see.
		if r.language != ir.Python || isAssertion(name) || isTestCaseMethod(name) {
			return r.referred(refs, name)
		}
	}
	t := r.derive(Access, name, []*Term{holder})
	t.origin, t.owner = fromProduct, ofUnknown
	if r.inheritsProduct(holder.Def) && holder != r.self {
		t.owner = ofProduct
	}
	return t
}

func isTestCaseMethod(name string) bool {
	return oneOf(name, "fail", "subTest", "skipTest", "addCleanup", "enterContext", "id", "setUp", "tearDown") || strings.HasPrefix(name, "failIf") ||
		strings.HasPrefix(name, "failUnless")
}

// construct makes an instance of one of the tests' classes.
func (r *run) construct(class *Term, args []*Term) *Term {
	t := &Term{Form: object, Text: class.Text, Def: class.Def, frame: class.frame, definite: true, origin: class.origin}
	var constructor ir.Node
	for _, candidate := range r.lineage(class.Def) {
		for member := range candidate.Child(ir.Body).Children() {
			if member.Has(ir.Constructor) && (!constructor.OK() || r.language == ir.Java && member.Count(ir.Parameter) == len(args)) {
				constructor = member
			}
		}
	}
	if r.language == ir.Java || r.language == ir.JavaScript {
		r.initialiseFields(t)
	}
	if constructor.OK() {
		for i, param := range slices.Collect(constructor.Each(ir.Parameter)) {
			if param.Has(ir.Field) && i < len(args) {
				t.field(param.Text()).value = args[i]
			}
		}
		if constructor.Child(ir.Body).OK() {
			r.invoke(r.method(t, constructor), args)
		}
	} else {
		r.fill(t, fieldNames(class.Def), args)
	}
	t.Parts = args
	for _, arg := range args {
		t.origin |= arg.origin
	}
	if r.inheritsProduct(class.Def) {
		r.noteProductCall()
		r.escape(t)
	}
	return t
}

func (r *run) initialiseFields(t *Term) {
	outer := r.frame
	r.frame = &frame{outer: t.frame, this: t, given: r.given}
	for member := range t.Def.Child(ir.Body).Children() {
		if member.Kind() == ir.Assign && !member.Has(ir.Static) && member.Child(ir.Value).OK() {
			t.field(member.Child(ir.Target).Text()).value = r.eval(member.Child(ir.Value))
		} else if member.Kind() == ir.Block {
			r.block(member)
		}
	}
	r.frame = outer
}

// fill gives arguments to the fields of a class that has no constructor of its own.
func (r *run) fill(t *Term, names []string, args []*Term) {
	for i, arg := range args {
		if arg.Form == Entry {
			t.field(arg.Text).value = arg.Parts[0]
		} else if i < len(names) {
			t.field(names[i]).value = arg
		}
	}
}

// callMethods follows each method of an object that the product was given, once for its class.
func (r *run) callMethods(t *Term) {
	for _, method := range r.methodsOf(t.Def) {
		if !method.Has(ir.Constructor) && method.Child(ir.Body).OK() && !r.evaluating[method] {
			r.evaluating[method] = true
			r.callBack(&Term{Form: Closure, Def: method, frame: t.frame, this: t}, ofTheProduct("argument"))
		}
	}
}

func (r *run) methodsOf(class ir.Node) []ir.Node {
	var methods []ir.Node
	for _, class := range r.lineage(class) {
		scope := class.Child(ir.Body)
		if r.language == ir.Go {
			scope = class.File().Root()
		}
		for member := range scope.Children() {
			if member.Kind() == ir.Func && (r.language != ir.Go || member.Child(ir.Receiver).Child(ir.Type).Text() == class.Text()) {
				methods = append(methods, member)
			}
		}
	}
	return methods
}

// structOf returns the declaration that lays out a Go struct, and its class if it has a name.
func (r *run) structOf(written ir.Node) (layout ir.Node, class *Term) {
	if r.language != ir.Go || oneOf(written.Text(), "[]", "map") || !written.OK() {
		return ir.Node{}, nil
	}
	if written.Child(ir.Body).OK() {
		return written, nil
	}
	class = r.typeNamed(written)
	if class.Form == Symbol && class.path != "" && !strings.Contains(class.path, ".") {
		return ir.Node{}, nil
	}
	if class.Form != Symbol && len(fieldNames(class.Def)) > 0 && !oneOf(class.Def.Child(ir.Base).Text(), "[]", "map") {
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
		t.origin, t.owner, t.construct, t.fields = t.origin|fromProduct, of.owner, true, nil
	}
	return t
}
